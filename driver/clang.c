#include "driver/clang.h"

#include "support/process.h"

static bool starts_with(const char *string, const char *prefix) {
    return !strncmp(string, prefix, strlen(prefix));
}

static bool has_word(string_vec words, const char *word) {
    vec_each (each, &words)
        if (!strcmp(*each, word))
            return true;
    return false;
}

/* Every word is quoted, with backslashes for escapes, and may span lines. Gives the end of the job's line. */
static const char *read_job(arena *mem, const char *line, clang_job *job) {
    const char *next = line;
    while (starts_with(next, " \"")) {
        text word = {.mem = mem};
        for (next += strlen(" \""); *next && *next != '"'; next++) {
            next += *next == '\\' && next[1];
            text_putc(&word, *next);
        }
        next += *next != '\0';
        vec_push(mem, &job->words, text_string(&word));
    }
    job->as_printed = arena_strndup(mem, line, (size_t)(next - line));
    bool is_compiler = job->words.count > 1 && !strcmp(job->words.items[1], "-cc1");
    job->generates_code = is_compiler && (has_word(job->words, "-emit-obj") || has_word(job->words, "-S"));
    job->defers_code = is_compiler && (has_word(job->words, "-flto=full") || has_word(job->words, "-flto=thin")) &&
                       has_word(job->words, "-emit-llvm-bc");
    return strchrnul(next, '\n');
}

static void read_plan(arena *mem, const char *line, clang_plan *plan) {
    while (*line) {
        const char *end = strchrnul(line, '\n');
        const char *copy = arena_strndup(mem, line, (size_t)(end - line));
        if (starts_with(line, " \"")) {
            vec_push(mem, &plan->jobs, (clang_job){0});
            end = read_job(mem, line, &vec_last(&plan->jobs));
        } else if (strstr(copy, "warning: ") || strstr(copy, "note: ")) {
            text_printf(&plan->warnings, "%s\n", copy);
        } else if (line[0] != ' ') {
            text_printf(&plan->banner, "%s\n", copy);
        }
        line = end + (*end != '\0');
    }
}

bool clang_plan_jobs(arena *mem, string_vec arguments, const char *folder, clang_plan *plan, diag *error) {
    *plan = (clang_plan){.banner = {.mem = mem}, .warnings = {.mem = mem}};
    text answers = {.mem = mem};
    text printed = {.mem = mem};
    process child = {.input = "", .output = &answers, .errors = &printed};
    words_add(mem, &child.words, "env", arena_printf(mem, "TMPDIR=%s", folder), CLANG_PROGRAM, "-###", NULL);
    vec_each (argument, &arguments)
        vec_push(mem, &child.words, *argument);
    int status = 0;
    if (!process_run(&child, &status, error))
        return false;
    if (status == 0)
        read_plan(mem, text_string(&printed), plan);
    return true;
}

/* Most of clang's flags are recorded in the IR. These are not. One that ends with "=" keeps its value. */
static const struct {
    const char *clang, *llc; /* llc is NULL if eqsel cannot honour it */
} back_end_flags[] = {
    {"-ffunction-sections", "-function-sections"},
    {"-fdata-sections", "-data-sections"},
    {"-fno-unique-section-names", "-unique-section-names=0"},
    {"-fseparate-named-sections", "-separate-named-sections"},
    {"-faddrsig", "-addrsig"},
    {"-ffp-contract=fast", "-fp-contract=fast"},
    {"-fno-use-init-array", "-use-ctors"},
    {"-fno-zero-initialized-in-bss", "-nozero-initialized-in-bss"},
    {"-fstack-size-section", "-stack-size-section"},
    {"-fforce-dwarf-frame", "-force-dwarf-frame-section"},
    {"-fno-verbose-asm", "-asm-verbose=0"},
    {"-no-integrated-as", "-no-integrated-as"},
    {"-gstrict-dwarf", "-strict-dwarf"},
    {"-debugger-tuning=", "-debugger-tune="},
    {"-exception-model=", NULL},
    {"-fbasic-block-address-map", NULL},
    {"-fbasic-block-sections=", NULL},
    {"-femulated-tls", NULL},
    {"-fsplit-machine-functions", NULL},
    {"-fxray-instrument", NULL},
    {"-global-isel=", NULL},
    {"-mtls-size=", NULL},
    {"-stack-usage-file", NULL},
};

/* Gives whether the flag is in the table. */
static bool translate_flag(arena *mem, clang_split *split, const char *flag) {
    for (size_t index = 0; index < COUNT_OF(back_end_flags); index++) {
        const char *known = back_end_flags[index].clang;
        if (!starts_with(flag, known) || (flag[strlen(known)] && known[strlen(known) - 1] != '='))
            continue;
        if (back_end_flags[index].llc)
            vec_push(mem, &split->llc.extra_flags,
                     arena_printf(mem, "%s%s", back_end_flags[index].llc, flag + strlen(known)));
        else
            split->unsupported = flag;
        return true;
    }
    return false;
}

static bool is_usual_abi(const char *name) {
    return !strcmp(name, "aapcs") || !strcmp(name, "aapcs-linux");
}

/* Flags whose value is the next word. */
static void translate_pair(arena *mem, clang_split *split, const char *flag, const char *value) {
    if (!strcmp(flag, "-mrelocation-model"))
        split->llc.relocation_model = value;
    else if (!strcmp(flag, "-mfloat-abi"))
        split->llc.float_abi = value;
    else if (!strcmp(flag, "-target-cpu"))
        split->llc.cpu = value;
    else if (!strcmp(flag, "-target-feature"))
        vec_push(mem, &split->features, value);
    else if (!strcmp(flag, "-target-abi") && !is_usual_abi(value))
        split->unsupported = arena_printf(mem, "-mabi=%s", value);
    else if (!strcmp(flag, "-mllvm"))
        vec_push(mem, &split->llc.extra_flags, value);
    else if (!strcmp(flag, "-meabi") || !strcmp(flag, "-split-dwarf-file") || !strcmp(flag, "-split-dwarf-output"))
        vec_push(mem, &split->llc.extra_flags, arena_printf(mem, "%s=%s", flag, value));
}

/* Under -Os and -Oz, clang has marked each function. */
static uint32_t level_of(const char *flag) {
    switch (flag[strlen("-O")]) {
    case '0': return 0;
    case '\0':
    case '1':
    case 'g': return 1;
    case '2':
    case 's':
    case 'z': return 2;
    default: return 3;
    }
}

clang_split clang_split_job(arena *mem, const clang_job *job) {
    clang_split split = {.source = vec_last(&job->words), .output = "-", .llc = {.relocation_model = "pic"}};
    for (uint32_t index = 0; index < job->words.count; index++) {
        const char *word = job->words.items[index];
        const char *next = index + 1 < job->words.count ? job->words.items[index + 1] : "";
        if (!strcmp(word, "-o")) {
            split.output = next;
            words_add(mem, &split.front_end, "-o", "-", NULL);
            index++;
        } else if (!strcmp(word, "-emit-obj") || !strcmp(word, "-S")) {
            split.as_object = !strcmp(word, "-emit-obj");
            vec_push(mem, &split.front_end, "-emit-llvm-bc");
        } else {
            vec_push(mem, &split.front_end, word);
            if (starts_with(word, "-O"))
                split.llc.level = level_of(word);
            else if (!translate_flag(mem, &split, word))
                translate_pair(mem, &split, word, next);
        }
    }
    return split;
}
