#include "targets/tools.h"

#include "targets/aarch64/aarch64.h"

static const test_processor test_processors[] = {
    {"generic", "neon strict-align", 64, 0, 1},
    {"generic", "neon fullfp16 dotprod lse rcpc", 64, 0, 1},
    {"generic", "neon fullfp16 dotprod sve sve2 bf16", 64, 0, 1},
    {0},
};

const target_tools aarch64_tools = {
    .target = &aarch64_target,
    .name = "aarch64",
    .triple = "aarch64-linux-gnu",
    .cpu = "neoverse-n1",
    .comment = "//",
    .qemu = "qemu-aarch64",
    .assembler_features = "+all",
    .registers = {{"wx", 0, 1, 1}, {"bhsdqvz", 1, 1, 1}},
    .test_processors = test_processors,
};
