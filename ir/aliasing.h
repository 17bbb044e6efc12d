/* What the input says about which accesses cannot touch the same memory. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* A scalar type of `!tbaa`. An access may alias those of its own type, its ancestors and its descendants. */
typedef struct ir_alias_type {
    const struct ir_alias_type *parent; /* NULL for a language's root */
} ir_alias_type;

/* It lasts as long as the module. */
typedef struct {
    const ir_alias_type *accessed;
    const void *structure; /* identifies the one that the access is a member of, or NULL */
    uint64_t offset;       /* in that */
} ir_alias_tag;

typedef enum {
    IR_OBJECT_UNKNOWN,
    IR_OBJECT_PARAMETER, /* whatever a parameter points into */
    IR_OBJECT_GLOBAL,
    IR_OBJECT_PRIVATE, /* an alloca, or what a noalias parameter points into */
    IR_OBJECT_SEALED,  /* an alloca that every pointer into it can be traced to */
} ir_object_kind;

typedef struct {
    const ir_alias_tag *tag; /* may be NULL */
    const void *object;      /* identifies it */
    ir_object_kind kind;
} ir_aliasing;

bool ir_may_alias(const ir_aliasing *first, const ir_aliasing *second);
