#include "driver/input.h"

#include "support/file.h"

#include <ctype.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/TargetMachine.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { INPUT_LIMIT = 1 << 30 };
static const LLVMAttributeIndex whole_function = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;

static bool starts_with(const ir_input *input, const char *prefix) {
    return !strncmp(input->bytes, prefix, strlen(prefix));
}

/* llc copies the path into a one-line comment, and takes one that starts with "@" for a file of arguments. */
static bool llc_can_open(const char *path) {
    for (const char *next = path; *next; next++)
        if (iscntrl((unsigned char)*next))
            return false;
    struct stat status;
    return !strchr("-@", path[0]) && strncmp(path, "/dev/", strlen("/dev/")) != 0 && stat(path, &status) == 0 &&
           S_ISREG(status.st_mode);
}

bool input_read(arena *mem, const char *path, ir_input *input, diag *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    text contents = {.mem = mem};
    if (!file_read(path, INPUT_LIMIT, &contents, error))
        return false;
    *input =
        (ir_input){strcmp(path, "-") ? path : "<stdin>", text_string(&contents), contents.length, llc_can_open(path)};
    if (starts_with(input, "\xff\xfe") || starts_with(input, "\xfe\xff"))
        return diag_fail_at(error, (source_position){.file = input->name}, "it is in UTF-16; save it as UTF-8");
    if (starts_with(input, byte_order_mark)) {
        input->bytes += strlen(byte_order_mark);
        input->size -= strlen(byte_order_mark);
        input->is_file = false;
    }
    return true;
}

bool input_is_bitcode(const ir_input *input) {
    return starts_with(input, "BC\xc0\xde") || starts_with(input, "\xde\xc0\x17\x0b");
}

static LLVMMemoryBufferRef buffer_of(const ir_input *input) {
    return LLVMCreateMemoryBufferWithMemoryRange(input->bytes, input->size, input->name, true);
}

static bool unreadable(const ir_input *input, char *message, diag *error) {
    diag_fail_at(error, (source_position){.file = input->name}, "cannot read it as LLVM IR: %s", message);
    LLVMDisposeMessage(message);
    return false;
}

/* Without a handler, LLVM prints its warnings. llc meets the same ones, and we pass those on. */
static void ignore_diagnostic(LLVMDiagnosticInfoRef info, void *context) {
    (void)info;
    (void)context;
}

static LLVMContextRef quiet_context(void) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
    return context;
}

/* Function bodies are not read. The context owns the module. */
static LLVMModuleRef open_bitcode(LLVMContextRef context, const ir_input *input, diag *error) {
    LLVMMemoryBufferRef buffer = buffer_of(input);
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMGetBitcodeModuleInContext(context, buffer, &module, &message)) {
        unreadable(input, message, error);
        LLVMDisposeMemoryBuffer(buffer);
    }
    return module;
}

static const char *bitcode_triple(arena *mem, const ir_input *input, diag *error) {
    LLVMContextRef context = quiet_context();
    LLVMModuleRef module = open_bitcode(context, input, error);
    const char *triple = module ? arena_strdup(mem, LLVMGetTarget(module)) : NULL;
    LLVMContextDispose(context);
    return triple;
}

/* Finds the words `target triple = "…"` outside comments and strings. They are nearly always in the first lines. */
static const char *text_triple(arena *mem, const char *next) {
    enum { LOOKAHEAD = 256 };
    while (*next) {
        if (!strncmp(next, "target", strlen("target"))) {
            char ahead[LOOKAHEAD];
            char triple[LOOKAHEAD];
            snprintf(ahead, sizeof ahead, "%.*s", LOOKAHEAD - 1, next);
            if (sscanf(ahead, "target triple = \"%255[^\"\n]", triple) == 1)
                return arena_strdup(mem, triple);
        }
        if (*next == ';' || *next == '"')
            next = strchrnul(next + 1, *next == ';' ? '\n' : '"');
        next += *next != '\0';
    }
    return "";
}

const char *input_triple(arena *mem, const ir_input *input, bool *stated, diag *error) {
    const char *triple = input_is_bitcode(input) ? bitcode_triple(mem, input, error) : text_triple(mem, input->bytes);
    *stated = !triple || triple[0];
    if (*stated)
        return triple;
    char *host = LLVMGetDefaultTargetTriple();
    triple = arena_strdup(mem, host);
    LLVMDisposeMessage(host);
    return triple;
}

static bool lists(const char *list, size_t list_length, const char *word) {
    size_t length = strlen(word);
    const char *end = list + list_length;
    for (const char *found = list; (found = memmem(found, (size_t)(end - found), word, length)); found++)
        if ((found == list || found[-1] == ',') && (found + length == end || found[length] == ','))
            return true;
    return false;
}

static bool all_functions_have(LLVMModuleRef module, const char *feature) {
    static const char key[] = "target-features";
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function)) {
        LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, whole_function, key, sizeof key - 1);
        unsigned length = 0;
        const char *list = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
        if (list && !LLVMIsDeclaration(function) && !lists(list, length, feature))
            return false;
    }
    return true;
}

const char *input_common_features(arena *mem, const ir_input *input, string_vec features) {
    LLVMContextRef context = quiet_context();
    diag ignored;
    LLVMModuleRef module = open_bitcode(context, input, &ignored);
    text common = {.mem = mem};
    vec_each (feature, &features)
        if (module && all_functions_have(module, *feature))
            text_printf(&common, "%s%s", common.length ? "," : "", *feature);
    LLVMContextDispose(context);
    return common.chars;
}

static unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static void add_optsize(LLVMContextRef context, LLVMModuleRef module) {
    LLVMAttributeRef optsize = LLVMCreateEnumAttribute(context, attribute_kind("optsize"), 0);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function) &&
            !LLVMGetEnumAttributeAtIndex(function, whole_function, attribute_kind("optnone")) &&
            !LLVMGetEnumAttributeAtIndex(function, whole_function, attribute_kind("optdebug")))
            LLVMAddAttributeAtIndex(function, whole_function, optsize);
}

bool input_mark_for_size(arena *mem, ir_input *input, diag *error) {
    LLVMContextRef context = quiet_context();
    LLVMMemoryBufferRef source = buffer_of(input);
    LLVMModuleRef module = NULL;
    char *message = NULL;
    bool ok = !LLVMParseIRInContext2(context, source, &module, &message) || unreadable(input, message, error);
    if (ok) {
        add_optsize(context, module);
        LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
        input->size = LLVMGetBufferSize(bitcode);
        input->bytes = arena_strndup(mem, LLVMGetBufferStart(bitcode), input->size);
        input->is_file = false;
        LLVMDisposeMemoryBuffer(bitcode);
    }
    LLVMContextDispose(context);
    LLVMDisposeMemoryBuffer(source);
    return ok;
}
