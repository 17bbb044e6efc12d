/* Type inference. A type is a shape (the type of its mask) and a lane type, and the two are unified separately: a
 * comparison then shares a shape with its operands, and a splat a lane. */
#pragma once
#include "rules/reader/reader.h"

typedef enum { PART_SHAPE, PART_LANE, PART_COUNT } type_part;
typedef uint32_t type_node;

/* An element of a union-find; the rest is valid at a root. */
typedef struct {
    type_node parent;
    uint32_t fixed;     /* a mask's type or a lane type; 0 if it is not known while reading */
    const expr *source; /* a type that has this part, or NULL */
} part_class;

typedef struct {
    part_class parts[PART_COUNT];
    const expr *own; /* the type that it was first given, or NULL */
} type_cell;

/* A type that is a function of others. */
typedef struct {
    expr function; /* without its operands */
    type_node target, operands[1 + IR_MAX_ARITY];
    uint8_t needed; /* a bit for each operand that the function reads */
    bool is_default, is_done;
    const syntax *where;
} type_relation;

typedef struct {
    reader *in;
    VEC(type_cell) cells;
    VEC(type_relation) relations;
} inference;

/* Nodes are numbered from 0. A conflict is a fault at `where`. */
type_node infer_node(inference *types);
void infer_fix(inference *types, type_node node, ir_type type, const syntax *where);
void infer_fix_part(inference *types, type_part part, type_node node, uint32_t fixed, const syntax *where);
void infer_give(inference *types, type_node node, const expr *type, const syntax *where);
void infer_share(inference *types, type_part part, type_node a, type_node b, const syntax *where);
void infer_same(inference *types, type_node a, type_node b, const syntax *where);
/* `nodes` are the result and then the operands. */
void infer_operator(inference *types, ir_op op, const type_node *nodes, const syntax *where);
/* Follows the relations. A default, such as the type of a pair, is used only where nothing else decides. */
void infer_solve(inference *types, bool with_defaults);

static inline type_node infer_root(inference *types, type_part part, type_node node) {
    type_cell *cells = types->cells.items;
    while (cells[node].parts[part].parent != node)
        node = cells[node].parts[part].parent = cells[cells[node].parts[part].parent].parts[part].parent;
    return node;
}

static inline part_class *class_of(inference *types, type_part part, type_node node) {
    return &types->cells.items[infer_root(types, part, node)].parts[part];
}

static inline uint32_t infer_fixed_part(inference *types, type_part part, type_node node) {
    return class_of(types, part, node)->fixed;
}

/* IR_NO_TYPE if the text does not fix it. */
static inline ir_type infer_fixed(inference *types, type_node node) {
    ir_type shape = infer_fixed_part(types, PART_SHAPE, node);
    ir_type lane = infer_fixed_part(types, PART_LANE, node);
    return shape && lane ? ir_with_lane(shape, lane) : IR_NO_TYPE;
}

/* NULL if it is not determined. */
const expr *infer_type(inference *types, type_node node);
/* The type with these parts. Each is fixed, or else that of its source; NULL if one has neither. */
const expr *compose_type(reader *in, const part_class *shape, const part_class *lane);
