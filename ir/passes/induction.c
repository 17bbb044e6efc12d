/* Shifts an induction variable by a loop-invariant bias, where that saves an instruction in each iteration:
 *
 *   - by its bound, so that it counts to zero and the increment is also the comparison;
 *   - by an offset, so that the last access is at the pointer itself and can write the increment back.
 *
 * Sums and comparisons with an invariant take the bias into that invariant, before the loop. Other users add it back.
 * All of this is modular arithmetic, so it holds whatever the values are. */
#include "ir/edit.h"
#include "ir/passes/passes.h"

enum { MAX_FAMILY = 64, MAX_SHIFT = 8, MAX_OFFSET = 255, MAX_ACCESSES = 4 };

/* Frequencies overrate short loops, so the saving must be this many times the price. */
static const float MARGIN = 2;

typedef VEC(ir_use) ir_uses;

/* A node of the loop whose value is (phi << shift) + offset. */
typedef struct {
    ir_value value;
    uint32_t shift;
    int64_t offset;
} member;

typedef enum {
    ROLE_ADDRESS,  /* of a load or a store */
    ROLE_ABSORBED, /* the user's other operand is an invariant that can take the bias */
    ROLE_OTHER,
} role;

/* A use of a member by something that is not one. */
typedef struct {
    ir_use use;
    member of;
    role role;
} reader;

/* An invariant with the bias added or subtracted. */
typedef struct {
    ir_value invariant;
    uint32_t shift;
    ir_op op;
    ir_value made;
} adjustment;

typedef struct {
    ir_editor edit;
    const ir_pass_options *options;
    ir_uses *uses;
    bool *read_anew; /* an inserted node reads it, which `uses` does not show */
    bool *changed;   /* it no longer has the value that a debugger knows it by */

    /* The variable in hand. */
    ir_value phi, increment;
    ir_phi_input *start;
    uint32_t header;
    VEC(member) family;
    VEC(reader) readers;
    VEC(adjustment) adjustments;
    ir_value bias;
} rebaser;

static const ir_node *node_at(const rebaser *self, ir_value value) {
    return ir_edited_node(&self->edit, value);
}

static const ir_block *block_at(const rebaser *self, uint32_t block) {
    return &self->edit.function->blocks.items[block];
}

static bool in_loop(const rebaser *self, uint32_t block) {
    return ir_loop_contains(self->edit.function, self->header, block);
}

static int64_t number_of(const ir_node *constant) {
    return (int64_t)ir_sign_extend(constant->constant, ir_bits(constant->type));
}

/* Each block has its own nodes for these. */
static bool is_leaf(const ir_node *node) {
    return node->op == IR_CONST || node->op == IR_SYMBOL || node->op == IR_SLOT;
}

static bool is_invariant(const rebaser *self, ir_value value) {
    const ir_node *node = node_at(self, value);
    return !ir_is_inserted(&self->edit, value) && (is_leaf(node) || !in_loop(self, node->block));
}

static ir_value *other_operand(const rebaser *self, ir_use use) {
    ir_node *user = &self->edit.function->nodes.items[use.user];
    return &user->args[use.operand == &user->args[0]];
}

/* Finding the family and its readers. */

static bool extends_family(const rebaser *self, ir_use use, member *found) {
    const ir_node *user = node_at(self, use.user);
    if ((user->op != IR_ADD && user->op != IR_SHL) || use.operand != &user->args[0] ||
        node_at(self, user->args[1])->op != IR_CONST)
        return false;
    int64_t number = number_of(node_at(self, user->args[1]));
    found->value = use.user;
    if (user->op == IR_ADD) {
        found->offset = (int64_t)((uint64_t)found->offset + (uint64_t)number);
        return true;
    }
    found->shift += (uint32_t)number;
    return number > 0 && number <= MAX_SHIFT && found->shift <= MAX_SHIFT;
}

static role role_of(const rebaser *self, ir_use use) {
    const ir_node *user = node_at(self, use.user);
    if ((user->op == IR_LOAD || user->op == IR_STORE) && use.operand == &user->args[1])
        return ROLE_ADDRESS;
    bool can_absorb = user->op == IR_ADD || user->op == IR_SUB || user->op == IR_EQ || user->op == IR_NE;
    return can_absorb && is_invariant(self, *other_operand(self, use)) ? ROLE_ABSORBED : ROLE_OTHER;
}

static void add_use(rebaser *self, member of, ir_use use) {
    arena *mem = self->edit.function->mem;
    bool is_inside = use.user != IR_NONE && in_loop(self, use.block);
    member next = of;
    if (*use.operand != of.value || (use.user == self->phi && of.value == self->increment))
        return;
    if (is_inside && extends_family(self, use, &next))
        vec_push(mem, &self->family, next);
    else
        vec_push(mem, &self->readers, (reader){use, of, is_inside ? role_of(self, use) : ROLE_OTHER});
}

static bool find_family(rebaser *self) {
    self->family.count = self->readers.count = self->adjustments.count = 0;
    vec_push(self->edit.function->mem, &self->family, (member){.value = self->phi});
    for (uint32_t i = 0; i < self->family.count; i++) {
        member of = self->family.items[i];
        if (self->read_anew[of.value] || self->family.count + self->readers.count > 2 * MAX_FAMILY)
            return false;
        vec_each (use, &self->uses[of.value])
            add_use(self, of, *use);
    }
    return self->readers.count <= MAX_FAMILY;
}

/* Choosing the bias. */

/* What the readers and the start would cost, in executed instructions. LLVM sinks a phi's input to its edge. */
static float price_of_bias(const rebaser *self, bool is_offset) {
    float before = block_at(self, self->start->block)->frequency;
    float price = before;
    vec_each (each, &self->readers) {
        float here = block_at(self, each->use.block)->frequency;
        float there =
            each->use.user == IR_NONE ? here : block_at(self, node_at(self, each->use.user)->block)->frequency;
        if (each->role == ROLE_ABSORBED)
            price += before;
        else if (each->role == ROLE_OTHER || !is_offset)
            price += here < 2 * there ? here : 2 * there;
    }
    return price;
}

/* The test of the new value against a bound that ends its block; or NULL. */
static const reader *find_exit_test(const rebaser *self) {
    vec_each (each, &self->readers) {
        const ir_block *block = block_at(self, each->use.block);
        if (each->role != ROLE_ABSORBED || each->of.value != self->increment || block->ending != IR_END_BRANCH ||
            block->condition != each->use.user || each->use.block != node_at(self, self->increment)->block)
            continue;
        const ir_node *bound = node_at(self, *other_operand(self, each->use));
        return bound->op == IR_CONST && !bound->constant ? NULL : each;
    }
    return NULL;
}

static uint32_t bytes_moved(const rebaser *self, const reader *access) {
    const ir_node *node = node_at(self, access->use.user);
    return ir_size(node->op == IR_STORE ? node_at(self, node->args[2])->type : node->type) / 8;
}

static const reader *access_below(const rebaser *self, const reader *upper) {
    uint32_t bytes = bytes_moved(self, upper);
    vec_each (each, &self->readers)
        if (each->role == ROLE_ADDRESS && each->use.block == upper->use.block &&
            each->of.offset + bytes == upper->of.offset && bytes_moved(self, each) == bytes &&
            node_at(self, each->use.user)->op == node_at(self, upper->use.user)->op)
            return each;
    return NULL;
}

/* Neighbours pair from the bottom up, and a pair has the address of its lower half. */
static int64_t paired_offset(const rebaser *self, const reader *access) {
    uint32_t bytes = bytes_moved(self, access);
    bool is_upper = false;
    for (const reader *below = access; bytes >= self->options->paired_bytes && (below = access_below(self, below));)
        is_upper = !is_upper;
    return access->of.offset - (is_upper ? bytes : 0);
}

/* All must stay in reach. If there are many, the scheduler moves some past the one that writes back, and parts pairs.
 */
static bool has_few_near_accesses(const rebaser *self) {
    uint32_t count = 0;
    vec_each (each, &self->readers) {
        count += each->role == ROLE_ADDRESS;
        if (each->role == ROLE_ADDRESS &&
            (each->of.shift || each->of.offset < -MAX_OFFSET / 2 || each->of.offset > MAX_OFFSET / 2))
            return false;
    }
    return count <= MAX_ACCESSES;
}

/* A store writes back only once it has its value, which the next iteration's loads would then wait for. */
static bool delays_loads(const rebaser *self, const reader *access) {
    bool has_load = false;
    vec_each (each, &self->readers)
        has_load |= each->role == ROLE_ADDRESS && node_at(self, each->use.user)->op == IR_LOAD;
    return has_load && node_at(self, access->use.user)->op == IR_STORE;
}

/* The last access beside the increment, if none can write it back yet; or NULL. */
static const reader *find_last_access(const rebaser *self, int64_t step) {
    const reader *last = NULL;
    if (step < -MAX_OFFSET || step > MAX_OFFSET || !has_few_near_accesses(self))
        return NULL;
    vec_each (each, &self->readers) {
        if (each->role != ROLE_ADDRESS || each->use.block != node_at(self, self->increment)->block)
            continue;
        if (paired_offset(self, each) == step)
            return NULL;
        last = !last || each->use.user > last->use.user ? each : last;
    }
    return last && paired_offset(self, last) && !delays_loads(self, last) ? last : NULL;
}

/* Applying it. */

static ir_value insert(rebaser *self, ir_node node, uint32_t block, ir_value before) {
    for (uint32_t i = 0; i < node.arity; i++)
        if (!ir_is_inserted(&self->edit, node.args[i]))
            self->read_anew[node.args[i]] = true;
    node.block = block;
    node.source = node_at(self, self->phi)->source;
    node.location = before == IR_NONE ? block_at(self, block)->location : node_at(self, before)->location;
    return ir_insert(&self->edit, node, before);
}

static ir_value insert_constant(rebaser *self, uint128 number, uint32_t block, ir_value before) {
    ir_type type = node_at(self, self->phi)->type;
    return insert(self, (ir_node){.op = IR_CONST, .type = type, .constant = number & ir_low_bits(ir_bits(type))}, block,
                  before);
}

/* The value itself, or a copy of it if it is a leaf. */
static ir_value usable(rebaser *self, ir_value value, uint32_t block, ir_value before) {
    ir_node node = *node_at(self, value);
    if (!is_leaf(&node))
        return value;
    if (node.arity)
        node.args[0] = usable(self, node.args[0], block, before);
    node.undefined = false;
    return insert(self, node, block, before);
}

/* `value` plus or minus the bias, shifted. */
static ir_value insert_biased(rebaser *self, adjustment how, uint32_t block, ir_value before) {
    ir_node bias = *node_at(self, self->bias);
    ir_node value = *node_at(self, how.invariant);
    ir_node sum = {.op = how.op, .type = bias.type, .arity = 2};
    if (bias.op == IR_CONST) {
        uint128 addend = (how.op == IR_SUB ? -bias.constant : bias.constant) << how.shift;
        if (value.op == IR_CONST)
            return insert_constant(self, value.constant + addend, block, before);
        sum.op = IR_ADD;
        sum.args[1] = insert_constant(self, addend, block, before);
    } else if (how.op == IR_SUB && how.invariant == self->bias && !how.shift) {
        return insert_constant(self, 0, block, before);
    } else {
        sum.args[1] = usable(self, self->bias, block, before);
    }
    if (bias.op != IR_CONST && how.shift) {
        ir_value amount = insert_constant(self, how.shift, block, before);
        sum.args[1] = insert(self, (ir_node){.op = IR_SHL, .type = sum.type, .arity = 2, .args = {sum.args[1], amount}},
                             block, before);
    }
    sum.args[0] = usable(self, how.invariant, block, before);
    return insert(self, sum, block, before);
}

static bool are_equal(const rebaser *self, ir_value first, ir_value second) {
    const ir_node *a = node_at(self, first);
    const ir_node *b = node_at(self, second);
    if (first == second || a->op != b->op || !is_leaf(a))
        return first == second;
    return a->op == IR_CONST ? a->constant == b->constant : are_equal(self, a->args[0], b->args[0]);
}

static ir_value adjusted_before_loop(rebaser *self, adjustment how) {
    vec_each (known, &self->adjustments)
        if (known->shift == how.shift && known->op == how.op && are_equal(self, known->invariant, how.invariant))
            return known->made;
    how.made = insert_biased(self, how, self->start->block, IR_NONE);
    vec_push(self->edit.function->mem, &self->adjustments, how);
    return how.made;
}

static void compensate(rebaser *self, const reader *each) {
    ir_use use = each->use;
    if (each->role != ROLE_ABSORBED) {
        ir_value before = use.user == IR_NONE || node_at(self, use.user)->op == IR_PHI ? IR_NONE : use.user;
        *use.operand =
            insert_biased(self, (adjustment){each->of.value, each->of.shift, .op = IR_ADD}, use.block, before);
        return;
    }
    ir_node *user = &self->edit.function->nodes.items[use.user];
    ir_value *invariant = other_operand(self, use);
    adjustment how = {*invariant, each->of.shift, .op = user->op == IR_ADD ? IR_ADD : IR_SUB};
    *invariant = usable(self, adjusted_before_loop(self, how), use.block, use.user);
    user->flags = 0;
}

static void apply_bias(rebaser *self, ir_value bias) {
    self->bias = bias;
    self->start->value =
        insert_biased(self, (adjustment){self->start->value, .op = IR_SUB}, self->start->block, IR_NONE);
    vec_each (each, &self->readers)
        compensate(self, each);
    vec_each (each, &self->family) {
        self->edit.function->nodes.items[each->value].flags = 0;
        self->changed[each->value] = true;
    }
}

static void rebase(rebaser *self) {
    const ir_node *increment = node_at(self, self->increment);
    float gain = block_at(self, increment->block)->frequency / MARGIN;
    if (!find_family(self))
        return;
    const reader *test = find_exit_test(self);
    const reader *last = find_last_access(self, number_of(node_at(self, increment->args[1])));
    if (test && price_of_bias(self, false) < gain)
        apply_bias(self, *other_operand(self, test->use));
    else if (last && price_of_bias(self, true) < gain)
        apply_bias(self, insert_constant(self, (uint128)-paired_offset(self, last), self->start->block, IR_NONE));
}

/* False unless the phi starts from one block, and gains a constant on the one edge that closes its loop. */
static bool take_variable(rebaser *self, const ir_phi *phi) {
    const ir_node *node = node_at(self, phi->node);
    bool is_word = node->type == IR_I32 || node->type == ir_int(self->edit.function->pointer_bits);
    if (phi->inputs.count != 2 || !is_word || block_at(self, node->block)->loop != node->block)
        return false;
    self->phi = phi->node;
    self->header = node->block;
    bool first_closes = in_loop(self, phi->inputs.items[0].block);
    self->start = &phi->inputs.items[first_closes];
    self->increment = phi->inputs.items[!first_closes].value;
    const ir_node *increment = node_at(self, self->increment);
    return !in_loop(self, self->start->block) && block_at(self, self->start->block)->ending != IR_END_CALL &&
           !ir_is_inserted(&self->edit, self->increment) && increment->op == IR_ADD &&
           increment->args[0] == phi->node && node_at(self, increment->args[1])->op == IR_CONST &&
           in_loop(self, increment->block);
}

static void note_use(void *context, ir_use use) {
    const rebaser *self = context;
    ir_op op = node_at(self, *use.operand)->op;
    if (op == IR_PHI || op == IR_ADD || op == IR_SHL)
        vec_push(self->edit.function->mem, &self->uses[*use.operand], use);
}

static void index_uses(rebaser *self) {
    ir_function *function = self->edit.function;
    self->uses = ARENA_ARRAY(function->mem, ir_uses, function->nodes.count);
    self->read_anew = ARENA_ARRAY(function->mem, bool, function->nodes.count);
    self->changed = ARENA_ARRAY(function->mem, bool, function->nodes.count);
    ir_each_use(function, note_use, self);
}

static void drop_changed_watches(const rebaser *self) {
    ir_function *function = self->edit.function;
    uint32_t kept = 0;
    vec_each (watch, &function->watches)
        if (!self->changed || !self->changed[watch->value])
            function->watches.items[kept++] = *watch;
    function->watches.count = kept;
}

void ir_rebase_induction(ir_function *function, const ir_pass_options *options) {
    if (!options->rebases_induction || ir_function_attribute(function, "minsize"))
        return;
    rebaser self = {.edit.function = function, .options = options};
    /* Inner loops come later, and matter more. */
    for (uint32_t index = function->phis.count; index-- > 0;) {
        if (!take_variable(&self, &function->phis.items[index]))
            continue;
        if (!self.uses)
            index_uses(&self);
        rebase(&self);
    }
    drop_changed_watches(&self);
    ir_commit(&self.edit);
}
