library_sources += files('type.c', 'op.c',
  'sample.c', 'eval.c', 'eval_datum.c', 'eval_float.c', 'eval_wide.c')
library_sources += files('facts.c', 'facts_integer.c', 'facts_transfer.c', 'function_facts.c')
library_sources += files('builder.c', 'control_flow.c', 'edit.c', 'function.c', 'verify.c')
subdir('passes')
