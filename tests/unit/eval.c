#include "ir/eval_parts.h"
#include "support/arena.h"
#include "support/random.h"
#include "tests/unit/test.h"

#include <string.h>

static ir_type parse(const char *name) {
    return ir_type_parse(name, strlen(name));
}

TEST(names_of_types_read_back) {
    const char *const good[] = {"i1", "i96", "i8192", "f16", "f128", "v3f32", "v16i8", "state"};
    for (size_t i = 0; i < COUNT_OF(good); i++)
        assert_string_equal(ir_type_name(parse(good[i])).chars, good[i]);
    const char *const bad[] = {"", "i", "i0", "i08", "i8193", "f24", "v1i8", "v4", "v4x8", "v256i64", "i32 ", "states"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(parse(bad[i]), IR_NO_TYPE);
}

TEST(types_split_at_a_power_of_two) {
    const char *const splits[][3] = {
        {"i128", "i64", "i64"}, {"i96", "i64", "i32"}, {"v3f32", "v2f32", "f32"}, {"v8i16", "v4i16", "v4i16"}};
    for (size_t i = 0; i < COUNT_OF(splits); i++) {
        assert_int_equal(ir_lo_type(parse(splits[i][0])), parse(splits[i][1]));
        assert_int_equal(ir_hi_type(parse(splits[i][0])), parse(splits[i][2]));
        assert_int_equal(ir_pair_type(parse(splits[i][1]), parse(splits[i][2])), parse(splits[i][0]));
    }
    assert_int_equal(ir_lo_type(IR_F64), IR_NO_TYPE);
    assert_int_equal(ir_pair_type(IR_I32, IR_I64), IR_NO_TYPE);
}

static uint128 edgy_number(random_source *source, uint32_t bits) {
    uint128 value = ((uint128)random_next(source) << 64 | random_next(source)) >> random_below(source, 128);
    if (random_below(source, 3) == 0)
        value = ((uint128)random_below(source, 2) << (bits - 1)) + random_below(source, 3);
    return (random_below(source, 2) ? value : ~value) & ir_low_bits(bits);
}

static void compare_evaluators(random_source *source, ir_op op, ir_type result, const ir_type *types) {
    uint128 lanes[3];
    ir_datum operands[3];
    for (uint32_t i = 0; i < 3; i++) {
        lanes[i] = edgy_number(source, ir_bits(types[i]));
        operands[i] = ir_datum_splat(types[i], lanes[i]);
    }
    uint128 narrow = 0;
    ir_datum wide = {.type = result};
    assert_true(ir_eval_lane(op, result, types[op == IR_SELECT], lanes, &narrow));
    assert_true(ir_eval_wide(op, operands, &wide));
    if (ir_datum_lane(&wide, 0) != narrow)
        fail_msg("%s:%s of %#lx, %#lx", ir_ops[op].name, ir_type_name(result).chars, (uint64_t)lanes[0],
                 (uint64_t)lanes[1]);
}

/* One detects overflow by the bits; the other computes the exact number. */
TEST(the_two_integer_evaluators_agree) {
    const uint32_t widths[] = {1, 3, 8, 32, 64, 72, 127, 128};
    random_source source = {1};
    for (ir_op op = IR_ADD; op <= (ir_op)IR_TRUNC; op++) {
        uint32_t compared = 0;
        for (uint32_t trial = 0; trial < 3000; trial++) {
            ir_type type = ir_int(widths[trial % COUNT_OF(widths)]);
            ir_type result = trial / 8 % 2 ? type : ir_int(widths[random_below(&source, COUNT_OF(widths))]);
            ir_type types[] = {op == IR_SELECT ? IR_I1 : type, type,
                               op >= IR_ADDC && op <= IR_SUB_OVERFLOW ? IR_I1 : type};
            if (!ir_op_accepts(op, result, types))
                continue;
            compare_evaluators(&source, op, result, types);
            compared++;
        }
        assert_true(compared > 100);
    }
}

typedef struct {
    ir_op op;
    ir_type result, operand;
    uint64_t operands[3], value;
} example;

TEST(operators_fill_their_gaps_as_stated) {
    const example examples[] = {
        {IR_UDIV, IR_I8, IR_I8, {7, 0}, 0},
        {IR_SREM, IR_I8, IR_I8, {0xf9, 0}, 0xf9},
        {IR_SDIV, IR_I8, IR_I8, {0x80, 0xff}, 0x80},
        {IR_SHL, IR_I8, IR_I8, {1, 8}, 0},
        {IR_ASHR, IR_I8, IR_I8, {0x80, 200}, 0xff},
        {IR_FSHL, IR_I8, IR_I8, {0x12, 0x34, 12}, 0x23},
        {IR_CTLZ, IR_I8, IR_I8, {0}, 8},
        {IR_FPTOSI, IR_I8, IR_F32, {0xc3020000}, 0x80},        /* -130 */
        {IR_FPTOUI, IR_I32, IR_F32, {0x4f800000}, UINT32_MAX}, /* 2^32 */
        {IR_FPTOSI, IR_I32, IR_F32, {0x7fc00000}, 0},
        {IR_FMINNUM, IR_F16, IR_F16, {0x7e00, 0x3c00}, 0x3c00},
        {IR_FMINNUM, IR_F16, IR_F16, {0x7c01, 0x3c00}, 0x7e01},
        {IR_FMINNUM, IR_F16, IR_F16, {0, 0x8000}, 0x8000},
        {IR_FMAXIMUM, IR_F16, IR_F16, {0x3c00, 0x7e00}, 0x7e00},
        {IR_FADD, IR_F16, IR_F16, {0x6800, 0x3c00}, 0x6800},  /* 2048 + 1 is a tie */
        {IR_ROUND, IR_F32, IR_F32, {0x40200000}, 0x40400000}, /* 2.5 */
        {IR_ROUNDEVEN, IR_F32, IR_F32, {0x40200000}, 0x40000000},
        /* Each of these lies just past a tie, so rounding twice would give the even neighbour. */
        {IR_UITOFP, IR_F32, IR_I64, {0x8000008000000001}, 0x5f000001},
        {IR_FPTRUNC, IR_F16, IR_F64, {0x3ff0020000000001}, 0x3c01},
        {IR_FMA, IR_F32, IR_F32, {0x3f800800, 0x3f800800, 1}, 0x3f801001},
    };
    for (const example *each = examples; each < examples + COUNT_OF(examples); each++) {
        uint128 value = 0;
        uint128 operands[] = {each->operands[0], each->operands[1], each->operands[2]};
        assert_true(ir_eval_lane(each->op, each->result, each->operand, operands, &value));
        assert_int_equal(value, each->value);
    }
}

static bool is_poison(ir_op op, ir_flags flags, uint8_t a, uint8_t b) {
    return ir_lane_is_poison(op, flags, IR_I8, IR_I8, (uint128[]){a, b});
}

static bool outside(int value, int least, int most) {
    return value < least || value > most;
}

TEST(flags_make_poison_where_the_exact_result_is_lost) {
    for (uint32_t code = 0; code <= UINT16_MAX; code++) {
        uint8_t a = (uint8_t)code;
        uint8_t b = (uint8_t)(code >> 8);
        int x = (int)ir_sign_extend(a, 8);
        int y = (int)ir_sign_extend(b, 8);
        assert_int_equal(is_poison(IR_ADD, IR_NSW, a, b), outside(x + y, INT8_MIN, INT8_MAX));
        assert_int_equal(is_poison(IR_SUB, IR_NUW, a, b), a < b);
        assert_int_equal(is_poison(IR_MUL, IR_NSW, a, b), outside(x * y, INT8_MIN, INT8_MAX));
        assert_int_equal(is_poison(IR_MUL, IR_NUW, a, b), a * b > UINT8_MAX);
        assert_int_equal(is_poison(IR_SHL, IR_NSW | IR_PARTIAL, a, b),
                         b >= 8 || outside(x * (1 << b), INT8_MIN, INT8_MAX));
        assert_int_equal(is_poison(IR_SDIV, IR_EXACT | IR_PARTIAL, a, b), y == 0 || x % y != 0 || x / y > INT8_MAX);
    }
}

TEST(whole_values_keep_lane_zero_lowest) {
    ir_type bytes = ir_vector(IR_I8, 4);
    ir_datum operands[] = {{bytes, {0x04030201}}, {bytes, {0x08070605}}, {IR_I128, {0x00090407}}};
    ir_datum result;
    assert_true(ir_eval(IR_SHUFFLE, bytes, operands, &result));
    assert_int_equal(result.words[0], 0x01000508);
    assert_true(ir_eval(IR_REDUCE_ADD, IR_I8, operands, &result));
    assert_int_equal(result.words[0], 10);
    assert_true(ir_eval(IR_HI, ir_vector(IR_I8, 2), operands, &result));
    assert_int_equal(result.words[0], 0x0403);
    assert_true(ir_eval(IR_PAIR, ir_vector(IR_I8, 8), operands, &result));
    assert_int_equal(result.words[0], 0x0807060504030201);
    assert_false(ir_eval(IR_PHI, IR_I8, operands, &result));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_of_types_read_back),
        cmocka_unit_test(types_split_at_a_power_of_two),
        cmocka_unit_test(the_two_integer_evaluators_agree),
        cmocka_unit_test(operators_fill_their_gaps_as_stated),
        cmocka_unit_test(flags_make_poison_where_the_exact_result_is_lost),
        cmocka_unit_test(whole_values_keep_lane_zero_lowest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
