/* Adding nodes to the prepared function. */
#include "select/legalize/prepare.h"

#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

static ir_value push(lowering *lower, ir_node node) {
    vec_push(lower->mem, &lower->out->nodes, node);
    return lower->out->nodes.count - 1;
}

static ir_node placed(const lowering *lower, ir_op op, ir_type type) {
    ir_node node = lower->cursor;
    node.op = op;
    node.type = type;
    return node;
}

const ir_facts *lower_facts(lowering *lower) {
    if (!lower->facts)
        lower->facts = ir_function_facts(lower->mem, lower->in);
    return lower->facts;
}

ir_value lower_constant(lowering *lower, ir_type type, uint128 lane) {
    ir_node node = placed(lower, IR_CONST, type);
    node.constant = lane & ir_low_bits(ir_bits(type));
    return push(lower, node);
}

ir_value lower_node(lowering *lower, ir_op op, ir_type type, const ir_value *args) {
    ir_node node = placed(lower, op, type);
    node.arity = lower->rules->operators.items[op].info.arity;
    for (uint32_t i = 0; i < node.arity; i++)
        node.args[i] = args[i];
    return push(lower, node);
}

ir_value lower_entry_node(lowering *lower, ir_op op, ir_type type, uint32_t entry, ir_value operand) {
    ir_value value = LOWER(lower, op, type, operand);
    lower->out->nodes.items[value].entry = entry;
    return value;
}

ir_op lower_operator(const lowering *lower, const char *name) {
    uint16_t op = rule_set_operator(lower->rules, name);
    assert(op != RULE_NONE);
    return op;
}

bool lower_has_feature(const lowering *lower, const char *name) {
    uint16_t feature = rule_set_feature(lower->rules, name);
    assert(feature != RULE_NONE);
    return lower->job->features >> feature & 1;
}

ir_value lower_offset(lowering *lower, ir_value address, int64_t offset) {
    ir_type type = lowered_type(lower, address);
    return offset ? LOWER(lower, IR_ADD, type, address, lower_constant(lower, type, (uint128)offset)) : address;
}

void lower_refuse(lowering *lower, const char *format, ...) {
    if (lower->failed)
        return;
    char reason[sizeof lower->why_not->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    diag_fail(lower->why_not, "%s", reason);
    lower->failed = true;
}

bool intrinsic_is(const char *name, const char *stem) {
    size_t length = strlen(stem);
    if (strncmp(name, stem, length) != 0)
        return false;
    const char *rest = name + length;
    return !rest[0] || !strncmp(rest, ".nxv", strlen(".nxv")) ||
           (rest[0] == '.' && rest[1] && strchr("ifvp", rest[1]) && isdigit((unsigned char)rest[2]));
}
