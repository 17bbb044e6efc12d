#include "egraph/store.h"

enum { FIRST_CAPACITY = 64, FIRST_TABLE_SIZE = 256, CACHE_LINE = 64 };

egraph *egraph_new(arena *mem, const egraph_analysis *analysis) {
    egraph *graph = ARENA_NEW(mem, egraph);
    graph->mem = mem;
    if (analysis)
        graph->analysis = *analysis;
    graph->table = ARENA_ARRAY(mem, table_slot, FIRST_TABLE_SIZE);
    graph->table_mask = FIRST_TABLE_SIZE - 1;
    graph->clock = 1;
    return graph;
}

/* The hash-cons. */

static inline uint32_t hash_node(const enode *node) {
    uint64_t head = (uint64_t)node->sort << 32 | node->op;
    uint64_t low = (uint64_t)node->args[1] << 32 | node->args[0];
    uint64_t high = (uint64_t)node->args[3] << 32 | node->args[2];
    uint64_t mixed = (head * 0x9e3779b97f4a7c15U) + (low * 0xbf58476d1ce4e5b9U) + (high * 0xd6e8feb86659fd93U);
    return (uint32_t)((mixed ^ mixed >> 32) * 0x94d049bb133111ebU >> 32) | 1U << 31;
}

static inline bool same_node(const enode *a, const enode *b) {
    return a->args[0] == b->args[0] && a->args[1] == b->args[1] && same_operator(a, b) && a->sort == b->sort &&
           a->args[2] == b->args[2] && a->args[3] == b->args[3];
}

/* The slot that holds the node, or the empty one where it belongs. */
static inline table_slot *probe(const egraph *graph, const enode *key, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        table_slot *slot = &graph->table[at & graph->table_mask];
        if (!slot->hash || (slot->hash == hash && same_node(&graph->nodes[slot->node].key, key)))
            return slot;
    }
}

static void grow_table(egraph *graph) {
    const table_slot *old = graph->table;
    uint32_t old_size = graph->table_mask + 1;
    graph->table = ARENA_ARRAY(graph->mem, table_slot, 2 * old_size);
    graph->table_mask = (2 * old_size) - 1;
    for (uint32_t index = 0; index < old_size; index++) {
        if (!old[index].hash)
            continue;
        uint32_t at = old[index].hash;
        while (graph->table[at & graph->table_mask].hash)
            at++;
        graph->table[at & graph->table_mask] = old[index];
    }
}

static void fill_slot(egraph *graph, table_slot *slot, uint32_t hash, enode_id node) {
    *slot = (table_slot){hash, node};
    if (++graph->table_count > graph->table_mask / 2)
        grow_table(graph);
}

/* Moves later entries back, so that no probe stops short at the hole. */
static void empty_slot(egraph *graph, const table_slot *slot) {
    uint32_t mask = graph->table_mask;
    uint32_t hole = (uint32_t)(slot - graph->table);
    for (uint32_t at = (hole + 1) & mask; graph->table[at].hash; at = (at + 1) & mask) {
        if (((at - graph->table[at].hash) & mask) >= ((at - hole) & mask)) {
            graph->table[hole] = graph->table[at];
            hole = at;
        }
    }
    graph->table[hole].hash = 0;
    graph->table_count--;
}

static inline void canonicalise(const egraph *graph, enode *node) {
    for (uint32_t index = 0; index < node->arity; index++)
        node->args[index] = find_leader(graph, node->args[index]);
    if (node->commutes && node->args[0] > node->args[1]) {
        eclass first = node->args[0];
        node->args[0] = node->args[1];
        node->args[1] = first;
    }
}

/* The record of changes. */

static void note_node(egraph *graph, enode_id id) {
    node_record *node = &graph->nodes[id];
    node->changed_at = graph->clock;
    if (!(node->flags & NODE_CHANGED)) {
        node->flags |= NODE_CHANGED;
        vec_push(graph->mem, &graph->changed_nodes, id);
    }
}

static void note_nodes_of(egraph *graph, eclass id) {
    for (enode_id node = graph->classes[id].first_node; node != ENODE_NONE; node = graph->nodes[node].next)
        note_node(graph, node);
}

static void note_class(egraph *graph, eclass id) {
    if (!graph->classes[id].changed) {
        graph->classes[id].changed = true;
        vec_push(graph->mem, &graph->changed_classes, id);
    }
}

/* Queues a class's users for repair, forgetting those that are duplicates. Gives the end of the list. */
static use_id *queue_users(egraph *graph, eclass id) {
    use_id *link = &graph->classes[id].first_use;
    while (*link != USE_NONE) {
        node_record *user = &graph->nodes[use_node(*link)];
        if (user->flags & NODE_DUPLICATE) {
            *link = *use_link(graph, *link);
            continue;
        }
        if (!(user->flags & NODE_PENDING)) {
            user->flags |= NODE_PENDING;
            vec_push(graph->mem, &graph->pending, use_node(*link));
        }
        link = use_link(graph, *link);
    }
    return link;
}

/* The lists of nodes. */

/* Puts a run at the end of the class's run of that operator, or else of all its nodes. */
static void insert_run(egraph *graph, eclass owner, enode_id first) {
    node_record *nodes = graph->nodes;
    enode_id last = nodes[first].run_end;
    enode_id before = ENODE_NONE;
    for (enode_id run = graph->classes[owner].first_node; run != ENODE_NONE; run = nodes[before].next) {
        before = nodes[run].run_end;
        if (same_operator(&nodes[run].key, &nodes[first].key)) {
            nodes[run].run_end = last;
            break;
        }
    }
    enode_id *link = before == ENODE_NONE ? &graph->classes[owner].first_node : &nodes[before].next;
    nodes[first].previous = before;
    nodes[last].next = *link;
    if (*link != ENODE_NONE)
        nodes[*link].previous = last;
    *link = first;
}

static void move_nodes(egraph *graph, eclass into, eclass from) {
    for (enode_id run = graph->classes[from].first_node; run != ENODE_NONE;) {
        enode_id following = next_run(graph, run);
        insert_run(graph, into, run);
        run = following;
    }
}

static void show_node(egraph *graph, eclass owner, enode_id id) {
    graph->nodes[id].run_end = id;
    insert_run(graph, owner, id);
    graph->classes[owner].operators |= operator_bit(graph->nodes[id].key.op);
    graph->node_count++;
    graph->version++;
    note_node(graph, id);
}

static void unlink_node(egraph *graph, enode_id id) {
    node_record *nodes = graph->nodes;
    const node_record *node = &nodes[id];
    class_record *owner = &graph->classes[find_leader(graph, id)];
    enode_id run = owner->first_node;
    while (!same_operator(&nodes[run].key, &node->key))
        run = next_run(graph, run);
    if (nodes[run].run_end == id)
        nodes[run].run_end = node->previous;
    else if (run == id)
        nodes[node->next].run_end = node->run_end;
    *(node->previous == ENODE_NONE ? &owner->first_node : &nodes[node->previous].next) = node->next;
    if (node->next != ENODE_NONE)
        nodes[node->next].previous = node->previous;
    graph->node_count--;
}

/* Adding and merging. */

static void *moved(const egraph *graph, const void *items, size_t item_size) {
    char *grown = arena_alloc_raw(graph->mem, (graph->capacity * item_size) + CACHE_LINE);
    grown += -(uintptr_t)grown % CACHE_LINE;
    return graph->id_limit ? memcpy(grown, items, graph->id_limit * item_size) : grown;
}

void egraph_reserve(egraph *graph, uint32_t ids) {
    if (ids <= graph->capacity)
        return;
    graph->capacity = ids;
    graph->nodes = moved(graph, graph->nodes, sizeof *graph->nodes);
    graph->classes = moved(graph, graph->classes, sizeof *graph->classes);
    graph->leaders = moved(graph, graph->leaders, sizeof *graph->leaders);
    graph->data = moved(graph, graph->data, graph->analysis.size);
}

static void *data_of(const egraph *graph, eclass id) {
    return graph->data + (id * graph->analysis.size);
}

static enode_id new_node(egraph *graph, const enode *key) {
    if (graph->id_limit == graph->capacity)
        egraph_reserve(graph, graph->capacity ? graph->capacity * 4 : FIRST_CAPACITY);
    enode_id id = graph->id_limit++;
    graph->nodes[id] = (node_record){.key = *key};
    graph->classes[id] = (class_record){.first_node = ENODE_NONE, .first_use = USE_NONE, .weight = 1};
    graph->leaders[id] = id;
    graph->class_count++;
    for (uint32_t slot = 0; slot < key->arity; slot++) {
        class_record *operand = &graph->classes[key->args[slot]];
        graph->nodes[id].next_use[slot] = operand->first_use;
        operand->first_use = (id * ENODE_MAX_ARITY) + slot;
        operand->users |= short_operator_bit(key->op);
        operand->weight++;
    }
    show_node(graph, id, id);
    note_class(graph, id);
    if (graph->analysis.make)
        graph->analysis.make(graph->analysis.context, key, data_of(graph, id));
    return id;
}

static inline enode_id intern(egraph *graph, const enode *key, uint32_t hash) {
    table_slot *slot = probe(graph, key, hash);
    if (slot->hash)
        return slot->node;
    enode_id id = new_node(graph, key);
    fill_slot(graph, slot, hash, id);
    return id;
}

enode_id egraph_intern(egraph *graph, const enode *node) {
    enode key = *node;
    canonicalise(graph, &key);
    return intern(graph, &key, hash_node(&key));
}

void egraph_intern_batch(egraph *graph, enode *nodes, uint32_t count, enode_id *ids) {
    uint32_t hashes[EGRAPH_BATCH];
    for (uint32_t index = 0; index < count; index++) {
        canonicalise(graph, &nodes[index]);
        hashes[index] = hash_node(&nodes[index]);
        __builtin_prefetch(&graph->table[hashes[index] & graph->table_mask]);
    }
    for (uint32_t index = 0; index < count; index++) {
        uint32_t at = hashes[index];
        while (graph->table[at & graph->table_mask].hash && graph->table[at & graph->table_mask].hash != hashes[index])
            at++;
        enode_id likely = graph->table[at & graph->table_mask].node;
        __builtin_prefetch(&graph->nodes[likely]);
        __builtin_prefetch(&graph->leaders[likely]);
    }
    for (uint32_t index = 0; index < count; index++)
        ids[index] = intern(graph, &nodes[index], hashes[index]);
}

eclass egraph_add(egraph *graph, const enode *node) {
    return find_leader(graph, egraph_intern(graph, node));
}

static void queue_settling(egraph *graph, eclass id) {
    if (graph->analysis.settle)
        vec_push(graph->mem, &graph->unsettled, id);
}

void egraph_improve(egraph *graph, eclass id) {
    id = find_leader(graph, id);
    queue_users(graph, id);
    note_nodes_of(graph, id);
    note_class(graph, id);
    queue_settling(graph, id);
}

static void absorb(egraph *graph, eclass winner, eclass loser) {
    class_record *into = &graph->classes[winner];
    const class_record *from = &graph->classes[loser];
    note_nodes_of(graph, loser);
    move_nodes(graph, winner, loser);
    *queue_users(graph, loser) = into->first_use;
    into->first_use = from->first_use;
    into->operators |= from->operators;
    into->users |= from->users;
    into->marks |= from->marks;
    into->weight += from->weight;
    graph->leaders[loser] = winner;
    graph->class_count--;
    graph->version++;
}

bool egraph_merge(egraph *graph, eclass a, eclass b) {
    a = find_leader(graph, a);
    b = find_leader(graph, b);
    if (a == b)
        return false;
    bool first_wins = graph->classes[a].weight >= graph->classes[b].weight;
    eclass winner = first_wins ? a : b;
    eclass loser = first_wins ? b : a;
    const egraph_analysis *analysis = &graph->analysis;
    unsigned changed =
        analysis->join ? analysis->join(analysis->context, data_of(graph, winner), data_of(graph, loser)) : 0;
    if ((changed & JOIN_CHANGED_INTO) || (graph->classes[loser].marks & ~graph->classes[winner].marks))
        egraph_improve(graph, winner);
    else if (changed)
        queue_settling(graph, winner);
    absorb(graph, winner, loser);
    return true;
}

/* Rebuilding. */

static void retire_duplicate(egraph *graph, enode_id id, enode_id survivor) {
    uint8_t flags = graph->nodes[id].flags;
    if (!(flags & NODE_HIDDEN))
        unlink_node(graph, id);
    graph->nodes[id].flags |= NODE_DUPLICATE;
    egraph_merge(graph, survivor, id);
    if (flags & NODE_PROTECTED)
        egraph_protect(graph, survivor);
}

static void repair(egraph *graph, enode_id id) {
    node_record *node = &graph->nodes[id];
    node->flags &= (uint8_t)~NODE_PENDING;
    enode key = node->key;
    canonicalise(graph, &key);
    if (!same_node(&key, &node->key)) {
        empty_slot(graph, probe(graph, &node->key, hash_node(&node->key)));
        node->key = key;
        uint32_t hash = hash_node(&key);
        table_slot *slot = probe(graph, &key, hash);
        if (slot->hash) {
            retire_duplicate(graph, id, slot->node);
            return;
        }
        fill_slot(graph, slot, hash, id);
    }
    note_node(graph, id);
    const egraph_analysis *analysis = &graph->analysis;
    if (analysis->update && analysis->update(analysis->context, &key, data_of(graph, find_leader(graph, id))))
        egraph_improve(graph, id);
}

void egraph_rebuild(egraph *graph) {
    while (graph->pending.count || graph->unsettled.count) {
        /* In the order of queueing, so that operands tend to improve before their users are looked at. */
        for (uint32_t index = 0; index < graph->pending.count; index++)
            repair(graph, graph->pending.items[index]);
        graph->pending.count = 0;
        while (graph->unsettled.count)
            graph->analysis.settle(graph->analysis.context, find_leader(graph, vec_pop(&graph->unsettled)));
    }
}

void egraph_mark(egraph *graph, eclass id, uint8_t marks) {
    graph->classes[find_leader(graph, id)].marks |= marks;
}

void egraph_set_group(egraph *graph, eclass id, uint8_t group) {
    graph->classes[id].group = group;
}

void egraph_limit_searches(egraph *graph, uint32_t most_nodes) {
    graph->most_searched = most_nodes;
}

void egraph_prune(egraph *graph, eclass id) {
    class_record *pruned = &graph->classes[find_leader(graph, id)];
    pruned->operators = 0;
    for (enode_id each = pruned->first_node; each != ENODE_NONE; each = graph->nodes[each].next) {
        node_record *node = &graph->nodes[each];
        if (node->key.arity == 0 || (node->flags & NODE_PROTECTED)) {
            pruned->operators |= operator_bit(node->key.op);
        } else {
            unlink_node(graph, each);
            node->flags |= NODE_HIDDEN;
        }
    }
}

void egraph_hide(egraph *graph, enode_id node) {
    if (graph->nodes[node].flags & (NODE_ABSENT | NODE_PROTECTED))
        return;
    unlink_node(graph, node);
    graph->nodes[node].flags |= NODE_HIDDEN;
}

bool egraph_is_hidden(const egraph *graph, enode_id node) {
    return graph->nodes[node].flags & NODE_HIDDEN;
}

void egraph_protect(egraph *graph, enode_id node) {
    uint8_t flags = graph->nodes[node].flags;
    graph->nodes[node].flags = (uint8_t)((flags | NODE_PROTECTED) & ~NODE_HIDDEN);
    if (flags & NODE_HIDDEN)
        show_node(graph, find_leader(graph, node), node);
}

/* Reading. */

void *egraph_data(const egraph *graph) {
    return graph->data;
}

uint32_t egraph_node_count(const egraph *graph) {
    return graph->node_count;
}

uint32_t egraph_class_count(const egraph *graph) {
    return graph->class_count;
}

uint64_t egraph_version(const egraph *graph) {
    return graph->version;
}

eclass egraph_find(const egraph *graph, eclass id) {
    return find_leader(graph, id);
}

uint32_t egraph_id_limit(const egraph *graph) {
    return graph->id_limit;
}

const enode *egraph_node(const egraph *graph, enode_id node) {
    return &graph->nodes[node].key;
}

enode_id egraph_first_node(const egraph *graph, eclass id) {
    return graph->classes[find_leader(graph, id)].first_node;
}

enode_id egraph_next_node(const egraph *graph, enode_id node) {
    return graph->nodes[node].next;
}
