/* An acyclic choice with reference counts, which can be changed on trial and changed back. Internal to this folder. */
#pragma once
#include "extract/first_choice.h"

/* The most classes that one switch brings in. */
enum { MOST_REVIVED = 32 };

typedef struct {
    double marginal;     /* an estimate of what bringing the class in would add */
    double worth;        /* what its users would save if it were live; infinite until that is tried */
    uint32_t option;     /* means something only while the class is live */
    uint32_t references; /* from roots and live classes; the class is live if it has any */
    uint32_t rank;       /* its place in the first choice's order */
    uint32_t level;      /* while it is live: at least that of each child in its own component */
    uint32_t revived_in; /* the switch that last brought it in */
    uint32_t leaving_in; /* the switch that last expected to release it */
    uint32_t seen_in;    /* the switch whose test for cycles last met it */
    uint8_t nearness;    /* to what changed before the last estimate; 0 if that is too far to matter */
    bool changed;        /* since the last estimate */
} class_state;

typedef struct {
    uint32_t eclass, option, references, level;
} saved_state;

/* A point to roll back to. Costs are summed apart, so that rounding cannot pass for a gain. */
typedef struct {
    uint32_t saved, revived;
    double added, removed;
} checkpoint;

typedef struct {
    const graph_index *index;
    first_choice start;
    class_state *classes;
    uint64_t work; /* steps taken */

    checkpoint committed;
    /* Since then. */
    VEC(saved_state) journal;
    index_vec revived;
    double added, removed;

    uint32_t banned; /* a class that switches must not bring into use, or EXTRACT_NONE */
    uint32_t switch_count;
    uint32_t replaced; /* the option that the last switch gave up */
    uint32_t *pending;
} solution;

/* Every root must have a choice in `start`. */
solution solution_new(const graph_index *index, first_choice start);
double solution_cost(const solution *self);
/* Brings the estimates up to date with the set of live classes. */
void solution_estimate(solution *self);

/* Gives a live class another option, with whatever that needs. If this fails, the caller must roll back. */
bool solution_switch(solution *self, uint32_t id);
/* Whether the last switch, which chose `id`, may have closed a cycle. If so, the caller must roll back. Every switch
 * that is kept needs this test, which also brings the levels up to date. */
bool solution_has_cycle(solution *self, uint32_t id);
void solution_roll_back(solution *self, checkpoint point);
void solution_commit(solution *self);
/* The cost of a live class and of the first few that only it uses. */
double solution_private_cost(const solution *self, uint32_t eclass);

static inline checkpoint solution_checkpoint(const solution *self) {
    return (checkpoint){self->journal.count, self->revived.count, self->added, self->removed};
}

/* What the changes since `point` have saved. */
static inline double solution_gain(const solution *self, checkpoint point) {
    double gain = (self->removed - point.removed) - (self->added - point.added);
    return __builtin_fabs(gain) > 1e-12 * self->removed ? gain : 0;
}

/* Local search. It does not try to do without the classes in `needed`, and stops after `work` steps. */
void solution_improve(solution *self, const bool *needed, uint64_t work);
