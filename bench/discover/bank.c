#include "bench/discover/bank.h"

enum { BUCKET_BITS = 17, MOST_SCANNED = 20000, SCANNED_PER_STEP = 32, LOOKUP_STEPS = 3 };

/* The terms of one type. A digest is 64 bits picked from a column, so that a scan under a mask stays in the cache. */
typedef struct {
    ir_type type;
    bank_terms by_weight[MOST_WEIGHT + 1];
    bank_terms scanned;
    VEC(uint64_t) digests;
} shelf;

struct term_bank {
    arena *mem;
    VEC(shelf) shelves;
    const bank_term **buckets;
    uint32_t count;
};

term_bank *bank_new(arena *mem, type_list types) {
    term_bank *self = ARENA_NEW(mem, term_bank);
    *self = (term_bank){mem, .buckets = ARENA_ARRAY(mem, const bank_term *, 1U << BUCKET_BITS)};
    vec_each (type, &types)
        vec_push(mem, &self->shelves, (shelf){.type = *type});
    return self;
}

static shelf *shelf_of(const term_bank *self, ir_type type) {
    vec_each (each, &self->shelves)
        if (each->type == type)
            return each;
    return NULL;
}

static const bank_term **bucket_of(const term_bank *self, const column *results) {
    uint64_t hash = 0;
    for (uint32_t test = 0; test < FIRST_SAMPLES; test++)
        hash = (hash << 7 | hash >> 57) + results->at[test] * 0x9e3779b97f4a7c15U;
    return &self->buckets[(hash ^ hash >> 32) * 0xbf58476d1ce4e5b9U >> (64 - BUCKET_BITS)];
}

static uint64_t digest_of(const column *results, ir_type type) {
    uint64_t digest = 0;
    for (uint32_t bit = 0; bit < 64; bit++)
        digest |= (results->at[bit * 11 % FIRST_SAMPLES] >> (bit * ir_bits(type) / 64) & 1) << bit;
    return digest;
}

void bank_add(term_bank *self, const bank_term *made) {
    shelf *home = shelf_of(self, made->type);
    const bank_term **bucket = bucket_of(self, &made->results);
    for (const bank_term *known = *bucket; made->maker && known; known = known->next_in_bucket)
        if (known->type == made->type && !(known->reads & ~made->reads) && known->weight <= made->weight &&
            column_equal(&known->results, &made->results))
            return;
    if (!home || made->weight > MOST_WEIGHT)
        return;
    bank_term *kept = arena_copy(self->mem, made, sizeof *made);
    kept->serial = self->count++;
    kept->next_in_bucket = *bucket;
    *bucket = kept;
    vec_push(self->mem, &home->by_weight[kept->weight], kept);
    if (home->scanned.count < MOST_SCANNED) {
        vec_push(self->mem, &home->scanned, kept);
        vec_push(self->mem, &home->digests, digest_of(&kept->results, kept->type));
    }
}

static bool meets(const bank_term *known, const specification *goal) {
    if (known->type != goal->type || known->reads & goal->forbidden)
        return false;
    for (uint32_t test = 0; test < FIRST_SAMPLES; test++)
        if ((known->results.at[test] ^ goal->wanted.at[test]) & goal->care.at[test])
            return false;
    return true;
}

static uint32_t scan(const shelf *home, const specification *goal, const bank_term **found, uint32_t most,
                     uint64_t *steps) {
    uint64_t wanted = digest_of(&goal->wanted, goal->type);
    uint64_t care = digest_of(&goal->care, goal->type);
    uint32_t count = 0;
    uint32_t index = 0;
    for (; index < home->scanned.count && count < most; index++) {
        if ((home->digests.items[index] ^ wanted) & care)
            continue;
        ++*steps;
        if (meets(home->scanned.items[index], goal))
            found[count++] = home->scanned.items[index];
    }
    *steps += index / SCANNED_PER_STEP;
    return count;
}

uint32_t bank_find(const term_bank *self, const specification *goal, const bank_term **found, uint32_t most,
                   uint64_t *steps) {
    *steps += LOOKUP_STEPS;
    if (goal->care.at[0] != lane_mask(goal->type) || !column_is_constant(&goal->care))
        return scan(shelf_of(self, goal->type), goal, found, most, steps);
    uint32_t count = 0;
    for (const bank_term *known = *bucket_of(self, &goal->wanted); known && count < most; known = known->next_in_bucket)
        if (meets(known, goal))
            found[count++] = known;
    return count;
}

static bool suits(const operand_walk *walk, uint32_t arg, const bank_term *const *args) {
    const bank_term *operand = args[arg];
    bool is_small = ir_bits(operand->type) <= CODE_BITS || operand->results.at[0] < ir_bits(operand->type);
    if (operand->reads & walk->forbidden ||
        (arg == 1 && walk->maker->commutes && args[0] && args[0]->serial > operand->serial))
        return false;
    switch (walk->maker->operand_kinds[arg]) {
    case OPERAND_VARIABLE: return !operand->is_constant;
    case OPERAND_AMOUNT: return !operand->is_constant || is_small;
    case OPERAND_IMMEDIATE: return operand->is_constant && is_small;
    default: return true;
    }
}

static void walk_from(const term_bank *self, operand_walk *walk, const bank_term **args, uint32_t arg,
                      uint32_t weight) {
    const component *maker = walk->maker;
    arg += arg == walk->hole;
    if (arg >= maker->arity) {
        if (!weight)
            walk->visit(walk->context, args, &walk->steps);
        return;
    }
    uint32_t later = maker->arity - arg - 1 - (walk->hole > arg && walk->hole != IR_NONE);
    uint32_t heaviest = maker->operand_kinds[arg] == OPERAND_IMMEDIATE ? DERIVED_WEIGHT : MOST_WEIGHT;
    const shelf *home = shelf_of(self, maker->operand_types[arg]);
    for (uint32_t own = later ? 1 : weight; own + later <= weight && own <= heaviest; own++) {
        bank_terms choices = home->by_weight[own]; /* the shelf may grow meanwhile */
        for (uint32_t index = 0; index < choices.count && walk->steps < walk->step_limit; index++) {
            args[arg] = choices.items[index];
            walk->steps += index % 4 == 0;
            if (suits(walk, arg, args))
                walk_from(self, walk, args, arg + 1, weight - own);
        }
    }
}

void bank_walk(const term_bank *self, operand_walk *walk, uint32_t weight) {
    const bank_term *args[IR_MAX_ARITY] = {0};
    walk_from(self, walk, args, 0, weight);
}

bank_term bank_term_apply(const component *maker, const bank_term *const *args) {
    bool is_dear = maker->steps > 1 && ir_bits(maker->type) > CODE_BITS;
    bank_term made = {.maker = maker, .type = maker->type, .weight = OPERATOR_WEIGHT + (uint32_t)is_dear};
    const column *operands[IR_MAX_ARITY] = {0};
    for (uint32_t arg = 0; arg < maker->arity; arg++) {
        made.args[arg] = args[arg];
        made.weight += args[arg]->weight;
        made.weight += maker->operand_kinds[arg] == OPERAND_AMOUNT && !args[arg]->is_constant ? OPERATOR_WEIGHT : 0;
        made.reads |= args[arg]->reads;
        operands[arg] = &args[arg]->results;
    }
    column_evaluate(&maker->plain, operands, &made.results);
    return made;
}

uint32_t bank_term_build(arena *mem, const bank_term *source, expression *code) {
    const component *maker = source->maker;
    if (!maker)
        return source->is_constant ? expression_constant(mem, code, source->type, source->results.at[0]) : source->node;
    expression_node node = {.op = maker->op, .arity = maker->arity, .type = maker->type};
    for (uint32_t arg = 0; arg < maker->arity; arg++)
        node.args[arg] = bank_term_build(
            mem, source->args[maker->commutes && source->args[0]->is_constant && arg < 2 ? 1 - arg : arg], code);
    return expression_add(mem, code, node);
}
