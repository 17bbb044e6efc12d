saturate = executable('saturate', 'saturate.c', dependencies: [core_dep, allocator])
