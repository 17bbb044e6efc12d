#include "rules/prove/transfer.h"

#include "ir/bits.h"
#include "ir/sample.h"

enum { SAMPLES = 3 };

/* Some values, and facts that hold of them all. */
typedef struct {
    ir_datum values[SAMPLES];
    ir_facts facts;
    uint128 constant;
    bool is_constant;
} sample_set;

bool facts_allow(const ir_facts *facts, ir_type type, uint128 value) {
    uint32_t bits = ir_bits(type);
    int128 number = ir_sign_extend(value, bits);
    if (ir_bit_length(value) + facts->leading_zeros > bits || facts->sign_bits < 1 ||
        ir_bit_length((uint128)(number < 0 ? ~number : number)) + facts->sign_bits > bits)
        return false;
    if (((facts->excluded & NEVER_NAN) && ir_float_is_nan(value, bits)) ||
        ((facts->excluded & NEVER_SIGNALLING) && ir_float_is_signalling(value, bits)))
        return false;
    if (bits > 64)
        return facts->zeros == 0 && facts->ones == 0 && facts->umin == 0 && facts->umax == UINT64_MAX;
    return !(value & facts->zeros) && !(~value & facts->ones) && value >= facts->umin && value <= facts->umax &&
           number >= ir_facts_smin(facts, type) && number <= ir_facts_smax(facts, type);
}

static void note_failure(text *failure, ir_op op, ir_type type, const ir_datum *operands) {
    if (failure->length)
        return;
    text_printf(failure, "  the facts of %s:%s exclude its value for", ir_ops[op].name, ir_type_name(type).chars);
    for (uint32_t i = 0; i < ir_ops[op].arity; i++) {
        text_printf(failure, " %s ", ir_type_name(operands[i].type).chars);
        ir_datum_print(&operands[i], failure);
    }
    text_putc(failure, '\n');
}

static void check_result(text *failure, ir_op op, ir_type type, const ir_facts *facts, const ir_datum *operands) {
    ir_datum result;
    if (!ir_eval(op, type, operands, &result))
        return;
    for (uint32_t lane = 0; lane < ir_lanes(type); lane++)
        if (!facts_allow(facts, type, ir_datum_lane(&result, lane)))
            note_failure(failure, op, type, operands);
}

/* Long runs of equal bits make the facts worth having. */
static uint128 random_lane(random_source *source, uint32_t bits) {
    uint128 value = (uint128)random_next(source) << 64 | random_next(source);
    value &= ir_low_bits(random_below(source, 2) ? random_below(source, bits + 1) : random_below(source, 8));
    if (random_below(source, 4) == 0)
        value <<= random_below(source, bits);
    return (random_below(source, 3) ? value : ~value) & ir_low_bits(bits);
}

static sample_set random_samples(random_source *source, ir_type type) {
    uint32_t bits = ir_bits(type);
    sample_set set = {.constant = random_lane(source, bits), .is_constant = random_below(source, 4) == 0};
    set.facts = ir_facts_constant(type, set.constant);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        set.values[i] = ir_datum_splat(type, set.constant);
        for (uint32_t lane = 0; i > 0 && !set.is_constant && lane < ir_lanes(type); lane++) {
            uint128 value = random_lane(source, bits) ^ (random_below(source, 2) ? set.constant : 0);
            ir_facts facts = ir_facts_constant(type, value);
            ir_datum_set_lane(&set.values[i], lane, value);
            ir_facts_weaken(&set.facts, &facts, type);
        }
    }
    return set;
}

static void check_at_random(text *failure, random_source *source, ir_op op, ir_type type, const ir_type *types) {
    uint32_t arity = ir_ops[op].arity;
    sample_set sets[IR_MAX_ARITY];
    ir_operand_facts operands[IR_MAX_ARITY];
    for (uint32_t i = 0; i < arity; i++) {
        sets[i] = random_samples(source, types[i]);
        operands[i] = (ir_operand_facts){types[i], &sets[i].facts, sets[i].is_constant ? &sets[i].constant : NULL};
    }
    ir_facts facts = ir_facts_of(op, type, operands, arity);
    for (uint32_t trial = 0; trial < 6; trial++) {
        ir_datum values[IR_MAX_ARITY] = {0};
        for (uint32_t i = 0; i < arity; i++)
            values[i] = sets[i].values[random_below(source, SAMPLES)];
        check_result(failure, op, type, &facts, values);
    }
}

static void test_random_values(text *failure) {
    const ir_type types[] = {
        IR_I1,
        ir_int(3),
        IR_I8,
        IR_I16,
        ir_int(24),
        IR_I32,
        IR_I64,
        ir_int(96),
        IR_I128,
        IR_F16,
        IR_F32,
        IR_F64,
        IR_F128,
        ir_vector(IR_I1, 2),
        ir_vector(IR_I32, 2),
        ir_vector(IR_F32, 2),
        ir_vector(IR_I32, 3),
    };
    const uint32_t count = COUNT_OF(types);
    random_source source = {1};
    for (ir_op op = IR_ADD; op < IR_SYMBOL; op++) {
        uint32_t combinations = count;
        for (uint32_t i = 0; i < ir_ops[op].arity; i++)
            combinations *= count;
        uint32_t accepted = 0;
        for (uint32_t code = 0; code < combinations; code++) {
            ir_type operands[] = {types[code / count % count], types[code / count / count % count],
                                  types[code / count / count / count]};
            if (!ir_op_accepts(op, types[code % count], operands))
                continue;
            accepted++;
            for (uint32_t trial = 0; trial < 400; trial++)
                check_at_random(failure, &source, op, types[code % count], operands);
        }
        if (!accepted)
            text_printf(failure, "  no type tests %s\n", ir_ops[op].name);
    }
}

ir_facts facts_of_set(uint32_t members, ir_type type) {
    ir_facts facts = ir_facts_constant(type, ir_trailing_zeros(members, 8));
    for (uint32_t value = 0; value < 8; value++) {
        ir_facts one = ir_facts_constant(type, value);
        if (members >> value & 1)
            ir_facts_weaken(&facts, &one, type);
    }
    return facts;
}

static uint32_t distinct_facts(ir_type type, ir_facts *all) {
    uint32_t count = 0;
    for (uint32_t members = 1; members < 1U << (1U << ir_bits(type)); members++) {
        all[count] = facts_of_set(members, type);
        uint32_t first = 0;
        while (!ir_facts_equal(&all[first], &all[count]))
            first++;
        count += first == count;
    }
    return count;
}

static void check_all_values(text *failure, ir_op op, ir_type result, const ir_operand_facts *operands) {
    uint32_t arity = ir_ops[op].arity;
    ir_facts facts = ir_facts_of(op, result, operands, arity);
    for (uint32_t code = 0; code < (arity > 2 ? 128 : 64); code++) {
        uint128 values[] = {code & 7, code >> 3 & 7, code >> 6};
        bool possible = true;
        for (uint32_t i = 0; possible && i < arity; i++)
            possible = facts_allow(operands[i].facts, operands[i].type, values[i]);
        uint128 value = 0;
        if (possible && ir_eval_lane(op, result, operands[0].type, values, &value) &&
            !facts_allow(&facts, result, value))
            note_failure(failure, op, result,
                         (ir_datum[]){{operands[0].type, {code & 7}},
                                      {operands[1].type, {code >> 3 & 7}},
                                      {IR_I1, {code >> 6}}});
    }
}

static void test_all_three_bit_facts(text *failure) {
    const ir_type type = ir_int(3);
    ir_facts all[256];
    ir_facts carries[4];
    uint32_t count = distinct_facts(type, all);
    uint32_t carry_count = distinct_facts(IR_I1, carries);
    const ir_type types[] = {type, type, IR_I1};
    for (ir_op op = IR_ADD; op <= IR_TRUNC; op++)
        for (ir_type result = IR_I1; result <= ir_int(4); result++) {
            uint32_t arity = ir_ops[op].arity;
            uint32_t cases = count * (arity > 1 ? count : 1) * (arity > 2 ? carry_count : 1);
            for (uint32_t code = 0; code < cases && ir_op_accepts(op, result, types); code++)
                check_all_values(failure, op, result,
                                 (ir_operand_facts[]){{type, &all[code % count], NULL},
                                                      {type, &all[code / count % count], NULL},
                                                      {IR_I1, &carries[code / count / count], NULL}});
        }
}

proof test_transfer_functions(arena *mem) {
    text failure = {.mem = mem};
    test_all_three_bit_facts(&failure);
    test_random_values(&failure);
    if (failure.length)
        return (proof){PROOF_REFUTED, text_string(&failure)};
    return (proof){PROOF_TESTED, "the transfer functions of all operators are C, which the solver cannot read"};
}
