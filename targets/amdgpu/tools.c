#include "targets/tools.h"

#include "targets/amdgpu/amdgpu.h"

static const test_processor test_processors[] = {
    {"gfx600", "", 64, 4, 6},
    {"gfx700", "hsa flush", 64, 4, 6},
    {"gfx900", "hsa", 64, 4, 6},
    {"gfx1100", "hsa", 64, 4, 6},
    {0},
};

const target_tools amdgpu_tools = {
    .target = &amdgpu_target,
    .name = "amdgcn",
    .triple = "amdgcn-amd-amdhsa",
    .cpu = "gfx900",
    .comment = ";",
    .registers = {{"v", 0, 1, 1}},
    .test_processors = test_processors,
};
