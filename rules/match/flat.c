/* A program is written backwards, so that every operation is made after those that follow it. */
#include "rules/match/flat.h"

/* Where to go on 0, and on anything else. If the two differ, the value itself is not needed. */
typedef struct {
    uint32_t no, yes;
} exits;

typedef struct {
    arena *mem;
    flat_guards *program;
    uint64_t types;      /* a bit for each variable that is surely a type */
    uint16_t parameters; /* the slot of the first */
    uint16_t free;       /* the first slot that holds nothing */
} scope;

static exits onto(uint32_t next) {
    return (exits){next, next};
}

static uint32_t emit(scope in, flat_operation operation, exits to) {
    operation.next[0] = to.no;
    operation.next[1] = to.yes;
    vec_push(in.mem, in.program, operation);
    return in.program->count - 1;
}

static uint32_t emit_indexed(scope in, flat_kind kind, uint32_t index, exits to) {
    return emit(in, (flat_operation){(uint8_t)kind, .index = (uint16_t)index}, to);
}

static uint32_t emit_number(scope in, int128 number, exits to) {
    return to.no != to.yes ? number ? to.yes : to.no : emit(in, (flat_operation){FLAT_NUMBER, .number = number}, to);
}

static uint32_t flatten(scope in, const expr *formula, exits to);

static uint32_t flatten_logic(scope in, const expr *formula, exits to) {
    const expr *const *args = formula->args;
    if (formula->builtin == BUILTIN_IF) {
        uint32_t otherwise = flatten(in, args[2], to);
        return flatten(in, args[0], (exits){otherwise, flatten(in, args[1], to)});
    }
    if (to.no == to.yes) {
        uint32_t no = emit_number(in, 0, to);
        to = (exits){no, emit_number(in, 1, to)};
    }
    if (formula->builtin == BUILTIN_NOT)
        return flatten(in, args[0], (exits){to.yes, to.no});
    uint32_t second = flatten(in, args[1], to);
    return flatten(in, args[0], formula->builtin == BUILTIN_AND ? (exits){to.no, second} : (exits){second, to.yes});
}

static bool is_type(uint64_t types, const expr *formula) {
    return formula->kind == EXPR_VARIABLE ? types >> formula->index & 1
                                          : formula->kind == EXPR_PROPERTY && formula->builtin == BUILTIN_TYPE;
}

static uint32_t flatten_arithmetic(scope in, const expr *formula, exits to) {
    const expr *first = formula->args[0];
    const expr *last = formula->args[formula->arg_count - 1];
    flat_operation operation = {.kind = FLAT_BEFORE_NUMBER, .builtin = formula->builtin};
    if (formula->arg_count == 1 || last->kind == EXPR_NUMBER) {
        operation.number = formula->arg_count == 1 ? 0 : last->number;
        if (formula->builtin >= BUILTIN_BITS && formula->builtin <= BUILTIN_IS_VECTOR && is_type(in.types, first))
            operation.kind = FLAT_OF_TYPE;
        if (formula->builtin == BUILTIN_EQ)
            operation.kind = FLAT_EQUALS;
        return flatten(in, first, onto(emit(in, operation, to)));
    }
    if (first->kind == EXPR_NUMBER) {
        operation.kind = FLAT_AFTER_NUMBER;
        operation.number = first->number;
        return flatten(in, last, onto(emit(in, operation, to)));
    }
    operation.kind = FLAT_AFTER_SAVED;
    operation.index = in.free;
    scope rest = in;
    rest.free++;
    uint32_t second = flatten(rest, last, onto(emit(in, operation, to)));
    return flatten(in, first, onto(emit_indexed(in, FLAT_SAVE, in.free, onto(second))));
}

static uint32_t flatten_call(scope in, const expr *call, exits to) {
    uint32_t next = flatten((scope){in.mem, in.program, in.types, in.free, in.free + call->arg_count}, call->body, to);
    for (uint16_t index = call->arg_count; index--;) {
        scope argument = in;
        argument.free += index;
        next = flatten(argument, call->args[index], onto(emit_indexed(in, FLAT_SAVE, argument.free, onto(next))));
    }
    return next;
}

static uint8_t property_kind(expr_builtin builtin) {
    switch (builtin) {
    case BUILTIN_TYPE: return FLAT_TYPE;
    case BUILTIN_IS_CONSTANT: return FLAT_CONSTANT;
    case BUILTIN_IS_DIVERGENT: return FLAT_DIVERGENT;
    case BUILTIN_RANK: return FLAT_RANK;
    default: return FLAT_PROPERTY;
    }
}

static bool is_logic(expr_builtin builtin) {
    return builtin == BUILTIN_AND || builtin == BUILTIN_OR || builtin == BUILTIN_NOT || builtin == BUILTIN_IF;
}

/* Gives the first operation. The reader's limit on an expression's weight bounds the recursion. */
static uint32_t flatten(scope in, const expr *formula, exits to) {
    bool has_room = in.free + formula->arg_count <= FLAT_SLOTS;
    if (has_room && formula->kind == EXPR_CALL)
        return flatten_call(in, formula, to);
    if (has_room && formula->kind == EXPR_BUILTIN)
        return is_logic(formula->builtin) ? flatten_logic(in, formula, to) : flatten_arithmetic(in, formula, to);
    switch (formula->kind) {
    case EXPR_NUMBER: return emit_number(in, formula->number, to);
    case EXPR_VARIABLE: return emit_indexed(in, FLAT_VARIABLE, formula->index, to);
    case EXPR_PARAMETER: return emit_indexed(in, FLAT_SAVED, in.parameters + formula->index, to);
    case EXPR_FEATURE: return emit_indexed(in, FLAT_FEATURE, formula->index, to);
    case EXPR_PROPERTY:
        return emit(in, (flat_operation){property_kind(formula->builtin), formula->builtin, .index = formula->index},
                    to);
    default: return emit(in, (flat_operation){FLAT_TREE, .index = in.parameters, .tree = formula}, to);
    }
}

flat_guards guards_flatten(arena *mem, const guard_vec *guards) {
    flat_guards program = {0};
    scope in = {.mem = mem, .program = &program};
    vec_each (guard, guards)
        if (guard->variable != RULE_NONE && is_type(in.types, guard->value))
            in.types |= (uint64_t)1 << guard->variable;
    uint32_t fail = emit(in, (flat_operation){.kind = FLAT_FAIL}, onto(0));
    uint32_t next = emit(in, (flat_operation){.kind = FLAT_PASS}, onto(0));
    for (uint32_t index = guards->count; index--;) {
        const rule_guard *guard = &guards->items[index];
        if (guard->variable != RULE_NONE)
            next = flatten(in, guard->value, onto(emit_indexed(in, FLAT_BIND, guard->variable, onto(next))));
        else if (next != fail)
            next = flatten(in, guard->value, (exits){fail, next});
    }
    program.count = next + 1;
    return program;
}
