/* A QEMU plugin, which `eqsel tune search --train` builds for the host. It cuts what each function executes into closed
 * paths: whenever a translation runs again, those since its last run are one, and are taken off the function's stack.
 *
 * Both files are of 64-bit words. functions=PATH has each function's first address and its end, in order. out=PATH gets
 * the number of translations; for each its function, length and addresses; and then for each path its runs, its length
 * and the numbers of its translations. Debian has no header for plugins. */
#include <pthread.h>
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

enum { BUCKET_BITS = 18 };

typedef struct {
    uint64_t *items;
    size_t count, capacity;
} words;

typedef struct {
    uint64_t number, function;
    size_t depth; /* at which it was last put on the stack */
} segment;

/* QEMU gives the callback for translations no context. */
static struct {
    pthread_mutex_t lock;
    words bounds, *stacks; /* two words and a stack for each function */
    uint64_t translation_count;
    words translations;
    words paths;                        /* each is a link to the next in its bucket, and then as in the file */
    uint64_t buckets[1 << BUCKET_BITS]; /* links: the index of a path's runs, or 0 */
} state;                                // NOLINT(*-avoid-non-const-global-variables)

static void *checked(void *memory) {
    if (!memory)
        abort();
    return memory;
}

static void push(words *list, uint64_t word) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        list->items = checked(realloc(list->items, list->capacity * sizeof word));
    }
    list->items[list->count++] = word;
}

static void count_path(const uint64_t *numbers, size_t length) {
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = (hash + numbers[i] + 1) * 0x9e3779b97f4a7c15U;
    uint64_t *bucket = &state.buckets[hash >> (64 - BUCKET_BITS)];
    for (uint64_t link = *bucket; link; link = state.paths.items[link - 1]) {
        uint64_t *known = &state.paths.items[link];
        if (known[1] == length && !memcmp(known + 2, numbers, length * sizeof *numbers)) {
            known[0]++;
            return;
        }
    }
    push(&state.paths, *bucket);
    *bucket = state.paths.count;
    push(&state.paths, 1);
    push(&state.paths, length);
    for (size_t i = 0; i < length; i++)
        push(&state.paths, numbers[i]);
}

static void follow(unsigned cpu, void *data) {
    (void)cpu;
    segment *now = data;
    pthread_mutex_lock(&state.lock);
    words *stack = &state.stacks[now->function];
    if (now->depth < stack->count && stack->items[now->depth] == now->number) {
        count_path(stack->items + now->depth, stack->count - now->depth);
        stack->count = now->depth;
    }
    now->depth = stack->count;
    push(stack, now->number);
    pthread_mutex_unlock(&state.lock);
}

static int compare_with_bounds(const void *key, const void *item) {
    const uint64_t *address = key;
    const uint64_t *bounds = item;
    return (*address >= bounds[1]) - (*address < bounds[0]);
}

static void instrument(uint64_t id, translation *code) {
    (void)id;
    uint64_t start = qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(code, 0));
    const uint64_t *bounds =
        bsearch(&start, state.bounds.items, state.bounds.count / 2, 2 * sizeof start, compare_with_bounds);
    if (!bounds)
        return;
    segment *added = checked(malloc(sizeof *added));
    pthread_mutex_lock(&state.lock);
    *added = (segment){state.translation_count++, (uint64_t)(bounds - state.bounds.items) / 2, 0};
    push(&state.translations, added->function);
    push(&state.translations, qemu_plugin_tb_n_insns(code));
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(code); i++)
        push(&state.translations, qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(code, i)));
    pthread_mutex_unlock(&state.lock);
    qemu_plugin_register_vcpu_tb_exec_cb(code, follow, 0, added);
}

/* What is left on a stack counts as one more path. */
static void write_paths(uint64_t id, void *file) {
    (void)id;
    pthread_mutex_lock(&state.lock);
    for (size_t function = 0; function < state.bounds.count / 2; function++)
        if (state.stacks[function].count)
            count_path(state.stacks[function].items, state.stacks[function].count);
    fwrite(&state.translation_count, sizeof(uint64_t), 1, file);
    fwrite(state.translations.items, sizeof(uint64_t), state.translations.count, file);
    for (size_t at = 1; at < state.paths.count; at += 3 + state.paths.items[at + 1])
        fwrite(&state.paths.items[at], sizeof(uint64_t), 2 + state.paths.items[at + 1], file);
    fclose(file);
    pthread_mutex_unlock(&state.lock);
}

int qemu_plugin_install(uint64_t id, const void *info, int count_of_arguments, char **arguments) {
    (void)info;
    FILE *functions = count_of_arguments == 2 ? fopen(strchr(arguments[0], '=') + 1, "rb") : NULL;
    if (!functions)
        return 1;
    for (uint64_t word; fread(&word, sizeof word, 1, functions);)
        push(&state.bounds, word);
    fclose(functions);
    FILE *out = fopen(strchr(arguments[1], '=') + 1, "wb");
    if (!out)
        return 1;
    pthread_mutex_init(&state.lock, NULL);
    state.stacks = checked(calloc(state.bounds.count / 2 + 1, sizeof *state.stacks));
    qemu_plugin_register_vcpu_tb_trans_cb(id, instrument);
    qemu_plugin_register_atexit_cb(id, write_paths, out);
    return 0;
}
