/* A QEMU plugin, which `eqsel bench --run` builds for the host. Given out=PATH, it writes there two 64-bit words for
 * each translation of an instruction: its address, and how often it ran. Debian has no header for plugins. */
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct translation translation;
typedef struct instruction instruction;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, translation *));
void qemu_plugin_register_vcpu_tb_exec_cb(translation *code, void (*callback)(unsigned, void *), int flags, void *data);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*callback)(uint64_t, void *), void *data);
size_t qemu_plugin_tb_n_insns(const translation *code);
instruction *qemu_plugin_tb_get_insn(const translation *code, size_t index);
uint64_t qemu_plugin_insn_vaddr(const instruction *one);

const int qemu_plugin_version = 1;

typedef struct counter {
    struct counter *older;
    atomic_uint_least64_t runs;
    size_t length;
    uint64_t addresses[];
} counter;

/* QEMU gives the callback for translations no context. */
static counter *_Atomic newest; // NOLINT(*-avoid-non-const-global-variables)

static void count(unsigned cpu, void *data) {
    (void)cpu;
    atomic_fetch_add_explicit(&((counter *)data)->runs, 1, memory_order_relaxed);
}

static void instrument(uint64_t id, translation *code) {
    (void)id;
    size_t length = qemu_plugin_tb_n_insns(code);
    counter *added = calloc(1, sizeof *added + length * sizeof *added->addresses);
    if (!added)
        abort();
    for (; added->length < length; added->length++)
        added->addresses[added->length] = qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(code, added->length));
    added->older = atomic_exchange(&newest, added);
    qemu_plugin_register_vcpu_tb_exec_cb(code, count, 0, added);
}

static void write_counts(uint64_t id, void *file) {
    (void)id;
    for (const counter *each = newest; each; each = each->older)
        for (size_t i = 0; i < each->length; i++)
            fwrite((uint64_t[]){each->addresses[i], each->runs}, sizeof(uint64_t), 2, file);
    fclose(file);
}

int qemu_plugin_install(uint64_t id, const void *info, int count_of_arguments, char **arguments) {
    (void)info;
    FILE *file = count_of_arguments == 1 ? fopen(strchr(arguments[0], '=') + 1, "wb") : NULL;
    if (!file)
        return 1;
    qemu_plugin_register_vcpu_tb_trans_cb(id, instrument);
    qemu_plugin_register_atexit_cb(id, write_counts, file);
    return 0;
}
