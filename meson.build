project('eqsel', 'c', version: '0.1.0', meson_version: '>=1.0',
  default_options: ['c_std=c17', 'warning_level=2', 'werror=true', 'buildtype=debugoptimized'])

add_project_arguments('-Wconversion', '-D_GNU_SOURCE', language: 'c')
add_project_arguments('-DEQSEL_VERSION="@0@"'.format(meson.project_version()), language: 'c')
if get_option('b_sanitize') != 'none'
  add_project_arguments('-DEQSEL_SANITIZE', language: 'c')
endif
if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif
cc = meson.get_compiler('c')
root = include_directories('.')

# Each folder adds to these two lists.
library_sources = []
library_deps = [cc.find_library('m'), dependency('threads')]
foreach folder : ['support', 'egraph', 'extract', 'ir', 'rules', 'select', 'targets', 'driver']
  subdir(folder)
endforeach

core = static_library('eqsel-core', library_sources, include_directories: root, dependencies: library_deps)
core_dep = declare_dependency(link_with: core, include_directories: root, dependencies: library_deps)

# mimalloc replaces malloc, so only executables link it, and it would hide overflows from the sanitizers.
allocator = get_option('b_sanitize') == 'none' ? cc.find_library('mimalloc') : declare_dependency()

subdir('bench')
subdir('cli')
eqsel = executable('eqsel', cli_sources, dependencies: cli_deps, install: true)
subdir('tests')
