#include "bench/machine.h"

#include <string.h>

const bench_machine bench_machines[MACHINE_COUNT] = {
    [MACHINE_AARCH64] = {.name = "aarch64",
                         .triple = "aarch64-linux-gnu",
                         .cpu = "neoverse-n1",
                         .comment = "//",
                         .qemu = "qemu-aarch64",
                         .assembler_features = "+all",
                         .registers = {{"wx", 0, 1, 1}, {"bhsdqvz", 1, 1, 1}}},
    [MACHINE_ARM] = {.name = "arm",
                     .triple = "armv7a-linux-gnueabihf",
                     .cpu = "cortex-a9",
                     .comment = "@",
                     .qemu = "qemu-arm",
                     .registers = {{"r", 0, 1, 1}, {"s", 1, 1, 2}, {"d", 1, 1, 1}, {"q", 1, 2, 1}}},
    [MACHINE_AMDGPU] = {.name = "amdgcn",
                        .triple = "amdgcn-amd-amdhsa",
                        .cpu = "gfx900",
                        .comment = ";",
                        .registers = {{"v", 0, 1, 1}}},
};

const bench_machine *bench_machine_of(const char *triple) {
    static const struct {
        const char *prefix;
        int machine;
    } families[] = {{"aarch64", MACHINE_AARCH64},
                    {"arm64", MACHINE_AARCH64},
                    {"arm", MACHINE_ARM},
                    {"thumb", MACHINE_ARM},
                    {"amdgcn", MACHINE_AMDGPU}};
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (!strncmp(triple, families[i].prefix, strlen(families[i].prefix)))
            return &bench_machines[families[i].machine];
    return NULL;
}
