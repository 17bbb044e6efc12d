/* Turns a saturated graph into a costed one: working back from the roots, each way to get each class into each operand
 * class that something needs it in. */
#include "select/cover/block.h"

/* Tie-breaks, in instructions. Reading one register fewer counts for more than having one result. */
static const double JOINT_SURCHARGE = 0.008;
static const double REGISTER_SURCHARGE = 0.01;

/* Instructions with several results that are already candidates, by tile and inputs: an open-addressed set of nodes. */
typedef struct {
    uint32_t *nodes;
    uint32_t count, capacity;
} joint_set;

typedef struct {
    block_selection *block;
    uint32_t goal;
    uint64_t homes; /* a bit for the bank of each leaf in the goal's class */
    joint_set joint;
} coverer;

static uint32_t add_goal(block_selection *block, goal made) {
    vec_push(block->mem, &block->goals, made);
    return block->costed.class_count++;
}

static uint32_t goal_of(block_selection *block, eclass value, uint16_t operand_class) {
    uint32_t *first = &block->first_goal[value];
    for (uint32_t index = *first; index != EXTRACT_NONE; index = block->goals.items[index].next)
        if (block->goals.items[index].operand_class == operand_class)
            return index;
    *first = add_goal(block, (goal){.value = value, .operand_class = operand_class, .next = *first});
    return *first;
}

static void add_candidate(block_selection *block, uint32_t goal_index, double price, candidate made) {
    vec_push(block->mem, &block->candidates, made);
    vec_push(block->mem, &block->costed.nodes,
             (extract_node){.eclass = goal_index, .first_child = block->costed.children.count, .cost = price});
}

/* Of the last candidate. */
static void add_child(block_selection *block, uint32_t goal_index) {
    vec_push(block->mem, &block->costed.children, goal_index);
    vec_last(&block->costed.nodes).child_count++;
}

static void add_value_child(block_selection *block, ir_value value, uint16_t operand_class) {
    add_child(block, goal_of(block, block_class_of(block, value), operand_class));
}

static bool recurs(const block_selection *block, uint32_t goal_index) {
    eclass value = block->goals.items[goal_index].value;
    ir_value origin = value == NO_CLASS ? IR_NONE : graph_info(block->graph, value)->origin;
    return origin != IR_NONE && block->function->values[origin].recurs;
}

static double scarcity(const block_selection *block, uint16_t timing) {
    const function_selection *function = block->function;
    bool is_scarce =
        function->costs_waves && function->costs_waves[block->index] && timing == function->register_timing;
    return is_scarce ? function->job->costs->estimates[ESTIMATE_SCARCE_REGISTER] * function->unit_price : 0;
}

static double tile_price(const block_selection *block, const rule *tile, const rule_env *env, bool is_recurring) {
    const double *prices = is_recurring ? block->function->recurring_prices : block->function->prices;
    /* An instruction that has no inputs can start before it is needed. */
    if (!tile->inputs.count)
        prices = block->function->early_prices;
    if (block->function->loop_prices && block->ir->loop != IR_NONE)
        prices = block->function->loop_prices;
    double price = 0;
    vec_each (input, &tile->inputs)
        if (tile->same == RULE_NONE &&
            operand_class_kind_of(block, tile->variables.items[*input].operand_class) == OPERAND_CLASS_BANK)
            price += REGISTER_SURCHARGE * block->function->unit_price;
    vec_each (cost, &tile->costs) {
        int64_t count = cost->count ? (int64_t)expr_eval(cost->count, env) : 1;
        price += (prices[cost->timing] + scarcity(block, cost->timing)) * (double)(count > 0 ? count : 0);
    }
    if (tile->bytes)
        price += cost_model_resizing(block->function->job->costs, block->function->lower->rules, tile, env);
    return price > 0 ? price : 0;
}

/* Where general registers are few, LLVM spends one only on a constant, and only if the loop can spare it. */
static bool stays_in_loop(const block_selection *block, const rule *tile) {
    return block->function->high_pressure && (tile->inputs.count || block->function->high_pressure[block->ir->loop]);
}

/* LLVM hoists an instruction out of the loop if its inputs do not vary and it leaves the flags alone. */
static bool is_hoisted(const block_selection *block, const rule *tile, const rule_env *env) {
    if (block->invariant_share == 1 || tile->kind == RULE_OPERAND || tile->clobbers || tile->call)
        return false;
    vec_each (output, &tile->outputs)
        if (operand_class_kind_of(block, output->operand_class) != OPERAND_CLASS_BANK ||
            (output->operand_class == block->function->general && stays_in_loop(block, tile)))
            return false;
    vec_each (input, &tile->inputs) {
        const ir_facts *facts = env->bindings[*input].facts;
        if (!facts || facts->taints & TAINT_VARYING ||
            operand_class_kind_of(block, tile->variables.items[*input].operand_class) == OPERAND_CLASS_PHYSICAL)
            return false;
    }
    return true;
}

static const eclass *values_of(const rule *tile, const rule_env *env, eclass *values) {
    for (uint32_t i = 0; i < tile->variables.count; i++)
        values[i] = env->bindings[i].value;
    return values;
}

static void add_tile(block_selection *block, uint32_t goal_index, const rule *tile, const rule_env *env,
                     bool is_recurring) {
    double price =
        tile_price(block, tile, env, is_recurring) * (is_hoisted(block, tile, env) ? block->invariant_share : 1);
    const eclass *values = values_of(tile, env, arena_alloc_raw(block->mem, tile->variables.count * sizeof(eclass)));
    add_candidate(block, goal_index, price, (candidate){.kind = CANDIDATE_TILE, .tile = tile, .values = values});
    vec_each (input, &tile->inputs)
        add_child(block, goal_of(block, values[*input], tile->variables.items[*input].operand_class));
}

/* An instruction is told from others by its inputs and its named constants. */
static bool identifies(const rule_variable *variable) {
    return variable->kind == VARIABLE_CONSTANT
               ? variable->name != NULL
               : variable->kind == VARIABLE_VALUE && variable->operand_class != RULE_NONE;
}

static uint64_t numbers_bound_by(const rule *tile, uint32_t output) {
    uint64_t bound = 0;
    vec_each (guard, &tile->outputs.items[output].guards)
        if (guard->variable != RULE_NONE)
            bound |= (uint64_t)1 << guard->variable;
    return bound;
}

/* Two matches may read the same inputs at different types, and are then different instructions. */
static bool numbers_agree(const candidate *known, uint32_t output, const eclass *values) {
    uint64_t both = numbers_bound_by(known->tile, known->output) & numbers_bound_by(known->tile, output);
    for (; both; both &= both - 1)
        if (known->values[__builtin_ctzll(both)] != values[__builtin_ctzll(both)])
            return false;
    return true;
}

static uint32_t *joint_slot(const block_selection *block, const joint_set *set, const rule *tile, uint32_t output,
                            const eclass *values) {
    uint32_t hash = tile->index;
    for (uint32_t i = 0; i < tile->variables.count; i++)
        if (identifies(&tile->variables.items[i]))
            hash = (hash ^ values[i]) * 0x9e3779b1U + 1;
    for (hash ^= hash >> 15;; hash++) {
        uint32_t *slot = &set->nodes[hash & (set->capacity - 1)];
        if (*slot == EXTRACT_NONE)
            return slot;
        const candidate *known = &block->candidates.items[*slot];
        bool same = known->tile == tile;
        for (uint32_t i = 0; same && i < tile->variables.count; i++)
            same = !identifies(&tile->variables.items[i]) || known->values[i] == values[i];
        if (same && numbers_agree(known, output, values))
            return slot;
    }
}

static void make_room(const block_selection *block, joint_set *set) {
    if (2 * set->count < set->capacity)
        return;
    joint_set grown = {.count = set->count, .capacity = set->capacity ? 4 * set->capacity : 32};
    grown.nodes =
        memset(arena_alloc_raw(block->mem, grown.capacity * sizeof(uint32_t)), 0xff, grown.capacity * sizeof(uint32_t));
    for (uint32_t i = 0; i < set->capacity; i++) {
        if (set->nodes[i] == EXTRACT_NONE)
            continue;
        const candidate *known = &block->candidates.items[set->nodes[i]];
        *joint_slot(block, &grown, known->tile, known->output, known->values) = set->nodes[i];
    }
    *set = grown;
}

static bool reads_memory(const rule *tile) {
    return tile->inputs.count && tile->variables.items[vec_last(&tile->inputs)].operand_class == STATE_OPERAND_CLASS;
}

/* What a loop that waits for one result of an access adds to its price. A new address is ready as soon as a sum. */
static double waiting_price(const block_selection *block, const rule *tile, uint32_t output, const rule_env *env) {
    if (tile->outputs.items[output].meaning->op == IR_ADD)
        return block->function->recurring_prices[0] - block->function->prices[0];
    return tile_price(block, tile, env, true) - tile_price(block, tile, env, false);
}

/* A store writes its address back only once it has its value, which the next iteration's loads would then wait for. */
static double delaying_price(const coverer *cover, const rule *tile, uint32_t output) {
    const function_selection *function = cover->block->function;
    ir_value origin = graph_info(cover->block->graph, cover->block->goals.items[cover->goal].value)->origin;
    if (origin == IR_NONE || !function->values[origin].moves_loads || function->job->features & FEATURE_OPTSIZE ||
        tile->outputs.items[output].operand_class == STATE_OPERAND_CLASS)
        return 0;
    vec_each (result, &tile->outputs)
        if (result->operand_class == STATE_OPERAND_CLASS)
            return function->job->costs->estimates[ESTIMATE_DELAYED_LOADS] * function->unit_price;
    return 0;
}

/* The goal that stands for all the results of an instruction, so that it is paid for once. */
static uint32_t joint_goal(coverer *cover, const rule *tile, uint32_t output, const rule_env *env) {
    block_selection *block = cover->block;
    make_room(block, &cover->joint);
    eclass values[RULE_MAX_VARIABLES];
    uint32_t *slot = joint_slot(block, &cover->joint, tile, output, values_of(tile, env, values));
    if (*slot == EXTRACT_NONE) {
        *slot = block->candidates.count;
        cover->joint.count++;
        add_tile(block, add_goal(block, (goal){.value = NO_CLASS, .operand_class = RULE_NONE}), tile, env,
                 recurs(block, cover->goal) && !reads_memory(tile));
        vec_last(&block->candidates).output = (uint8_t)output;
        /* So that it is not chosen for one result where a simpler instruction costs the same. */
        vec_last(&block->costed.nodes).cost += JOINT_SURCHARGE * block->function->unit_price;
    }
    return block->costed.nodes.items[*slot].eclass;
}

static bool binds_vector(const rule *tile, const rule_env *env) {
    for (uint32_t i = 0; i < tile->variables.count; i++)
        if (ir_is_vector(env->bindings[i].type))
            return true;
    return false;
}

/* Writing an address back pays only if it is wanted in a register. The next vector access may want it there, since
 * many take no offset. */
static bool writes_back_in_vain(const block_selection *block, const rule *tile, uint32_t matched, const rule_env *env) {
    if (!tile->destroys || !reads_memory(tile))
        return false;
    for (uint32_t bound = 1U << matched | tile->outputs.items[matched].joins; bound; bound &= bound - 1) {
        const term *result = tile->outputs.items[__builtin_ctz(bound)].meaning;
        if (result->kind == TERM_OPERATOR && (result->op == IR_ADD || result->op == IR_SUB) &&
            !block->wanted[env->bindings[result->variable].value])
            return !binds_vector(tile, env);
    }
    return false;
}

/* Whether the class could get to `operand_class` only from where it is wanted. */
static bool is_round_trip(const coverer *cover, const goal *wanted, uint16_t operand_class) {
    const block_selection *block = cover->block;
    return operand_class == wanted->operand_class ||
           (operand_class_kind_of(block, wanted->operand_class) == OPERAND_CLASS_BANK &&
            !(cover->homes >> operand_class & 1) &&
            only_moves_give(block->graph, block->function->job->selector->matchers, wanted->value, operand_class,
                            wanted->operand_class));
}

static void visit_tile(void *context, const rule *tile, uint32_t output, const rule_env *env) {
    coverer *cover = context;
    block_selection *block = cover->block;
    goal *wanted = &block->goals.items[cover->goal];
    const instruction_limits *limits = &block->function->limits;
    if ((limits->aligned_accesses || limits->forbidden_banks) && exceeds_limits(block->function, tile, output, env))
        return;
    vec_each (input, &tile->inputs) {
        if (env->bindings[*input].value == wanted->value &&
            is_round_trip(cover, wanted, tile->variables.items[*input].operand_class))
            return;
    }
    wanted->has_tile |= tile->outputs.items[output].meaning->kind != TERM_VARIABLE;
    if (tile->outputs.count == 1) {
        add_tile(block, cover->goal, tile, env, recurs(block, cover->goal));
        return;
    }
    if (writes_back_in_vain(block, tile, output, env))
        return;
    uint32_t joint = joint_goal(cover, tile, output, env);
    double price = reads_memory(tile) && recurs(block, cover->goal) ? waiting_price(block, tile, output, env) : 0;
    price += delaying_price(cover, tile, output);
    add_candidate(block, cover->goal, price, (candidate){.kind = CANDIDATE_PROJECTION, .output = (uint8_t)output});
    add_child(block, joint);
}

static void add_call(block_selection *block, uint32_t goal_index, ir_value value) {
    const function_selection *function = block->function;
    const ir_node *node = &function->ir->nodes.items[value];
    const ir_call *call = &function->ir->calls.items[node->entry];
    add_candidate(block, goal_index, 0, (candidate){.kind = CANDIDATE_CALL, .value = value});
    if (!call->pure)
        add_value_child(block, node->args[0], STATE_OPERAND_CLASS);
    if (call->callee != IR_NONE)
        add_value_child(block, call->callee, function->values[call->callee].home);
    vec_each (argument, &call->signature.arguments)
        add_value_child(block, argument->value, argument_bank(function->lower, argument));
}

static void add_keep(block_selection *block, uint32_t goal_index, const ir_node *node) {
    const function_selection *function = block->function;
    add_candidate(block, goal_index, 0, (candidate){.kind = CANDIDATE_KEEP});
    add_value_child(block, node->args[0], STATE_OPERAND_CLASS);
    if (function->ir->nodes.items[node->args[1]].op != IR_CONST)
        add_value_child(block, node->args[1], function->values[node->args[1]].home);
}

/* The candidates of a leaf that stands for an IR node. It is only ever in its home; other banks copy it from there. */
static void cover_leaf(block_selection *block, uint32_t goal_index, const enode *leaf) {
    ir_value value = leaf->args[0];
    const ir_node *node = &block->function->ir->nodes.items[value];
    uint16_t home = block->function->values[value].home;
    block->goals.items[goal_index].has_tile = true;
    if (block->goals.items[goal_index].operand_class != home)
        return;
    switch (leaf->op) {
    case IR_CALL: add_call(block, goal_index, value); break;
    case IR_KEEP: add_keep(block, goal_index, node); break;
    case IR_RESULT:
        add_candidate(block, goal_index, 0, (candidate){.kind = CANDIDATE_PROJECTION, .output = (uint8_t)node->entry});
        add_value_child(block, node->args[0], STATE_OPERAND_CLASS);
        break;
    case IR_PIN:
    case IR_EITHER:
        for (uint32_t i = 0; i < node->arity; i++) {
            add_candidate(block, goal_index, 0, (candidate){.kind = CANDIDATE_FORWARD});
            add_value_child(block, node->args[i], home);
        }
        break;
    default:
        add_candidate(block, goal_index, block_incoming_price(block, value),
                      (candidate){.kind = CANDIDATE_ARRIVES, .value = value});
    }
}

static void cover_leaves(coverer *cover, eclass value) {
    const egraph *graph = graph_egraph(cover->block->graph);
    cover->homes = 0;
    for (enode_id id = egraph_first_node(graph, value); id != ENODE_NONE; id = egraph_next_node(graph, id)) {
        const enode *node = egraph_node(graph, id);
        if (node->arity || node->op == IR_CONST || node->op >= IR_GENERIC_OPS)
            continue;
        cover->homes |= (uint64_t)1 << cover->block->function->values[node->args[0]].home;
        cover_leaf(cover->block, cover->goal, node);
    }
}

static void cover_goals_from(block_selection *block, uint32_t first) {
    coverer cover = {.block = block};
    for (cover.goal = first; cover.goal < block->goals.count; cover.goal++) {
        goal wanted = block->goals.items[cover.goal];
        if (wanted.value == NO_CLASS)
            continue;
        if (operand_class_kind_of(block, wanted.operand_class) != OPERAND_CLASS_COMPLEX)
            cover_leaves(&cover, wanted.value);
        match_tiles(block->graph, block->function->job->selector->matchers, wanted.value, wanted.operand_class,
                    visit_tile, &cover);
    }
}

void block_cover_class(block_selection *block, eclass value, uint16_t operand_class) {
    uint32_t first = block->goals.count;
    goal_of(block, value, operand_class);
    cover_goals_from(block, first);
}

static uint32_t add_root(block_selection *block, ir_value value, uint16_t operand_class) {
    uint32_t root = goal_of(block, block_class_of(block, value), operand_class);
    vec_push(block->mem, &block->costed.roots, root);
    return root;
}

static void find_wanted(block_selection *block) {
    block->wanted = ARENA_ARRAY(block->mem, bool, egraph_id_limit(graph_egraph(block->graph)));
    vec_each (value, &block->imported) {
        const value_state *state = &block->function->values[*value];
        block->wanted[block_class_of(block, *value)] |= state->uses > state->address_uses;
    }
}

/* So that the arrays seldom grow. */
static void make_first_room(block_selection *block) {
    enum { GOALS_PER_NODE = 2, CANDIDATES_PER_NODE = 4, CHILDREN_PER_NODE = 6 };
    if (block->goals.capacity)
        return;
    uint32_t nodes = egraph_id_limit(graph_egraph(block->graph));
    vec_reserve(block->mem, &block->goals, GOALS_PER_NODE * nodes);
    vec_reserve(block->mem, &block->candidates, CANDIDATES_PER_NODE * nodes);
    vec_reserve(block->mem, &block->costed.nodes, CANDIDATES_PER_NODE * nodes);
    vec_reserve(block->mem, &block->costed.children, CHILDREN_PER_NODE * nodes);
}

void block_cover(block_selection *block) {
    find_wanted(block);
    size_t size = egraph_id_limit(graph_egraph(block->graph)) * sizeof(uint32_t);
    block->first_goal = memset(arena_alloc_raw(block->mem, size), 0xff, size);
    make_first_room(block);
    block->goals.count = block->candidates.count = block->costed.class_count = 0;
    block->costed.nodes.count = block->costed.children.count = block->costed.roots.count = 0;
    block->state_goal = add_root(block, block->ir->state, STATE_OPERAND_CLASS);
    vec_each (root, &block->roots)
        root->goal = add_root(block, root->value, root->operand_class);
    cover_goals_from(block, 0);
}
