library_sources += files(
  'bdd.c',
  'claim.c',
  'diagram.c',
  'digest.c',
  'freedom.c',
  'partial.c',
  'prove.c',
  'smt_arithmetic.c',
  'smt_claim.c',
  'smt_expr.c',
  'smt_float.c',
  'smt_integer.c',
  'solve.c',
  'transfer.c',
  'trial.c',
  'typings.c',
)
library_deps += dependency('z3')
