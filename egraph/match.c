/* Walking the trie over a graph. The recursion is as deep as a pattern is large. */
#include "egraph/trie.h"

/* Nested passes multiply, so a root gets the effort of a few full ones. After that its search does not climb, and tries
 * only the first nodes of each operator. */
enum { FULL_PASSES = 4, NARROW_BREADTH = 2 };
/* Once a graph outgrows the caches each user is a miss, so a search climbs to only this share of them. */
enum { HUGE_GRAPH = 32768, HUGE_GRAPH_SHARE = 16 };

/* `fresh` says that the match so far has a node that changed after search->since. */
static void walk(trie_search *search, const trie_state *state, bool fresh);

static inline bool is_open(const trie_search *search, const trie_state *state) {
    return state->groups & search->group && (state->required || !search->required_only);
}

static inline uint32_t group_bit(const egraph *graph, eclass id) {
    return 1U << graph->classes[id].group;
}

static inline void swap_first_two(eclass *operands) {
    eclass first = operands[0];
    operands[0] = operands[1];
    operands[1] = first;
}

static inline bool has_two_orders(const enode *key) {
    return key->commutes && key->args[0] != key->args[1];
}

static inline bool is_skipped(const trie_search *search, const enode *key, eclass owner) {
    for (uint32_t index = 0; search->set->skips_loops && index < key->arity; index++)
        if (key->args[index] == owner)
            return true;
    return false;
}

static inline void enter(trie_search *search, const node_record *node, uint32_t first, const trie_state *state,
                         bool fresh) {
    eclass *operands = &search->registers[first];
    fresh = fresh || node->changed_at > search->since;
    memcpy(operands, node->key.args, sizeof node->key.args);
    walk(search, state, fresh);
    if (has_two_orders(&node->key)) {
        swap_first_two(operands);
        walk(search, state, fresh);
    }
}

static const trie_state *edge_for(const trie_scan *scan, const enode *key) {
    if (scan->operators & operator_bit(key->op))
        for (const trie_edge *edge = scan->edges.items; edge < scan->edges.items + scan->edges.count; edge++)
            if (edge->op == key->op && edge->arity == key->arity)
                return edge->next;
    return NULL;
}

static inline uint32_t breadth_for(const trie_search *search, const trie_state *state) {
    if (!search->effort_left)
        return NARROW_BREADTH;
    return state->required || !search->graph->most_searched ? search->set->breadth : search->graph->most_searched;
}

__attribute__((noinline)) static void scan_class(trie_search *search, const trie_scan *scan, uint32_t first,
                                                 bool fresh) {
    const egraph *graph = search->graph;
    enode_id id = graph->classes[search->registers[scan->reg]].first_node;
    while (id != ENODE_NONE) {
        enode_id following = next_run(graph, id);
        const trie_state *state = edge_for(scan, &graph->nodes[id].key);
        for (uint32_t tried = 0; state && is_open(search, state) && id != following; tried++) {
            if (tried >= breadth_for(search, state))
                break;
            search->effort_left -= search->effort_left > 0;
            if (!is_skipped(search, &graph->nodes[id].key, search->registers[scan->reg]))
                enter(search, &graph->nodes[id], first, state, fresh);
            id = graph->nodes[id].next;
        }
        id = following;
    }
}

static inline bool may_climb(const trie_search *search, const trie_instruction *instruction) {
    const class_record *classes = search->graph->classes;
    return classes[search->registers[instruction->reg]].users & classes[search->registers[instruction->other]].users &
           short_operator_bit(instruction->value);
}

__attribute__((noinline)) static void climb(trie_search *search, const trie_instruction *instruction, uint32_t first,
                                            bool fresh) {
    const egraph *graph = search->graph;
    eclass operand = search->registers[instruction->reg];
    eclass *operands = &search->registers[first + 1];
    const class_record *own = &graph->classes[operand];
    const class_record *other = &graph->classes[search->registers[instruction->other]];
    use_id use = (other->weight < own->weight ? other : own)->first_use;
    uint32_t breadth = search->set->breadth / (graph->id_limit > HUGE_GRAPH ? HUGE_GRAPH_SHARE : 1);
    for (uint32_t left = breadth; use != USE_NONE && left && search->effort_left; left--, use = *use_link(graph, use)) {
        search->effort_left--;
        const node_record *user = &graph->nodes[use_node(use)];
        bool seen = use % ENODE_MAX_ARITY == 1 && user->key.args[0] == user->key.args[1];
        if (user->key.op != instruction->value || (user->flags & NODE_ABSENT) || seen)
            continue;
        search->registers[first] = find_leader(graph, use_node(use));
        if (is_skipped(search, &user->key, search->registers[first]))
            continue;
        memcpy(operands, user->key.args, sizeof user->key.args);
        bool with_user = fresh || user->changed_at > search->since;
        if (operands[instruction->position] == operand)
            walk(search, instruction->next, with_user);
        if (has_two_orders(&user->key)) {
            swap_first_two(operands);
            if (operands[instruction->position] == operand)
                walk(search, instruction->next, with_user);
        }
    }
}

static inline bool passes(const trie_search *search, const trie_instruction *instruction) {
    uint32_t held = search->registers[instruction->reg];
    if (instruction->kind == INSTRUCTION_SORT)
        return search->graph->nodes[held].key.sort == instruction->value;
    if (instruction->kind == INSTRUCTION_MARKS)
        return (search->graph->classes[held].marks & instruction->value) == instruction->value;
    return held == (instruction->kind == INSTRUCTION_SAME ? search->registers[instruction->value] : instruction->value);
}

static void walk(trie_search *search, const trie_state *state, bool fresh) {
    for (uint32_t index = 0; fresh && index < state->matches.count; index++) {
        const ematch_shape *shape = &state->matches.items[index];
        if (shape->groups & search->group && (shape->required || !search->required_only))
            search->visit(search->context, shape, search->registers);
    }
    for (uint32_t index = 0; index < state->instructions.count; index++) {
        const trie_instruction *instruction = &state->instructions.items[index];
        if (instruction->kind == INSTRUCTION_CLIMB) {
            if (may_climb(search, instruction) && is_open(search, instruction->next))
                climb(search, instruction, state->used, fresh);
        } else if (passes(search, instruction) && is_open(search, instruction->next)) {
            walk(search, instruction->next, fresh);
        }
    }
    for (uint32_t index = 0; index < state->scans.count; index++) {
        const trie_scan *scan = &state->scans.items[index];
        if (search->graph->classes[search->registers[scan->reg]].operators & scan->operators)
            scan_class(search, scan, state->used, fresh);
    }
}

void search_start(trie_search *search, const egraph *graph, const pattern_set *set, ematch_visitor *visit,
                  void *context) {
    search->graph = graph;
    search->set = set;
    search->visit = visit;
    search->context = context;
    search->required_only = false;
    search->since = 0;
}

static const trie_state *start_for(const pattern_set *set, const enode *key) {
    const trie_operator *entry = key->op < set->operators.count ? &set->operators.items[key->op] : NULL;
    return entry && entry->arity == key->arity ? entry->start : NULL;
}

void search_from_node(trie_search *search, enode_id root, uint32_t since) {
    const node_record *node = &search->graph->nodes[root];
    const trie_state *start = start_for(search->set, &node->key);
    search->group = group_bit(search->graph, root);
    if (!start || !is_open(search, start))
        return;
    search->since = since;
    search->effort_left = (uint64_t)FULL_PASSES * search->set->breadth;
    search->registers[0] = find_leader(search->graph, root);
    if (!is_skipped(search, &node->key, search->registers[0]))
        enter(search, node, 1, start, false);
}

void search_from_class(trie_search *search, eclass root) {
    search->registers[0] = root;
    search->effort_left = (uint64_t)FULL_PASSES * search->set->breadth;
    search->group = group_bit(search->graph, root);
    if (is_open(search, &search->set->bare))
        walk(search, &search->set->bare, true);
}

bool ematch_is_possible(const egraph *graph, const pattern_set *set, eclass root) {
    root = find_leader(graph, root);
    for (enode_id node = graph->classes[root].first_node; node != ENODE_NONE; node = next_run(graph, node)) {
        const trie_state *start = start_for(set, &graph->nodes[node].key);
        if (start && start->groups & group_bit(graph, root))
            return true;
    }
    return false;
}

void ematch_class(const egraph *graph, const pattern_set *set, eclass root, ematch_visitor *visit, void *context) {
    trie_search search;
    search_start(&search, graph, set, visit, context);
    root = find_leader(graph, root);
    search_from_class(&search, root);
    for (enode_id node = graph->classes[root].first_node; node != ENODE_NONE; node = graph->nodes[node].next)
        search_from_node(&search, node, 0);
}
