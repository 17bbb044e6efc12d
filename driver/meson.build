library_sources += files(
  'clang.c',
  'check.c',
  'compile.c',
  'eqsel.c',
  'features.c',
  'input.c',
  'llc.c',
  'module.c',
  'proofs.c',
  'selection.c',
  'session.c',
  'stats.c',
  'targets.c',
  'templates.c',
  'yaml.c',
)
embed = find_program('embed.py')
library_sources += custom_target('embedded', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, meson.project_source_root(), '@OUTPUT@', '@DEPFILE@'])
