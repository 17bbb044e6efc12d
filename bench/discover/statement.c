/* The pattern's constants become variables, and each of the result's becomes the first formula of those that has its
 * value. */
#include "bench/discover/statement.h"

#include "bench/discover/components.h"
#include "bench/discover/print.h"
#include "ir/bits.h"

enum { MOST_STEP = 3 }; /* between constants that are taken for neighbours */

typedef struct {
    arena *mem;
    const equation *claim;
    term_printer printer;
    const expression_node *variables[MOST_VARIABLES];
    uint32_t variable_count;
    text guards;
} statement;

typedef struct {
    const char *format; /* its text, or the start of that */
    uint128 value;
} formula;

/* The one integer type of both sides, apart from conditions and flags; or IR_NO_TYPE. */
static ir_type only_type(const expression *code) {
    ir_type found = IR_NO_TYPE;
    vec_each (node, code) {
        if (ir_bits(node->type) <= CODE_BITS)
            continue;
        if ((found && found != node->type) || !ir_is_int(node->type))
            return IR_NO_TYPE;
        found = node->type;
    }
    return found;
}

/* They name no width that depends on the target, so that the proof holds wherever the rule is read. */
static const char *width_guards(const expression *code, ir_type type) {
    if (ir_is_vector(type))
        return " (vector? T) (int? T) (<= 8 (bits T) 64)";
    vec_each (node, code)
        if (node->op >= IR_GENERIC_OPS)
            return " (in? T i32 i64)";
    return " (in? T i8 i16 i32 i64)";
}

static bool has_value(const expression_node *constant, uint128 number) {
    return (number & ir_low_bits(ir_bits(constant->type))) == constant->number;
}

/* Such a constant is usually there for what it is. */
static bool is_plain(const expression_node *constant) {
    return constant->number <= 1 || has_value(constant, ~(uint128)0) || ir_bits(constant->type) <= CODE_BITS;
}

/* NULL unless the constant follows from the width. */
static const char *by_width(const statement *self, const expression_node *constant) {
    if (constant->type != self->printer.generic)
        return NULL;
    uint128 sign = (uint128)1 << (ir_bits(constant->type) - 1);
    const formula formulas[] = {{"#(- (bits T) 1)", ir_bits(constant->type) - 1},
                                {"#(bits T)", ir_bits(constant->type)},
                                {"#(sign-bit T)", sign},
                                {"#(- (sign-bit T) 1)", sign - 1}};
    for (size_t index = 0; index < COUNT_OF(formulas); index++)
        if (formulas[index].value == constant->number)
            return formulas[index].format;
    return NULL;
}

static const char *by_one(const statement *self, const expression_node *constant, uint32_t variable) {
    uint128 a = self->variables[variable]->number;
    uint32_t bits = ir_bits(self->variables[variable]->type);
    const formula formulas[] = {{"+ 0", a},
                                {"+ 1", a + 1},
                                {"+ -1", a - 1},
                                {"~", ~a},
                                {"-", -a},
                                {"trailing-zeros", ir_trailing_zeros(a, bits)},
                                {"popcount", ir_popcount(a)},
                                {"<< 1", a < bits ? (uint128)1 << a : 0},
                                {"mask", a < bits ? ir_low_bits((uint32_t)a) : 0},
                                {arena_printf(self->mem, "- (bits (type c%u))", variable), bits - a}};
    for (size_t index = 0; index < COUNT_OF(formulas); index++)
        if (has_value(constant, formulas[index].value))
            return arena_printf(self->mem, "#(%s c%u)", formulas[index].format, variable);
    int128 step = ir_sign_extend(constant->number - a, ir_bits(constant->type));
    if (step >= -MOST_STEP && step <= MOST_STEP)
        return arena_printf(self->mem, "#(+ %d c%u)", (int)step, variable);
    return NULL;
}

static const char *by_two(const statement *self, const expression_node *constant, uint32_t first, uint32_t second) {
    uint128 a = self->variables[first]->number;
    uint128 b = self->variables[second]->number;
    const formula formulas[] = {{"+", a + b},
                                {"-", a - b},
                                {"^", a ^ b},
                                {"&", a & b},
                                {"|", a | b},
                                {"*", a * b},
                                {"<<", b < 64 ? a << b : 0},
                                {">>", b < 64 ? a >> b : 0}};
    for (size_t index = 0; index < COUNT_OF(formulas); index++)
        if (has_value(constant, formulas[index].value))
            return arena_printf(self->mem, "#(%s c%u c%u)", formulas[index].format, first, second);
    return NULL;
}

/* NULL if no formula has the constant's value. */
static const char *by_formula(const statement *self, const expression_node *constant) {
    const char *found = by_width(self, constant);
    for (uint32_t distance = 0; !found && distance < self->variable_count; distance++)
        for (uint32_t first = 0; !found && first < self->variable_count; first++)
            found = distance ? by_two(self, constant, first, (first + distance) % self->variable_count)
                             : by_one(self, constant, first);
    return found;
}

static void require_likeness(statement *self, const expression_node *constant, uint32_t variable) {
    uint128 c = constant->number;
    uint128 filled = c | (c - 1);
    if (c < ir_bits(constant->type))
        text_printf(&self->guards, " (< 0 c%u (bits (type c%u)))", variable, variable);
    else if (!(c & (c - 1)))
        text_printf(&self->guards, " (pow2? c%u)", variable);
    else if (!(filled & (filled + 1)))
        text_printf(&self->guards, " (%s c%u)", c & 1 ? "low-mask?" : "run?", variable);
    else
        text_printf(&self->guards, " (!= c%u 0) (!= c%u (sign-bit (type c%u)))", variable, variable, variable);
}

/* NULL if it keeps its value. */
static const char *in_pattern(statement *self, const expression_node *constant, constant_freedom freedom,
                              bool relates) {
    const char *found = by_width(self, constant);
    if (found || freedom == CONSTANT_KEPT || (relates && (found = by_formula(self, constant))))
        return found;
    if (freedom == CONSTANT_ALIKE)
        require_likeness(self, constant, self->variable_count);
    self->variables[self->variable_count] = constant;
    return arena_printf(self->mem, "#c%u", self->variable_count++);
}

static void name_constants(statement *self, generality level) {
    for (uint32_t index = 0, seen = 0; index < self->claim->code.count; index++) {
        const expression_node *node = &self->claim->code.items[index];
        if (node->op != IR_CONST || is_plain(node))
            continue;
        constant_freedom freedom = seen < MOST_VARIABLES ? level.constants[seen++] : CONSTANT_KEPT;
        self->printer.constants[index] =
            index < self->claim->from ? in_pattern(self, node, freedom, level.relates) : by_formula(self, node);
    }
}

/* IR_NONE if the result has none outside the pattern. */
static uint32_t shared_subterm(const equation *claim) {
    for (uint32_t index = claim->code.count; --index > claim->from;)
        if (claim->code.items[index].is_in_program)
            return index;
    return IR_NONE;
}

discovered_rule state_rule(arena *mem, const rule_set *rules, const equation *claim, generality level) {
    const expression *code = &claim->code;
    uint32_t shared = level.shares ? shared_subterm(claim) : IR_NONE;
    uint32_t roots[] = {claim->from, claim->to, shared};
    statement self = {mem, claim,
                      term_printer_new(mem, rules, code, (index_vec){roots, .count = shared == IR_NONE ? 2 : 3}),
                      .guards.mem = mem};
    self.printer.generic = level.any_width ? only_type(code) : IR_NO_TYPE;
    self.printer.with_flags = level.refines;
    if (self.printer.generic)
        text_puts(&self.guards, width_guards(code, self.printer.generic));
    name_constants(&self, level);
    discovered_rule made = {.kind = level.refines ? "refine" : "rule", .from = print_term(&self.printer, claim->from)};
    made.with = shared == IR_NONE ? NULL : print_term(&self.printer, shared);
    made.to = print_term(&self.printer, claim->to);
    print_facts(&self.printer, &self.guards);
    made.when = self.guards.length ? text_string(&self.guards) + 1 : NULL;
    return made;
}
