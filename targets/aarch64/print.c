/* The Machine IR of calls, returns and frames. */
#include "targets/aarch64/internal.h"

typedef struct {
    const char *suffix; /* of the opcodes that move it, as in LDRWui */
    int bytes;
} stack_access;

static stack_access access_for(ir_type type, uint16_t bank) {
    uint32_t size = ir_size(type);
    bool is_general = bank == BANK_GPR || bank == BANK_ZERO;
    if (is_general && size <= 16)
        return size <= 8 ? (stack_access){"BB", 1} : (stack_access){"HH", 2};
    if (is_general)
        return size <= 32 ? (stack_access){"W", 4} : (stack_access){"X", 8};
    if (size > 32 || bank == BANK_VEC)
        return size <= 64 ? (stack_access){"D", 8} : (stack_access){"Q", 16};
    return size <= 16 ? (stack_access){"H", 2} : (stack_access){"S", 4};
}

void aarch64_print_stack_parameter(printer *out, vreg result, const argument_location *location) {
    stack_access access = access_for(printed_register(out, result)->type, location->place);
    print_line(out, "{v} = LDR{s}ui %fixed-stack.{d}, 0 :: (load (s{d}) from %fixed-stack.{d})", result, access.suffix,
               location->slot, 8 * access.bytes, location->slot);
}

/* A narrow argument has a whole doubleword to itself. Stores that fill them are adjacent, and so can pair. */
static void print_padded_argument(printer *out, vreg value, const argument_location *location, const char *base) {
    const char *wide = "$xzr";
    if (location->place != BANK_ZERO) {
        const char *any = print_scratch(out, "gpr64");
        wide = print_scratch(out, "gpr64");
        print_line(out, "{s} = IMPLICIT_DEF", any);
        print_line(out, "{s} = INSERT_SUBREG {s}, {v}, %subreg.sub_32", wide, any, value);
    }
    print_line(out, "STRXui {s}, {s}, {d} :: (store (s64) into stack + {d})", wide, base, (int)location->offset / 8,
               location->offset);
}

static void print_stack_arguments(printer *out, const machine_call *call) {
    const char *base = print_scratch(out, "gpr64sp");
    print_line(out, "{s} = COPY $sp", base);
    for (uint32_t i = 0; i < call->layout->arguments.count; i++) {
        const argument_location *location = &call->layout->arguments.items[i];
        if (location->reg)
            continue;
        const ir_argument *part = &call->signature->arguments.items[i];
        bool is_general = location->place == BANK_GPR || location->place == BANK_ZERO;
        if (is_general && ir_size(part->type) <= 32 && !(part->attributes & IR_IN_ARRAY)) {
            print_padded_argument(out, call->arguments[i], location, base);
            continue;
        }
        stack_access access = access_for(part->type, location->place);
        print_line(out, "STR{s}ui {v}, {s}, {d} :: (store (s{d}) into stack + {d})", access.suffix, call->arguments[i],
                   base, (int)location->offset / access.bytes, 8 * access.bytes, location->offset);
    }
}

static void print_tail_arguments(printer *out, const machine_call *call) {
    for (uint32_t i = 0; i < call->layout->arguments.count; i++) {
        const argument_location *location = &call->layout->arguments.items[i];
        if (location->reg || is_already_on_stack(out, call->arguments[i], location->offset))
            continue;
        stack_access access = access_for(call->signature->arguments.items[i].type, location->place);
        print_line(out, "STR{s}ui {v}, %fixed-stack.{d}, 0 :: (store (s{d}) into %fixed-stack.{d})", access.suffix,
                   call->arguments[i], location->slot, 8 * access.bytes, location->slot);
    }
}

void aarch64_print_call(printer *out, const machine_call *call) {
    static const call_spelling spelling = {"csr_aarch64_aapcs", "tcgpr64", "BLR"};
    if (call->tail) {
        print_tail_arguments(out, call);
        print_call_instruction(out, call, &spelling);
        return;
    }
    print_line(out, "ADJCALLSTACKDOWN {d}, 0, implicit-def dead $sp, implicit $sp", call->layout->stack_size);
    if (call->layout->stack_size)
        print_stack_arguments(out, call);
    print_call_instruction(out, call, &spelling);
    print_line(out, "ADJCALLSTACKUP {d}, 0, implicit-def dead $sp, implicit $sp", call->layout->stack_size);
    print_result_copies(out, call);
}

void aarch64_print_return(printer *out) {
    print(out, "RET_ReallyLR");
    print_returned_uses(out, " ");
    print_end_line(out);
}

void aarch64_print_guard_check(printer *out, uint32_t slot, uint32_t failure) {
    const char *kept = print_scratch(out, "gpr64");
    const char *expected = print_scratch(out, "gpr64common");
    print_line(out, "{s} = LDRXui %stack.{d}, 0 :: (volatile load (s64) from %stack.{d})", kept, slot, slot);
    print_line(out, "{s} = LOAD_STACK_GUARD :: (dereferenceable invariant load (s64) from @__stack_chk_guard)",
               expected);
    print_line(out, "{s} = SUBSXrr {s}, {s}, implicit-def $nzcv", print_scratch(out, "gpr64"), expected, kept);
    print_line(out, "Bcc 1, %bb.{d}, implicit $nzcv", failure);
}
