library_sources += files(
  'aarch64/aarch64.c',
  'aarch64/convention.c',
  'aarch64/immediates.c',
  'aarch64/print.c',
  'aarch64/print_neon.c',
  'arm/arm.c',
  'arm/convention.c',
  'arm/print.c',
  'common/common.c',
  'common/neon.c',
)
