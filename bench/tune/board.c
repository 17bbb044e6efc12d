/* Makes the samples of timing classes into blocks for harness.c to time. A sample writes register 0, and reads
 * registers 0 to 3. */
#include "bench/embedded.h"
#include "bench/tune/tuning.h"

#include <ctype.h>
#include <stdlib.h>

enum { FIRST_SPARE_REGISTER = 4, SPARE_REGISTERS = 8 };

/* Several lengths give the fit rows to hold out. All are long enough to hide the loop around them. */
static const uint32_t lengths[] = {120, 160, 240};

typedef struct {
    const char *digits, *end; /* NULL if there is no such register */
    uint32_t file;
    unsigned long number;
} register_name;

static register_name next_register(const target_tools *machine, const char *from) {
    for (const char *at = from; *at; at++) {
        if (!strchr(" ,[{", at[0]) || !at[1] || !isdigit((unsigned char)at[2]))
            continue;
        for (const register_spelling *spelling = machine->registers; spelling->letters; spelling++) {
            if (!strchr(spelling->letters, at[1]))
                continue;
            char *end;
            unsigned long number = strtoul(at + 2, &end, 10);
            return (register_name){at + 2, end, spelling->file, number};
        }
    }
    return (register_name){0};
}

static bool feeds_itself(const target_tools *machine, const char *sample) {
    register_name result = next_register(machine, sample);
    for (register_name operand = result; operand.end;) {
        operand = next_register(machine, operand.end);
        if (operand.end && operand.file == result.file && operand.number == result.number)
            return true;
    }
    return false;
}

/* What the harness must put in the first two registers. */
static const char *inputs_of(const target_tools *machine, const char *sample) {
    const char *address = strchr(sample, '[');
    return !address ? "NUMBERS" : next_register(machine, address).number == 0 ? "POINTER_CHAIN" : "ZEROS";
}

/* A branch to itself would never end, so it goes to the next instruction. */
static void write_line(text *out, const char *line) {
    text_puts(out, "    \"");
    for (const char *next = line; *next; next++)
        text_printf(out, "%s%c", strchr("\"\\", *next) ? "\\" : "", *next);
    text_puts(out, line[0] && line[strlen(line) - 1] == '.' ? "+4\\n\"\n" : "\\n\"\n");
}

/* Results go to spare registers in turn, so that no copy waits for another. A list of registers must stay in order. */
static void write_independent_copies(const tuning *self, const char *sample, text *out) {
    register_name result = next_register(self->machine, sample);
    bool stays = !result.end || result.digits[-2] == '{';
    for (int copy = 0; copy < SPARE_REGISTERS; copy++)
        write_line(out, stays ? sample
                              : arena_printf(self->mem, "%.*s%d%s", (int)(result.digits - sample), sample,
                                             FIRST_SPARE_REGISTER + copy, result.end));
}

typedef struct {
    const tuning *subject;
    text code, table;
    uint32_t blocks;
} board_program;

static void add_block(board_program *self, uint32_t timing, bool is_chain, uint32_t length) {
    const tuning *subject = self->subject;
    const rule_timing *declared = &subject->rules->timings.items[timing];
    text_printf(&self->code, "BLOCK(block%u, %u,\n", self->blocks, is_chain ? length : length / SPARE_REGISTERS);
    if (is_chain)
        write_line(&self->code, declared->sample);
    else
        write_independent_copies(subject, declared->sample, &self->code);
    text_puts(&self->code, ");\n");
    text_printf(&self->table, "    {block%u, \"%s\", %u, %d, %u, %s},\n", self->blocks++,
                is_chain ? "latency" : "throughput", timing, declared->over == RULE_NONE ? -1 : declared->over, length,
                inputs_of(subject->machine, declared->sample));
}

bool tune_write_board(const tuning *self, text *out, diag *error) {
    if (!self->machine->qemu)
        return diag_fail(error, "the microbenchmark is for ARM and AArch64, not %s", self->machine->name);
    board_program program = {self, {.mem = self->mem}, {.mem = self->mem}, 0};
    text names = {.mem = self->mem};
    for (uint32_t timing = 0; timing < self->rules->timings.count; timing++) {
        const rule_timing *declared = &self->rules->timings.items[timing];
        text_printf(&names, "    \"%s\",\n", declared->name);
        for (size_t index = 0; declared->sample && index < COUNT_OF(lengths); index++) {
            if (feeds_itself(self->machine, declared->sample))
                add_block(&program, timing, true, lengths[index]);
            add_block(&program, timing, false, lengths[index]);
        }
    }
    text_printf(
        out, "%s\n%s\nconst char *const classes[] = {\n%s    NULL,\n};\n\nconst block blocks[] = {\n%s    {0},\n};\n",
        bench_harness[0].contents, text_string(&program.code), text_string(&names), text_string(&program.table));
    return true;
}
