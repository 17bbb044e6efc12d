/* Finding rules that a corpus would gain from: docs/discover.md describes the stages. */
#pragma once
#include "bench/workload.h"
#include "driver/session.h"
#include "support/folder.h"

typedef struct {
    source_list sources; /* each is one program */
    codegen_options llc;
    string_vec clang_flags;
    session_options session;
    uint32_t searches; /* the most windows to search */
    uint32_t threads;  /* 0 for one on each core */
    const temporary_folder *folder;
    void (*progress)(const char *label, size_t done, size_t total);
} discovery_plan;

typedef struct {
    const char *kind;             /* "rule" or "refine" */
    const char *name, *from, *to; /* the last two are terms */
    const char *with;             /* a term that must be there too, or NULL */
    const char *when;             /* conditions, or NULL */
    string_vec programs;          /* those on which it pays */
    double gain;                  /* instructions saved for each operation that runs, as a mean over all the programs */
} discovered_rule;

typedef struct {
    uint32_t harvested, searched, candidates, proved; /* windows */
    VEC(discovered_rule) rules;                       /* proved, and paying; by programs, then gain */
} discoveries;

bool discover_rules(arena *mem, const discovery_plan *plan, discoveries *found, diag *error);
/* Appends its entry for a rule file. */
void discovered_rule_print(const discovered_rule *found, text *out);
