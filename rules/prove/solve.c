#include "rules/prove/solve.h"

#include "rules/prove/diagram.h"

/* Z3's steps. A million take about a quarter of a second. */
enum { QUICK_STEPS = 200000, FULL_STEPS = 1200000 };
enum { DIAGRAM_STEPS = 700000, MOST_CASES = 2100, MOST_SOLVED_CASES = 300, LONG_TRY = 8 };

typedef enum { BY_DIAGRAM, BY_SEARCH, BY_CONDITIONS, BY_CASES } method;

/* One way to settle a claim. */
typedef struct {
    method how;
    smt_style style;
    diagram_order order; /* of a diagram */
    uint32_t steps;
} tactic;

/* In the order in which they are tried. */
static const tactic all_tactics[] = {
    {BY_CONDITIONS, SMT_EXACT, 0, 0},
    {BY_DIAGRAM, SMT_ABSTRACT, ORDER_BY_BIT, DIAGRAM_STEPS},
    {BY_DIAGRAM, SMT_EXTENSIONS, ORDER_BY_BIT, DIAGRAM_STEPS},
    {BY_DIAGRAM, SMT_LEMMAS, ORDER_BY_BIT, DIAGRAM_STEPS},
    {BY_DIAGRAM, SMT_LEMMAS, ORDER_BY_LIMB, DIAGRAM_STEPS},
    {BY_DIAGRAM, SMT_EXTENSIONS, ORDER_BY_LIMB, DIAGRAM_STEPS},
    {BY_DIAGRAM, SMT_EXACT, ORDER_BY_BIT, DIAGRAM_STEPS},
    {BY_DIAGRAM, SMT_ABSTRACT, ORDER_CONSTANTS_FIRST, DIAGRAM_STEPS},
    {BY_DIAGRAM, SMT_EXACT, ORDER_CONSTANTS_FIRST, DIAGRAM_STEPS},
    {BY_DIAGRAM, SMT_ABSTRACT, ORDER_HIGH_FIRST, DIAGRAM_STEPS},
    {BY_DIAGRAM, SMT_EXACT, ORDER_HIGH_FIRST, DIAGRAM_STEPS},
    {BY_SEARCH, SMT_ABSTRACT, 0, QUICK_STEPS},
    {BY_SEARCH, SMT_LEMMAS, 0, FULL_STEPS},
    {BY_SEARCH, SMT_EXACT, 0, 2 * QUICK_STEPS},
    {BY_CASES, SMT_EXACT, 0, FULL_STEPS},
    {BY_SEARCH, SMT_EXACT, 0, FULL_STEPS},
};
enum { TACTICS = COUNT_OF(all_tactics) };

struct solver {
    arena *mem;
    Z3_context z3;
    Z3_solver checker;
    Z3_params polynomials;
    index_vec seen;             /* the ids of formulas */
    uint32_t last_winner;       /* is tried first on the next claim */
    uint32_t failures[TACTICS]; /* how many claims in a row it ran out of steps on; later ones are wider still */
    bool has_won[TACTICS];
    bool fell_short[SMT_STYLES]; /* the style said too little of a narrower claim */
    uint32_t wasted_tries;       /* long ones that settled nothing */
};

/* Applies the tactics in turn. The list ends with NULL. */
static Z3_tactic tactics(Z3_context z3, const char *const *names) {
    Z3_tactic first = Z3_mk_tactic(z3, names[0]);
    Z3_tactic_inc_ref(z3, first);
    if (!names[1])
        return first;
    Z3_tactic rest = tactics(z3, names + 1);
    Z3_tactic all = Z3_tactic_and_then(z3, first, rest);
    Z3_tactic_inc_ref(z3, all);
    Z3_tactic_dec_ref(z3, first);
    Z3_tactic_dec_ref(z3, rest);
    return all;
}

/* Takes over the caller's references. */
static Z3_tactic tactic_if(Z3_context z3, const char *probe_name, Z3_tactic then, Z3_tactic otherwise) {
    Z3_probe probe = Z3_mk_probe(z3, probe_name);
    Z3_probe_inc_ref(z3, probe);
    Z3_tactic chosen = Z3_tactic_cond(z3, probe, then, otherwise);
    Z3_tactic_inc_ref(z3, chosen);
    Z3_probe_dec_ref(z3, probe);
    Z3_tactic_dec_ref(z3, then);
    Z3_tactic_dec_ref(z3, otherwise);
    return chosen;
}

static Z3_params switches(Z3_context z3, const char *const *names) {
    Z3_params params = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, params);
    for (; *names; names++)
        Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, *names), true);
    return params;
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

solver *solver_new(arena *mem) {
    solver *made = ARENA_NEW(mem, solver);
    Z3_config config = Z3_mk_config();
    Z3_context z3 = Z3_mk_context(config);
    Z3_del_config(config);
    /* A call that runs out of steps reports an error, which is then only an unknown answer. */
    Z3_set_error_handler(z3, NULL);
    Z3_tactic bits =
        tactics(z3, NAMES("simplify", "propagate-values", "solve-eqs", "simplify", "bit-blast", "aig", "sat"));
    Z3_tactic others = tactics(z3, NAMES("simplify", "propagate-values", "solve-eqs", "fpa2bv", "simplify",
                                         "ackermannize_bv", "simplify", "bit-blast", "aig", "sat"));
    Z3_tactic plan = tactic_if(z3, "is-qfbv", bits, others);
    *made = (solver){.mem = mem, .z3 = z3, .checker = Z3_mk_solver_from_tactic(z3, plan)};
    Z3_solver_inc_ref(z3, made->checker);
    Z3_tactic_dec_ref(z3, plan);
    made->polynomials = switches(z3, NAMES("som", "bvnot2arith", "bv_sort_ac"));
    return made;
}

void solver_free(solver *z3) {
    Z3_params_dec_ref(z3->z3, z3->polynomials);
    Z3_solver_dec_ref(z3->z3, z3->checker);
    Z3_del_context(z3->z3);
}

/* A claim in one style. */
typedef struct {
    smt s;
    const smt_value *values;
    Z3_ast guards, fails;
} question;

static Z3_ast goal_holds(const question *asked, const claim *subject, const claim_goal *goal) {
    uint32_t lanes = ir_lanes(claim_type(subject, goal->holds));
    Z3_ast *conditions = ARENA_ARRAY(asked->s.mem, Z3_ast, lanes);
    for (uint32_t lane = 0; lane < lanes; lane++)
        conditions[lane] = smt_is_set(&asked->s, asked->values[goal->holds][lane]);
    return Z3_mk_and(asked->s.z3, lanes, conditions);
}

/* Rules build a product from those of its halves. */
static uint32_t limb_bits(const claim *subject) {
    uint32_t widest = 0;
    for (uint32_t i = 0; i < subject->pattern_end; i++) {
        const claim_node *node = &subject->nodes.items[i];
        if ((node->op == IR_MUL || node->op == IR_UMULH || node->op == IR_SMULH) && ir_bits(node->type) > widest)
            widest = ir_bits(node->type);
    }
    return widest % 2 ? widest : widest / 2;
}

static question ask(const solver *z3, arena *scratch, const claim *subject, smt_style style) {
    question asked = {.s = {.z3 = z3->z3, .mem = scratch, .style = style, .limb_bits = limb_bits(subject)}};
    asked.values = smt_encode(&asked.s, subject);
    vec_push(scratch, &asked.s.assumed, Z3_mk_true(z3->z3));
    asked.guards = Z3_mk_and(z3->z3, asked.s.assumed.count, asked.s.assumed.items);
    Z3_ast holds = Z3_mk_true(z3->z3);
    vec_each (goal, &subject->goals)
        holds = smt_and(&asked.s, holds, goal_holds(&asked, subject, goal));
    asked.fails = Z3_mk_not(z3->z3, holds);
    return asked;
}

bool solver_has_seen(solver *z3, arena *scratch, const claim *subject) {
    question asked = ask(z3, scratch, subject, SMT_EXACT);
    uint32_t id = Z3_get_ast_id(z3->z3, smt_and(&asked.s, asked.guards, asked.fails));
    vec_each (earlier, &z3->seen) {
        if (*earlier == id)
            return true;
    }
    vec_push(z3->mem, &z3->seen, id);
    return false;
}

static Z3_lbool check(const solver *z3, Z3_ast formula, uint32_t steps) {
    Z3_params limit = Z3_mk_params(z3->z3);
    Z3_params_inc_ref(z3->z3, limit);
    Z3_params_set_uint(z3->z3, limit, Z3_mk_string_symbol(z3->z3, "rlimit"), steps);
    /* Z3 would take over SIGINT, which is the program's, and treat it as running out of steps. */
    Z3_params_set_bool(z3->z3, limit, Z3_mk_string_symbol(z3->z3, "ctrl_c"), false);
    Z3_solver_set_params(z3->z3, z3->checker, limit);
    Z3_params_dec_ref(z3->z3, limit);
    Z3_solver_reset(z3->z3, z3->checker);
    Z3_solver_assert(z3->z3, z3->checker, formula);
    return Z3_solver_check(z3->z3, z3->checker);
}

/* Since the solver was made. */
static uint64_t steps_taken(const solver *z3) {
    Z3_stats stats = Z3_solver_get_statistics(z3->z3, z3->checker);
    Z3_stats_inc_ref(z3->z3, stats);
    uint64_t steps = 0;
    for (unsigned i = 0; i < Z3_stats_size(z3->z3, stats); i++)
        if (!strcmp(Z3_stats_get_key(z3->z3, stats, i), "rlimit count"))
            steps = Z3_stats_is_uint(z3->z3, stats, i) ? Z3_stats_get_uint_value(z3->z3, stats, i)
                                                       : (uint64_t)Z3_stats_get_double_value(z3->z3, stats, i);
    Z3_stats_dec_ref(z3->z3, stats);
    return steps;
}

/* The value of each node in the model that the last check found; NULL if there is none. */
static ir_datum *model_values(const solver *z3, const question *asked, const claim *subject, uint32_t count) {
    Z3_model model = Z3_solver_get_model(z3->z3, z3->checker);
    if (!model)
        return NULL;
    Z3_model_inc_ref(z3->z3, model);
    ir_datum *values = ARENA_ARRAY(asked->s.mem, ir_datum, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = smt_model_value(&asked->s, model, asked->values[i], claim_type(subject, i));
    Z3_model_dec_ref(z3->z3, model);
    return values;
}

static solve_answer refute(const solver *z3, const question *asked, const claim *subject, text *counterexample) {
    if (asked->s.unreadable)
        return SOLVE_UNREADABLE;
    const ir_datum *values = model_values(z3, asked, subject, subject->nodes.count);
    const claim_goal *failed = subject->goals.items;
    while (values && failed < &vec_last(&subject->goals)) {
        ir_datum all = ir_datum_splat(claim_type(subject, failed->holds), 1);
        if (!ir_datum_equal(&values[failed->holds], &all))
            break;
        failed++;
    }
    if (values)
        claim_describe(subject, failed, values, counterexample);
    return SOLVE_REFUTED;
}

static bool simplifies_to_false(const solver *z3, Z3_ast formula) {
    Z3_ast simplified = Z3_simplify_ex(z3->z3, formula, z3->polynomials);
    return simplified && Z3_get_bool_value(z3->z3, simplified) == Z3_L_FALSE;
}

/* A bit for each integer constant that the types do not decide. */
static uint64_t open_constants(const claim *subject) {
    uint64_t open = 0;
    for (uint32_t i = 0; i < subject->env.entry->variables.count; i++)
        if (subject->env.entry->variables.items[i].kind == VARIABLE_CONSTANT && subject->of_variable[i] != CLAIM_NONE &&
            ir_is_int(subject->env.types[i]))
            open |= (uint64_t)1 << i;
    return open & ~subject->env.known;
}

/* A claim that is being settled. */
typedef struct {
    solver *z3;
    arena *scratch;
    const claim *subject;
    text *counterexample;
    uint32_t effort;
    question questions[SMT_STYLES]; /* each is made when it is first needed */
} attempt;

static const question *question_in(attempt *self, smt_style style) {
    if (!self->questions[style].values)
        self->questions[style] = ask(self->z3, self->scratch, self->subject, style);
    return &self->questions[style];
}

static bool holds_by_algebra(attempt *self) {
    if (simplifies_to_false(self->z3, question_in(self, SMT_EXACT)->fails))
        return true;
    const question *ring = question_in(self, SMT_RING);
    return ring->s.abstracted && simplifies_to_false(self->z3, ring->fails);
}

static solve_answer search(attempt *self, smt_style style, uint32_t steps) {
    const question *asked = question_in(self, style);
    Z3_lbool answer = check(self->z3, smt_and(&asked->s, asked->guards, asked->fails), steps);
    if (answer == Z3_L_TRUE)
        return style == SMT_EXACT ? refute(self->z3, asked, self->subject, self->counterexample) : SOLVE_TOO_ABSTRACT;
    return answer == Z3_L_FALSE ? SOLVE_PROVED : SOLVE_TOO_HARD;
}

static solve_answer draw(attempt *self, smt_style style, diagram_order order, uint32_t steps) {
    const question *asked = question_in(self, style);
    diagram_answer answer = diagram_decide(&asked->s, asked->guards, asked->fails, order, steps);
    return answer == DIAGRAM_IMPOSSIBLE ? SOLVE_PROVED
           : answer == DIAGRAM_MAY_HOLD ? SOLVE_TOO_ABSTRACT
                                        : SOLVE_TOO_HARD;
}

/* Takes each value of an input of one bit, which is usually a select's condition. */
static solve_answer split_condition(attempt *self) {
    const question *asked = question_in(self, SMT_EXACT);
    for (uint32_t i = 0; i < self->subject->pattern_end; i++) {
        const claim_node *node = &self->subject->nodes.items[i];
        bool holds =
            node->op == IR_INPUT && node->type == IR_I1 && !Z3_is_numeral_ast(asked->s.z3, asked->values[i][0]);
        for (uint32_t bit = 0; holds && bit < 2; bit++) {
            Z3_ast value = smt_number(&asked->s, bit, 1);
            holds =
                simplifies_to_false(self->z3, Z3_substitute(asked->s.z3, asked->fails, 1, asked->values[i], &value));
        }
        if (holds)
            return SOLVE_PROVED;
    }
    return SOLVE_TOO_ABSTRACT;
}

/* With the constant known, expressions fold before they reach the solver. The cases share the search's steps. */
static solve_answer solve_cases(const attempt *whole, uint32_t variable, value_list values, uint32_t steps) {
    claim narrowed = *whole->subject;
    narrowed.env.known |= (uint64_t)1 << variable;
    arena *scratch = arena_new();
    uint64_t end = steps_taken(whole->z3) + steps;
    solve_answer answer = SOLVE_PROVED;
    bool diagrams_help = true;
    for (uint32_t i = 0; i < values.count && answer == SOLVE_PROVED; i++) {
        arena_reset(scratch);
        narrowed.env.numbers[variable] = (int128)values.items[i];
        attempt one = {whole->z3, scratch, &narrowed, .counterexample = whole->counterexample};
        if (holds_by_algebra(&one))
            continue;
        if (values.count > MOST_SOLVED_CASES) {
            answer = SOLVE_TOO_ABSTRACT;
            break;
        }
        diagrams_help = diagrams_help && draw(&one, SMT_EXACT, ORDER_BY_BIT, DIAGRAM_STEPS / 2) == SOLVE_PROVED;
        uint64_t taken = steps_taken(whole->z3);
        if (!diagrams_help)
            answer = taken < end ? search(&one, SMT_EXACT, (uint32_t)(end - taken)) : SOLVE_TOO_HARD;
    }
    arena_free(scratch);
    return answer;
}

/* Z3 does not count the seconds that it takes to build a wide divider. The narrowest claim is always searched, as that
 * finds most counterexamples. */
static bool can_search(attempt *self) {
    enum { MOST_CELLS = 10000 };
    return self->z3->seen.count <= 1 || question_in(self, SMT_EXACT)->s.divider_cells <= MOST_CELLS;
}

/* A shift's amount needs no bound from the rule, if the claim quickly holds for larger ones. */
static bool list_amounts(attempt *self, Z3_ast constant, value_list *values) {
    const question *asked = question_in(self, SMT_EXACT);
    const smt *s = &asked->s;
    uint32_t bits = smt_width(s, constant);
    Z3_ast larger = smt_and(s, asked->guards, Z3_mk_bvugt(s->z3, constant, smt_number(s, bits, bits)));
    if (!can_search(self) || check(self->z3, smt_and(s, larger, asked->fails), QUICK_STEPS) != Z3_L_FALSE)
        return false;
    *values = (value_list){0};
    for (uint32_t amount = 0; amount <= bits; amount++)
        vec_push(self->scratch, values, amount);
    return true;
}

/* Takes each value of the constant that has the fewest. */
static solve_answer split_constant(attempt *self, uint32_t steps) {
    const question *asked = question_in(self, SMT_EXACT);
    uint32_t chosen = RULE_NONE;
    value_list fewest = {0};
    for (uint64_t rest = open_constants(self->subject); rest; rest &= rest - 1) {
        uint32_t variable = (uint32_t)__builtin_ctzll(rest);
        Z3_ast constant = smt_constant_variable(&asked->s, variable, self->subject->env.types[variable]);
        value_list values;
        if ((diagram_values(&asked->s, asked->guards, constant, ORDER_BY_BIT, DIAGRAM_STEPS, MOST_CASES, &values) ||
             diagram_values(&asked->s, asked->guards, constant, ORDER_HIGH_FIRST, DIAGRAM_STEPS, MOST_CASES, &values) ||
             list_amounts(self, constant, &values)) &&
            (chosen == RULE_NONE || values.count < fewest.count)) {
            chosen = variable;
            fewest = values;
        }
    }
    return chosen == RULE_NONE ? SOLVE_TOO_ABSTRACT : solve_cases(self, chosen, fewest, steps);
}

static bool has_floats(const claim *subject) {
    vec_each (node, &subject->nodes)
        if (ir_is_float(node->type))
            return true;
    return false;
}

static bool uses(const claim *subject, ir_op op) {
    vec_each (node, &subject->nodes)
        if (node->op == op)
            return true;
    return false;
}

static bool multiplies(const claim *subject) {
    return uses(subject, IR_MUL) || uses(subject, IR_UMULH) || uses(subject, IR_SMULH);
}

/* No lemma relates a product to a quotient. */
static bool lemmas_may_help(const claim *subject) {
    return !multiplies(subject) ||
           !(uses(subject, IR_UDIV) || uses(subject, IR_SDIV) || uses(subject, IR_UREM) || uses(subject, IR_SREM));
}

static uint32_t input_bits(const claim *subject) {
    uint32_t bits = 0;
    vec_each (node, &subject->nodes)
        bits += node->op == IR_INPUT ? ir_size(node->type) : 0;
    return bits;
}

/* A product, a quotient or float arithmetic. */
static bool has_arithmetic(attempt *self) {
    return question_in(self, SMT_ABSTRACT)->s.abstracted;
}

static bool suits(attempt *self, const tactic *way) {
    const claim *subject = self->subject;
    if ((way->order == ORDER_HIGH_FIRST && !has_floats(subject)) ||
        (way->order == ORDER_BY_LIMB && (!limb_bits(subject) || open_constants(subject))) ||
        ((way->order == ORDER_CONSTANTS_FIRST || way->how == BY_CASES) && !open_constants(subject)) ||
        (way->style == SMT_EXTENSIONS && has_floats(subject)))
        return false;
    if (way->style == SMT_EXACT && way->how == BY_SEARCH && has_arithmetic(self))
        return way->steps == FULL_STEPS && can_search(self);
    if (way->style == SMT_EXACT)
        return true;
    return has_arithmetic(self) &&
           (way->style == SMT_ABSTRACT || (lemmas_may_help(subject) && question_in(self, SMT_LEMMAS)->s.has_lemmas));
}

static solve_answer apply(attempt *self, const tactic *way, uint32_t effort) {
    uint32_t steps = effort < UINT32_MAX / FULL_STEPS ? effort * way->steps : UINT32_MAX;
    switch (way->how) {
    case BY_DIAGRAM: return draw(self, way->style, way->order, steps);
    case BY_SEARCH: return search(self, way->style, steps);
    case BY_CONDITIONS: return split_condition(self);
    default: return split_constant(self, steps);
    }
}

/* More steps rarely help where arithmetic is followed bit by bit, or a search meets sums of unknown products. */
static bool deserves_long_try(attempt *self, const tactic *way) {
    enum { MOST_WASTED = 2, FEW_BITS = 32 };
    const claim *subject = self->subject;
    if (self->z3->wasted_tries + (has_arithmetic(self) && (multiplies(subject) || has_floats(subject))) >=
            MOST_WASTED ||
        !lemmas_may_help(subject))
        return false;
    if (way->style == SMT_EXACT)
        return !has_arithmetic(self) || (way->how == BY_DIAGRAM && !multiplies(subject) && !has_floats(subject));
    return !self->z3->fell_short[way->style] &&
           (way->how == BY_DIAGRAM || (has_floats(subject) ? input_bits(subject) <= FEW_BITS : !multiplies(subject)));
}

static bool settles(attempt *self, uint32_t index, bool is_long, solve_answer *answer) {
    solver *z3 = self->z3;
    const tactic *way = &all_tactics[index];
    uint32_t effort = is_long ? LONG_TRY * self->effort : self->effort;
    *answer = apply(self, way, effort);
    z3->wasted_tries += is_long && *answer == SOLVE_TOO_HARD;
    z3->fell_short[way->style] |= way->how == BY_SEARCH && *answer == SOLVE_TOO_ABSTRACT;
    z3->failures[index] = *answer == SOLVE_TOO_HARD ? z3->failures[index] + 1 : 0;
    if (*answer == SOLVE_PROVED) {
        z3->last_winner = index;
        z3->has_won[index] = true;
    }
    return *answer != SOLVE_TOO_HARD && *answer != SOLVE_TOO_ABSTRACT;
}

/* The last winner, and then the others in their order. */
static uint32_t tactic_at(uint32_t turn, uint32_t first) {
    return turn ? turn - (turn <= first) : first;
}

solve_answer solver_prove(solver *z3, arena *scratch, const claim *subject, uint32_t effort, text *counterexample) {
    enum { MOST_FAILURES = 2 };
    attempt self = {z3, scratch, subject, counterexample, .effort = effort};
    if (holds_by_algebra(&self))
        return SOLVE_PROVED;
    uint32_t first = z3->last_winner;
    bool may_retry[TACTICS] = {0};
    for (uint32_t turn = 0; turn < TACTICS; turn++) {
        uint32_t index = tactic_at(turn, first);
        const tactic *way = &all_tactics[index];
        solve_answer answer = SOLVE_TOO_HARD;
        if (!suits(&self, way))
            continue;
        bool is_favourite = !turn && z3->has_won[index] && deserves_long_try(&self, way);
        if ((way->how != BY_DIAGRAM || z3->failures[index] < MOST_FAILURES) &&
            settles(&self, index, is_favourite, &answer))
            return answer;
        may_retry[index] = answer == SOLVE_TOO_HARD && !is_favourite &&
                           (z3->has_won[index] || way->how != BY_DIAGRAM || way->order == ORDER_BY_LIMB);
    }
    for (uint32_t index = TACTICS; index-- > 0;) {
        solve_answer answer = SOLVE_TOO_HARD;
        if (may_retry[index] && deserves_long_try(&self, &all_tactics[index]) && settles(&self, index, true, &answer))
            return answer;
    }
    return SOLVE_TOO_HARD;
}

guards_answer solver_pass_guards(solver *z3, arena *scratch, trial *run) {
    const claim *subject = run->subject;
    question asked = ask(z3, scratch, subject, SMT_EXACT);
    if (diagram_decide(&asked.s, asked.guards, Z3_mk_true(z3->z3), ORDER_BY_BIT, DIAGRAM_STEPS / 4) ==
        DIAGRAM_IMPOSSIBLE)
        return GUARDS_NEVER_PASS;
    Z3_lbool answer = check(z3, asked.guards, 3 * QUICK_STEPS);
    if (answer != Z3_L_TRUE)
        return answer == Z3_L_FALSE ? GUARDS_NEVER_PASS : GUARDS_MAY_PASS;
    const ir_datum *values = model_values(z3, &asked, subject, subject->pattern_end);
    if (values)
        memcpy(run->values, values, subject->pattern_end * sizeof *values);
    return asked.s.unreadable ? GUARDS_MAY_PASS : GUARDS_PASS;
}
