project('queue', 'c', default_options: ['buildtype=debugoptimized'])

cc = meson.get_compiler('c')
assert(cc.get_id() == 'clang')
assert(cc.sizeof('long') == 8)
assert(cc.has_function('qsort') and not cc.has_function('no_such_function'))
assert(cc.has_header('stdio.h') and not cc.has_header('no_such_header.h'))
assert(cc.has_argument('-Wshadow') and not cc.has_argument('-Wno-such-warning-exists'))

queue = shared_library('queue', 'queue.c')
test('sorts', executable('check', 'check.c', link_with: queue))
