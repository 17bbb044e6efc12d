/* Checks the templates of a set against its target: the printers, and LLVM's description of the instructions. This
 * follows the reading of all the files, as a later one may add alternatives to an operand. */
#pragma once
#include "mir/description.h"
#include "rules/rule.h"

/* What a printer supplies, and so where a template may have it. */
typedef enum {
    PRINTS_FRAGMENT,    /* part of a name */
    PRINTS_INSTRUCTION, /* an opcode and its first operands */
    PRINTS_OPERANDS,    /* any number of them */
    PRINTS_FLAGS,       /* of the next register */
} printer_role;

typedef struct {
    const char *name;
    const char *parameters; /* a letter for each: `t` for a type, `a` for an access descriptor, `n` for any number */
    printer_role role;
    const char *shape; /* of the explicit operands that it supplies, as in mir/description.h */
} printer_signature;

typedef struct {
    const mir_description *machine;
    const printer_signature *printers[RULE_MAX_PRINTERS]; /* for each of rule_set.printers; NULL if it is unknown */
    const char *own_class;                                /* optional: one that the target replaces by one of LLVM's */
    feature_set never_selected; /* a tile that needs one of these only describes what LLVM selects */
} template_target;

/* The entries before `first` are known to be right, but for how they fit the operands that follow. */
bool templates_fit(const rule_set *set, uint32_t first, const template_target *target, diag *error);
