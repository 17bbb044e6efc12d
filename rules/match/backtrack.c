#include "rules/match/backtrack.h"

static bool match_in_order(term_match *match, const match_goal *goal, const uint32_t *args, bool swapped) {
    match_goal operands[IR_MAX_ARITY];
    const match_goal *next = goal->next;
    for (uint32_t i = goal->pattern->arity; i-- > 0; next = &operands[i])
        operands[i] = (match_goal){goal->pattern->args[i], args[swapped && i < 2 ? 1 - i : i], next};
    return match_goals(match, next);
}

bool match_operands(term_match *match, const match_goal *goal, match_node node) {
    if (goal->pattern->flags & ~node.flags)
        return false;
    bool accepted = match_in_order(match, goal, node.args, false) ||
                    (node.commutes && match_in_order(match, goal, node.args, true));
    match->entered = true;
    return accepted;
}

static bool mismatch(term_match *match, const match_goal *goal) {
    if (match->subject->mismatch)
        match->subject->mismatch(match, goal);
    return false;
}

/* IR may hold one constant several times. */
static bool repeats(const term_match *match, const match_goal *goal) {
    const rule_binding *first = &match->bindings[goal->pattern->variable];
    if (goal->value == first->value || goal->value == MATCH_ANYWHERE)
        return true;
    if (!first->is_constant)
        return false;
    rule_binding again;
    match->subject->describe(match, goal->value, &again);
    return again.is_constant && again.type == first->type && again.number == first->number;
}

static bool match_unbound(term_match *match, const match_goal *goal) {
    const term *pattern = goal->pattern;
    rule_binding *binding = &match->bindings[pattern->variable];
    match->subject->describe(match, goal->value, binding);
    if ((pattern->fixed_type != IR_NO_TYPE && pattern->fixed_type != binding->type) ||
        (pattern->kind == TERM_CONSTANT && !binding->is_constant))
        return mismatch(match, goal);
    uint64_t before = match->bound;
    match->bound |= (uint64_t)1 << pattern->variable;
    match->entered = false;
    if (pattern->kind == TERM_OPERATOR ? match->subject->enter(match, goal) : match_goals(match, goal->next))
        return true;
    match->bound = before;
    return pattern->kind == TERM_OPERATOR && !match->entered && mismatch(match, goal);
}

bool match_goals(term_match *match, const match_goal *goals) {
    if (!match->effort)
        return false;
    match->effort--;
    if (!goals)
        return match->subject->accept(match);
    if (match->bound >> goals->pattern->variable & 1)
        return repeats(match, goals) ? match_goals(match, goals->next) : mismatch(match, goals);
    return goals->value == MATCH_ANYWHERE ? match->subject->search(match, goals) : match_unbound(match, goals);
}
