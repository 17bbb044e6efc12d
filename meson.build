project('eqsel', 'c', 'cpp', version: '0.2.0', meson_version: '>=1.0',
  default_options: ['c_std=c17', 'cpp_std=c++17', 'cpp_rtti=false', 'cpp_eh=none',
    'warning_level=2', 'werror=true', 'optimization=3', 'debug=true'])

add_project_arguments('-Wconversion', '-D_GNU_SOURCE', language: ['c', 'cpp'])
add_project_arguments('-DEQSEL_VERSION="@0@"'.format(meson.project_version()), language: ['c', 'cpp'])
if get_option('b_sanitize') != 'none'
  add_project_arguments('-DEQSEL_SANITIZE', language: ['c', 'cpp'])
endif
if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: ['c', 'cpp'])
endif
cc = meson.get_compiler('c')
root = include_directories('.')

# Each folder adds to these two lists.
library_sources = []
library_deps = [cc.find_library('m'), dependency('threads')]
foreach folder : ['support', 'egraph', 'extract', 'ir', 'mir', 'rules', 'select', 'targets', 'llvm', 'check', 'explain', 'driver']
  subdir(folder)
endforeach

# The bridge spends its time in LLVM's library, and most of a build's in LLVM's headers.
# Sanitized inline functions of LLVM's would poison memory that its library, which is not sanitized, hands out again.
bridge_args = get_option('b_sanitize') == 'none' ? ['-O1', '-g1'] : ['-O0', '-g0', '-fno-sanitize=all']
# The shared library is made of the same objects. Without the flag, that would stop the compiler from inlining.
code = static_library('eqsel-core', library_sources, include_directories: root, dependencies: library_deps,
  c_args: '-fno-semantic-interposition', cpp_args: bridge_args, cpp_pch: 'llvm/pch/headers.hpp')
make_images = executable('make_images', 'driver/make_images.c', link_with: code, dependencies: library_deps,
  link_args: get_option('fuzz') ? '-fsanitize=fuzzer-no-link' : [])
images = custom_target('images', output: 'images.c', command: [make_images, '@OUTPUT@'])
core = static_library('eqsel-whole', images, link_whole: code, dependencies: library_deps)
core_dep = declare_dependency(link_with: core, include_directories: root, dependencies: library_deps)

# mimalloc replaces malloc, so only executables link it, and it would hide overflows from the sanitizers.
allocator = get_option('b_sanitize') == 'none' ? cc.find_library('mimalloc') : declare_dependency()

subdir('bench')
subdir('cli')
plugin_folder = get_option('libdir') / 'eqsel'
eqsel = executable('eqsel', cli_sources, dependencies: cli_deps, link_args: '-Wl,-z,now', install: true,
  c_args: '-DEQSEL_PLUGIN_FOLDER="@0@"'.format('..' / plugin_folder))
# Hosts never unload it, as LLVM keeps its callback.
plugin = shared_module('eqsel-llvm', plugin_sources, name_prefix: '', dependencies: core_dep,
  link_args: ['-Wl,-z,nodelete', '-Wl,--version-script=' + meson.project_source_root() / 'cli/plugin.map'],
  link_depends: 'cli/plugin.map', install: true, install_dir: plugin_folder)

libeqsel = shared_library('eqsel', link_whole: core, dependencies: library_deps, version: '1.0.0',
  link_args: '-Wl,--version-script=' + meson.project_source_root() / 'driver/exports.map',
  link_depends: 'driver/exports.map', install: true)
install_headers('driver/eqsel.h', subdir: 'eqsel')
install_headers('egraph/egraph.h', 'egraph/pattern.h', 'egraph/saturate.h', 'extract/extract.h', 'support/arena.h',
  'support/diag.h', 'support/vec.h', subdir: 'eqsel', preserve_path: true)
import('pkgconfig').generate(name: 'eqsel', description: 'Instruction selection by equality saturation',
  libraries: ['-L${libdir}', '-leqsel'], subdirs: 'eqsel')

custom_target(output: 'eqsel.1', command: [eqsel, 'manual'], capture: true,
  install: true, install_dir: get_option('mandir') / 'man1')
custom_target(output: 'eqsel.bash', command: [eqsel, 'manual', '--bash-completion'], capture: true,
  install: true, install_dir: get_option('datadir') / 'bash-completion/completions')

subdir('tests')
