#include "targets/tools.h"

#include "targets/arm/arm.h"

static const test_processor test_processors[] = {
    {"generic", "v7 dsp db vfp3", 32, 0, 1},
    {"generic", "v7 dsp db vfp3 neon", 32, 0, 1},
    {"generic", "v7 dsp db vfp3 neon vfp4 fp-armv8 fp16 hwdiv-arm mp acquire-release", 32, 0, 1},
    {0},
};

const target_tools arm_tools = {
    .target = &arm_target,
    .name = "arm",
    .triple = "armv7a-linux-gnueabihf",
    .cpu = "cortex-a9",
    .comment = "@",
    .qemu = "qemu-arm",
    .registers = {{"r", 0, 1, 1}, {"s", 1, 1, 2}, {"d", 1, 1, 1}, {"q", 1, 2, 1}},
    .test_features = "+neon",
    .test_processors = test_processors,
};
