#include "rules/prove/prove.h"

#include "rules/prove/solve.h"
#include "rules/prove/typings.h"

enum { QUICK_TRIALS = 48, TRIAL_WORK = 60000, EXHAUSTIVE_BITS = 16 };

typedef struct {
    arena *mem, *scratch;
    solver *z3;
    uint32_t effort;
    const rule_reading *reading;
    type_list candidates;
    uint64_t applied; /* a bit for each result that some instance gives */
    uint32_t instances;
    bool solver_gave_up;
    proof_verdict verdict;
    text detail;
} prover;

static bool finds_counterexample(prover *state, trial *run) {
    const claim_goal *failed = trial_failed_goal(run);
    if (!failed || run->subject->approximate)
        return false;
    state->verdict = PROOF_REFUTED;
    state->detail.length = 0;
    claim_describe(run->subject, failed, run->values, &state->detail);
    return true;
}

/* Gives how many trials passed the guards. */
static uint32_t test_randomly(prover *state, trial *run, uint32_t trials) {
    uint32_t passed = 0;
    for (uint32_t i = 0; i < trials; i++) {
        if (!trial_next(run))
            continue;
        passed++;
        if (finds_counterexample(state, run))
            break;
    }
    return passed;
}

static uint32_t test_exhaustively(prover *state, trial *run) {
    uint32_t bits = 0;
    vec_each (input, &run->inputs)
        bits += ir_size(claim_type(run->subject, *input));
    uint32_t passed = 0;
    for (uint32_t code = 0; bits <= EXHAUSTIVE_BITS && code < 1U << bits; code++) {
        uint32_t rest = code;
        vec_each (input, &run->inputs) {
            ir_type type = claim_type(run->subject, *input);
            bool is_constant = run->bindings[run->subject->nodes.items[*input].variable].is_constant;
            run->values[*input] = is_constant && ir_is_vector(type)
                                      ? ir_datum_splat(type, rest)
                                      : (ir_datum){type, {rest & ((1U << ir_size(type)) - 1)}};
            rest >>= ir_size(type);
        }
        if (trial_try(run) && ++passed && finds_counterexample(state, run))
            break;
    }
    return passed;
}

static void note_tested_only(prover *state, const claim *subject, const char *why) {
    if (state->verdict != PROOF_PROVED)
        return;
    state->verdict = PROOF_TESTED;
    text_printf(&state->detail, "%s", why);
    const rule *entry = subject->env.entry;
    const char *separator = " at ";
    for (uint32_t i = 0; i < entry->variables.count; i++) {
        if (!entry->variables.items[i].name || subject->of_variable[i] == CLAIM_NONE)
            continue;
        text_printf(&state->detail, "%s%s:%s", separator, entry->variables.items[i].name,
                    ir_type_name(subject->env.types[i]).chars);
        separator = " ";
    }
}

/* True if the claim is settled. Once the solver has run out of steps, wider instances are only tested. */
static bool solve(prover *state, const claim *subject, const char **why_not) {
    *why_not = "the solver ran out of steps";
    if (state->solver_gave_up)
        return false;
    text counterexample = {.mem = state->mem};
    solve_answer answer = solver_prove(state->z3, state->scratch, subject, state->effort, &counterexample);
    if (answer == SOLVE_REFUTED && !subject->approximate) {
        state->verdict = PROOF_REFUTED;
        state->detail = counterexample;
        return true;
    }
    if (answer != SOLVE_TOO_HARD)
        *why_not = subject->approximate ? "afn or reassoc allows any approximation, so its value is not checked"
                                        : "the solver cannot read a function that it uses";
    state->solver_gave_up = answer != SOLVE_PROVED;
    return answer == SOLVE_PROVED;
}

static uint32_t widest_lane(const claim *subject, uint32_t nodes) {
    uint32_t widest = 0;
    for (uint32_t i = 0; i < nodes; i++)
        widest = ir_bits(claim_type(subject, i)) > widest ? ir_bits(claim_type(subject, i)) : widest;
    return widest;
}

/* Fewer for claims that take long to evaluate. */
static uint32_t long_trials(const claim *subject) {
    uint32_t work = 0;
    vec_each (node, &subject->nodes)
        work += ir_lanes(node->type) * (ir_bits(node->type) > 128 ? 64 : 1);
    return QUICK_TRIALS + TRIAL_WORK / work;
}

static void check_claim(prover *state, const claim *subject) {
    if (solver_has_seen(state->z3, state->scratch, subject))
        return;
    uint64_t results = 0;
    vec_each (goal, &subject->goals)
        results |= (uint64_t)1 << goal->index % 64;
    trial *run = trial_new(state->scratch, subject, ++state->instances);
    uint32_t passed = test_randomly(state, run, QUICK_TRIALS);
    const char *why_not = NULL;
    if (state->verdict == PROOF_REFUTED)
        return;
    /* Lanes over 128 bits are left to tests, unless nothing narrower gives these results. */
    if (widest_lane(subject, subject->pattern_end) > 128 && !(results & ~state->applied)) {
        test_randomly(state, run, long_trials(subject));
        return;
    }
    bool settled = solve(state, subject, &why_not);
    guards_answer guards = passed ? GUARDS_PASS : GUARDS_MAY_PASS;
    if (!passed && (!settled || (results & ~state->applied))) {
        guards = solver_pass_guards(state->z3, state->scratch, run);
        if (guards != GUARDS_NEVER_PASS && trial_try(run) && finds_counterexample(state, run))
            return;
    }
    if (!settled && guards != GUARDS_NEVER_PASS) {
        note_tested_only(state, subject, why_not);
        passed += test_exhaustively(state, run);
        if (state->verdict != PROOF_REFUTED)
            passed += test_randomly(state, run, long_trials(subject));
    }
    if (passed || guards == GUARDS_PASS || (settled && guards == GUARDS_MAY_PASS))
        state->applied |= results;
}

/* Floats convert to and from integers of up to 128 bits. An atomic access is of whole bytes, and cmpxchg, which
 * expands to an `eq`, of an integer. */
static bool has_meaning(const claim *subject) {
    vec_each (node, &subject->nodes) {
        bool converts = node->op >= IR_UITOFP && node->op <= IR_FPTOSI;
        if ((converts && (ir_bits(node->type) > 128 || ir_bits(claim_type(subject, node->args[0])) > 128)) ||
            (node->op == IR_LOAD && ir_size(node->type) % 8) ||
            (node->op == IR_EQ && !ir_is_int(claim_type(subject, node->args[0]))))
            return false;
    }
    return true;
}

/* Takes the cases of each type that the patterns' types leave open. */
static void check_cases(prover *state, partial_env env) {
    if (state->verdict == PROOF_REFUTED || !partial_check_guards(&env))
        return;
    arena_reset(state->scratch);
    claim subject = claim_of_patterns(state->scratch, state->reading->set, &env, &env.entry->patterns);
    if (!env.wanted)
        claim_add_results(&subject);
    const expr *wanted = subject.env.wanted;
    if (wanted && env.pin_count < PARTIAL_MAX_PINS) {
        env.pin_count++;
        vec_each (type, &state->candidates) {
            env.pins[env.pin_count - 1] = (type_pin){wanted, *type};
            check_cases(state, env);
        }
    } else if (subject.goals.count && has_meaning(&subject)) {
        claim_keep_one_lane(&subject);
        check_claim(state, &subject);
    }
}

static void check_reading(prover *state, const rule_reading *reading, bool every_width) {
    const rule *entry = reading->entry;
    state->reading = reading;
    state->candidates = candidate_types(state->mem, &entry->guards, every_width);
    typing_vec typings =
        pattern_typings(state->mem, reading->set, entry, &entry->patterns, &entry->guards, &state->candidates);
    vec_each (chosen, &typings)
        check_cases(state, typing_env(entry, &entry->guards, chosen));
}

proof prove_rewrite(arena *mem, const rule_reading *readings, uint32_t count, uint32_t effort) {
    prover state = {.mem = arena_new(), .scratch = arena_new(), .effort = effort};
    state.z3 = solver_new(state.mem);
    state.detail.mem = state.mem;
    uint32_t results = readings[0].entry->results.count;
    uint64_t all = (uint64_t)ir_low_bits(results);
    for (uint32_t every_width = 0; every_width < 2 && state.applied != all; every_width++)
        for (uint32_t i = 0; i < count; i++)
            check_reading(&state, &readings[i], every_width);
    proof outcome = {state.verdict, arena_strdup(mem, text_string(&state.detail))};
    if (state.verdict != PROOF_REFUTED && state.applied != all) {
        int missing = __builtin_ctzll(~state.applied) + 1;
        outcome =
            (proof){PROOF_VACUOUS, state.applied
                                       ? arena_printf(mem, "result %d is never well-typed", missing)
                                       : "no types and values match, pass its conditions and give a well-typed result"};
    }
    solver_free(state.z3);
    arena_free(state.scratch);
    arena_free(state.mem);
    return outcome;
}
