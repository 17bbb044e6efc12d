#include "bench/discover/print.h"

#include <inttypes.h>

enum { LARGEST_DECIMAL = 255 };

static void count_use(term_printer *self, uint32_t index) {
    const expression_node *node = &self->code->items[index];
    if (self->uses[index]++ == 0)
        for (uint32_t arg = 0; arg < node->arity; arg++)
            count_use(self, node->args[arg]);
}

term_printer term_printer_new(arena *mem, const rule_set *rules, const expression *code, index_vec roots) {
    term_printer self = {mem,
                         rules,
                         code,
                         .constants = ARENA_ARRAY(mem, const char *, code->count),
                         .names = ARENA_ARRAY(mem, const char *, code->count),
                         .uses = ARENA_ARRAY(mem, uint32_t, code->count)};
    vec_each (root, &roots)
        count_use(&self, *root);
    return self;
}

static void print_number(const expression_node *node, text *out) {
    int128 value = ir_sign_extend(node->number, ir_bits(node->type));
    if (node->number <= LARGEST_DECIMAL)
        text_int(out, (int64_t)node->number);
    else if (ir_is_int(node->type) && value < 0 && value >= -LARGEST_DECIMAL - 1)
        text_int(out, (int64_t)value);
    else if (node->number >> 64)
        text_printf(out, "%#" PRIx64 "%016" PRIx64, (uint64_t)(node->number >> 64), (uint64_t)node->number);
    else
        text_printf(out, "%#" PRIx64, (uint64_t)node->number);
}

static const char *input_name(term_printer *self, uint32_t index) {
    static const char letters[] = "xyzuvw";
    uint32_t position = self->inputs.count;
    vec_push(self->mem, &self->inputs, index);
    return position < strlen(letters) ? arena_printf(self->mem, "%c", letters[position])
                                      : arena_printf(self->mem, "x%u", position);
}

static void print_operator(term_printer *self, uint32_t index, text *out) {
    const expression_node *node = &self->code->items[index];
    if (self->uses[index] > 1) {
        self->names[index] = arena_printf(self->mem, "t%u", self->subterms++);
        text_printf(out, "%s=", self->names[index]);
    }
    text_printf(out, "(%s", self->rules->operators.items[node->op].info.name);
    for (uint32_t rest = self->with_flags ? node->flags : 0; rest; rest &= rest - 1)
        text_printf(out, ".%s", ir_flag_names[__builtin_ctz(rest)]);
}

static bool gives_mask(ir_op op) {
    uint8_t typing = ir_typing_of(op);
    return typing == TYPING_INT_TEST || typing == TYPING_FLOAT_TEST || typing == TYPING_CARRY_OUT;
}

static bool implies_type(ir_op op, uint32_t arg) {
    uint8_t typing = ir_typing_of(op);
    return typing == TYPING_INT || typing == TYPING_FLOAT || typing == TYPING_SELECT || typing == TYPING_CARRY_IN ||
           (gives_mask(op) && arg > 0);
}

/* A type is written only where the neighbours leave it open. */
static void print_node(term_printer *self, uint32_t index, bool needs_type, text *out) {
    const expression_node *node = &self->code->items[index];
    if (self->names[index]) {
        text_puts(out, self->names[index]);
        return;
    }
    if (self->constants[index])
        text_puts(out, self->constants[index]);
    else if (node->op == IR_CONST)
        print_number(node, out);
    else if (node->op == IR_INPUT)
        text_puts(out, self->names[index] = input_name(self, index));
    else
        print_operator(self, index, out);
    if (needs_type && !gives_mask(node->op))
        text_printf(out, ":%s", node->type == self->generic ? "T" : ir_type_name(node->type).chars);
    for (uint32_t arg = 0; arg < node->arity; arg++) {
        text_putc(out, ' ');
        print_node(self, node->args[arg], !implies_type(node->op, arg), out);
    }
    text_puts(out, node->arity ? ")" : "");
}

const char *print_term(term_printer *self, uint32_t root) {
    text out = {.mem = self->mem};
    print_node(self, root, true, &out);
    return text_string(&out);
}

void print_facts(const term_printer *self, text *out) {
    vec_each (input, &self->inputs) {
        const expression_node *node = &self->code->items[*input];
        const ir_facts *facts = &node->facts;
        const char *name = self->names[*input];
        if (facts->zeros)
            text_printf(out, " (subset? %#" PRIx64 " (zeros %s))", facts->zeros, name);
        if (facts->umax < (~facts->zeros & (uint64_t)ir_low_bits(ir_bits(node->type))))
            text_printf(out, " (<= (umax %s) %#" PRIx64 ")", name, facts->umax);
        if (facts->sign_bits > 1)
            text_printf(out, " (>= (sign-bits %s) %u)", name, facts->sign_bits);
    }
}
