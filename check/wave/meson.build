library_sources += files('stub.c')
