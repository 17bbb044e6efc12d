library_sources += files('type.c', 'op.c', 'eval.c', 'eval_datum.c', 'eval_float.c', 'eval_wide.c')
