/* The Machine IR of calls, returns and frames. */
#include "targets/arm/internal.h"

#define ALWAYS "14, $noreg"

enum { LARGEST_WORD_OFFSET = 4095, LARGEST_FLOAT_OFFSET = 1020 };

static int size_on_stack(const machine_register *reg) {
    uint32_t size = ir_size(reg->type);
    return size > 64 ? 128 : size > 32 || reg->place == BANK_VEC ? 64 : 32;
}

static const char *print_incoming_address(printer *out, const argument_location *location) {
    const char *address = print_scratch(out, "gpr");
    print_line(out, "{s} = ADDri %fixed-stack.{d}, 0, " ALWAYS ", $noreg", address, location->slot);
    return address;
}

void arm_print_stack_parameter(printer *out, vreg result, const argument_location *location) {
    const machine_register *reg = printed_register(out, result);
    int size = size_on_stack(reg);
    if (size == 128) {
        const char *address = print_incoming_address(out, location);
        print(out, "{v} = VLDMQIA {s}", result, address);
    } else {
        const char *opcode = reg->place == BANK_GPR ? "LDRi12" : size == 32 ? "VLDRS" : "VLDRD";
        print(out, "{v} = {s} %fixed-stack.{d}, 0", result, opcode, location->slot);
    }
    print_line(out, ", " ALWAYS " :: (load (s{d}) from %fixed-stack.{d}, align 4)", size, location->slot);
}

static const char *print_sum(printer *out, const char *base, int offset) {
    const char *distance = print_scratch(out, "gpr");
    const char *sum = print_scratch(out, "gpr");
    print_line(out, "{s} = MOVi32imm {d}", distance, offset);
    print_line(out, "{s} = ADDrr {s}, {s}, " ALWAYS ", $noreg", sum, base, distance);
    return sum;
}

static void print_stack_argument(printer *out, vreg value, const char *base, int position) {
    const machine_register *reg = printed_register(out, value);
    int size = size_on_stack(reg);
    int offset = position;
    if (offset > (reg->place == BANK_GPR ? LARGEST_WORD_OFFSET : size == 128 ? 0 : LARGEST_FLOAT_OFFSET)) {
        base = print_sum(out, base, offset);
        offset = 0;
    }
    if (reg->place == BANK_GPR)
        print(out, "STRi12 {v}, {s}, {d}", value, base, offset);
    else if (size == 128)
        print(out, "VSTMQIA {v}, {s}", value, base);
    else
        print(out, "VSTR{s} {v}, {s}, {d}", size == 32 ? "S" : "D", value, base, offset / 4);
    print_line(out, ", " ALWAYS " :: (store (s{d}) into stack + {d}, align 4)", size, position);
}

static void print_stack_arguments(printer *out, const machine_call *call) {
    const char *base = print_scratch(out, "gpr");
    print_line(out, "{s} = COPY $sp", base);
    for (uint32_t i = 0; i < call->layout->arguments.count; i++)
        if (!call->layout->arguments.items[i].reg)
            print_stack_argument(out, call->arguments[i], base, (int)call->layout->arguments.items[i].offset);
}

static void print_tail_arguments(printer *out, const machine_call *call) {
    for (uint32_t i = 0; i < call->layout->arguments.count; i++) {
        const argument_location *location = &call->layout->arguments.items[i];
        if (location->reg || is_already_on_stack(out, call->arguments[i], location->offset))
            continue;
        const machine_register *reg = printed_register(out, call->arguments[i]);
        int size = size_on_stack(reg);
        if (size == 128) {
            const char *address = print_incoming_address(out, location);
            print(out, "VSTMQIA {v}, {s}", call->arguments[i], address);
        } else {
            const char *opcode = reg->place == BANK_GPR ? "STRi12" : size == 32 ? "VSTRS" : "VSTRD";
            print(out, "{s} {v}, %fixed-stack.{d}, 0", opcode, call->arguments[i], location->slot);
        }
        print_line(out, ", " ALWAYS " :: (store (s{d}) into %fixed-stack.{d}, align 4)", size, location->slot);
    }
}

void arm_print_call(printer *out, const machine_call *call) {
    static const call_spelling spelling = {"csr_aapcs", "tcgpr", "BLX"};
    if (call->tail) {
        print_tail_arguments(out, call);
        print_call_instruction(out, call, &spelling);
        return;
    }
    int stack_size = (int)call->layout->stack_size;
    print_line(out, "ADJCALLSTACKDOWN {d}, 0, " ALWAYS ", implicit-def dead $sp, implicit $sp", stack_size);
    if (stack_size)
        print_stack_arguments(out, call);
    print_call_instruction(out, call, &spelling);
    print_line(out, "ADJCALLSTACKUP {d}, -1, " ALWAYS ", implicit-def dead $sp, implicit $sp", stack_size);
    print_result_copies(out, call);
}

void arm_print_return(printer *out) {
    print(out, "BX_RET " ALWAYS);
    print_returned_uses(out, ", ");
    print_end_line(out);
}

void arm_print_guard_check(printer *out, uint32_t slot, uint32_t failure) {
    const char *kept = print_scratch(out, "gpr");
    const char *expected = print_scratch(out, "gpr");
    print_line(out, "{s} = LDRi12 %stack.{d}, 0, " ALWAYS " :: (volatile load (s32) from %stack.{d})", kept, slot,
               slot);
    print_line(out, "{s} = LOAD_STACK_GUARD :: (dereferenceable invariant load (s32) from @__stack_chk_guard)",
               expected);
    print_line(out, "CMPrr {s}, {s}, " ALWAYS ", implicit-def $cpsr", expected, kept);
    print_line(out, "Bcc %bb.{d}, 1, $cpsr", failure);
}
