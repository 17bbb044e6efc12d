#include "rules/prove/diagram.h"

#include "rules/prove/bdd.h"
#include "support/hash.h"

/* A condition is one bit. */
typedef struct {
    bdd *bits;
    uint32_t width;
} word;

typedef struct {
    unsigned id;
    word value;
    UT_hash_handle hh;
} translated;

/* A variable, or an unknown function's result. */
typedef struct {
    unsigned function; /* the id of its declaration; of the whole term, if its operands are no bit vectors */
    word operands;     /* joined */
    uint32_t level;    /* of its lowest bit */
} unknown;

enum { MOST_UNKNOWNS = 1 << 12, LATER_LEVELS = 1 << 28 };

typedef struct {
    Z3_context z3;
    arena *mem;
    bdd_store *store;
    diagram_order order;
    translated *done;
    VEC(unknown) unknowns;
    bdd care;
    uint32_t limb_bits;
} translator;

static word new_word(const translator *t, uint32_t width) {
    return (word){ARENA_ARRAY(t->mem, bdd, width + 1), width};
}

static word one_bit(const translator *t, bdd bit) {
    word result = new_word(t, 1);
    result.bits[0] = bit;
    return result;
}

static word choose(const translator *t, bdd condition, word then, word otherwise) {
    word result = new_word(t, then.width);
    for (uint32_t i = 0; i < result.width; i++)
        result.bits[i] = bdd_if(t->store, condition, then.bits[i], otherwise.bits[i]);
    return result;
}

/* Bits `from` on, with `fill` beyond either end. */
static word window(const translator *t, word value, int64_t from, uint32_t width, bdd fill) {
    word result = new_word(t, width);
    for (uint32_t i = 0; i < width; i++)
        result.bits[i] = from + i >= 0 && from + i < value.width ? value.bits[from + i] : fill;
    return result;
}

static word join(const translator *t, word high, word low) {
    word result = window(t, low, 0, low.width + high.width, BDD_FALSE);
    for (uint32_t i = 0; i < high.width; i++)
        result.bits[low.width + i] = high.bits[i];
    return result;
}

/* The bit past its width is the carry out, which after subtracting says that a >= b. */
static word sum(const translator *t, word a, word b, bool subtracts) {
    word result = new_word(t, a.width);
    bdd carry = subtracts;
    for (uint32_t i = 0; i < a.width; i++) {
        bdd differ = bdd_xor(t->store, a.bits[i], b.bits[i] ^ subtracts);
        result.bits[i] = bdd_xor(t->store, differ, carry);
        carry = bdd_if(t->store, differ, carry, a.bits[i]);
    }
    result.bits[a.width] = carry;
    return result;
}

static bdd is_less(const translator *t, word a, word b, bool is_signed) {
    bdd less = BDD_FALSE;
    for (uint32_t i = 0; i < a.width; i++)
        less = bdd_if(t->store, bdd_xor(t->store, a.bits[i], b.bits[i]),
                      is_signed && i + 1 == a.width ? a.bits[i] : b.bits[i], less);
    return less;
}

static bdd is_equal(const translator *t, word a, word b) {
    bdd equal = BDD_TRUE;
    for (uint32_t i = a.width; i-- > 0;)
        equal = bdd_and(t->store, equal, bdd_not(bdd_xor(t->store, a.bits[i], b.bits[i])));
    return equal;
}

static word product(const translator *t, word a, word b) {
    word total = new_word(t, a.width);
    for (uint32_t i = 0; i < b.width && !bdd_exhausted(t->store); i++)
        if (b.bits[i] != BDD_FALSE)
            total =
                sum(t, total, choose(t, b.bits[i], window(t, a, -(int64_t)i, a.width, BDD_FALSE), new_word(t, a.width)),
                    false);
    return total;
}

/* As in SMT-LIB, dividing by 0 gives all ones, and leaves the dividend. */
static word divide(const translator *t, word a, word b, bool wants_remainder) {
    word quotient = new_word(t, a.width);
    word rest = new_word(t, a.width + 1);
    word divisor = window(t, b, 0, rest.width, BDD_FALSE);
    for (uint32_t i = a.width; i-- > 0 && !bdd_exhausted(t->store);) {
        rest = window(t, rest, -1, rest.width, a.bits[i]);
        word reduced = sum(t, rest, divisor, true);
        quotient.bits[i] = reduced.bits[reduced.width];
        rest = choose(t, quotient.bits[i], reduced, rest);
    }
    return wants_remainder ? window(t, rest, 0, a.width, BDD_FALSE) : quotient;
}

static word shift(const translator *t, Z3_decl_kind kind, word value, word amount) {
    bdd fill = kind == Z3_OP_BASHR ? value.bits[value.width - 1] : BDD_FALSE;
    bdd too_far = BDD_FALSE;
    for (uint32_t i = amount.width; i-- > 0;) {
        int64_t distance = i < 32 ? (int64_t)1 << i : INT32_MAX;
        if (distance >= value.width)
            too_far = bdd_or(t->store, too_far, amount.bits[i]);
        else
            value = choose(t, amount.bits[i],
                           window(t, value, kind == Z3_OP_BSHL ? -distance : distance, value.width, fill), value);
    }
    return choose(t, too_far, window(t, value, value.width, value.width, fill), value);
}

static word bitwise(const translator *t, bdd (*combine)(bdd_store *, bdd, bdd), word a, word b) {
    word result = new_word(t, a.width);
    for (uint32_t i = 0; i < a.width; i++)
        result.bits[i] = combine(t->store, a.bits[i], b.bits[i]);
    return result;
}

/* Has no bits if the operator is not one of these. */
static word binary(const translator *t, Z3_decl_kind kind, word a, word b) {
    switch (kind) {
    case Z3_OP_AND:
    case Z3_OP_BAND: return bitwise(t, bdd_and, a, b);
    case Z3_OP_OR:
    case Z3_OP_BOR: return bitwise(t, bdd_or, a, b);
    case Z3_OP_BXOR: return bitwise(t, bdd_xor, a, b);
    case Z3_OP_BADD:
    case Z3_OP_BSUB: return sum(t, a, b, kind == Z3_OP_BSUB);
    case Z3_OP_BMUL: return product(t, a, b);
    case Z3_OP_BUDIV:
    case Z3_OP_BUREM: return divide(t, a, b, kind == Z3_OP_BUREM);
    case Z3_OP_BSHL:
    case Z3_OP_BLSHR:
    case Z3_OP_BASHR: return shift(t, kind, a, b);
    case Z3_OP_CONCAT: return join(t, a, b);
    case Z3_OP_EQ: return one_bit(t, is_equal(t, a, b));
    case Z3_OP_ULT:
    case Z3_OP_SLT: return one_bit(t, is_less(t, a, b, kind == Z3_OP_SLT));
    case Z3_OP_UGT: return one_bit(t, is_less(t, b, a, false));
    case Z3_OP_ULEQ:
    case Z3_OP_SLEQ: return one_bit(t, bdd_not(is_less(t, b, a, kind == Z3_OP_SLEQ)));
    default: return (word){0};
    }
}

static word numeral(const translator *t, Z3_ast number, uint32_t width) {
    word result = new_word(t, width);
    uint64_t small = 0;
    if (Z3_get_numeral_uint64(t->z3, number, &small)) {
        for (uint32_t i = 0; i < width && i < 64; i++)
            result.bits[i] = small >> i & 1;
        return result;
    }
    const char *digits = Z3_get_numeral_binary_string(t->z3, number);
    for (size_t i = 0, count = strlen(digits); i < count; i++)
        result.bits[i] = digits[count - 1 - i] == '1';
    return result;
}

static uint32_t rank_of_bit(const translator *t, uint32_t bit) {
    if (t->order == ORDER_BY_LIMB && t->limb_bits)
        return bit % t->limb_bits * (IR_MAX_TYPE_BITS / t->limb_bits + 1) + bit / t->limb_bits;
    return t->order == ORDER_HIGH_FIRST ? IR_MAX_TYPE_BITS - bit : bit;
}

/* The same function of the same operands has the same variables. */
static word unknown_word(translator *t, unsigned function, word operands, bool is_value, uint32_t width) {
    const unknown *found = NULL;
    vec_each (other, &t->unknowns)
        if (other->function == function && other->operands.width == operands.width &&
            !memcmp(other->operands.bits, operands.bits, operands.width * sizeof(bdd)))
            found = other;
    if (!found) {
        uint32_t level = t->unknowns.count + (is_value && t->order == ORDER_CONSTANTS_FIRST ? LATER_LEVELS : 0);
        vec_push(t->mem, &t->unknowns, (unknown){function, operands, level});
        found = &vec_last(&t->unknowns);
    }
    word result = new_word(t, width);
    for (uint32_t i = 0; i < width; i++)
        result.bits[i] =
            bdd_constrain(t->store, bdd_variable(t->store, found->level + rank_of_bit(t, i) * MOST_UNKNOWNS), t->care);
    return result;
}

/* 0 for a term that is neither a condition nor a bit vector. */
static uint32_t width_of(const translator *t, Z3_ast formula) {
    Z3_sort sort = Z3_get_sort(t->z3, formula);
    Z3_sort_kind kind = Z3_get_sort_kind(t->z3, sort);
    return kind == Z3_BV_SORT ? Z3_get_bv_sort_size(t->z3, sort) : kind == Z3_BOOL_SORT;
}

static word apply(translator *t, Z3_func_decl function, const word *args, uint32_t count, uint32_t width) {
    Z3_decl_kind kind = Z3_get_decl_kind(t->z3, function);
    switch (kind) {
    case Z3_OP_TRUE:
    case Z3_OP_FALSE: return one_bit(t, kind == Z3_OP_TRUE);
    case Z3_OP_ITE: return choose(t, args[0].bits[0], args[1], args[2]);
    case Z3_OP_NOT:
    case Z3_OP_BNOT: return bitwise(t, bdd_xor, args[0], window(t, args[0], width, width, BDD_TRUE));
    case Z3_OP_BNEG: return sum(t, new_word(t, width), args[0], true);
    case Z3_OP_EXTRACT: return window(t, args[0], Z3_get_decl_int_parameter(t->z3, function, 1), width, BDD_FALSE);
    case Z3_OP_ZERO_EXT: return window(t, args[0], 0, width, BDD_FALSE);
    case Z3_OP_SIGN_EXT: return window(t, args[0], 0, width, args[0].bits[args[0].width - 1]);
    default: break;
    }
    word result = count && (count > 1 || kind == Z3_OP_AND || kind == Z3_OP_OR) ? args[0] : (word){0};
    for (uint32_t i = 1; i < count && result.bits; i++)
        result = binary(t, kind, result, args[i]);
    if (result.bits)
        return result;
    word operands = new_word(t, 0);
    for (uint32_t i = 0; i < count; i++)
        operands = join(t, args[i], operands);
    const char *name =
        kind == Z3_OP_UNINTERPRETED ? Z3_get_symbol_string(t->z3, Z3_get_decl_name(t->z3, function)) : "";
    bool is_value = count || !strncmp(name, SMT_VALUE_PREFIX, strlen(SMT_VALUE_PREFIX));
    return unknown_word(t, Z3_get_ast_id(t->z3, Z3_func_decl_to_ast(t->z3, function)), operands, is_value, width);
}

static word translate(translator *t, Z3_ast formula);

static word translate_anew(translator *t, Z3_ast formula) {
    uint32_t width = width_of(t, formula);
    if (bdd_exhausted(t->store))
        return new_word(t, width);
    Z3_app app = Z3_to_app(t->z3, formula);
    if (Z3_get_decl_kind(t->z3, Z3_get_app_decl(t->z3, app)) == Z3_OP_BNUM)
        return numeral(t, formula, width);
    uint32_t count = Z3_get_app_num_args(t->z3, app);
    word *args = ARENA_ARRAY(t->mem, word, count);
    for (uint32_t i = 0; i < count; i++) {
        Z3_ast arg = Z3_get_app_arg(t->z3, app, i);
        if (!width_of(t, arg))
            return unknown_word(t, Z3_get_ast_id(t->z3, formula), new_word(t, 0), true, width);
        args[i] = translate(t, arg);
    }
    return apply(t, Z3_get_app_decl(t->z3, app), args, count, width);
}

static word translate(translator *t, Z3_ast formula) {
    unsigned id = Z3_get_ast_id(t->z3, formula);
    translated *entry = NULL;
    HASH_FIND(hh, t->done, &id, sizeof id, entry);
    if (!entry) {
        entry = ARENA_NEW(t->mem, translated);
        entry->id = id;
        entry->value = translate_anew(t, formula);
        HASH_ADD(hh, t->done, id, sizeof id, entry);
    }
    return entry->value;
}

static unsigned function_of(const translator *t, Z3_ast formula) {
    return Z3_get_ast_id(t->z3, Z3_func_decl_to_ast(t->z3, Z3_get_app_decl(t->z3, Z3_to_app(t->z3, formula))));
}

/* Unmarks the unknowns that occur in the formula. */
static void keep_unknowns(translator *t, Z3_ast formula, bool *gone) {
    unsigned id = Z3_get_ast_id(t->z3, formula);
    translated *entry = NULL;
    HASH_FIND(hh, t->done, &id, sizeof id, entry);
    if (entry)
        return;
    entry = ARENA_NEW(t->mem, translated);
    entry->id = id;
    HASH_ADD(hh, t->done, id, sizeof id, entry);
    unsigned function = function_of(t, formula);
    for (uint32_t i = 0; i < t->unknowns.count; i++)
        gone[i] &= t->unknowns.items[i].function != function && t->unknowns.items[i].function != id;
    Z3_app app = Z3_to_app(t->z3, formula);
    for (uint32_t i = 0; i < Z3_get_app_num_args(t->z3, app); i++)
        keep_unknowns(t, Z3_get_app_arg(t->z3, app, i), gone);
}

static bool is_too_large(const translator *t) {
    return bdd_exhausted(t->store) || t->unknowns.count > MOST_UNKNOWNS;
}

/* What the assumption says of the formula's own variables. A fact, for one, usually matters only for what it implies.
 */
static bdd assumption_about(translator *t, Z3_ast assumed, Z3_ast formula) {
    bdd whole = translate(t, assumed).bits[0];
    HASH_CLEAR(hh, t->done);
    if (whole <= BDD_TRUE || is_too_large(t))
        return whole;
    bool gone[MOST_UNKNOWNS];
    memset(gone, true, sizeof gone);
    keep_unknowns(t, formula, gone);
    HASH_CLEAR(hh, t->done);
    return bdd_exists(t->store, whole, gone, MOST_UNKNOWNS);
}

static void free_translator(translator *t) {
    HASH_CLEAR(hh, t->done);
    bdd_store_free(t->store);
    arena_free(t->mem);
}

/* The formula is read only at points where the assumption holds, which often makes its diagram far smaller. */
diagram_answer diagram_decide(const smt *s, Z3_ast assumed, Z3_ast formula, diagram_order order, uint32_t steps) {
    translator t = {s->z3, arena_new(), bdd_store_new(steps), order, .care = BDD_TRUE, .limb_bits = s->limb_bits};
    t.care = assumption_about(&t, assumed, formula);
    bdd holds = t.care == BDD_FALSE || is_too_large(&t) ? BDD_FALSE : translate(&t, formula).bits[0];
    bool too_large = is_too_large(&t);
    free_translator(&t);
    return too_large ? DIAGRAM_TOO_LARGE : holds == BDD_FALSE ? DIAGRAM_IMPOSSIBLE : DIAGRAM_MAY_HOLD;
}

typedef struct {
    translator *t;
    arena *mem;
    word variable;
    uint32_t most;
    value_list *found;
} value_search;

/* Fixes the bits in the order of their levels, so that each step only follows an edge. `fixed` of them are in `value`.
 */
static bool list_values(const value_search *search, bdd possible, uint32_t fixed, uint128 value) {
    bdd_store *store = search->t->store;
    uint32_t width = search->variable.width;
    if (possible == BDD_FALSE)
        return true;
    if (fixed == width) {
        vec_push(search->mem, search->found, value);
        return search->found->count <= search->most;
    }
    uint32_t bit = search->t->order == ORDER_HIGH_FIRST ? width - 1 - fixed : fixed;
    bdd set = search->variable.bits[bit];
    return list_values(search, bdd_constrain(store, possible, bdd_not(set)), fixed + 1, value) &&
           list_values(search, bdd_constrain(store, possible, set), fixed + 1, value | (uint128)1 << bit);
}

bool diagram_values(const smt *s, Z3_ast assumed, Z3_ast variable, diagram_order order, uint32_t steps, uint32_t most,
                    value_list *found) {
    translator t = {s->z3, arena_new(), bdd_store_new(steps), order, .care = BDD_TRUE, .limb_bits = s->limb_bits};
    bdd possible = assumption_about(&t, assumed, variable);
    *found = (value_list){0};
    value_search search = {&t, s->mem, translate(&t, variable), most, found};
    bool complete = !is_too_large(&t) && list_values(&search, possible, 0, 0) && !is_too_large(&t);
    free_translator(&t);
    return complete;
}
