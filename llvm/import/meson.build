library_sources += files(
  'addresses.c', 'arithmetic.c', 'attributes.c', 'blocks.c', 'calls.c', 'clusters.c', 'conditions.c', 'constants.c',
  'edges.c', 'function.c', 'neighbours.c', 'repeats.c', 'intrinsics.c', 'library.c', 'memory.c', 'module.c', 'moves.c', 'notes.c', 'objects.c', 'order.c', 'plan.c', 'probabilities.c',
  'scan.c', 'switch.c', 'symbols.c', 'types.c', 'vectors.c',
)

llvm_config = find_program('llvm-config-22')
llvm_includes = run_command(llvm_config, '--includedir', check: true).stdout().strip()
llvm_libraries = run_command(llvm_config, '--libdir', check: true).stdout().strip()
library_deps += declare_dependency(
  include_directories: include_directories(llvm_includes, is_system: true),
  dependencies: cc.find_library('LLVM-22', dirs: llvm_libraries),
)
