library_sources += files(
  'aarch64/aarch64.c',
  'aarch64/convention.c',
  'aarch64/immediates.c',
  'aarch64/print.c',
  'common/common.c',
)
