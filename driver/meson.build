library_sources += files(
  'check.c',
  'compile.c',
  'costs.c',
  'eqsel.c',
  'explain.c',
  'features.c',
  'imports.c',
  'input.c',
  'jobs.c',
  'module.c',
  'proofs.c',
  'selection.c',
  'session.c',
  'stats.c',
  'targets.c',
  'templates.c',
)
embed = find_program('embed.py')
library_sources += custom_target('embedded', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, meson.project_source_root(), '@OUTPUT@', '@DEPFILE@'])
