#include "bench/discover/window.h"

window window_rewritten(arena *mem, const window *original, const equation *change) {
    window made = {expression_clone(mem, &original->code), .branches = original->branches};
    uint32_t to = expression_copy(mem, &made.code, &change->code, change->to, expression_map(mem, &change->code));
    uint32_t *copies = expression_map(mem, &made.code);
    copies[change->from] = to;
    vec_each (result, &original->results)
        vec_push(mem, &made.results, expression_copy(mem, &made.code, &made.code, *result, copies));
    return made;
}

bool *window_live_nodes(arena *mem, const window *subject) {
    bool *live = ARENA_ARRAY(mem, bool, subject->code.count);
    vec_each (result, &subject->results)
        expression_mark(&subject->code, *result, live);
    return live;
}
