/* A bottom-up choice for every class, in which a user pays only its share of each child. Internal to this folder. */
#pragma once
#include "extract/index.h"

/* Estimates stop growing here, so that their sums stay finite. */
#define ESTIMATE_CEILING 1e200

typedef struct {
    uint32_t *options; /* for each class; EXTRACT_NONE if it is out of reach or has no acyclic term */
    uint32_t *order;   /* the classes that have one, each after the children of its choice */
    uint32_t count;
} first_choice;

/* A needed class is free. One that costs more than `split_above` is split among the classes that could use it. */
first_choice choose_bottom_up(const graph_index *index, const bool *needed, double split_above);
