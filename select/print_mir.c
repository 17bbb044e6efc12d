/* A function's Machine IR document, block by block. */
#include "select/hooks.h"

#include <stdlib.h>

enum { CERTAIN = 0x7fffffff, GUARD_FAILS = 0x800 }; /* probabilities, as Machine IR scales them */

static void print_quoted(text *out, const char *string) {
    text_putc(out, '"');
    for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
        if (*at < ' ' || *at == '"' || *at == '\\' || *at == 0x7f)
            text_printf(out, "\\x%02x", *at);
        else
            text_putc(out, (char)*at);
    }
    text_putc(out, '"');
}

static void print_label(printer *out, uint32_t number, const ir_block *block) {
    text_puts(out->out, "  bb.");
    text_int(out->out, number);
    if (block && block->name) {
        text_puts(out->out, " (%ir-block.");
        text_puts(out->out, block->name);
        if (block->address_taken)
            text_printf(out->out, ", ir-block-address-taken %%ir-block.%s", block->name);
        text_putc(out->out, ')');
    }
    text_puts(out->out, ":\n");
}

static void print_successors(printer *out, const ir_block *block) {
    const char *separator = " ";
    print(out, "successors:");
    vec_each (edge, &block->successors) {
        print(out, "{s}%bb.{d}({d})", separator, edge->block, (int)((double)CERTAIN * edge->probability) | 1);
        separator = ", ";
    }
    print_end_line(out);
}

static void print_parameters(printer *out) {
    const machine_function *function = out->function;
    const char *separator = "liveins: ";
    vec_each (location, &function->layout->arguments) {
        if (!location->reg)
            continue;
        print(out, "{s}{s}", separator, location->reg);
        separator = ", ";
    }
    if (out->line_start)
        print_end_line(out);
    /* Last first, as LLVM does: the register allocator then prefers to leave the first arguments where they are. */
    for (uint32_t i = function->layout->arguments.count; i-- > 0;)
        if (function->layout->arguments.items[i].reg)
            print_line(out, "{v} = COPY {s}", function->parameters[i], function->layout->arguments.items[i].reg);
    for (uint32_t i = function->layout->arguments.count; i-- > 0;)
        if (!function->layout->arguments.items[i].reg && !function->parameter_loads)
            out->hooks->print_stack_parameter(out, function->parameters[i], &function->layout->arguments.items[i]);
}

static void print_parameter_loads(printer *out, uint32_t position) {
    const machine_function *function = out->function;
    if (out->block == 0 && function->parameter_loads)
        vec_each (i, &function->parameter_loads[position])
            out->hooks->print_stack_parameter(out, function->parameters[*i], &function->layout->arguments.items[*i]);
}

static void print_phi(printer *out, const machine_phi *phi) {
    print(out, "{v} = PHI", phi->result);
    for (uint32_t i = 0; i < phi->phi->inputs.count; i++)
        print(out, "{s} {v}, %bb.{d}", i ? "," : "", phi->inputs[i], phi->phi->inputs.items[i].block);
    print_end_line(out);
}

/* The first number after the function's own blocks is that of the block that reports a smashed stack. */
static uint32_t guard_failure_block(const printer *out) {
    return out->function->ir->blocks.count;
}

static bool checks_guard(const printer *out) {
    return out->function->ir->blocks.items[out->block].ending == IR_END_RETURN && out->guard != IR_NONE;
}

/* The rest of a returning block, past the check, is a block of its own. */
static void print_guard_check(printer *out) {
    if (!checks_guard(out))
        return;
    out->hooks->print_guard_check(out, out->guard, guard_failure_block(out));
    print_label(out, out->next_block++, NULL);
}

static void print_guard_failure(printer *out) {
    const machine_call call = {&(ir_signature){0}, &(call_layout){.stack_size = 0}, "&__stack_chk_fail", VREG_NONE,
                               .node = IR_NONE};
    out->location = 0;
    print_label(out, guard_failure_block(out), NULL);
    print_line(out, "successors:");
    out->hooks->print_call(out, &call);
    out->has_calls = true;
}

static void print_instruction(printer *out, const machine_instruction *instruction) {
    if (instruction->origin != IR_NONE)
        out->location = out->function->ir->nodes.items[instruction->origin].location;
    out->flags_idle = instruction->flags_idle;
    if (instruction->kind == MACHINE_UNDEFINED) {
        print_line(out, "{v} = IMPLICIT_DEF", instruction->result);
    } else if (instruction->call) {
        if (instruction->call->tail)
            print_guard_check(out);
        *(instruction->call->tail ? &out->has_tail_call : &out->has_calls) = true;
        out->hooks->print_call(out, instruction->call);
    } else {
        print_form(out, &instruction->use);
    }
}

static void print_ending(printer *out, const ir_block *ir, const machine_block *block) {
    out->location = ir->location;
    bool inverted = out->hooks->branches_if_false && out->hooks->branches_if_false(out->function, out->block);
    if (ir->ending == IR_END_JUMP || ir->ending == IR_END_BRANCH)
        print_line(out, "{s} %bb.{d}", out->hooks->jump,
                   (inverted ? ir->successors.items[0] : vec_last(&ir->successors)).block);
    if (!block->returned)
        return;
    print_guard_check(out);
    for (uint32_t i = 0; i < ir->returned.count; i++)
        print_line(out, "{s} = COPY {v}", out->function->layout->results.items[i].reg, block->returned[i]);
    out->hooks->print_return(out);
}

static void print_block(printer *out) {
    const ir_block *ir = &out->function->ir->blocks.items[out->block];
    const machine_block *block = &out->function->blocks[out->block];
    out->location = 0;
    out->made_for_calls = NULL;
    print_label(out, out->block, ir);
    if (checks_guard(out))
        print_line(out, "successors: %bb.{d}({d}), %bb.{d}({d})", out->next_block, CERTAIN - GUARD_FAILS,
                   guard_failure_block(out), GUARD_FAILS);
    else
        print_successors(out, ir);
    if (out->block == 0)
        print_parameters(out);
    vec_each (phi, &block->phis)
        print_phi(out, phi);
    for (uint32_t position = 0; position < block->instructions.count; position++) {
        print_parameter_loads(out, position);
        print_instruction(out, &block->instructions.items[position]);
    }
    print_parameter_loads(out, block->instructions.count);
    print_ending(out, ir, block);
}

static int ascending(const void *left, const void *right) {
    return (*(const uint64_t *)left > *(const uint64_t *)right) - (*(const uint64_t *)left < *(const uint64_t *)right);
}

/* Each block's index, below its place in the layout. */
static const uint64_t *sorted_blocks(const ir_function *ir) {
    uint64_t *keys = ARENA_ARRAY(ir->mem, uint64_t, ir->blocks.count);
    for (uint32_t index = 0; index < ir->blocks.count; index++)
        keys[index] = (uint64_t)ir->blocks.items[index].layout << 32 | index;
    qsort(keys, ir->blocks.count, sizeof *keys, ascending);
    return keys;
}

void machine_print_mir(const machine_function *function, const uint32_t *locations, text *out) {
    const ir_function *ir = function->ir;
    printer mir = {out,
                   ir->mem,
                   function,
                   function->target->hooks,
                   locations,
                   .guard = guard_slot(ir),
                   .next_block = ir->blocks.count + 1,
                   .next_register = function->registers.count};
    text_puts(out, "---\nname: ");
    print_quoted(out, ir->name);
    text_puts(out, "\nselected: true\ntracksRegLiveness: true\nisSSA: true\nnoPhis: false\nnoVRegs: false\nbody: |\n");
    const uint64_t *layout = sorted_blocks(ir);
    for (uint32_t i = 0; i < ir->blocks.count; i++) {
        mir.block = (uint32_t)layout[i];
        print_block(&mir);
    }
    if (mir.next_block > guard_failure_block(&mir) + 1)
        print_guard_failure(&mir);
    print_frame(&mir);
    if (mir.hooks->print_properties)
        mir.hooks->print_properties(&mir);
    text_puts(out, "...\n");
}
