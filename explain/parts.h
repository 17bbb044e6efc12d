/* What the files that make an explanation share. */
#pragma once
#include "explain/explain.h"
#include "select/cover/block.h"
#include "llvm/host.h"

/* The function's LLVM text. */
typedef struct {
    arena *mem;
    host_function *host;
    uint32_t count;
    const char **lines; /* by ir_node.source; filled in when asked for */
} listing;

const char *listing_line(const listing *source, uint32_t number);

/* A graph whose classes have names for people. */
typedef struct {
    arena *mem;
    const value_graph *graph;
    const egraph *classes;
    const char **names; /* by class; NULL for one that stands for no value of the input */
} named_classes;

/* For each node of a freshly imported function, its name in the LLVM text, or NULL. */
const char **name_values(const listing *source, const ir_function *function);
named_classes name_block_classes(const listing *source, const block_selection *block, const char *const *input_names);
const char *class_name(const named_classes *named, eclass value);
/* Operands after these describe an access, a symbol or a slot, and mean nothing to a reader. */
uint32_t shown_operands(ir_op op, uint32_t arity);
/* Such as "(add %a 1)". */
const char *node_text(const named_classes *named, enode_id node);
/* The node that an operator of a pattern matched, or ENODE_NONE. */
enode_id matched_node(const egraph *classes, const term *pattern, const rule_binding *bindings);
/* {"name", "file", "line"} */
json_t *rule_reference(const rule *entry);

/* One rewrite that changed a block's graph. */
typedef struct {
    const rule *entry;
    eclass root;
    enode_id first_new, end_new;
    index_vec matched; /* nodes */
} rewrite_step;

typedef struct {
    const rule *entry;
    uint32_t block, source;
} refinement;

typedef struct {
    arena *mem;
    VEC(rewrite_step) steps; /* of the current block, in order */
    VEC(refinement) refinements;
} history;

/* For rewrite_log.watch. */
void history_watch(void *context, const value_graph *graph, const rule *entry, const rule_binding *bindings,
                   enode_id first_new);
/* Adds the steps that made these nodes, and those that made what they matched. Sorts them all. */
void history_trace(const history *past, const index_vec *nodes, index_vec *steps);

void sort_numbers(index_vec *numbers);
/* Takes over the item. */
void append_unless_present(json_t *list, json_t *item);

/* One block, as it was selected. */
typedef struct {
    const block_selection *block;
    const listing *source;
    const history *past;
    named_classes named;
    index_vec *candidates; /* by goal */
    bool *chosen_nodes;    /* by node: some chosen instruction covers it */
    bool *used_rules;      /* by rule: it is chosen, or led to something that is */
} block_view;

/* Fills in the view's last two fields. */
json_t *describe_instructions(block_view *view);
/* Such as "%sum = (add %a %b)". Operands are spelled out as `choices` has them; without that, they are named. */
const char *candidate_meaning(const block_view *view, uint32_t node, const uint32_t *choices);
const char *candidate_name(const block_selection *block, uint32_t node);
bool is_operand_goal(const block_selection *block, uint32_t goal_index);
/* The other ways to reach these goals, each with what the block would then cost more. */
json_t *describe_alternatives(const block_view *view, const index_vec *goals);

/* What became of one entry in this block. `input_names` is as name_values gives it. */
json_t *explain_why_not(const block_view *view, const rule *entry, bool disabled, const char *const *input_names);
