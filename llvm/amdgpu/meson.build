library_sources += files('divisions.cpp', 'joins.cpp', 'passes.cpp', 'quotients.cpp', 'strides.cpp')
