/* Compiling queries into the trie. */
#include "egraph/trie.h"

#include <assert.h>

enum { UNBOUND = UINT16_MAX };

typedef struct {
    pattern_set *set;
    trie_state *state; /* the end of the path so far */
    bool required;
    uint32_t groups;
    uint16_t registers[EPATTERN_MAX_VARIABLES];
    const epattern *entered[EPATTERN_MAX_VARIABLES];
} compiler;

pattern_set *pattern_set_new(arena *mem, uint32_t breadth) {
    pattern_set *set = ARENA_NEW(mem, pattern_set);
    set->mem = mem;
    set->breadth = breadth;
    set->bare.used = 1;
    return set;
}

static trie_operator *operator_entry(pattern_set *set, uint16_t op) {
    while (set->operators.count <= op)
        vec_push(set->mem, &set->operators, (trie_operator){0});
    return &set->operators.items[op];
}

/* Follows a link of the trie, making its state if no earlier query has. */
static void advance(compiler *c, trie_state **link, uint32_t new_registers) {
    if (!*link) {
        assert(c->state->used + new_registers <= TRIE_REGISTERS);
        *link = ARENA_NEW(c->set->mem, trie_state);
        (*link)->used = (uint16_t)(c->state->used + new_registers);
    }
    c->state = *link;
    c->state->required |= c->required;
    c->state->groups |= c->groups;
}

static trie_state **instruction_link(compiler *c, trie_instruction wanted) {
    vec_each (instruction, &c->state->instructions)
        if (instruction->kind == wanted.kind && instruction->reg == wanted.reg && instruction->value == wanted.value &&
            instruction->position == wanted.position && instruction->other == wanted.other)
            return &instruction->next;
    vec_push(c->set->mem, &c->state->instructions, wanted);
    return &vec_last(&c->state->instructions).next;
}

static void add_test(compiler *c, instruction_kind kind, uint16_t reg, uint32_t value) {
    advance(c, instruction_link(c, (trie_instruction){.kind = (uint8_t)kind, .reg = reg, .value = value}), 0);
}

static trie_scan *scan_of(compiler *c, uint16_t reg) {
    vec_each (scan, &c->state->scans)
        if (scan->reg == reg)
            return scan;
    vec_push(c->set->mem, &c->state->scans, (trie_scan){.reg = reg});
    return &vec_last(&c->state->scans);
}

static trie_state **scan_link(compiler *c, const epattern *pattern) {
    trie_scan *scan = scan_of(c, c->registers[pattern->variable]);
    vec_each (edge, &scan->edges)
        if (edge->op == pattern->op)
            return &edge->next;
    scan->operators |= operator_bit(pattern->op);
    vec_push(c->set->mem, &scan->edges, (trie_edge){.op = pattern->op, .arity = pattern->arity});
    return &vec_last(&scan->edges).next;
}

/* The tests that need only the class, and none of its nodes. */
static void bind(compiler *c, const epattern *pattern, uint16_t reg) {
    uint16_t *known = &c->registers[pattern->variable];
    if (*known == UNBOUND)
        *known = reg;
    else if (*known != reg)
        add_test(c, INSTRUCTION_SAME, reg, *known);
    if (pattern->marks)
        add_test(c, INSTRUCTION_MARKS, reg, pattern->marks);
    if (pattern->sort)
        add_test(c, INSTRUCTION_SORT, reg, pattern->sort);
}

/* A leaf takes one register, for its payload. */
static uint32_t operand_registers(const epattern *pattern) {
    return pattern->arity ? pattern->arity : 1;
}

static void descend(compiler *c, const epattern *pattern);

/* The search has just entered the pattern's node. The operand at `known`, if there is one, needs no comparing. */
static void match_operands(compiler *c, const epattern *pattern, uint32_t known) {
    uint16_t first = (uint16_t)(c->state->used - operand_registers(pattern));
    c->entered[pattern->variable] = pattern;
    if (pattern->has_payload)
        add_test(c, INSTRUCTION_PAYLOAD, first, pattern->payload);
    for (uint32_t index = 0; index < pattern->arity; index++) {
        const epattern *operand = pattern->args[index];
        bind(c, operand, index == known ? c->registers[operand->variable] : (uint16_t)(first + index));
    }
    for (uint32_t index = 0; index < pattern->arity; index++)
        descend(c, pattern->args[index]);
}

static void descend(compiler *c, const epattern *pattern) {
    if (!pattern->is_operator || c->entered[pattern->variable] == pattern)
        return;
    advance(c, scan_link(c, pattern), operand_registers(pattern));
    match_operands(c, pattern, ENODE_MAX_ARITY);
}

/* What it takes to reach a pattern's root by climbing from a bound variable. */
enum { HIGH_FANOUT_DISTANCE = 1000, UNREACHABLE = 100000 };

static uint32_t distance(const compiler *c, const epattern *pattern, uint32_t *position) {
    if (c->registers[pattern->variable] != UNBOUND)
        return pattern->high_fanout ? HIGH_FANOUT_DISTANCE : 0;
    uint32_t least = UNREACHABLE;
    for (uint32_t index = 0; index < pattern->arity; index++) {
        uint32_t ignored = 0;
        uint32_t through = distance(c, pattern->args[index], &ignored) + 1;
        if (through < least) {
            least = through;
            *position = index;
        }
    }
    return least;
}

static void climb_to(compiler *c, const epattern *pattern) {
    if (c->registers[pattern->variable] != UNBOUND)
        return;
    uint32_t position = 0;
    distance(c, pattern, &position);
    const epattern *operand = pattern->args[position];
    climb_to(c, operand);
    uint16_t reg = c->state->used;
    uint16_t from = c->registers[operand->variable];
    trie_instruction instruction = {INSTRUCTION_CLIMB, (uint8_t)position, from, from, pattern->op, NULL};
    for (uint32_t index = 0; index < pattern->arity; index++)
        if (index != position && !pattern->args[index]->high_fanout &&
            c->registers[pattern->args[index]->variable] != UNBOUND)
            instruction.other = c->registers[pattern->args[index]->variable];
    advance(c, instruction_link(c, instruction), 1U + pattern->arity);
    bind(c, pattern, reg);
    match_operands(c, pattern, position);
}

static void join_nearest(compiler *c, const equery *query, bool *joined) {
    uint32_t nearest = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t index = 0; index < query->count; index++) {
        uint32_t ignored = 0;
        uint32_t instructions = joined[index] ? UINT32_MAX : distance(c, query->patterns[index], &ignored);
        if (instructions < least) {
            least = instructions;
            nearest = index;
        }
    }
    const epattern *pattern = query->patterns[nearest];
    joined[nearest] = true;
    uint16_t known =
        query->at_root[nearest] ? c->registers[query->patterns[0]->variable] : c->registers[pattern->variable];
    if (known == UNBOUND) {
        climb_to(c, pattern);
    } else {
        bind(c, pattern, known);
        descend(c, pattern);
    }
}

static void add_match(compiler *c, const equery *query) {
    ematch_slot slots[EPATTERN_MAX_VARIABLES];
    uint16_t count = 0;
    for (uint32_t variable = 0; variable < EPATTERN_MAX_VARIABLES; variable++)
        if (c->registers[variable] != UNBOUND)
            slots[count++] = (ematch_slot){(uint16_t)variable, c->registers[variable]};
    const ematch_slot *kept = arena_copy(c->set->mem, slots, count * sizeof *slots);
    vec_push(c->set->mem, &c->state->matches,
             (ematch_shape){query->owner, c->groups, query->required, count, c->state->used, kept});
}

static void compile_from(pattern_set *set, const equery *query, uint32_t first) {
    compiler c = {
        .set = set, .state = &set->bare, .required = query->required, .groups = ~query->excluded_groups[first]};
    memset(c.registers, 0xff, sizeof c.registers);
    const epattern *root = query->patterns[first];
    if (root->is_operator) {
        trie_operator *entry = operator_entry(set, root->op);
        entry->arity = root->arity;
        advance(&c, &entry->start, operand_registers(root));
    }
    c.state->required |= query->required;
    c.state->groups |= c.groups;
    bind(&c, root, 0);
    if (root->is_operator)
        match_operands(&c, root, ENODE_MAX_ARITY);
    bool joined[EPATTERN_MAX_JOINED] = {0};
    joined[first] = true;
    for (uint32_t count = 1; count < query->count; count++)
        join_nearest(&c, query, joined);
    add_match(&c, query);
}

uint64_t epattern_variables(const epattern *pattern) {
    uint64_t variables = (uint64_t)1 << pattern->variable;
    for (uint32_t index = 0; index < pattern->arity; index++)
        variables |= epattern_variables(pattern->args[index]);
    return variables;
}

static bool is_connected(const equery *query) {
    uint64_t reached = epattern_variables(query->patterns[0]);
    uint32_t joined = 1;
    for (uint32_t pass = 1; pass < query->count; pass++) {
        for (uint32_t index = 1; index < query->count; index++) {
            uint64_t variables = epattern_variables(query->patterns[index]);
            if (variables & reached) {
                reached |= variables;
                joined |= 1U << index;
            }
        }
    }
    return joined == (1U << query->count) - 1;
}

void pattern_set_skip_loops(pattern_set *set) {
    set->skips_loops = true;
}

bool pattern_set_add(pattern_set *set, const equery *query) {
    if (!is_connected(query))
        return false;
    compile_from(set, query, 0);
    return true;
}

/* Records which operators lie below which, so that saturation climbs from a change only along a pattern's edges. Gives
 * the pattern's height. */
static uint32_t record_edges(pattern_set *set, const epattern *pattern) {
    uint32_t tallest = 0;
    for (uint32_t index = 0; index < pattern->arity; index++) {
        const epattern *operand = pattern->args[index];
        uint32_t height = record_edges(set, operand);
        for (uint32_t level = 0; level < height && level < TRIE_LEVELS; level++) {
            operator_entry(set, pattern->op)->below[level] |= short_operator_bit(operand->op);
            set->below_any[level] |= short_operator_bit(operand->op);
        }
        tallest = height > tallest ? height : tallest;
    }
    return tallest + pattern->is_operator;
}

bool pattern_set_add_incremental(pattern_set *set, const equery *query) {
    if (!is_connected(query))
        return false;
    for (uint32_t index = 0; index < query->count; index++) {
        compile_from(set, query, index);
        uint32_t height = record_edges(set, query->patterns[index]);
        set->height = height > set->height ? height : set->height;
    }
    return true;
}
