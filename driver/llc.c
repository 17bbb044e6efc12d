#include "driver/llc.h"

#include "support/process.h"

#include <ctype.h>
#include <stdlib.h>

enum { LLC_VERSION = 22 };

static const char *program_of(const llc_options *options) {
    return options->program ? options->program : LLC_DEFAULT;
}

bool llc_check_version(const llc_options *options, diag *error) {
    static const char label[] = "LLVM version ";
    arena *mem = arena_new();
    string_vec words = {0};
    words_add(mem, &words, program_of(options), "--version", NULL);
    text output = {.mem = mem};
    bool ok = process_check(words, &output, error);
    const char *found = strstr(text_string(&output), label);
    long version = found ? strtol(found + strlen(label), NULL, 10) : 0;
    if (ok && !found)
        ok = diag_fail(error, "'%s' is not LLVM's llc", words.items[0]);
    else if (ok && version != LLC_VERSION)
        ok = diag_fail(error, "'%s' is from LLVM %ld", words.items[0], version);
    if (!ok)
        diag_fail(error, "%s\nnote: eqsel needs llc from LLVM %d: install the package llvm-%d, or name it with --llc",
                  error->message, LLC_VERSION, LLC_VERSION);
    arena_free(mem);
    return ok;
}

static void add_setting(arena *mem, string_vec *words, const char *flag, const char *value) {
    if (value)
        vec_push(mem, words, arena_printf(mem, "%s=%s", flag, value));
}

string_vec llc_command_line(arena *mem, const llc_options *options, string_vec flags) {
    string_vec words = {0};
    words_add(mem, &words, program_of(options), arena_printf(mem, "-O%u", options->level), "-o", "-", NULL);
    /* At -O0, AArch64 would run GlobalISel before the place where we cut in. */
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

static const char *next_line(const char *line) {
    line = strchrnul(line, '\n');
    return line + (*line != '\0');
}

static int line_length(const char *line) {
    return (int)strcspn(line, "\r\n");
}

static void add_warnings(arena *mem, const char *messages, string_vec *warnings) {
    enum { MOST_WARNINGS = 1000 };
    for (const char *line = messages; *line && warnings->count < MOST_WARNINGS; line = next_line(line)) {
        const char *warning = arena_printf(mem, "llc: %.*s", line_length(line), line);
        bool known = line_length(line) == 0;
        vec_each (earlier, warnings)
            known |= !strcmp(*earlier, warning);
        if (!known)
            vec_push(mem, warnings, warning);
    }
}

/* The part of llc's messages that says what went wrong, without dumps of code or of its stack. */
static const char *cause_in(arena *mem, const char *messages, int status) {
    const char *first = strstr(messages, "*** Bad machine code");
    first = first ? first : messages;
    const char *end = strstr(first, "PLEASE submit a bug report");
    size_t length = end ? (size_t)(end - first) : strlen(first);
    while (length && isspace((unsigned char)first[length - 1]))
        length--;
    if (length)
        return arena_strndup(mem, first, length);
    if (status > PROCESS_SIGNALLED)
        return arena_printf(mem, "it ended with the signal '%s'", strsignal(status - PROCESS_SIGNALLED));
    return arena_printf(mem, "it exited with status %d", status);
}

/* Reads "FILE:LINE:COLUMN: error: MESSAGE". */
static bool as_syntax_error(const ir_input *input, const char *cause, diag *error) {
    static const char label[] = ": error: ";
    const char *file = input->is_file ? input->name : "<stdin>";
    for (const char *found = cause; (found = strstr(found, file)); found++) {
        char *rest = strchr(found + strlen(file), ':');
        if (!rest || !isdigit((unsigned char)rest[1]))
            continue;
        source_position where = {input->name, (uint32_t)strtoul(rest + 1, &rest, 10), 0};
        if (*rest == ':')
            where.column = (uint32_t)strtoul(rest + 1, &rest, 10);
        if (!strncmp(rest, label, strlen(label))) {
            diag_fail_at(error, where, "%.*s", line_length(rest + strlen(label)), rest + strlen(label));
            return true;
        }
    }
    return false;
}

/* The verifier gives no position, but quotes instructions, the offender last. Gives 0 unless one matches one line. */
static uint32_t line_of_quotation(const ir_input *input, const char *cause) {
    const char *offender = NULL;
    for (const char *line = next_line(cause); line[0] == ' '; line = next_line(line)) {
        const char *quoted = line + strspn(line, " ");
        size_t length = (size_t)line_length(quoted);
        const char *found = memmem(input->bytes, input->size, quoted, length);
        if (found && !memmem(found + 1, input->size - (size_t)(found + 1 - input->bytes), quoted, length))
            offender = found;
    }
    uint32_t number = offender != NULL;
    for (const char *next = input->bytes; offender && next < offender; next++)
        number += *next == '\n';
    return number;
}

static bool fail_on_ir(const ir_input *input, const char *cause, diag *error) {
    source_position where = {.file = input->name};
    const char *verdict = strstr(cause, "input module cannot be verified");
    if (verdict) {
        where.line = input_is_bitcode(input) ? 0 : line_of_quotation(input, cause);
        const char *end = memrchr(cause, '\n', (size_t)(verdict - cause));
        diag_fail_at(error, where, "invalid IR: %.*s", (int)((end ? end : verdict) - cause), cause);
    } else if (!as_syntax_error(input, cause, error)) {
        diag_fail_at(error, where, "llc failed: %s", cause);
    }
    diag_quote(error, input->bytes);
    return false;
}

/* If llc itself is sound but fails, sets `cause`. */
static bool run(arena *mem, const llc_options *options, process child, string_vec *warnings, const char **cause,
                diag *error) {
    text messages = {.mem = mem};
    child.errors = &messages;
    int status = 0;
    bool started = process_run(&child, &status, error);
    if (started && status == 0) {
        add_warnings(mem, text_string(&messages), warnings);
        return true;
    }
    if (llc_check_version(options, error) && started)
        *cause = cause_in(mem, text_string(&messages), status);
    return false;
}

bool llc_run_ir(arena *mem, const llc_options *options, string_vec flags, const ir_input *input, text *output,
                string_vec *warnings, diag *error) {
    process child = {llc_command_line(mem, options, flags), input->bytes, input->is_file ? 0 : input->size, output,
                     NULL};
    words_add(mem, &child.words, "-x=ir", input->is_file ? input->name : "-", NULL);
    const char *cause = NULL;
    return run(mem, options, child, warnings, &cause, error) || (cause && fail_on_ir(input, cause, error));
}

bool llc_run_mir(arena *mem, const llc_options *options, string_vec flags, const char *name, const text *mir,
                 text *output, string_vec *warnings, diag *error) {
    process child = {llc_command_line(mem, options, flags), text_string(mir), mir->length, output, NULL};
    /* The IR at its head has been verified once already. */
    words_add(mem, &child.words, options->verify ? "-verify-machineinstrs" : "-disable-verify", "-x=mir", "-", NULL);
    const char *cause = NULL;
    if (run(mem, options, child, warnings, &cause, error))
        return true;
    return cause && diag_fail_at(error, (source_position){.file = name},
                                 "llc failed on the Machine IR, which --emit=mir shows\n%s", cause);
}
