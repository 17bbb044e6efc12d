/* Each statement is a guess. The pattern's constants become variables, and each of the result's becomes the first
 * formula of those that has its value. The prover then picks among the guesses. */
#include "bench/discover/generalise.h"

#include "ir/bits.h"
#include "rules/prove/prove.h"

enum { PROOF_EFFORT = 1, MOST_VARIABLES = 4 };

typedef enum { CONSTANTS_KEPT, CONSTANTS_ALIKE, CONSTANTS_FREE } constant_freedom;

typedef struct {
    bool any_width;
    constant_freedom constants;
} generality;

typedef struct {
    arena *mem;
    generality level;
    ir_type generic; /* the type that becomes T, or IR_NO_TYPE */
    const expression_node *variables[MOST_VARIABLES];
    uint32_t variable_count;
    text guards;
} guess;

typedef struct {
    const char *format; /* its text, or the start of that */
    uint64_t value;
} formula;

/* The one type of both sides, apart from conditions and flags; or IR_NO_TYPE. */
static ir_type only_type(const expression *from, const expression *to) {
    enum { NARROWEST = 8 };
    ir_type found = IR_NO_TYPE;
    for (const expression *side = from; side; side = side == from ? to : NULL) {
        vec_each (node, side) {
            if (ir_bits(node->type) < NARROWEST)
                continue;
            if (found != IR_NO_TYPE && found != node->type)
                return IR_NO_TYPE;
            found = node->type;
        }
    }
    return found;
}

static uint64_t wrapped(uint64_t number, ir_type type) {
    return number & (uint64_t)ir_low_bits(ir_bits(type));
}

static bool is_plain(const expression_node *constant) {
    return constant->number <= 1 || constant->number == wrapped(UINT64_MAX, constant->type);
}

/* NULL unless the constant follows from the width. */
static const char *by_width(const guess *self, const expression_node *constant) {
    if (constant->type != self->generic)
        return NULL;
    uint64_t sign = (uint64_t)1 << (ir_bits(constant->type) - 1);
    const formula formulas[] = {{"#(- (bits T) 1)", ir_bits(constant->type) - 1},
                                {"#(bits T)", ir_bits(constant->type)},
                                {"#(sign-bit T)", sign},
                                {"#(- (sign-bit T) 1)", sign - 1}};
    for (size_t index = 0; index < COUNT_OF(formulas); index++)
        if (formulas[index].value == constant->number)
            return formulas[index].format;
    return NULL;
}

static void require_likeness(guess *self, const expression_node *constant, uint32_t variable) {
    uint64_t c = constant->number;
    if (c < ir_bits(constant->type))
        text_printf(&self->guards, " (< 0 c%u (bits (type c%u)))", variable, variable);
    else if (!(c & (c - 1)))
        text_printf(&self->guards, " (pow2? c%u)", variable);
    else if (!(c & (c + 1)))
        text_printf(&self->guards, " (low-mask? c%u)", variable);
}

static const char *in_pattern(guess *self, const expression_node *constant) {
    if (by_width(self, constant) || is_plain(constant) || self->level.constants == CONSTANTS_KEPT)
        return by_width(self, constant);
    uint32_t variable = 0;
    while (variable < self->variable_count &&
           (self->variables[variable]->number != constant->number || self->variables[variable]->type != constant->type))
        variable++;
    if (variable == MOST_VARIABLES)
        return NULL;
    if (variable == self->variable_count && self->level.constants == CONSTANTS_ALIKE)
        require_likeness(self, constant, variable);
    self->variable_count += variable == self->variable_count;
    self->variables[variable] = constant;
    return arena_printf(self->mem, "#c%u", variable);
}

/* Of one variable if the two are the same. NULL if no formula has the constant's value. */
static const char *by_formula(const guess *self, const expression_node *constant, uint32_t first, uint32_t second) {
    uint64_t a = self->variables[first]->number;
    uint64_t b = self->variables[second]->number;
    if (first == second && a == constant->number && self->variables[first]->type == constant->type)
        return arena_printf(self->mem, "#c%u", first);
    const formula of_one[] = {{"+ 0", a},
                              {"~", ~a},
                              {"-", -a},
                              {"+ 1", a + 1},
                              {"+ -1", a - 1},
                              {"trailing-zeros", (uint64_t)__builtin_ctzll(a)},
                              {"popcount", (uint64_t)__builtin_popcountll(a)},
                              {"mask", a < 64 ? ((uint64_t)1 << a) - 1 : 0}};
    const formula of_two[] = {{"+", a + b},
                              {"-", a - b},
                              {"^", a ^ b},
                              {"*", a * b},
                              {"<<", b < 64 ? a << b : 0},
                              {">>", b < 64 ? a >> b : 0}};
    for (size_t index = 0; first == second && index < COUNT_OF(of_one); index++)
        if (wrapped(of_one[index].value, constant->type) == constant->number)
            return arena_printf(self->mem, "#(%s c%u)", of_one[index].format, first);
    for (size_t index = 0; first != second && index < COUNT_OF(of_two); index++)
        if (wrapped(of_two[index].value, constant->type) == constant->number)
            return arena_printf(self->mem, "#(%s c%u c%u)", of_two[index].format, first, second);
    return NULL;
}

static const char *in_result(const guess *self, const expression_node *constant) {
    enum { CODE_BITS = 4 };
    const char *found = by_width(self, constant);
    if (found || is_plain(constant) || ir_bits(constant->type) <= CODE_BITS)
        return found;
    for (uint32_t distance = 0; !found && distance < self->variable_count; distance++)
        for (uint32_t first = 0; !found && first < self->variable_count; first++)
            found = by_formula(self, constant, first, (first + distance) % self->variable_count);
    return found;
}

static const char *side_text(guess *self, const rule_set *rules, const expression *side, bool is_pattern) {
    const char **constants = ARENA_ARRAY(self->mem, const char *, side->count);
    for (uint32_t index = 0; index < side->count; index++)
        if (side->items[index].op == IR_CONST)
            constants[index] =
                is_pattern ? in_pattern(self, &side->items[index]) : in_result(self, &side->items[index]);
    text out = {.mem = self->mem};
    expression_print_as(rules, side, (expression_spelling){self->generic, constants}, &out);
    return text_string(&out);
}

/* False if the level would say nothing that a lower one does not. */
static bool state(guess *self, const rule_set *rules, const expression *from, const expression *to,
                  discovered_rule *made) {
    self->generic = self->level.any_width ? only_type(from, to) : IR_NO_TYPE;
    if (self->generic != IR_NO_TYPE)
        text_puts(&self->guards, " (in-word? T) (>= (bits T) 8)");
    made->from = side_text(self, rules, from, true);
    made->to = side_text(self, rules, to, false);
    expression_print_guards(from, &self->guards);
    made->when = self->guards.length ? text_string(&self->guards) + 1 : NULL;
    return self->level.any_width == (self->generic != IR_NO_TYPE) &&
           (self->level.constants == CONSTANTS_KEPT || self->variable_count);
}

static bool is_proved(arena *mem, rule_set *rules, discovered_rule trial) {
    text file = {.mem = mem};
    text_puts(&file, "version 1\n");
    trial.name = arena_printf(mem, "trial-%u", rules->rules.count);
    discovered_rule_print(&trial, &file);
    if (!rule_set_read(rules, "<trial>", file.chars, file.length, &(diag){0}))
        return false;
    arena *scratch = arena_new();
    rule_reading reading = {rules, vec_last(&rules->rules)};
    bool proved = prove_rewrite(scratch, &reading, 1, PROOF_EFFORT).verdict == PROOF_PROVED;
    arena_free(scratch);
    return proved;
}

bool generalise(arena *mem, rule_set *rules, const expression *from, const expression *to, discovered_rule *found) {
    /* Most candidates that fail do so as they stand, so that is tried first. */
    static const generality levels[] = {{false, CONSTANTS_KEPT}, {true, CONSTANTS_FREE},   {true, CONSTANTS_ALIKE},
                                        {false, CONSTANTS_FREE}, {false, CONSTANTS_ALIKE}, {true, CONSTANTS_KEPT}};
    for (size_t index = 0; index < COUNT_OF(levels); index++) {
        guess attempt = {mem, levels[index], .guards.mem = mem};
        discovered_rule trial = *found;
        bool proved = state(&attempt, rules, from, to, &trial) && is_proved(mem, rules, trial);
        if (proved)
            *found = trial;
        if (proved == (index > 0))
            return proved;
    }
    return true;
}
