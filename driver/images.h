/* The built-in rules, compiled while eqsel is built. */
#pragma once

typedef struct {
    const char *target;
    const char *start, *end; /* as rules_save gives them */
} rule_image;

/* Ends with a zeroed entry. */
extern const rule_image rule_images[];
