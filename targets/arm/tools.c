#include "targets/tools.h"

#include "targets/arm/arm.h"

static const test_processor test_processors[] = {
    {"generic", "v6m v8m v7 thumb2 dsp db fpregs vfp3 fp64", 32, 0, 1},
    {"generic", "v6m v8m v7 thumb2 dsp db fpregs vfp3 fp64 neon", 32, 0, 1},
    {"generic", "v6m v8m v7 thumb2 dsp db fpregs vfp3 fp64 neon vfp4 fp-armv8 fp16 hwdiv-arm mp acquire-release", 32, 0,
     1},
    {0},
};

static const instruction_set other_sets[] = {
    {"thumbv8a-linux-gnueabihf", "cortex-a53", "thumb-mode thumb2 v8m dsp hwdiv mp acquire-release vfp3 fp64 neon"},
    {"thumbv8m.base-linux-gnueabihf", "cortex-m23", "thumb-mode v8m mclass hwdiv acquire-release"},
    {"thumbv6m-linux-gnueabihf", "cortex-m0", "thumb-mode mclass"},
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
    .other_sets = other_sets,
};
