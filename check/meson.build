subdir('run')
subdir('decode')
subdir('wave')
subdir('emulate')
