#include "rules/prove/solve.h"

#include "rules/prove/diagram.h"

/* Z3's steps. A million take about a quarter of a second. */
enum { QUICK_STEPS = 200000, FULL_STEPS = 1200000 };
enum { DIAGRAM_STEPS = 700000, PLANS = 2 * ORDER_COUNT };

typedef enum { BY_NOTHING, BY_ABSTRACTION, BY_CASES, BY_BITS } tactic_kind;

struct solver {
    arena *mem;
    Z3_context z3;
    Z3_solver checker;
    Z3_params polynomials;
    index_vec seen;          /* the ids of formulas */
    tactic_kind last_winner; /* is tried first, and for longer, on the next claim */
    uint32_t last_plan;
    uint32_t failures[PLANS]; /* how many claims in a row had too large a diagram; later ones are wider still */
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
    Z3_ast steps, fails;
} question;

static Z3_ast goal_holds(const question *asked, const claim *subject, const claim_goal *goal) {
    uint32_t lanes = ir_lanes(claim_type(subject, goal->holds));
    Z3_ast *conditions = ARENA_ARRAY(asked->s.mem, Z3_ast, lanes);
    for (uint32_t lane = 0; lane < lanes; lane++)
        conditions[lane] = smt_is_set(&asked->s, asked->values[goal->holds][lane]);
    return Z3_mk_and(asked->s.z3, lanes, conditions);
}

static question ask(const solver *z3, arena *scratch, const claim *subject, smt_style style) {
    question asked = {.s = {.z3 = z3->z3, .mem = scratch, .style = style}};
    asked.values = smt_encode(&asked.s, subject);
    vec_push(scratch, &asked.s.assumed, Z3_mk_true(z3->z3));
    asked.steps = Z3_mk_and(z3->z3, asked.s.assumed.count, asked.s.assumed.items);
    Z3_ast holds = Z3_mk_true(z3->z3);
    vec_each (goal, &subject->goals)
        holds = smt_and(&asked.s, holds, goal_holds(&asked, subject, goal));
    asked.fails = Z3_mk_not(z3->z3, holds);
    return asked;
}

bool solver_has_seen(solver *z3, arena *scratch, const claim *subject) {
    question asked = ask(z3, scratch, subject, SMT_EXACT);
    uint32_t id = Z3_get_ast_id(z3->z3, smt_and(&asked.s, asked.steps, asked.fails));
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

/* A constant is often a shift amount, or near a power of two. Each such value leaves a far simpler formula. */
typedef enum { CASES_AMOUNTS, CASES_POWERS, CASES_KINDS } case_kind;

static Z3_ast is_among_cases(const smt *s, Z3_ast constant, case_kind kind) {
    uint32_t bits = smt_width(s, constant);
    if (kind == CASES_AMOUNTS)
        return Z3_mk_bvule(s->z3, constant, smt_number(s, bits, bits));
    Z3_ast among = Z3_mk_false(s->z3);
    Z3_ast zero = smt_number(s, 0, bits);
    for (uint32_t form = 0; form < 6; form++) {
        Z3_ast power = Z3_mk_bvsub(s->z3, constant, smt_number(s, (uint128)(form / 2) - 1, bits));
        power = form % 2 ? Z3_mk_bvneg(s->z3, power) : power;
        Z3_ast rest = Z3_mk_bvand(s->z3, power, Z3_mk_bvsub(s->z3, power, smt_number(s, 1, bits)));
        among = smt_or(s, among, Z3_mk_eq(s->z3, rest, zero));
    }
    return among;
}

static uint128 case_value(case_kind kind, uint32_t index, uint32_t bits) {
    if (kind == CASES_AMOUNTS)
        return index;
    uint128 power = index / 6 < bits ? (uint128)1 << index / 6 : 0;
    return (index % 2 ? -power : power) + index % 6 / 2 - 1;
}

static Z3_lbool check_each_case(solver *z3, const question *asked, Z3_ast constant, case_kind kind, uint32_t budget) {
    uint32_t bits = smt_width(&asked->s, constant);
    uint64_t end = steps_taken(z3) + budget;
    for (uint32_t index = 0; index < (bits + 1) * (kind == CASES_AMOUNTS ? 1 : 6); index++) {
        Z3_ast value = smt_number(&asked->s, case_value(kind, index, bits), bits);
        Z3_ast steps = Z3_substitute(z3->z3, asked->steps, 1, &constant, &value);
        if (simplifies_to_false(z3, steps))
            continue;
        Z3_ast fails = Z3_substitute(z3->z3, asked->fails, 1, &constant, &value);
        if (simplifies_to_false(z3, fails))
            continue;
        uint64_t taken = steps_taken(z3);
        Z3_ast formula = smt_and(&asked->s, smt_and(&asked->s, steps, fails), Z3_mk_eq(z3->z3, constant, value));
        Z3_lbool answer = taken < end ? check(z3, formula, (uint32_t)(end - taken)) : Z3_L_UNDEF;
        if (answer != Z3_L_FALSE)
            return answer;
    }
    return Z3_L_FALSE;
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

/* False if no constant has a set of cases outside which the claim quickly holds. */
static bool check_by_cases(solver *z3, const question *asked, const claim *subject, uint32_t effort, Z3_lbool *answer) {
    const smt *s = &asked->s;
    for (uint32_t i = 0; i < subject->env.entry->variables.count; i++) {
        if (!(open_constants(subject) >> i & 1))
            continue;
        Z3_ast constant = smt_constant_variable(s, i, subject->env.types[i]);
        for (case_kind kind = 0; kind < CASES_KINDS; kind++) {
            Z3_ast outside = smt_and(s, asked->steps, Z3_mk_not(s->z3, is_among_cases(s, constant, kind)));
            Z3_lbool possible = check(z3, outside, effort * QUICK_STEPS);
            if (possible == Z3_L_TRUE && kind == CASES_AMOUNTS)
                possible = check(z3, smt_and(s, outside, asked->fails), effort * QUICK_STEPS);
            if (possible == Z3_L_FALSE) {
                *answer = check_each_case(z3, asked, constant, kind, effort * FULL_STEPS);
                return true;
            }
        }
    }
    return false;
}

static Z3_lbool check_exactly(solver *z3, const question *asked, const claim *subject, uint32_t effort) {
    Z3_ast formula = smt_and(&asked->s, asked->steps, asked->fails);
    Z3_lbool answer = Z3_L_UNDEF;
    if (open_constants(subject) && z3->last_winner != BY_CASES)
        answer = check(z3, formula, effort * QUICK_STEPS * 2);
    if (answer == Z3_L_UNDEF && check_by_cases(z3, asked, subject, effort, &answer) && answer != Z3_L_UNDEF) {
        z3->last_winner = BY_CASES;
        return answer;
    }
    z3->last_winner = BY_BITS;
    return answer == Z3_L_UNDEF ? check(z3, formula, effort * FULL_STEPS) : answer;
}

static bool proves_abstractly(solver *z3, const question *asked, uint32_t effort) {
    uint32_t steps = effort * (z3->last_winner == BY_ABSTRACTION ? FULL_STEPS : QUICK_STEPS);
    if (!asked->s.abstracted || check(z3, smt_and(&asked->s, asked->steps, asked->fails), steps) != Z3_L_FALSE)
        return false;
    z3->last_winner = BY_ABSTRACTION;
    return true;
}

static bool has_floats(const claim *subject) {
    vec_each (node, &subject->nodes)
        if (ir_is_float(node->type))
            return true;
    return false;
}

/* A plan is an order, for the abstract question if it is even and the exact one if odd. The last that worked goes
 * first. */
static bool proves_by_diagram(solver *z3, const question *const *questions, const claim *subject, uint32_t effort) {
    enum { MOST_FAILURES = 2 };
    for (uint32_t turn = 0; turn < PLANS; turn++) {
        uint32_t plan = (z3->last_plan + turn) % PLANS;
        const question *asked = questions[plan % 2];
        diagram_order order = plan / 2;
        bool suits = order == ORDER_HIGH_FIRST ? has_floats(subject) : order == ORDER_BY_BIT || open_constants(subject);
        if (!suits || z3->failures[plan] >= MOST_FAILURES || (asked->s.style == SMT_ABSTRACT && !asked->s.abstracted))
            continue;
        diagram_answer answer = diagram_decide(&asked->s, asked->steps, asked->fails, order, effort * DIAGRAM_STEPS);
        z3->failures[plan] = answer == DIAGRAM_TOO_LARGE ? z3->failures[plan] + 1 : 0;
        if (answer == DIAGRAM_IMPOSSIBLE) {
            z3->last_plan = plan;
            return true;
        }
    }
    return false;
}

solve_answer solver_prove(solver *z3, arena *scratch, const claim *subject, uint32_t effort, text *counterexample) {
    question exact = ask(z3, scratch, subject, SMT_EXACT);
    if (simplifies_to_false(z3, exact.fails))
        return SOLVE_PROVED;
    question ring = ask(z3, scratch, subject, SMT_RING);
    if (ring.s.abstracted && simplifies_to_false(z3, ring.fails))
        return SOLVE_PROVED;
    question abstract = ask(z3, scratch, subject, SMT_ABSTRACT);
    if (proves_by_diagram(z3, (const question *[]){&abstract, &exact}, subject, effort) ||
        proves_abstractly(z3, &abstract, effort))
        return SOLVE_PROVED;
    Z3_lbool answer = check_exactly(z3, &exact, subject, effort);
    if (answer == Z3_L_TRUE)
        return refute(z3, &exact, subject, counterexample);
    return answer == Z3_L_FALSE ? SOLVE_PROVED : SOLVE_TOO_HARD;
}

steps_answer solver_pass_steps(solver *z3, arena *scratch, trial *run) {
    const claim *subject = run->subject;
    question asked = ask(z3, scratch, subject, SMT_EXACT);
    if (diagram_decide(&asked.s, asked.steps, Z3_mk_true(z3->z3), ORDER_BY_BIT, DIAGRAM_STEPS / 4) ==
        DIAGRAM_IMPOSSIBLE)
        return STEPS_NEVER_PASS;
    Z3_lbool answer = check(z3, asked.steps, 3 * QUICK_STEPS);
    if (answer != Z3_L_TRUE)
        return answer == Z3_L_FALSE ? STEPS_NEVER_PASS : STEPS_MAY_PASS;
    const ir_datum *values = model_values(z3, &asked, subject, subject->pattern_end);
    if (values)
        memcpy(run->values, values, subject->pattern_end * sizeof *values);
    return asked.s.unreadable ? STEPS_MAY_PASS : STEPS_PASS;
}
