#include "rules/prove/bdd.h"

/* `low` is never negated. Node 0 is false, and below every level. */
typedef struct {
    uint32_t level;
    bdd low, high;
} node;

typedef struct {
    bdd a, b, c, result;
} remembered;

struct bdd_store {
    arena *mem;
    VEC(node) nodes;
    uint32_t *unique; /* a hash table of nodes */
    remembered *cache;
    uint32_t size; /* of `unique`; `cache` has a quarter as many */
    uint32_t steps_left;
};

/* In place of a third operand. */
#define CONSTRAINED UINT32_MAX
#define QUANTIFIED (UINT32_MAX - 1)

static uint32_t hash(uint32_t a, uint32_t b, uint32_t c) {
    return (uint32_t)((a * 0x9e3779b97f4a7c15U + b * 0xc2b2ae3d27d4eb4fU + c * 0x165667b19e3779f9U) >> 32);
}

static uint32_t *find(const bdd_store *store, node wanted) {
    for (uint32_t at = hash(wanted.level, wanted.low, wanted.high);; at++) {
        uint32_t *entry = &store->unique[at & (store->size - 1)];
        const node *found = &store->nodes.items[*entry];
        if (!*entry || (found->level == wanted.level && found->low == wanted.low && found->high == wanted.high))
            return entry;
    }
}

static void resize(bdd_store *store, uint32_t size) {
    store->size = size;
    store->unique = ARENA_ARRAY(store->mem, uint32_t, size);
    store->cache = ARENA_ARRAY(store->mem, remembered, size / 4);
    for (uint32_t i = 1; i < store->nodes.count; i++)
        *find(store, store->nodes.items[i]) = i;
}

bdd_store *bdd_store_new(uint32_t steps) {
    arena *mem = arena_new();
    bdd_store *store = ARENA_NEW(mem, bdd_store);
    *store = (bdd_store){.mem = mem, .steps_left = steps};
    vec_push(mem, &store->nodes, (node){.level = UINT32_MAX});
    resize(store, 1 << 12);
    return store;
}

void bdd_store_free(bdd_store *store) {
    arena_free(store->mem);
}

bool bdd_exhausted(const bdd_store *store) {
    return !store->steps_left;
}

static bdd make(bdd_store *store, uint32_t level, bdd low, bdd high) {
    if (low == high)
        return low;
    if (2 * store->nodes.count > store->size)
        resize(store, 4 * store->size);
    bdd negated = low & 1;
    node wanted = {level, low ^ negated, high ^ negated};
    uint32_t *entry = find(store, wanted);
    if (!*entry) {
        *entry = store->nodes.count;
        vec_push(store->mem, &store->nodes, wanted);
    }
    return 2 * *entry + negated;
}

bdd bdd_variable(bdd_store *store, uint32_t level) {
    return make(store, level, BDD_FALSE, BDD_TRUE);
}

static uint32_t first_level(const bdd_store *store, bdd value, uint32_t other) {
    uint32_t level = store->nodes.items[value / 2].level;
    return level < other ? level : other;
}

/* With the variable at `level` set or clear. */
static bdd branch(const bdd_store *store, bdd value, uint32_t level, bool set) {
    const node *top = &store->nodes.items[value / 2];
    return top->level != level ? value : (set ? top->high : top->low) ^ (value & 1);
}

static remembered *cache_entry(const bdd_store *store, bdd a, bdd b, bdd c) {
    return &store->cache[hash(a, b, c) & (store->size / 4 - 1)];
}

/* These recurse once for each variable, and a claim has a few thousand at most. */
bdd bdd_if(bdd_store *store, bdd condition, bdd then, bdd otherwise) {
    if (condition & 1)
        return bdd_if(store, bdd_not(condition), otherwise, then);
    then = then / 2 == condition / 2 ? then == condition : then;
    otherwise = otherwise / 2 == condition / 2 ? otherwise != condition : otherwise;
    if (condition == BDD_FALSE || then == otherwise || !store->steps_left)
        return otherwise;
    if (then <= BDD_TRUE && otherwise <= BDD_TRUE)
        return condition ^ otherwise;
    if (then & 1)
        return bdd_not(bdd_if(store, condition, bdd_not(then), bdd_not(otherwise)));
    const remembered *known = cache_entry(store, condition, then, otherwise);
    if (known->a == condition && known->b == then && known->c == otherwise)
        return known->result;
    store->steps_left--;
    uint32_t level = first_level(store, condition, first_level(store, then, first_level(store, otherwise, UINT32_MAX)));
    bdd sides[2];
    for (uint32_t set = 0; set < 2; set++)
        sides[set] = bdd_if(store, branch(store, condition, level, set), branch(store, then, level, set),
                            branch(store, otherwise, level, set));
    bdd result = make(store, level, sides[0], sides[1]);
    *cache_entry(store, condition, then, otherwise) = (remembered){condition, then, otherwise, result};
    return result;
}

bdd bdd_constrain(bdd_store *store, bdd value, bdd care) {
    if (care == BDD_TRUE || value <= BDD_TRUE || !store->steps_left)
        return value;
    const remembered *known = cache_entry(store, value, care, CONSTRAINED);
    if (known->a == value && known->b == care && known->c == CONSTRAINED)
        return known->result;
    store->steps_left--;
    uint32_t level = first_level(store, value, first_level(store, care, UINT32_MAX));
    bdd cares[2] = {branch(store, care, level, false), branch(store, care, level, true)};
    bdd sides[2] = {0};
    for (uint32_t set = 0; set < 2; set++)
        if (cares[set] != BDD_FALSE)
            sides[set] = bdd_constrain(store, branch(store, value, level, set), cares[set]);
    bdd result = cares[0] == BDD_FALSE   ? sides[1]
                 : cares[1] == BDD_FALSE ? sides[0]
                                         : make(store, level, sides[0], sides[1]);
    *cache_entry(store, value, care, CONSTRAINED) = (remembered){value, care, CONSTRAINED, result};
    return result;
}

bdd bdd_exists(bdd_store *store, bdd value, const bool *gone, uint32_t period) {
    if (value <= BDD_TRUE || !store->steps_left)
        return value;
    const remembered *known = cache_entry(store, value, 0, QUANTIFIED);
    if (known->a == value && known->c == QUANTIFIED)
        return known->result;
    store->steps_left--;
    uint32_t level = first_level(store, value, UINT32_MAX);
    bdd sides[2];
    for (uint32_t set = 0; set < 2; set++)
        sides[set] = bdd_exists(store, branch(store, value, level, set), gone, period);
    bdd result = gone[level % period] ? bdd_or(store, sides[0], sides[1]) : make(store, level, sides[0], sides[1]);
    *cache_entry(store, value, 0, QUANTIFIED) = (remembered){value, 0, QUANTIFIED, result};
    return result;
}
