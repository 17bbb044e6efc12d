#include "bench/discover/coverage.h"

enum { MOST_OUTCOMES = 64, MOST_FOR_COVERAGE = FIRST_SAMPLES * 3 / 4 };

/* A bit for each condition; and for each comparison, whether its operands are equal in each half. */
static uint64_t outcomes(const expression *code, sample row) {
    uint64_t bits = 0;
    vec_each (node, code) {
        if (ir_bits(node->type) == 1)
            bits = bits << 1 | (uint64_t)row.values[node - code->items];
        if (ir_typing_of(node->op) == TYPING_INT_TEST) {
            uint128 differing = row.values[node->args[0]] ^ row.values[node->args[1]];
            uint128 low_half = ir_low_bits(ir_bits(code->items[node->args[0]].type) / 2);
            bits = bits << 2 | (uint64_t)!(differing & low_half) << 1 | !(differing & ~low_half);
        }
    }
    return bits;
}

/* For each outcome and each of its values: the outcomes that have been 0 beside it, and 1. */
typedef struct {
    uint64_t zeros[MOST_OUTCOMES][2], ones[MOST_OUTCOMES][2];
    uint64_t varying;
} coverage;

static uint32_t new_pairs(const coverage *seen, uint64_t own) {
    uint32_t count = 0;
    for (uint64_t rest = seen->varying; rest; rest &= rest - 1) {
        int bit = __builtin_ctzll(rest);
        uint64_t unseen = (~own & ~seen->zeros[bit][own >> bit & 1]) | (own & ~seen->ones[bit][own >> bit & 1]);
        count += unseen ? (uint32_t)__builtin_popcountll(unseen & seen->varying) : 0;
    }
    return count;
}

static void cover(coverage *seen, uint64_t own) {
    for (uint32_t bit = 0; bit < MOST_OUTCOMES; bit++) {
        seen->zeros[bit][own >> bit & 1] |= ~own;
        seen->ones[bit][own >> bit & 1] |= own;
    }
}

static void swap_rows(sample *rows, uint32_t first, uint32_t second) {
    sample row = rows[first];
    rows[first] = rows[second];
    rows[second] = row;
}

void choose_first_samples(const expression *code, sample_table *table) {
    coverage seen = {0};
    uint64_t of_row[ALL_SAMPLES];
    uint32_t defined = 0;
    for (uint32_t index = 0; index < ALL_SAMPLES; index++) {
        if (!sample_is_exact(code, table->rows[index]))
            continue;
        of_row[defined] = outcomes(code, table->rows[index]);
        seen.varying |= of_row[defined] ^ of_row[0];
        swap_rows(table->rows, defined++, index);
    }
    for (uint32_t chosen = 0; chosen < MOST_FOR_COVERAGE && chosen < defined; chosen++) {
        uint32_t best = chosen;
        for (uint32_t index = chosen, most = 0; index < defined; index++) {
            uint32_t gain = new_pairs(&seen, of_row[index]);
            best = gain > most ? index : best;
            most = gain > most ? gain : most;
        }
        cover(&seen, of_row[best]);
        swap_rows(table->rows, chosen, best);
        of_row[best] = of_row[chosen];
    }
}
