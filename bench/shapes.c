#include "bench/shapes.h"

#include "support/random.h"

#include <stdarg.h>
#include <stdio.h>

enum { ARITHMETIC, MEMORY, WIDE, FLAGS, CHAIN, SWITCH };
const char *const shape_names[] = {"arithmetic", "memory", "i128", "flags", "chain", "switch", NULL};

enum { WINDOW = 16, BLOCK_SIZE = 20, LONGEST_LINE = 128 };

/* Values are %v0, %v1 and so on. Each step reads the latest of the working type, and one a little earlier. */
typedef struct {
    text *out;
    const char *type;
    random_source random;
    uint32_t count, latest;
    uint32_t recent[WINDOW];
} writer;

__attribute__((format(printf, 2, 3))) static uint32_t define(writer *self, const char *format, ...) {
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_printf(self->out, "  %%v%u = %s\n", self->count, line);
    return self->count++;
}

static uint32_t below(writer *self, uint32_t bound) {
    return random_below(&self->random, bound);
}

static uint32_t earlier(writer *self) {
    uint32_t value = self->recent[below(self, WINDOW)];
    return value == self->latest ? 0 : value;
}

static uint32_t arithmetic_step(writer *self) {
    static const char *const plain[] = {"add", "sub", "xor", "mul", "add", "or", "and"};
    static const char *const with_constant[] = {"add", "xor", "mul", "shl", "lshr", "ashr"};
    uint32_t other = earlier(self);
    if (below(self, 2)) {
        const char *op = with_constant[below(self, COUNT_OF(with_constant))];
        other = define(self, "%s %s %%v%u, %u", op, self->type, other, 1 + below(self, 31));
    }
    return define(self, "%s %s %%v%u, %%v%u", plain[below(self, COUNT_OF(plain))], self->type, self->latest, other);
}

static uint32_t memory_step(writer *self) {
    uint32_t address = below(self, 4) ? define(self, "getelementptr i64, ptr %%p, i64 %u", below(self, self->count))
                                      : define(self, "getelementptr i64, ptr %%p, i64 %%v%u", earlier(self));
    if (below(self, 3))
        return define(self, "add i64 %%v%u, %%v%u", self->latest, define(self, "load i64, ptr %%v%u", address));
    text_printf(self->out, "  store i64 %%v%u, ptr %%v%u\n", self->latest, address);
    self->count++;
    return self->latest;
}

static uint32_t flags_step(writer *self) {
    static const char *const tests[] = {"eq", "ne", "ult", "sle", "sgt"};
    uint32_t other = earlier(self);
    uint32_t condition =
        define(self, "icmp %s i64 %%v%u, %%v%u", tests[below(self, COUNT_OF(tests))], self->latest, other);
    if (below(self, 3) == 0) {
        uint32_t bound = below(self, 32);
        uint32_t second = define(self, "icmp ugt i64 %%v%u, %u", earlier(self), bound);
        condition = define(self, "and i1 %%v%u, %%v%u", condition, second);
    }
    uint32_t sum = define(self, "add i64 %%v%u, %%v%u", self->latest, other);
    return define(self, "select i1 %%v%u, i64 %%v%u, i64 %%v%u", condition, sum, earlier(self));
}

/* One long sum, which invites regrouping. */
static uint32_t chain_step(writer *self) {
    return below(self, 2) ? define(self, "add i64 %%v%u, %u", self->latest, 1 + below(self, 100))
                          : define(self, "add i64 %%v%u, %%v%u", self->latest, below(self, 2));
}

static void write_steps(writer *self, uint32_t shape, uint32_t instructions, bool many_blocks) {
    uint32_t (*const steps[])(writer *) = {[ARITHMETIC] = arithmetic_step,
                                           [MEMORY] = memory_step,
                                           [WIDE] = arithmetic_step,
                                           [FLAGS] = flags_step,
                                           [CHAIN] = chain_step};
    for (uint32_t step = 0, block_start = 0; self->count < instructions; step++) {
        self->recent[step % WINDOW] = self->latest = steps[shape](self);
        if (!many_blocks || self->count < block_start + BLOCK_SIZE)
            continue;
        block_start = define(self, "icmp eq %s %%v%u, %%v1", self->type, self->latest);
        text_printf(self->out, "  br i1 %%v%u, label %%early, label %%b%u\nb%u:\n", block_start, step, step);
        self->count++;
    }
    text_printf(self->out, "  ret %s %%v%u\nearly:\n  ret %s 0\n", self->type, self->latest, self->type);
}

/* Runs of cases with gaps between them. They have a block each, or else share a few. */
static void write_switch(writer *self, uint32_t instructions, bool many_blocks) {
    uint32_t cases = many_blocks ? instructions / 3 : instructions;
    uint32_t blocks = many_blocks ? cases : WINDOW;
    text_puts(self->out, "  switch i64 %v0, label %join [\n");
    for (uint32_t index = 0, value = 0; index < cases; index++, value += below(self, 8) ? 1 : 1000)
        text_printf(self->out, "    i64 %u, label %%b%u\n", value, index % blocks);
    text_puts(self->out, "  ]\n");
    for (uint32_t index = 0; index < blocks; index++)
        text_printf(self->out, "b%u:\n  %%r%u = xor i64 %%v1, %u\n  br label %%join\n", index, index, index);
    text_puts(self->out, "join:\n  %r = phi i64 [0, %entry]");
    for (uint32_t index = 0; index < blocks; index++)
        text_printf(self->out, ", [%%r%u, %%b%u]", index, index);
    text_puts(self->out, "\n  ret i64 %r\n");
}

void shape_write(uint32_t shape, uint32_t instructions, bool many_blocks, text *out) {
    writer self = {out, shape == WIDE ? "i128" : "i64", .count = 2, .latest = 1};
    text_printf(out, "define %s @f(%s %%v0, %s %%v1, ptr %%p) {\nentry:\n", self.type, self.type, self.type);
    if (shape == SWITCH)
        write_switch(&self, instructions, many_blocks);
    else
        write_steps(&self, shape, instructions, many_blocks);
    text_puts(out, "}\n");
}
