#include "bench/tune/hot.h"

#include "bench/tune/preview.h"

enum { MOST_GROUPS = 40, LEAST_SHARE_ONE_IN = 200 };

typedef struct {
    arena *mem;
    uint32_t program;
    program_functions *all;
} lister;

static void list_one(void *context, preview *function, const char *name) {
    (void)function;
    lister *self = context;
    vec_push(self->mem, self->all, (program_function){self->program, arena_strdup(self->mem, name)});
}

bool list_functions(const tuning *subject, const corpus *inputs, program_functions *all, diag *error) {
    lister self = {inputs->mem, .all = all};
    for (; self.program < inputs->files.count; self.program++)
        if (!preview_program(subject, &inputs->files.items[self.program], (preview_visitor){list_one, .context = &self},
                             error))
            return false;
    return true;
}

double total_cycles(const run_score *score, program_functions functions) {
    double total = 0;
    for (uint32_t index = 0; index < functions.count; index++)
        total += score->cycles[index];
    return total;
}

static bool has_group(function_groups groups, const char *name) {
    vec_each (group, &groups)
        if (!strcmp(group->name, name))
            return true;
    return false;
}

/* The hottest function that eqsel selects, and that has no group yet; or UINT32_MAX if none is hot. */
static uint32_t next_hottest(program_functions all, const char *const *names, const run_score *score,
                             function_groups groups) {
    uint32_t hottest = UINT32_MAX;
    double most = total_cycles(score, all) / (double)LEAST_SHARE_ONE_IN;
    for (uint32_t index = 0; index < all.count; index++) {
        if (score->cycles[index] > most && !score->is_llvms[index] && *names[index] &&
            !has_group(groups, names[index])) {
            hottest = index;
            most = score->cycles[index];
        }
    }
    return hottest;
}

function_groups find_hot_groups(arena *mem, program_functions all, const run_score *score, program_functions *hot) {
    const char **names = ARENA_ARRAY(mem, const char *, all.count);
    for (uint32_t index = 0; index < all.count; index++)
        names[index] = cost_section_name(mem, all.items[index].name);
    function_groups groups = {0};
    for (uint32_t first;
         groups.count < MOST_GROUPS && (first = next_hottest(all, names, score, groups)) != UINT32_MAX;) {
        function_group group = {names[first], .hottest = all.items[first]};
        for (uint32_t index = 0; index < all.count; index++) {
            if (strcmp(names[index], group.name) != 0 || score->is_llvms[index])
                continue;
            vec_push(mem, &group.members, hot->count);
            vec_push(mem, hot, all.items[index]);
            group.cycles += score->cycles[index];
        }
        vec_push(mem, &groups, group);
    }
    return groups;
}
