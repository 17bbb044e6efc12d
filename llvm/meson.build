llvm_config = find_program('llvm-config-22')
llvm_includes = run_command(llvm_config, '--includedir', check: true).stdout().strip()
llvm_libraries = run_command(llvm_config, '--libdir', check: true).stdout().strip()
library_deps += declare_dependency(
  include_directories: include_directories(llvm_includes, is_system: true),
  dependencies: cc.find_library('LLVM-22', dirs: llvm_libraries),
)

subdir('amdgpu')
subdir('import')
subdir('passes')
library_sources += files(
  'assembly.cpp',
  'boundary.cpp',
  'build.cpp',
  'dag_effects.cpp',
  'dag_values.cpp',
  'locations.cpp',
  'loop_gate.cpp',
  'module.cpp',
  'names.cpp',
  'opcodes.cpp',
  'pass.cpp',
  'questions.cpp',
  'scheduling.cpp',
  'unwinding.cpp',
  'variables.cpp',
  'vetting.cpp',
)
