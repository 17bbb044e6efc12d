#include "ir/passes/induction/linear.h"

int64_t linear_wrap(int64_t left, int64_t right, uint32_t bits) {
    return (int64_t)(((uint64_t)left + (uint64_t)right) << (64 - bits)) >> (64 - bits);
}

static int64_t product(int64_t left, int64_t right) {
    return (int64_t)((uint64_t)left * (uint64_t)right);
}

bool linear_add(linear *sum, const linear *addend, int64_t factor, uint32_t bits) {
    linear made = {linear_wrap(sum->constant, product(addend->constant, factor), bits), .count = 0};
    for (uint32_t i = 0, k = 0; i < sum->count || k < addend->count;) {
        ir_value own = i < sum->count ? sum->terms[i].atom : IR_NONE;
        ir_value other = k < addend->count ? addend->terms[k].atom : IR_NONE;
        int64_t kept = own <= other ? sum->terms[i++].factor : 0;
        int64_t added = other <= own ? product(addend->terms[k++].factor, factor) : 0;
        linear_term term = {own < other ? own : other, linear_wrap(kept, added, bits)};
        if (term.factor && made.count == LINEAR_MAX_TERMS)
            return false;
        if (term.factor)
            made.terms[made.count++] = term;
    }
    *sum = made;
    return true;
}

bool linear_same_terms(const linear *left, const linear *right) {
    bool same = left->count == right->count;
    for (uint32_t i = 0; same && i < left->count; i++)
        same = left->terms[i].atom == right->terms[i].atom && left->terms[i].factor == right->terms[i].factor;
    return same;
}

bool linear_equal(const linear *left, const linear *right) {
    return left->constant == right->constant && linear_same_terms(left, right);
}

static int64_t leading_number(const linear *sum) {
    return sum->count ? sum->terms[0].factor : sum->constant;
}

int64_t linear_ratio(const linear *multiple, const linear *unit, uint32_t bits) {
    int64_t divisor = linear_wrap(leading_number(unit), 0, bits);
    if (!divisor || leading_number(multiple) == INT64_MIN)
        return 0;
    int64_t ratio = leading_number(multiple) / divisor;
    linear scaled = {0};
    return linear_add(&scaled, unit, ratio, bits) && linear_equal(&scaled, multiple) ? ratio : 0;
}
