#include "ir/sample.h"

#include "ir/bits.h"
#include "ir/eval_parts.h"

#include <inttypes.h>
#include <string.h>

static uint128 random_bits(random_source *random) {
    uint128 high = random_next(random);
    return high << 64 | random_next(random);
}

/* A bit position, often a whole number of bytes. */
static uint32_t position(random_source *random, uint32_t bits) {
    uint32_t at = random_below(random, bits + 1);
    return random_below(random, 2) ? at : at & ~7U;
}

static uint128 sample_integer(random_source *random, uint32_t bits) {
    uint128 nearby = (uint128)random_below(random, 3) - 1;
    uint32_t at = position(random, bits);
    switch (random_below(random, 12)) {
    case 0: return nearby;
    case 1: return ir_low_bits(bits - 1) + random_below(random, 3);
    case 2: return random_below(random, bits + 2);
    case 3: return random_below(random, 2) ? random_below(random, 5) : (bits >> random_below(random, 2)) + nearby;
    case 4: return ir_low_bits(at) + 1 + nearby;
    case 5: return ~ir_low_bits(at) + nearby;
    case 6: return ir_low_bits(at) ^ ir_low_bits(position(random, bits));
    case 7: return random_bits(random) & ir_low_bits(at);
    case 8: return random_bits(random) | ~ir_low_bits(at);
    case 9: return random_bits(random) & ir_low_bits(1 + random_below(random, 16)) << at % bits;
    default: return random_bits(random);
    }
}

static uint128 sample_float(random_source *random, uint32_t bits) {
    uint128 infinity = ir_float_infinity(bits);
    uint128 unit = infinity & -infinity;
    uint128 one = infinity >> 1 & infinity;
    uint128 sign = (uint128)random_below(random, 2) << (bits - 1);
    uint128 fraction = random_bits(random) & (unit - 1);
    uint128 nearby = (uint128)random_below(random, 3) - 1;
    static const uint32_t integer_widths[] = {0, 7, 8, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64};
    switch (random_below(random, 10)) {
    case 0: return sign;
    case 1: return sign | (infinity + nearby);
    case 2: return sign | infinity | fraction;
    case 3: return sign | (random_below(random, 2) ? fraction : unit + nearby);
    case 4: return sign | (one + integer_widths[random_below(random, COUNT_OF(integer_widths))] * unit + nearby);
    case 5:
    case 6: return sign | (one - unit + random_below(random, 32) * (unit / 8)); /* small, with few digits */
    case 7: return sign | (one - 2 * unit + random_below(random, bits + 4) * unit + fraction);
    case 8: return sign | (one + random_below(random, 3) * unit + fraction);
    default: return random_bits(random);
    }
}

uint128 ir_sample_lane(random_source *random, ir_type type) {
    uint32_t bits = ir_bits(type) < 128 ? ir_bits(type) : 128;
    return (ir_is_float(type) ? sample_float(random, bits) : sample_integer(random, bits)) & ir_low_bits(bits);
}

ir_datum ir_random_datum(random_source *random, ir_type type) {
    ir_datum junk = {0};
    for (uint32_t at = 0; at < ir_size(type); at += 64)
        junk.words[at / 64] = random_next(random);
    return ir_datum_slice(&junk, 0, type);
}

/* Each word above the low two repeats one choice: zeros, ones, or samples of its own. */
static ir_datum sample_wide(random_source *random, ir_type lane) {
    ir_datum value = {0};
    uint32_t upper = random_below(random, 4);
    for (uint32_t at = 0; at < ir_bits(lane); at += 128) {
        uint128 part = at && upper < 2 ? -(uint128)upper : ir_sample_lane(random, IR_I128);
        value.words[at / 64] = (uint64_t)part;
        value.words[at / 64 + 1] = (uint64_t)(part >> 64);
    }
    return ir_datum_slice(&value, 0, lane);
}

ir_datum ir_sample_datum(random_source *random, ir_type type) {
    if (ir_is_vector(type) && !random_below(random, 4))
        return ir_datum_splat(type, ir_sample_lane(random, type));
    ir_datum datum = {.type = type};
    for (uint32_t lane = 0; lane < ir_lanes(type); lane++) {
        if (ir_bits(type) <= 128) {
            ir_datum_set_lane(&datum, lane, ir_sample_lane(random, type));
            continue;
        }
        ir_datum wide = sample_wide(random, ir_lane_type(type));
        ir_datum_insert(&datum, lane * ir_bits(type), &wide);
    }
    return datum;
}

bool ir_datum_equal(const ir_datum *a, const ir_datum *b) {
    return memcmp(a->words, b->words, sizeof a->words) == 0;
}

void ir_datum_print(const ir_datum *datum, text *out) {
    ir_type type = datum->type;
    for (uint32_t lane = 0; lane < ir_lanes(type); lane++) {
        ir_datum value = ir_datum_slice(datum, lane * ir_bits(type), ir_lane_type(type));
        uint32_t word = ir_bits(type) ? (ir_bits(type) - 1) / 64 : 0;
        while (word && !value.words[word])
            word--;
        text_printf(out, "%s0x%" PRIx64, lane ? ", " : ir_is_vector(type) ? "<" : "", value.words[word]);
        while (word--)
            text_printf(out, "%016" PRIx64, value.words[word]);
    }
    if (ir_is_vector(type))
        text_putc(out, '>');
}
