library_sources += files(
  'clusters.c',
  'counters.c',
  'edges.c',
  'induction.c',
  'neighbours.c',
  'order.c',
  'passes.c',
  'plan.c',
  'repeats.c',
  'switch.c',
  'switch_tests.c',
  'widen.c',
)
