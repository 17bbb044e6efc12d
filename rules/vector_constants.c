/* Each recursion here halves a type of bounded size. */
#include "rules/vector_constants.h"

#include "ir/eval.h"

static bool read_constant(const value_graph *graph, eclass value, ir_datum *datum);

static bool read_node(const value_graph *graph, const enode *node, ir_datum *datum) {
    ir_datum operands[2];
    if (node->op == IR_BITCAST) {
        const value_info *bits = graph_info(graph, node->args[0]);
        if (!bits->is_constant)
            return false;
        operands[0] = ir_datum_splat(bits->type, bits->constant);
    } else if (node->op != IR_PAIR || !read_constant(graph, node->args[0], &operands[0]) ||
               !read_constant(graph, node->args[1], &operands[1])) {
        return false;
    }
    return ir_eval(node->op, node->sort, operands, datum);
}

static bool read_constant(const value_graph *graph, eclass value, ir_datum *datum) {
    const value_info *info = graph_info(graph, value);
    if (ir_size(info->type) > IR_DATUM_BITS || (!info->is_constant && !ir_is_vector(info->type)))
        return false;
    if (info->is_constant) {
        *datum = ir_datum_splat(info->type, info->constant);
        return true;
    }
    const egraph *classes = graph_egraph(graph);
    bool tried_pair = false;
    for (enode_id id = egraph_first_node(classes, egraph_find(graph_egraph(graph), value)); id != ENODE_NONE;
         id = egraph_next_node(classes, id)) {
        const enode *node = egraph_node(classes, id);
        if ((node->op != IR_PAIR || !tried_pair) && read_node(graph, node, datum))
            return true;
        tried_pair |= node->op == IR_PAIR;
    }
    return false;
}

static bool is_splat(const ir_datum *datum) {
    for (uint32_t lane = 1; lane < ir_lanes(datum->type); lane++)
        if (ir_datum_lane(datum, lane) != ir_datum_lane(datum, 0))
            return false;
    return true;
}

static eclass add_constant(value_graph *graph, const ir_datum *datum) {
    ir_type type = datum->type;
    if (is_splat(datum))
        return graph_constant(graph, type, ir_datum_lane(datum, 0));
    if (ir_size(type) <= 128) {
        eclass bits = graph_constant(graph, ir_int(ir_size(type)), (uint128)datum->words[1] << 64 | datum->words[0]);
        return graph_add(graph, IR_BITCAST, type, &bits);
    }
    ir_datum lo;
    ir_datum hi;
    ir_eval(IR_LO, ir_lo_type(type), datum, &lo);
    ir_eval(IR_HI, ir_hi_type(type), datum, &hi);
    eclass halves[2] = {add_constant(graph, &lo)};
    halves[1] = add_constant(graph, &hi);
    return graph_add(graph, IR_PAIR, type, halves);
}

/* Not the operators that write a constant, nor those whose NaN the processor chooses. */
static bool may_fold(ir_op op, ir_type type, ir_type operand) {
    if (op == IR_PAIR || op == IR_PIN || op == IR_EITHER || op == IR_FPEXT || op == IR_FPTRUNC)
        return false;
    return ir_ops[op].typing != TYPING_FLOAT && ir_is_vector(operand) && ir_bits(type) <= 128 &&
           !ir_is_scalable(type | operand);
}

bool fold_vector_constants(value_graph *graph, ir_op op, ir_type type, const eclass *args, eclass *folded) {
    if (op >= IR_GENERIC_OPS || !ir_ops[op].arity || !may_fold(op, type, graph_info(graph, args[0])->type))
        return false;
    ir_datum operands[IR_MAX_ARITY];
    for (uint32_t index = 0; index < ir_ops[op].arity; index++)
        if (!read_constant(graph, args[index], &operands[index]))
            return false;
    ir_datum result;
    if (!ir_eval(op, type, operands, &result))
        return false;
    *folded = add_constant(graph, &result);
    return true;
}
