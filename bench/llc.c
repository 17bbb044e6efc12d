#include "bench/llc.h"

#include "support/words.h"

static void add_setting(arena *mem, string_vec *words, const char *flag, const char *value) {
    if (value)
        vec_push(mem, words, arena_printf(mem, "%s=%s", flag, value));
}

string_vec llc_command_line(arena *mem, const codegen_options *options, string_vec flags) {
    string_vec words = {0};
    words_add(mem, &words, "llc-22", arena_printf(mem, "-O%u", options->level), "-o", "-", NULL);
    /* At -O0, AArch64 would run GlobalISel. */
    if (options->level == 0)
        vec_push(mem, &words, "-global-isel=0");
    add_setting(mem, &words, "-mtriple", options->triple);
    add_setting(mem, &words, "-mcpu", options->cpu);
    add_setting(mem, &words, "-mattr", options->features);
    add_setting(mem, &words, "-relocation-model", options->relocation_model);
    add_setting(mem, &words, "-code-model", options->code_model);
    add_setting(mem, &words, "-float-abi", options->float_abi);
    vec_each (flag, &options->extra_flags)
        vec_push(mem, &words, *flag);
    vec_each (flag, &flags)
        vec_push(mem, &words, *flag);
    return words;
}
