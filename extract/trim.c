#include "extract/trim.h"

#include <math.h>

/* A node is compared with only the first few of its class. */
enum { MOST_RIVALS = 24 };

/* What a class may stand for, besides a class. */
#define IMPOSSIBLE EXTRACT_NONE
#define NOTHING (EXTRACT_NONE - 1)
#define UNRESOLVED (EXTRACT_NONE - 2)

typedef struct {
    uint32_t first_node;
    uint32_t original;   /* the one child of all its nodes, or else itself */
    uint32_t stands_for; /* in its users */
    uint32_t number;     /* in the index */
    uint32_t last_user;  /* the node whose children were last gathered with it among them */
} source_class;

typedef struct {
    const extract_graph *source;
    source_class *classes;
    uint32_t *next_node; /* of the same class */
    uint32_t *members;   /* the source's class for each of the index's */
    trimmed_graph out;
} trimmer;

/* Backwards, so that the earliest node has the last word. */
static void survey(const trimmer *self) {
    const extract_graph *source = self->source;
    for (uint32_t i = 0; i < source->class_count; i++)
        self->classes[i] = (source_class){EXTRACT_NONE, i, UNRESOLVED, EXTRACT_NONE, EXTRACT_NONE};
    for (uint32_t id = source->nodes.count; id--;) {
        const extract_node *node = &source->nodes.items[id];
        if (node->cost == INFINITY)
            continue;
        source_class *owner = &self->classes[node->eclass];
        bool alone = owner->first_node == EXTRACT_NONE;
        uint32_t child = node->child_count == 1 ? source->children.items[node->first_child] : node->eclass;
        owner->original = alone || owner->original == child ? child : node->eclass;
        uint32_t *choice = &self->out.choices[node->eclass];
        if (node->cost == 0)
            *choice = node->child_count <= alone ? id : EXTRACT_NONE;
        else if (*choice != EXTRACT_NONE && source->nodes.items[*choice].child_count)
            *choice = EXTRACT_NONE;
        self->next_node[id] = owner->first_node;
        owner->first_node = id;
    }
}

/* Follows a chain of free names to its end. One that comes back to itself finds IMPOSSIBLE. */
static uint32_t resolve_chain(const trimmer *self, uint32_t start) {
    source_class *classes = self->classes;
    uint32_t at = start;
    uint32_t length = 0;
    for (; classes[at].stands_for == UNRESOLVED; length++) {
        uint32_t choice = self->out.choices[at];
        if (choice == EXTRACT_NONE)
            classes[at].stands_for = classes[at].first_node == EXTRACT_NONE ? IMPOSSIBLE : at;
        else
            classes[at].stands_for = self->source->nodes.items[choice].child_count ? IMPOSSIBLE : NOTHING;
        if (choice != EXTRACT_NONE && classes[at].stands_for == IMPOSSIBLE)
            at = classes[at].original;
    }
    uint32_t end = classes[at].stands_for;
    for (at = start; length--; at = classes[at].original)
        classes[at].stands_for = end;
    return end;
}

static inline uint32_t resolve(const trimmer *self, uint32_t eclass) {
    uint32_t known = self->classes[eclass].stands_for;
    return known == UNRESOLVED ? resolve_chain(self, eclass) : known;
}

/* Appends the node's children to those of `made`, as classes of the source. False if it has no term. */
static bool gather_children(const trimmer *self, const extract_node *node, option *made) {
    for (uint32_t i = 0; i < node->child_count; i++) {
        uint32_t child = resolve(self, self->source->children.items[node->first_child + i]);
        if (child == NOTHING)
            continue;
        if (child == IMPOSSIBLE || resolve(self, self->classes[child].original) == node->eclass ||
            child == node->eclass)
            return false;
        if (self->classes[child].last_user != made->node)
            self->out.index.children[made->end_child++] = child;
        self->classes[child].last_user = made->node;
    }
    return true;
}

/* Whether an earlier option costs no more, and needs no class that this one does not. */
static bool is_dominated(const trimmer *self, const option *made) {
    const graph_index *index = &self->out.index;
    uint32_t first = index->first_option[made->eclass];
    for (uint32_t rival = first; rival < index->option_count && rival < first + MOST_RIVALS; rival++) {
        const option *earlier = &index->options[rival];
        if (earlier->cost > made->cost)
            continue;
        uint32_t edge = earlier->first_child;
        while (edge < earlier->end_child && self->classes[index->children[edge]].last_user == made->node)
            edge++;
        if (edge == earlier->end_child)
            return true;
    }
    return false;
}

static uint32_t number_of(trimmer *self, uint32_t eclass) {
    uint32_t *number = &self->classes[eclass].number;
    if (*number == EXTRACT_NONE)
        self->members[ *number = self->out.index.class_count++] = eclass;
    return *number;
}

static void copy_class(trimmer *self, uint32_t number) {
    graph_index *index = &self->out.index;
    uint32_t first_edge = index->edge_count;
    index->first_option[number] = index->option_count;
    for (uint32_t id = self->classes[self->members[number]].first_node; id != EXTRACT_NONE; id = self->next_node[id]) {
        const extract_node *node = &self->source->nodes.items[id];
        option made = {node->cost, number, id, index->edge_count, index->edge_count};
        if (!gather_children(self, node, &made) || is_dominated(self, &made))
            continue;
        index->options[index->option_count++] = made;
        index->edge_count = made.end_child;
    }
    for (uint32_t edge = first_edge; edge < index->edge_count; edge++)
        index->children[edge] = number_of(self, index->children[edge]);
}

/* A root that has no term stays, so that the search fails. */
static void copy_roots(trimmer *self) {
    graph_index *index = &self->out.index;
    vec_each (root, &self->source->roots) {
        uint32_t eclass = resolve(self, *root);
        if (eclass != NOTHING)
            vec_push(index->mem, &index->roots, number_of(self, eclass == IMPOSSIBLE ? *root : eclass));
    }
}

trimmed_graph trim_graph(arena *mem, const extract_graph *source) {
    trimmer self = {
        .source = source,
        .classes = SCRATCH_ARRAY(mem, source_class, source->class_count),
        .next_node = SCRATCH_ARRAY(mem, uint32_t, source->nodes.count),
        .members = SCRATCH_ARRAY(mem, uint32_t, source->class_count),
        .out.choices = array_of_none(mem, source->class_count),
        .out.index = {.mem = mem,
                      .options = SCRATCH_ARRAY(mem, option, source->nodes.count),
                      .first_option = SCRATCH_ARRAY(mem, uint32_t, source->class_count + 1),
                      .children = SCRATCH_ARRAY(mem, uint32_t, source->children.count)},
    };
    graph_index *index = &self.out.index;
    survey(&self);
    copy_roots(&self);
    for (uint32_t number = 0; number < index->class_count; number++)
        copy_class(&self, number);
    index->first_option[index->class_count] = index->option_count;
    index_users(index);
    return self.out;
}
