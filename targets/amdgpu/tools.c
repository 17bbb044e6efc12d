#include "targets/tools.h"

#include "targets/amdgpu/amdgpu.h"

#define GFX9 "hsa ci-insts gfx9-insts fast-fmaf "
#define GFX11 GFX9 "gfx10-insts gfx11-insts wavefrontsize32 vop3-literal true16 architected-flat-scratch dl-insts "

static const test_processor test_processors[] = {
    {"gfx600", "mad-mac-f32-insts", 64, 4, 6},
    {"gfx700", "hsa flush ci-insts mad-mac-f32-insts", 64, 4, 6},
    {"gfx900", GFX9 "sdwa mad-mac-f32-insts", 64, 4, 6},
    {"gfx942", GFX9 "sdwa gfx90a-insts gfx940-insts vgpr-align2 architected-flat-scratch packed-fp32-ops", 64, 4, 6},
    {"gfx1100", GFX11 "real-true16 mad-intra-fwd-bug dot7-insts dot8-insts dot10-insts fma-mix-insts", 64, 4, 6},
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
