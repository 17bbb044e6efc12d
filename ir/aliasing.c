#include "ir/aliasing.h"

static const ir_alias_type *root_of(const ir_alias_type *type) {
    while (type->parent)
        type = type->parent;
    return type;
}

static bool descends(const ir_alias_type *type, const ir_alias_type *ancestor) {
    while (type && type != ancestor)
        type = type->parent;
    return type != 0;
}

static bool types_differ(const ir_alias_tag *first, const ir_alias_tag *second) {
    if (!first || !second)
        return false;
    if (first->structure && first->structure == second->structure)
        return first->offset != second->offset;
    return !descends(first->accessed, second->accessed) && !descends(second->accessed, first->accessed) &&
           root_of(first->accessed) == root_of(second->accessed);
}

static bool objects_differ(const ir_aliasing *first, const ir_aliasing *second) {
    if (!first->object || !second->object || first->object == second->object)
        return false;
    if (first->kind == IR_OBJECT_SEALED || second->kind == IR_OBJECT_SEALED)
        return true;
    if (first->kind == IR_OBJECT_UNKNOWN || second->kind == IR_OBJECT_UNKNOWN)
        return false;
    return first->kind == IR_OBJECT_PRIVATE || second->kind == IR_OBJECT_PRIVATE ||
           (first->kind == IR_OBJECT_GLOBAL && second->kind == IR_OBJECT_GLOBAL);
}

bool ir_may_alias(const ir_aliasing *first, const ir_aliasing *second) {
    return !objects_differ(first, second) && !types_differ(first->tag, second->tag);
}
