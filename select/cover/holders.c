/* Finds, for debuggers, the registers that turned out to hold values or their halves. It changes nothing of the code.
 */
#include "select/cover/block.h"

enum { MAX_DEPTH = 6, MAX_CONSTANT_BITS = 64 };

typedef struct {
    const block_selection *block;
    const egraph *graph;
    vreg *held;
    eclass (*halves)[2]; /* for each class: its `lo` and its `hi`, or NO_CLASS */
    ir_value value;
} holder_finder;

/* Whether a register of the type has the value's bits as memory would, which masks and widened lanes do not. */
static bool is_plain(const function_selection *function, ir_type type, vreg reg) {
    if (reg == VREG_NONE)
        return false;
    if (ir_is_vector(type))
        return ir_bits(type) % 8 == 0 && function->lower->hooks->held_as(function->lower, type) == type;
    return type != IR_I1 || function->machine->registers.items[reg].operand_class == function->general;
}

static ir_type class_type(const holder_finder *finder, eclass value) {
    return graph_info(finder->block->graph, value)->type;
}

static bool keeps_low_bits(ir_op op, ir_type type) {
    return op == IR_BITCAST || (!ir_is_vector(type) && (op == IR_ZEXT || op == IR_SEXT || op == IR_TRUNC));
}

/* A value may exist only as the operand of its halves, or of an extension that its instruction makes for nothing. */
static void index_users(const holder_finder *finder) {
    for (enode_id id = 0; id < egraph_id_limit(finder->graph); id++) {
        const enode *node = egraph_node(finder->graph, id);
        if (node->arity != 1)
            continue;
        eclass user = egraph_find(finder->graph, id);
        eclass operand = egraph_find(finder->graph, node->args[0]);
        if (node->op == IR_LO || node->op == IR_HI)
            finder->halves[operand][node->op == IR_HI] = user;
        else if (node->op != IR_TRUNC && keeps_low_bits(node->op, class_type(finder, user)) &&
                 finder->held[operand] == VREG_NONE)
            finder->held[operand] = finder->held[user];
    }
}

static bool add_holder(const holder_finder *finder, mir_holder made) {
    function_selection *function = finder->block->function;
    made.value = finder->value;
    vec_push(function->mem, &function->machine->holders, made);
    return true;
}

static bool find_holders(const holder_finder *finder, eclass value, uint32_t first_bit, uint32_t bits, uint32_t depth);

static bool find_halves(const holder_finder *finder, const eclass *halves, ir_type whole, uint32_t first_bit,
                        uint32_t bits, uint32_t depth) {
    uint32_t low = ir_size(ir_lo_type(whole));
    bool found = find_holders(finder, halves[0], first_bit, bits < low ? bits : low, depth);
    return (bits > low && find_holders(finder, halves[1], first_bit + low, bits - low, depth)) || found;
}

/* The low `bits` bits of the class are those of the finder's value from `first_bit` on. False if none are held. */
static bool find_holders(const holder_finder *finder, eclass value, uint32_t first_bit, uint32_t bits, uint32_t depth) {
    if (value == NO_CLASS || depth-- == 0)
        return false;
    value = egraph_find(finder->graph, value);
    const value_info *info = graph_info(finder->block->graph, value);
    if (info->is_constant && !ir_is_vector(info->type) && bits <= MAX_CONSTANT_BITS)
        return add_holder(finder, (mir_holder){0, first_bit, bits, VREG_NONE, (uint64_t)info->constant});
    if (finder->held[value] != VREG_NONE)
        return add_holder(finder, (mir_holder){0, first_bit, bits, finder->held[value], 0});
    for (enode_id id = egraph_first_node(finder->graph, value); id != ENODE_NONE;
         id = egraph_next_node(finder->graph, id)) {
        const enode *node = egraph_node(finder->graph, id);
        if (node->op == IR_PAIR && find_halves(finder, node->args, info->type, first_bit, bits, depth))
            return true;
        if (keeps_low_bits(node->op, info->type) && ir_size(class_type(finder, node->args[0])) >= bits &&
            find_holders(finder, node->args[0], first_bit, bits, depth / 2))
            return true;
    }
    const eclass *halves = finder->halves[value];
    return (halves[0] != NO_CLASS || halves[1] != NO_CLASS) &&
           find_halves(finder, halves, info->type, first_bit, bits, depth);
}

void block_note_holders(const block_selection *block, vreg *held) {
    const function_selection *function = block->function;
    holder_finder finder = {block, graph_egraph(block->graph), held, NULL, IR_NONE};
    uint32_t count = egraph_id_limit(finder.graph);
    size_t size = count * sizeof *finder.halves;
    finder.halves = memset(arena_alloc_raw(block->mem, size), 0xff, size);
    for (eclass value = 0; value < count; value++)
        if (held[value] != VREG_NONE && !is_plain(function, class_type(&finder, value), held[value]))
            held[value] = VREG_NONE;
    index_users(&finder);
    vec_each (value, &block->imported) {
        const ir_node *node = &function->ir->nodes.items[*value];
        bool comes_whole = node->block != block->index && function->values[*value].reg != VREG_NONE;
        if (node->type == IR_STATE || node->op == IR_CONST || comes_whole)
            continue;
        finder.value = *value;
        find_holders(&finder, block_class_of(block, *value), 0, ir_size(node->type), MAX_DEPTH);
    }
}

void note_lasting_holders(function_selection *function) {
    vec_each (watch, &function->ir->watches) {
        const ir_node *node = &function->ir->nodes.items[watch->value];
        mir_holder made = {watch->value, 0, ir_size(node->type), function->values[watch->value].reg, 0};
        bool is_number =
            node->op == IR_CONST && !node->undefined && !ir_is_vector(node->type) && made.bits <= MAX_CONSTANT_BITS;
        if (is_number)
            made.constant = (uint64_t)node->constant;
        if (is_number || is_plain(function, node->type, made.reg))
            vec_push(function->mem, &function->machine->holders, made);
    }
}
