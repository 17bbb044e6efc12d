subdir('import')

# LLVM may be built without type information, which a class derived from one of its own would need.
add_languages('cpp', native: false)
add_project_arguments('-std=c++17', '-fno-rtti', language: 'cpp')
library_sources += files('opcodes.cpp')
