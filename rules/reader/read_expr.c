/* Reading expressions, and the functions that they may call. */
#include "rules/reader/draft.h"

enum { MANY = 255 };

typedef enum {
    SHAPE_PLAIN, /* more than two operands nest to the left */
    SHAPE_MINUS,
    SHAPE_COMPLEMENT,
    SHAPE_CHAIN,
    SHAPE_SWAPPED_CHAIN,
    SHAPE_IN,
    SHAPE_IF,
    SHAPE_FOLD,
    SHAPE_PROPERTY,
    SHAPE_HAS,
    SHAPE_NATIVE,
    SHAPE_COMPILED,
    SHAPE_IN_PLACE,
} function_shape;

struct rule_function {
    const char *name;
    function_shape shape;
    expr_builtin builtin;
    uint8_t least, most; /* operands */
    union {
        const rule_native *native;
        const expr *body;
        const abbreviation *written;
    };
};

#define PLAIN(name, builtin, least, most) {name, SHAPE_PLAIN, BUILTIN_##builtin, least, most, {0}}
#define SPECIAL(name, shape, builtin, least, most) {name, SHAPE_##shape, BUILTIN_##builtin, least, most, {0}}
#define PROPERTY(name, builtin) SPECIAL(name, PROPERTY, builtin, 1, 1)

static const rule_function builtins[] = {
    PLAIN("+", ADD, 2, MANY),
    SPECIAL("-", MINUS, SUB, 1, 2),
    PLAIN("*", MUL, 2, MANY),
    PLAIN("/", DIV, 2, 2),
    PLAIN("%", REM, 2, 2),
    PLAIN("<<", SHL, 2, 2),
    PLAIN(">>", ASHR, 2, 2),
    PLAIN(">>>", LSHR, 2, 2),
    PLAIN("&", BIT_AND, 2, MANY),
    PLAIN("|", BIT_OR, 2, MANY),
    PLAIN("^", BIT_XOR, 2, MANY),
    SPECIAL("~", COMPLEMENT, BIT_XOR, 1, 1),
    SPECIAL("=", CHAIN, EQ, 2, MANY),
    PLAIN("!=", NE, 2, 2),
    SPECIAL("<", CHAIN, LT, 2, MANY),
    SPECIAL("<=", CHAIN, LE, 2, MANY),
    SPECIAL(">", SWAPPED_CHAIN, LT, 2, MANY),
    SPECIAL(">=", SWAPPED_CHAIN, LE, 2, MANY),
    PLAIN("and", AND, 2, MANY),
    PLAIN("or", OR, 2, MANY),
    PLAIN("not", NOT, 1, 1),
    SPECIAL("if", IF, IF, 3, 3),
    PLAIN("min", MIN, 2, MANY),
    PLAIN("max", MAX, 2, MANY),
    SPECIAL("in?", IN, EQ, 2, MANY),
    PLAIN("mask", MASK, 1, 1),
    PLAIN("sext", SEXT, 2, 2),
    PLAIN("popcount", POPCOUNT, 1, 1),
    PLAIN("trailing-zeros", TRAILING_ZEROS, 1, 1),
    PLAIN("log2", LOG2, 1, 1),
    PLAIN("pow2?", IS_POW2, 1, 1),
    {"fold", SHAPE_FOLD, .least = 3, .most = 2 + IR_MAX_ARITY},
    PLAIN("bits", BITS, 1, 1),
    PLAIN("lanes", LANES, 1, 1),
    PLAIN("size", SIZE, 1, 1),
    PLAIN("lane", LANE, 1, 1),
    PLAIN("int?", IS_INT, 1, 1),
    PLAIN("float?", IS_FLOAT, 1, 1),
    PLAIN("vector?", IS_VECTOR, 1, 1),
    PLAIN("int", INT, 1, 1),
    PLAIN("float", FLOAT, 1, 1),
    PLAIN("vector", VECTOR, 2, 2),
    PLAIN("with-lane", WITH_LANE, 2, 2),
    PLAIN("with-bits", WITH_BITS, 2, 2),
    PLAIN("scalable", SCALABLE, 1, 1),
    PLAIN("lo-type", LO_TYPE, 1, 1),
    PLAIN("hi-type", HI_TYPE, 1, 1),
    PLAIN("pair-type", PAIR_TYPE, 2, 2),
    PROPERTY("type", TYPE),
    PROPERTY("signed", SIGNED),
    PROPERTY("zeros", ZEROS),
    PROPERTY("ones", ONES),
    PROPERTY("umin", UMIN),
    PROPERTY("umax", UMAX),
    PROPERTY("smin", SMIN),
    PROPERTY("smax", SMAX),
    PROPERTY("sign-bits", SIGN_BITS),
    PROPERTY("leading-zeros", LEADING_ZEROS),
    PROPERTY("never-nan?", NEVER_NAN),
    PROPERTY("never-signalling?", NEVER_SIGNALLING),
    PROPERTY("constant?", IS_CONSTANT),
    PROPERTY("divergent?", IS_DIVERGENT),
    PROPERTY("invariant?", IS_INVARIANT),
    PROPERTY("single-use?", IS_SINGLE_USE),
    PROPERTY("rank", RANK),
    {"has?", SHAPE_HAS, .least = 1, .most = 1},
};

void declare_builtins(rule_names *names, const rule_native *natives) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        word_of(names, builtins[i].name)->function = &builtins[i];
    for (const rule_native *native = natives; native && native->name; native++) {
        rule_function made = {native->name, SHAPE_NATIVE, .least = native->arity, .most = native->arity,
                              .native = native};
        word_of(names, native->name)->function = arena_copy(names->mem, &made, sizeof made);
    }
}

void declare_function(reader *in, const syntax *name, const abbreviation *written) {
    if (name->word->function)
        fail(in, name, "there is already a function '%s'", name->word->chars);
    uint8_t arity = (uint8_t)written->arity;
    rule_function made = {name->word->chars, SHAPE_COMPILED, .least = arity, .most = arity};
    in->needs_variables = false;
    made.body = read_expr(in, written->body, &(scope){.of = written, .is_closed = true});
    if (in->needs_variables) {
        made.shape = SHAPE_IN_PLACE;
        made.written = written;
    }
    name->word->function = arena_copy(in->set->mem, &made, sizeof made);
}

static bool sees_variable(const syntax *item, const scope *within) {
    return item->word && item->word->variable != RULE_NONE && !(within && within->is_closed);
}

static const expr *read_float(reader *in, const syntax *item, const scope *within) {
    if (!item->type)
        fail(in, item, "a float in an expression needs a type, as in %s:f32", item->word->chars);
    return make_float(in, item->word, read_expr(in, item->type, within));
}

static const expr *read_word(reader *in, const syntax *item, const scope *within) {
    const word *name = item->word;
    if (name->numeral)
        return name->numeral == NUMERAL_FLOAT ? read_float(in, item, within) : make_number(in, name->number);
    int parameter = scope_parameter(within, item);
    if (parameter >= 0)
        return make_leaf(in, EXPR_PARAMETER, 0, (uint16_t)parameter);
    if (sees_variable(item, within) && !(name->type && variable_at(in, name->variable)->kind == VARIABLE_VALUE))
        return variable_number(in, item, name->variable);
    if (!name->type)
        fail_unbound(in, item);
    return make_number(in, name->type);
}

/* For a parameter that must be a name, not a number. Each use of the function then reads its body again. */
static const expr *stand_in(reader *in) {
    in->needs_variables = true;
    return make_leaf(in, EXPR_PARAMETER, 0, 0);
}

static const expr *read_has(reader *in, const syntax *item, const scope *within) {
    item = scope_resolve(&within, item);
    if (scope_parameter(within, item) >= 0)
        return stand_in(in);
    return make_leaf(in, EXPR_FEATURE, 0, expect_feature(in, item, expect_word(in, item, "a feature")));
}

static const expr *read_property(reader *in, const rule_function *called, const syntax *item, const scope *within) {
    item = scope_resolve(&within, item);
    if (scope_parameter(within, item) >= 0)
        return stand_in(in);
    const word *name = item->label ? item->label : item->word;
    if (!name || name->numeral)
        fail(in, item, "'%s' takes a variable", called->name);
    if (name->variable == RULE_NONE || (within && within->is_closed))
        fail_unbound(in, item);
    return variable_property(in, item, called->builtin, name->variable);
}

static const expr *read_fold(reader *in, const syntax *call, const scope *within) {
    const scope *outer = within;
    const syntax *name = scope_resolve(&outer, call->first->next);
    ir_op op = expect_word(in, name, "an operator")->op;
    ir_typing typing = op < IR_GENERIC_OPS ? ir_ops[op].typing : TYPING_FREE;
    if ((typing < TYPING_INT || typing > TYPING_CONVERT) && op != IR_BITCAST)
        fail(in, name, "'%s' is not a generic operator that works lane by lane", name->word->chars);
    bool converts = typing == TYPING_CONVERT || op == IR_BITCAST;
    if (call->count != 3U + converts + ir_ops[op].arity)
        fail(in, call, "folding '%s' takes %s and %u operand%s", ir_ops[op].name, converts ? "two types" : "a type",
             ir_ops[op].arity, ir_ops[op].arity == 1 ? "" : "s");
    const expr *args[2 + IR_MAX_ARITY] = {0};
    uint16_t count = !converts;
    syntax_each (item, call->first->next->next)
        args[count++] = read_expr(in, item, within);
    if (!converts) {
        bool tests = typing == TYPING_INT_TEST || typing == TYPING_FLOAT_TEST || typing == TYPING_CARRY_OUT;
        args[0] = tests ? make_number(in, IR_I1) : args[1];
    }
    return make_node(in, (expr){.kind = EXPR_FOLD, .index = op, .arg_count = count, .args = args});
}

static const expr *make_chain(reader *in, const rule_function *called, const expr *const *args, uint16_t count) {
    bool is_member = called->shape == SHAPE_IN;
    bool swaps = called->shape == SHAPE_SWAPPED_CHAIN;
    const expr *rest = NULL;
    for (uint32_t i = count - 1U; i > 0; i--) {
        const expr *left = args[is_member ? 0 : i - 1];
        const expr *test = make_binary(in, called->builtin, swaps ? args[i] : left, swaps ? left : args[i]);
        rest = rest ? make_binary(in, is_member ? BUILTIN_OR : BUILTIN_AND, test, rest) : test;
    }
    return rest;
}

static const expr *make_call(reader *in, const rule_function *called, const expr *const *args, uint16_t count) {
    switch (called->shape) {
    case SHAPE_COMPILED:
        return make_node(in, (expr){.kind = EXPR_CALL, .arg_count = count, .args = args, .body = called->body});
    case SHAPE_NATIVE:
        return make_node(in, (expr){.kind = EXPR_NATIVE, .arg_count = count, .args = args, .native = called->native});
    case SHAPE_CHAIN:
    case SHAPE_SWAPPED_CHAIN:
    case SHAPE_IN: return make_chain(in, called, args, count);
    case SHAPE_IF: return make_if(in, args[0], args[1], args[2]);
    case SHAPE_COMPLEMENT: return make_binary(in, BUILTIN_BIT_XOR, args[0], make_number(in, -1));
    default: break;
    }
    if (count == 1)
        return called->shape == SHAPE_MINUS ? make_binary(in, BUILTIN_SUB, make_number(in, 0), args[0])
                                            : make_unary(in, called->builtin, args[0]);
    const expr *result = args[0];
    for (uint32_t i = 1; i < count; i++)
        result = make_binary(in, called->builtin, result, args[i]);
    return result;
}

static const rule_function *find_function(reader *in, const syntax *call, const scope *within) {
    if (!call->first)
        fail(in, call, "expected a function in the parentheses");
    /* A parameter may be passed a function, but does not hide one. */
    const syntax *name =
        call->first->word && call->first->word->function ? call->first : scope_resolve(&within, call->first);
    const rule_function *called = expect_word(in, name, "the name of a function")->function;
    uint32_t count = call->count - 1;
    if (!called)
        fail(in, name, "unknown function '%s'%s", name->word->chars,
             name->word->op == RULE_NONE ? "" : ": an expression reaches that operator through 'fold'");
    if (count < called->least || count > called->most) {
        uint32_t bound = count < called->least ? called->least : called->most;
        const char *side = count < called->least ? "at least " : "at most ";
        fail(in, call, "'%s' takes %s%u operand%s, not %u", called->name, called->least == called->most ? "" : side,
             bound, bound == 1 ? "" : "s", count);
    }
    return called;
}

static const expr *read_call(reader *in, const syntax *call, const scope *within) {
    const rule_function *called = find_function(in, call, within);
    const syntax *first = call->first->next;
    if (!within)
        in->site = call->text.start;
    switch (called->shape) {
    case SHAPE_PROPERTY: return read_property(in, called, first, within);
    case SHAPE_FOLD: return read_fold(in, call, within);
    case SHAPE_IN_PLACE:
        return read_expr(in, called->written->body, &(scope){called->written, first, within, .is_closed = true});
    case SHAPE_HAS: return read_has(in, first, within);
    default: break;
    }
    if (called->shape == SHAPE_NATIVE && called->most > RULE_MAX_PARAMETERS)
        fail(in, call, "a function may have at most %d parameters", RULE_MAX_PARAMETERS);
    const expr **args = ARENA_ARRAY(in->row_mem, const expr *, call->count);
    uint16_t count = 0;
    syntax_each (item, first)
        args[count++] = read_expr(in, item, within);
    return make_call(in, called, args, count);
}

const expr *read_bare_expr(reader *in, const syntax *item, const scope *within) {
    item = scope_resolve(&within, item);
    if (item->kind == SYNTAX_STRING)
        fail(in, item, "expected an expression, not a string");
    descend(in, item);
    const expr *made = item->word ? read_word(in, item, within) : read_call(in, item, within);
    ascend(in);
    return made;
}

const expr *read_expr(reader *in, const syntax *item, const scope *within) {
    if (item->label)
        fail(in, item, "an expression cannot be named here: a comparison is written (= a b)");
    if (item->type && !(item->word && item->word->numeral == NUMERAL_FLOAT))
        fail(in, item->type, "only a float has a type in an expression");
    return read_bare_expr(in, item, within);
}

int128 read_constant(reader *in, const syntax *item) {
    const expr *value = read_expr(in, item, NULL);
    if (!is_number(value))
        fail(in, item, "expected a constant");
    return value->number;
}
