#include "bench/workload.h"

#include "support/file.h"
#include "support/process.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <strings.h>

static bool has_suffix(const char *path, const char *suffix) {
    return !strcasecmp(strrchr(path, '.'), suffix);
}

static bool find_machine(workload *result, diag *error) {
    result->machine = tools_for_triple(result->llc.triple);
    source_position where = {.file = result->name};
    if (!result->llc.triple[0])
        return diag_fail_at(error, where, "it states no target: name one with -mtriple");
    return result->machine ||
           diag_fail_at(error, where, "unsupported target '%s'; eqsel selects for aarch64, arm and amdgcn",
                        result->llc.triple);
}

static void add_language(arena *mem, const char *path, const workload *result, string_vec *words) {
    const char *cpu = result->llc.cpu ? result->llc.cpu : result->machine->cpu;
    if (has_suffix(path, ".hip")) {
        words_add(mem, words, "-x", "hip", "--cuda-device-only", arena_printf(mem, "--offload-arch=%s", cpu),
                  "-nogpuinc", "-nogpulib", NULL);
        return;
    }
    words_add(mem, words, arena_printf(mem, "--target=%s", result->llc.triple), arena_printf(mem, "-mcpu=%s", cpu),
              NULL);
    if (!strncmp(result->llc.triple, "thumb", strlen("thumb"))) /* to clang, the triple alone does not say so */
        words_add(mem, words, "-mthumb", NULL);
    if (strstr(result->llc.triple, "-none")) /* bare metal would find the host's headers */
        words_add(mem, words, "-ffreestanding", NULL);
    if (has_suffix(path, ".cl"))
        words_add(mem, words, "-x", "cl", "-nogpulib", "-Xclang", "-mlink-builtin-bitcode", "-Xclang",
                  "/usr/lib/clc/amdgcn-amd-amdhsa.bc", NULL);
    else /* Fusing a multiplication and an addition is left open to the selector, so it would let outputs differ. */
        words_add(mem, words, "-x", has_suffix(path, ".c") ? "c" : "c++", "-ffp-contract=off", NULL);
}

static bool is_kernel_source(const char *path) {
    return has_suffix(path, ".cl") || has_suffix(path, ".hip");
}

static bool run_clang(arena *mem, const char *path, string_vec flags, workload *result, ir_input *input, diag *error) {
    codegen_options *llc = &result->llc;
    if (!llc->triple)
        llc->triple = (is_kernel_source(path) ? &amdgpu_tools : &aarch64_tools)->triple;
    if (!find_machine(result, error))
        return false;
    string_vec words = {0};
    words_add(mem, &words, "clang-22",
              llc->for_least_size ? "-Oz"
              : llc->for_size     ? "-Os"
                                  : arena_printf(mem, "-O%u", llc->level),
              "-w", "-emit-llvm", "-c", "-o", "-", "-idirafter", "/usr/include", NULL);
    add_language(mem, path, result, &words);
    vec_each (flag, &flags)
        vec_push(mem, &words, *flag);
    words_add(mem, &words, "--", path, NULL);
    text bitcode = {.mem = mem};
    if (!process_check(words, &bitcode, error))
        return diag_fail_at(error, (source_position){.file = result->name}, "%s", arena_strdup(mem, error->message));
    *input = (ir_input){.name = result->name, .bytes = text_string(&bitcode), .size = bitcode.length};
    return true;
}

static const char *attribute_of(arena *mem, LLVMValueRef function, const char *key) {
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                                               key, (unsigned)strlen(key));
    unsigned length = 0;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return length ? arena_strndup(mem, value, length) : NULL;
}

/* clang keeps a callable twin of each OpenCL kernel, which would count it twice. */
static bool is_unused_twin(LLVMValueRef function) {
    static const char prefix[] = "__clang_ocl_kern_imp_";
    return !strncmp(LLVMGetValueName2(function, &(size_t){0}), prefix, strlen(prefix)) && !LLVMGetFirstUse(function);
}

static void note_symbol(arena *mem, LLVMValueRef global, workload *result) {
    const char *name = arena_strdup(mem, LLVMGetValueName2(global, &(size_t){0}));
    LLVMLinkage linkage = LLVMGetLinkage(global);
    if (LLVMIsDeclaration(global) || linkage == LLVMAvailableExternallyLinkage) {
        vec_push(mem, &result->undefined, name);
        result->needs_cxx_library |= !strncmp(name, "_Z", strlen("_Z")) || !strncmp(name, "__gxx", strlen("__gxx"));
    } else if (linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage) {
        vec_push(mem, &result->defined, name);
    }
}

static void survey_symbols(arena *mem, LLVMModuleRef parsed, workload *result) {
    for (LLVMValueRef each = LLVMGetFirstFunction(parsed); each; each = LLVMGetNextFunction(each))
        note_symbol(mem, each, result);
    for (LLVMValueRef each = LLVMGetFirstGlobal(parsed); each; each = LLVMGetNextGlobal(each))
        note_symbol(mem, each, result);
    for (LLVMValueRef each = LLVMGetFirstGlobalAlias(parsed); each; each = LLVMGetNextGlobalAlias(each))
        note_symbol(mem, each, result);
}

/* Gives whether it deleted any. */
static bool survey_functions(arena *mem, LLVMModuleRef parsed, workload *result) {
    bool changed = false;
    for (LLVMValueRef next, function = LLVMGetFirstFunction(parsed); function; function = next) {
        next = LLVMGetNextFunction(function);
        if (is_unused_twin(function)) {
            LLVMDeleteFunction(function);
            changed = true;
        } else if (!LLVMIsDeclaration(function)) {
            result->is_program |= !strcmp(LLVMGetValueName2(function, &(size_t){0}), "main");
            result->cpu = result->cpu ? result->cpu : attribute_of(mem, function, "target-cpu");
            result->features = result->features ? result->features : attribute_of(mem, function, "target-features");
        }
    }
    return changed;
}

static void replace_by_bitcode(arena *mem, LLVMModuleRef parsed, ir_input *input) {
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(parsed);
    size_t size = LLVMGetBufferSize(bitcode);
    *input = (ir_input){input->name, arena_strndup(mem, LLVMGetBufferStart(bitcode), size), size};
    LLVMDisposeMemoryBuffer(bitcode);
}

/* The code generator places a fault better than LLVM's C interface does, so it is asked to explain. */
static bool fail_on_input(arena *mem, const ir_input *input, const workload *result, const char *cause, diag *error) {
    string_vec warnings = {0};
    host_module *parsed = host_module_open(mem, input->name, input->bytes, input->size, &result->llc, &warnings, error);
    if (parsed)
        host_module_free(parsed);
    return parsed && diag_fail_at(error, (source_position){.file = input->name}, "%s", cause);
}

static void add_attribute(LLVMValueRef function, const char *name) {
    LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
    LLVMAddAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(context, LLVMGetEnumAttributeKindForName(name, strlen(name)), 0));
}

static bool has_attribute(LLVMValueRef function, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                       LLVMGetEnumAttributeKindForName(name, strlen(name))) != NULL;
}

/* llc has no -Os. Gives whether it marked the functions. */
static bool mark_for_size(LLVMModuleRef parsed, const codegen_options *options) {
    for (LLVMValueRef each = LLVMGetFirstFunction(parsed); each && options->for_size;
         each = LLVMGetNextFunction(each)) {
        if (LLVMIsDeclaration(each) || has_attribute(each, "optnone") || has_attribute(each, "optdebug"))
            continue;
        add_attribute(each, "optsize");
        if (options->for_least_size)
            add_attribute(each, "minsize");
    }
    return options->for_size;
}

/* The input is left as it is where possible: writing it again would reorder uses, which changes llc's code. */
static bool read_module(arena *mem, ir_input *input, workload *result, diag *error) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef source = LLVMCreateMemoryBufferWithMemoryRangeCopy(input->bytes, input->size, input->name);
    LLVMModuleRef parsed = NULL;
    char *message = NULL;
    bool ok = !LLVMParseIRInContext(context, source, &parsed, &message) &&
              !LLVMVerifyModule(parsed, LLVMReturnStatusAction, &message);
    if (ok) {
        if (!result->llc.triple)
            result->llc.triple = arena_strdup(mem, LLVMGetTarget(parsed));
        survey_symbols(mem, parsed, result);
        bool marked = mark_for_size(parsed, &result->llc);
        if (survey_functions(mem, parsed, result) || marked)
            replace_by_bitcode(mem, parsed, input);
    } else {
        fail_on_input(mem, input, result, message, error);
    }
    LLVMDisposeMessage(message);
    LLVMContextDispose(context);
    return ok;
}

static void fill_in_defaults(arena *mem, workload *result) {
    codegen_options *llc = &result->llc;
    if (!llc->cpu)
        llc->cpu = result->cpu ? result->cpu : result->machine->cpu;
    if (!result->cpu)
        result->cpu = llc->cpu;
    result->is_program &= result->machine->qemu != NULL;
    if (!llc->relocation_model)
        llc->relocation_model = "pic";
    if (llc->features)
        result->features =
            result->features ? arena_printf(mem, "%s,%s", result->features, llc->features) : llc->features;
}

bool workload_prepare(arena *mem, workload_source source, const codegen_options *llc, string_vec clang_flags,
                      const char *stem, workload *result, diag *error) {
    *result = (workload){.name = source.name, .ir = arena_printf(mem, "%s.ir", stem), .llc = *llc};
    if (source.triple && (source.packages || !llc->triple))
        result->llc.triple = source.triple;
    string_vec flags = {0};
    vec_each (flag, &source.flags)
        if (strncmp(*flag, "-m", strlen("-m")) != 0 || (!llc->triple && !llc->cpu))
            vec_push(mem, &flags, *flag);
    vec_each (flag, &clang_flags)
        vec_push(mem, &flags, *flag);
    ir_input input;
    bool is_ir = has_suffix(source.path, ".ll") || has_suffix(source.path, ".bc");
    if (!(is_ir ? input_read(mem, source.path, &input, error)
                : run_clang(mem, source.path, flags, result, &input, error)) ||
        !read_module(mem, &input, result, error) || !find_machine(result, error))
        return false;
    fill_in_defaults(mem, result);
    return file_write(result->ir, input.bytes, input.size, error);
}
