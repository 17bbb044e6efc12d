#include "egraph/save.h"

#include "egraph/trie.h"

static trie_state *save_next(const pattern_saver *saver, const trie_state *state);

static ematch_shape save_shape(const pattern_saver *saver, ematch_shape shape) {
    shape.owner = saver->save_owner(saver->context, shape.owner);
    shape.slots = image_add(saver->saved, shape.slots, shape.slot_count * sizeof *shape.slots);
    return shape;
}

static trie_instruction save_instruction(const pattern_saver *saver, trie_instruction instruction) {
    instruction.next = save_next(saver, instruction.next);
    return instruction;
}

static trie_edge save_edge(const pattern_saver *saver, trie_edge edge) {
    edge.next = save_next(saver, edge.next);
    return edge;
}

static trie_scan save_scan(const pattern_saver *saver, trie_scan scan) {
    IMAGE_VEC(saver->saved, scan.edges, save_edge, saver);
    return scan;
}

static trie_state save_state(const pattern_saver *saver, trie_state state) {
    IMAGE_VEC(saver->saved, state.matches, save_shape, saver);
    IMAGE_VEC(saver->saved, state.instructions, save_instruction, saver);
    IMAGE_VEC(saver->saved, state.scans, save_scan, saver);
    return state;
}

static trie_state *save_next(const pattern_saver *saver, const trie_state *state) {
    if (!state)
        return NULL;
    trie_state copy = save_state(saver, *state);
    return IMAGE_OBJECT(saver->saved, copy);
}

static trie_operator save_operator(const pattern_saver *saver, trie_operator entry) {
    entry.start = save_next(saver, entry.start);
    return entry;
}

pattern_set *pattern_set_save(const pattern_saver *saver, const pattern_set *set) {
    if (!set)
        return NULL;
    pattern_set copy = *set;
    copy.mem = NULL;
    copy.bare = save_state(saver, set->bare);
    IMAGE_VEC(saver->saved, copy.operators, save_operator, saver);
    return IMAGE_OBJECT(saver->saved, copy);
}
