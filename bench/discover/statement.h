/* Writing an equation as a rule, with variables for its width and for some of its constants. */
#pragma once
#include "bench/discover/discover.h"
#include "bench/discover/expression.h"

enum { MOST_VARIABLES = 4 };

typedef enum {
    CONSTANT_KEPT,
    CONSTANT_ALIKE, /* any of its kind: an amount, a power of two, a mask, or one that is not extreme */
    CONSTANT_FREE,
} constant_freedom;

typedef struct {
    bool refines;
    bool shares; /* it applies only where the program has the largest subterm that the result shared with it */
    bool any_width;
    bool relates; /* a constant of the pattern that is a formula of earlier ones stays so */
    constant_freedom constants[MOST_VARIABLES]; /* for the first of the pattern's constants that could vary */
} generality;

/* `claim` is an equation alone. The rule has no name, and is only a guess. */
discovered_rule state_rule(arena *mem, const rule_set *rules, const equation *claim, generality level);
