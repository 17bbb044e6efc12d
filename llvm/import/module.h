/* A parsed module, with everything that cannot be read from it without changing LLVM's context. Threads share it. */
#pragma once
#include "llvm/import.h"
#include "llvm/import/pointer_map.h"

#include <llvm-c/Core.h>

/* LLVM's attributes that have no string for a key, and that we or the targets look at, in alphabetical order. */
/* clang-format off */
#define KNOWN_ATTRIBUTES(X) \
    X(align) X(alignstack) X(byref) X(byval) X(cold) X(convergent) X(dereferenceable) X(elementtype) \
    X(hot) X(inalloca) X(inreg) \
    X(memory) X(minsize) X(naked) X(nest) X(noalias) X(nobuiltin) X(nocf_check) X(noimplicitfloat) X(nonlazybind) \
    X(norecurse) X(noredzone) X(noreturn) X(noundef) X(nounwind) X(null_pointer_is_valid) X(optnone) X(optsize) \
    X(preallocated) X(range) X(returned) X(returns_twice) X(safestack) X(sanitize_address) X(sanitize_hwaddress) \
    X(sanitize_memtag) X(shadowcallstack) X(signext) X(speculative_load_hardening) X(sret) X(ssp) X(sspreq) \
    X(sspstrong) X(strictfp) X(swiftasync) X(swifterror) X(swiftself) X(uwtable) X(zeroext)
/* clang-format on */

typedef enum {
    ATTRIBUTE_UNKNOWN,
#define ENUMERATOR(name) ATTRIBUTE_##name,
    KNOWN_ATTRIBUTES(ENUMERATOR)
#undef ENUMERATOR
} known_attribute;
enum { ATTRIBUTE_COUNT = ATTRIBUTE_zeroext + 1 };

extern const char *const import_attribute_names[ATTRIBUTE_COUNT];

/* From `low` up to, but not including, `high`. It may wrap. */
typedef struct {
    uint64_t low, high;
} value_range;

/* An instruction and its metadata. */
typedef struct {
    LLVMValueRef ref; /* NULL once it is erased */
    const value_range *range;
    const ir_alias_tag *alias_tag; /* of a load or a store */
    const uint32_t *weights;       /* one for each successor */
    uint32_t location;
    uint8_t log_alignment; /* of the pointer that it loads */
    bool invariant : 1, nontemporal : 1, noundef : 1, unclobbered : 1, uniform : 1, unpredictable : 1;
    bool orders_local : 1; /* a fence that orders only a GPU's local memory */
} instruction_notes;

typedef struct intrinsic_translation intrinsic_translation;

typedef struct {
    uint32_t number; /* among the unnamed ones */
    bool dso_local;
    int64_t absolute;
    const intrinsic_translation *translation; /* of an intrinsic that has one */
} global_notes;

typedef struct {
    LLVMValueRef ref;
    ir_function_summary summary;
    VEC(instruction_notes) instructions;
    VEC(ir_attribute) metadata; /* the attachments that say how a GPU kernel starts, as lists of numbers */
} function_notes;

struct ir_module {
    arena *mem;
    LLVMContextRef context;
    LLVMModuleRef ref;
    const char *triple, *data_layout;
    bool is_arm, is_amdgpu;
    bool is_executable; /* position-independent code in it is not for a shared library */
    VEC(function_notes) functions;
    pointer_map globals; /* to global_notes */
    pointer_map ranges;  /* from an attribute to its value_range */
    string_vec scopes;   /* by LLVM's number; NULL for the default */
    index_vec locations;
    unsigned attribute_kinds[ATTRIBUTE_COUNT]; /* LLVM's numbers */
    uint8_t *known_attributes;                 /* the inverse */
};

/* Fills in `functions`, `globals`, `locations` and `is_executable`, and names the allocas. */
void import_take_notes(ir_module *module);
/* Finds what LLVM-C has no getter for: dso_local, the bounds of range attributes, and the names of sync scopes. */
void import_scan_text(ir_module *module, const char *source);
/* NULL if the intrinsic stays a call. */
const intrinsic_translation *import_find_translation(unsigned intrinsic);
