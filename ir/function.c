/* A function's attributes, and its text for people to read. */
#include "ir/function.h"

#include <inttypes.h>

const char *ir_function_attribute(const ir_function *function, const char *key) {
    vec_each (attribute, &function->attributes)
        if (strcmp(attribute->key, key) == 0)
            return attribute->value;
    return NULL;
}

static void print_constant(const ir_node *node, text *out) {
    uint64_t high = (uint64_t)(node->constant >> 64);
    uint64_t low = (uint64_t)node->constant;
    if (node->undefined)
        text_puts(out, "undefined");
    else if (high)
        text_printf(out, "0x%" PRIx64 "%016" PRIx64, high, low);
    else
        text_printf(out, low > UINT16_MAX ? "0x%" PRIx64 : "%" PRIu64, low);
}

static void print_arguments(const ir_arguments *arguments, text *out) {
    text_putc(out, '(');
    for (uint32_t i = 0; i < arguments->count; i++)
        text_printf(out, "%s%%%u", i ? ", " : "", arguments->items[i].value);
    text_putc(out, ')');
}

static void print_call(const ir_function *function, const ir_call *call, text *out) {
    if (call->intrinsic)
        text_printf(out, " %s", call->intrinsic);
    else
        text_printf(out, " %s", call->transfer.kind ? call->transfer.kind : "marker");
    if (call->transfer.kind && call->transfer.symbol != IR_NONE)
        text_printf(out, " @%s", function->symbols.items[call->transfer.symbol].name);
    if (call->callee != IR_NONE)
        text_printf(out, " %%%u", call->callee);
    print_arguments(&call->signature.arguments, out);
    text_puts(out, call->tail ? " tail" : "");
    text_puts(out, call->pure ? " pure" : "");
}

static void print_symbol(const ir_function *function, const ir_node *descriptor, text *out) {
    ir_symbol_descriptor symbol = {.bits = (uint64_t)descriptor->constant};
    if (descriptor->op == IR_CONST && symbol.index < function->symbols.count)
        text_printf(out, " @%s", function->symbols.items[symbol.index].name);
}

/* What the node keeps besides its operands. */
static void print_payload(const ir_function *function, const ir_node *node, text *out) {
    switch (node->op) {
    case IR_CONST:
        text_putc(out, ' ');
        print_constant(node, out);
        break;
    case IR_PARAMETER:
    case IR_RESULT: text_printf(out, " #%u", node->entry); break;
    case IR_CALL: print_call(function, &function->calls.items[node->entry], out); break;
    case IR_SYMBOL: print_symbol(function, &function->nodes.items[node->args[0]], out); break;
    case IR_PHI:
        vec_each (input, &function->phis.items[node->entry].inputs)
            text_printf(out, " [%%%u, b%u]", input->value, input->block);
        break;
    default: break;
    }
}

static void print_node(const ir_function *function, ir_value value, const char *const *defined_names, text *out) {
    const ir_node *node = &function->nodes.items[value];
    const char *name = node->op < IR_GENERIC_OPS ? ir_ops[node->op].name : defined_names[node->op - IR_GENERIC_OPS];
    text_printf(out, "  %%%u = %s:%s", value, name, ir_type_name(node->type).chars);
    for (uint32_t bit = 0; bit < IR_FLAG_COUNT; bit++)
        if (node->flags >> bit & 1)
            text_printf(out, " %s", ir_flag_names[bit]);
    for (uint32_t i = 0; i < node->arity; i++)
        text_printf(out, " %%%u", node->args[i]);
    print_payload(function, node, out);
    text_putc(out, '\n');
}

static void print_ending(const ir_block *block, text *out) {
    static const char *const names[] = {"jump", "branch", "dispatch", "jump-or-leave", "return", "unreachable"};
    text_printf(out, "  %s", names[block->ending]);
    if (block->ending == IR_END_BRANCH || block->ending == IR_END_DISPATCH)
        text_printf(out, " %%%u", block->condition);
    vec_each (value, &block->returned)
        text_printf(out, " %%%u", *value);
    vec_each (edge, &block->successors)
        text_printf(out, " b%u (%.4g)", edge->block, edge->probability);
    text_puts(out, block->table.count ? " table" : "");
    vec_each (target, &block->table)
        text_printf(out, " b%u", *target);
    text_printf(out, " after %%%u\n", block->state);
}

void ir_function_print(const ir_function *function, const char *const *defined_names, text *out) {
    text_printf(out, "function %s", function->name);
    print_arguments(&function->signature.arguments, out);
    text_putc(out, '\n');
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const ir_block *block = &function->blocks.items[index];
        text_printf(out, "b%u: frequency %.4g", index, block->frequency);
        if (block->loop != IR_NONE)
            text_printf(out, ", in loop b%u", block->loop);
        text_putc(out, '\n');
        for (ir_value value = block->first; value < block->end; value++)
            print_node(function, value, defined_names, out);
        print_ending(block, out);
    }
}

ir_function *ir_function_without_code(arena *mem, const ir_function *in) {
    ir_function *out = ARENA_NEW(mem, ir_function);
    *out = (ir_function){.mem = mem,
                         .name = in->name,
                         .pointer_bits = in->pointer_bits,
                         .convention = in->convention,
                         .attributes = in->attributes,
                         .blocks = in->blocks,
                         .accesses = in->accesses,
                         .symbols = in->symbols,
                         .slots = in->slots};
    out->blocks.items = arena_copy(mem, in->blocks.items, in->blocks.count * sizeof(ir_block));
    /* With no room to spare, the first addition copies a table instead of changing the original's. */
    out->blocks.capacity = in->blocks.count;
    out->accesses.capacity = in->accesses.count;
    out->symbols.capacity = in->symbols.count;
    out->slots.capacity = in->slots.count;
    return out;
}
