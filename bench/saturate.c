/* Times the e-graph engine alone, on a workload in the format that docs/engine.md describes. */
#include "egraph/saturate.h"
#include "support/file.h"
#include "support/vec.h"

#include <stdio.h>
#include <strings.h>
#include <time.h>
#include <uthash.h>

enum {
    MAX_FILE_BYTES = 1 << 28,
    MAX_NODES = 4000000,
    MAX_MATCHES = 1000000000,
    MAX_RULE_ITEMS = EPATTERN_MAX_VARIABLES,
    LEAF_OP = 0,
};

typedef struct {
    const char *chars;
    uint32_t length; /* 0 at the end of the line */
    source_position where;
} token;

typedef struct {
    uint32_t value;
    uint8_t arity; /* of an operator */
    UT_hash_handle hh;
} name_entry;

typedef enum { ITEM_OPERATOR, ITEM_LEAF, ITEM_CLASS, ITEM_VARIABLE } item_kind;

/* A term is its items in postfix order. */
typedef struct {
    uint8_t kind; /* an item_kind */
    uint8_t arity;
    uint32_t value; /* an operator, a leaf's payload, a class or a variable */
} item;
typedef VEC(item) item_vec;

typedef struct {
    uint32_t count;
    item result[MAX_RULE_ITEMS];
} rewrite;

typedef struct {
    token name;
    uint32_t operands;
} open_operator;

typedef enum { IN_LET, IN_PATTERN, IN_RESULT } term_role;

typedef struct {
    arena *mem;
    diag *error;
    egraph *graph;
    pattern_set *patterns;
    name_entry *operators, *leaves, *classes, *variables;

    const char *next, *line_start, *line_end;
    source_position line;
    item_vec items; /* the term that was read last */
    VEC(open_operator) open;
    index_vec stack;

    bool saturated;
    double seconds;
} workload;

static bool is_blank(char character) {
    return (unsigned char)character <= ' ';
}

static bool is_delimiter(char character) {
    return is_blank(character) || character == '(' || character == ')' || character == ';';
}

static token next_token(workload *work) {
    while (work->next < work->line_end && is_blank(*work->next))
        work->next++;
    token found = {work->next, 0, work->line};
    found.where.column = (uint32_t)(work->next - work->line_start) + 1;
    if (work->next == work->line_end || *work->next == ';')
        return found;
    if (!is_delimiter(*work->next++))
        while (work->next < work->line_end && !is_delimiter(*work->next))
            work->next++;
    found.length = (uint32_t)(work->next - found.chars);
    return found;
}

static bool token_is(token word, const char *spelling) {
    return word.length == strlen(spelling) && strncasecmp(word.chars, spelling, word.length) == 0;
}

static bool is_atom(token word) {
    return word.length && !is_delimiter(*word.chars);
}

static bool fail_on(const workload *work, token word, const char *complaint) {
    if (!word.length)
        return diag_fail_at(work->error, word.where, "%s: the line ends here", complaint);
    return diag_fail_at(work->error, word.where, "%s: '%.*s'", complaint, word.length > 60 ? 60 : (int)word.length,
                        word.chars);
}

static name_entry *find_name(name_entry *table, token name) {
    name_entry *entry = NULL;
    HASH_FIND(hh, table, name.chars, name.length, entry);
    return entry;
}

static name_entry *add_name(workload *work, name_entry **table, token name, uint32_t value) {
    name_entry *entry = ARENA_NEW(work->mem, name_entry);
    entry->value = value;
    HASH_ADD_KEYPTR(hh, *table, name.chars, name.length, entry);
    return entry;
}

static bool read_atom(workload *work, token word, term_role role) {
    bool is_class = *word.chars == '%';
    bool is_variable = *word.chars == '?';
    if (role == IN_LET ? is_variable : is_class)
        return fail_on(work, word, is_class ? "a rewrite cannot name a class" : "only a rewrite can have variables");
    name_entry **table = is_class ? &work->classes : is_variable ? &work->variables : &work->leaves;
    const name_entry *entry = find_name(*table, word);
    if (!entry && (is_class || (is_variable && role == IN_RESULT)))
        return fail_on(work, word, is_class ? "no earlier let has this name" : "the pattern lacks this variable");
    if (!entry)
        entry = add_name(work, table, word, HASH_COUNT(*table));
    item_kind kind = is_class ? ITEM_CLASS : is_variable ? ITEM_VARIABLE : ITEM_LEAF;
    vec_push(work->mem, &work->items, (item){.kind = (uint8_t)kind, .value = entry->value});
    return true;
}

static bool close_operator(workload *work) {
    open_operator closed = vec_pop(&work->open);
    if (closed.operands > ENODE_MAX_ARITY)
        return fail_on(work, closed.name, "an operator has at most 4 operands");
    name_entry *entry = find_name(work->operators, closed.name);
    if (!entry) {
        if (HASH_COUNT(work->operators) == UINT16_MAX)
            return fail_on(work, closed.name, "there are more than 65535 operators");
        entry = add_name(work, &work->operators, closed.name, LEAF_OP + 1 + HASH_COUNT(work->operators));
        entry->arity = (uint8_t)closed.operands;
    }
    if (entry->arity != closed.operands)
        return fail_on(work, closed.name, "this operator had another number of operands before");
    vec_push(work->mem, &work->items, (item){ITEM_OPERATOR, entry->arity, entry->value});
    return true;
}

static bool read_term(workload *work, term_role role) {
    work->items.count = 0;
    do {
        token word = next_token(work);
        if (token_is(word, "(")) {
            token name = next_token(work);
            if (!is_atom(name) || *name.chars == '?' || *name.chars == '%')
                return fail_on(work, name, "expected an operator");
            vec_push(work->mem, &work->open, (open_operator){name, 0});
            continue;
        }
        if (!is_atom(word) && !(word.length && work->open.count))
            return fail_on(work, word, work->open.count ? "expected a term or ')'" : "expected a term");
        if (!(is_atom(word) ? read_atom(work, word, role) : close_operator(work)))
            return false;
        if (role != IN_LET && work->items.count > MAX_RULE_ITEMS)
            return fail_on(work, word, "a side of a rewrite has at most 64 operators, leaves and variables");
        if (work->open.count)
            vec_last(&work->open).operands++;
    } while (work->open.count);
    return true;
}

static enode node_of_item(item source) {
    return source.kind == ITEM_LEAF ? (enode){.op = LEAF_OP, .args = {source.value}}
                                    : (enode){.op = (uint16_t)source.value, .arity = source.arity};
}

/* Adds the term that was read last. */
static eclass add_term(workload *work) {
    vec_each (each, &work->items) {
        enode node = node_of_item(*each);
        for (uint32_t operand = node.arity; operand--;)
            node.args[operand] = vec_pop(&work->stack);
        vec_push(work->mem, &work->stack, each->kind == ITEM_CLASS ? each->value : egraph_add(work->graph, &node));
    }
    return vec_pop(&work->stack);
}

static bool read_let(workload *work) {
    token name = next_token(work);
    if (!name.length || *name.chars != '%')
        return fail_on(work, name, "expected a name such as %0");
    if (find_name(work->classes, name))
        return fail_on(work, name, "an earlier let has this name");
    if (!read_term(work, IN_LET))
        return false;
    add_name(work, &work->classes, name, add_term(work));
    return true;
}

/* Turns the last term into `nodes`, one for each item, and gives its root. */
static const epattern *pattern_of_term(const workload *work, epattern *nodes) {
    const epattern *stack[MAX_RULE_ITEMS] = {0};
    uint32_t depth = 0;
    uint16_t unnamed = (uint16_t)HASH_COUNT(work->variables);
    for (uint32_t index = 0; index < work->items.count; index++) {
        item each = work->items.items[index];
        epattern *node = &nodes[index];
        if (each.kind == ITEM_VARIABLE)
            *node = (epattern){.variable = (uint16_t)each.value};
        else if (each.kind == ITEM_LEAF)
            *node = (epattern){
                .variable = unnamed++, .is_operator = true, .op = LEAF_OP, .has_payload = true, .payload = each.value};
        else
            *node =
                (epattern){.variable = unnamed++, .is_operator = true, .op = (uint16_t)each.value, .arity = each.arity};
        depth -= each.arity;
        for (uint32_t operand = 0; operand < each.arity; operand++)
            node->args[operand] = stack[depth + operand];
        stack[depth++] = node;
    }
    return stack[0];
}

static bool read_rewrite(workload *work) {
    token name = next_token(work);
    if (!is_atom(name))
        return fail_on(work, name, "expected the rewrite's name");
    if (work->saturated)
        return fail_on(work, name, "rewrites come before the first (saturate)");
    HASH_CLEAR(hh, work->variables);
    if (!read_term(work, IN_PATTERN))
        return false;
    epattern nodes[MAX_RULE_ITEMS];
    const epattern *pattern = pattern_of_term(work, nodes);
    if (!read_term(work, IN_RESULT))
        return false;
    rewrite *added = ARENA_NEW(work->mem, rewrite);
    *added = (rewrite){.count = work->items.count};
    memcpy(added->result, work->items.items, work->items.count * sizeof(item));
    return pattern_set_add_incremental(work->patterns, &(equery){.patterns = {pattern}, .count = 1, .owner = added});
}

/* A row has one class for each match of a batch. */
typedef eclass row[EGRAPH_BATCH];

static void copy_variable(const ematch_shape *shape, const eclass *registers, uint32_t count, uint32_t variable,
                          eclass *classes) {
    const ematch_slot *slot = shape->slots;
    while (slot->variable != variable)
        slot++;
    for (uint32_t match = 0; match < count; match++)
        classes[match] = registers[(match * shape->register_count) + slot->index];
}

static void apply(void *context, const ematch_shape *shape, const eclass *registers, uint32_t count) {
    egraph *graph = context;
    const rewrite *rule = shape->owner;
    row stack[MAX_RULE_ITEMS];
    row *top = stack;
    for (const item *each = rule->result; each < rule->result + rule->count; each++) {
        if (each->kind == ITEM_VARIABLE) {
            copy_variable(shape, registers, count, each->value, *top++);
            continue;
        }
        enode nodes[EGRAPH_BATCH];
        top -= each->arity;
        for (uint32_t match = 0; match < count; match++) {
            nodes[match] = node_of_item(*each);
            for (uint32_t operand = 0; operand < each->arity; operand++)
                nodes[match].args[operand] = top[operand][match];
        }
        egraph_intern_batch(graph, nodes, count, *top++);
    }
    for (uint32_t match = 0; match < count; match++)
        egraph_merge(graph, registers[match * shape->register_count], stack[0][match]);
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

static bool saturate(workload *work, token command) {
    erewriter rewriter = {.patterns = work->patterns, .apply = apply, .context = work->graph};
    double start = seconds_now();
    saturation_report report =
        egraph_saturate(work->graph, &rewriter, (saturation_budget){MAX_NODES, MAX_MATCHES, UINT32_MAX});
    work->seconds += seconds_now() - start;
    work->saturated = true;
    return report.stop == SATURATION_COMPLETE ||
           diag_fail_at(work->error, command.where, "the rules do not saturate within %d nodes and %d matches",
                        MAX_NODES, MAX_MATCHES);
}

static bool run_command(workload *work, token command) {
    if (token_is(command, "let"))
        return read_let(work);
    if (token_is(command, "rewrite"))
        return read_rewrite(work);
    if (token_is(command, "saturate"))
        return saturate(work, command);
    return fail_on(work, command, "expected let, rewrite or saturate");
}

static bool run_line(workload *work) {
    token word = next_token(work);
    if (!word.length)
        return true;
    if (!token_is(word, "("))
        return fail_on(work, word, "expected '('");
    if (!run_command(work, next_token(work)))
        return false;
    if (!token_is(word = next_token(work), ")"))
        return fail_on(work, word, "expected ')'");
    word = next_token(work);
    return !word.length || fail_on(work, word, "expected the end of the line");
}

static bool run_file(workload *work, const char *path) {
    text contents = {.mem = work->mem};
    if (!file_read(path, MAX_FILE_BYTES, &contents, work->error))
        return false;
    const char *start = text_string(&contents);
    const char *end = start + contents.length;
    work->line = (source_position){.file = path, .line = 1};
    if (strlen(start) != contents.length)
        return diag_fail_at(work->error, work->line, "this is not UTF-8 text");
    if (strncmp(start, "\xef\xbb\xbf", 3) == 0)
        start += 3;
    for (; start < end; work->line.line++) {
        work->next = work->line_start = start;
        work->line_end = start + strcspn(start, "\r\n");
        if (!run_line(work))
            return false;
        start = work->line_end + (strncmp(work->line_end, "\r\n", 2) == 0 ? 2 : 1);
    }
    return work->saturated || diag_fail_at(work->error, work->line, "the file has no (saturate)");
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: saturate FILE.eqs\n", stderr);
        return 2;
    }
    diag error = {0};
    arena *mem = arena_new();
    workload work = {.mem = mem, .error = &error, .graph = egraph_new(mem, NULL)};
    work.patterns = pattern_set_new(mem, UINT32_MAX);
    egraph_reserve(work.graph, MAX_NODES);
    bool done = run_file(&work, argv[1]);
    if (done)
        printf("nodes=%u seconds=%.6f\n", egraph_node_count(work.graph), work.seconds);
    else if (error.line)
        fprintf(stderr, "%s:%u:%u: error: %s\n", error.file, error.line, error.column ? error.column : 1,
                error.message);
    else
        fprintf(stderr, "%s%serror: %s\n", error.file, *error.file ? ": " : "", error.message);
    HASH_CLEAR(hh, work.operators);
    HASH_CLEAR(hh, work.leaves);
    HASH_CLEAR(hh, work.classes);
    HASH_CLEAR(hh, work.variables);
    arena_free(mem);
    return done ? 0 : 1;
}
