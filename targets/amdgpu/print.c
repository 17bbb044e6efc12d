/* The Machine IR of calls, returns and a function's properties. */
#include "targets/amdgpu/internal.h"

#include <stdlib.h>

enum { ITEM_BITS = 10, CALLEE_ITEMS = 31 };
static const char scratch_buffer[] = "$sgpr0_sgpr1_sgpr2_sgpr3";

static bool has(const printer *out, const char *feature) {
    return amdgpu_has(out->function->rules, out->function->features, feature);
}

static void print_inputs(printer *out, const amdgpu_function *plan) {
    text_puts(out->out, "  argumentInfo:\n");
    if (plan->padding)
        text_printf(out->out, "    firstKernArgPreloadReg: { reg: '$sgpr%u' }\n", plan->user_registers);
    for (input_kind kind = 0; kind < INPUT_COUNT; kind++) {
        if (!plan->inputs[kind].reg)
            continue;
        text_printf(out->out, "    %s: { reg: '%s'", amdgpu_input_field(kind), plan->inputs[kind].reg);
        if (kind >= INPUT_ITEM_X && plan->packed_items)
            text_printf(out->out, ", mask: %u", ((1U << ITEM_BITS) - 1) << ITEM_BITS * (kind - INPUT_ITEM_X));
        text_puts(out->out, " }\n");
    }
    /* Machine IR has no field for padding, but counts preloaded arguments among the user registers. */
    if (plan->padding)
        text_printf(out->out, "  numKernargPreloadSGPRs: %u\n", plan->padding);
}

void amdgpu_print_properties(printer *out) {
    const amdgpu_function *plan = out->function->target_data;
    const ir_function *ir = out->function->ir;
    const char *lds = ir_function_attribute(ir, "amdgpu-lds-size");
    text_printf(out->out, "machineFunctionInfo:\n  ldsSize: %lu\n", lds ? strtoul(lds, NULL, 10) : 0);
    if (plan->is_kernel)
        text_printf(out->out, "  isEntryFunction: true\n  explicitKernArgSize: %u\n  maxKernArgAlign: %u\n",
                    ir->signature.size, ir->signature.alignment ? ir->signature.alignment : 1);
    else
        text_puts(out->out, "  frameOffsetReg: '$sgpr33'\n");
    if (!plan->is_kernel || out->has_calls)
        text_puts(out->out, "  stackPtrOffsetReg: '$sgpr32'\n");
    if (!has(out, "gfx11"))
        text_printf(out->out, "  scratchRSrcReg: '%s'\n", scratch_buffer);
    if (has(out, "flush"))
        text_puts(out->out, "  mode: { fp32-input-denormals: false, fp32-output-denormals: false }\n");
    print_inputs(out, plan);
}

/* NULL if the function does not have the input. */
static const char *input_register(printer *out, input_kind kind) {
    const amdgpu_function *plan = out->function->target_data;
    uint32_t parameter = plan->inputs[kind].parameter;
    return parameter == IR_NONE ? NULL : arena_printf(out->mem, "%%%u", out->function->parameters[parameter]);
}

static const ir_call *call_in_ir(const printer *out, const machine_call *call) {
    const ir_function *ir = out->function->ir;
    return &ir->calls.items[ir->nodes.items[call->node].entry];
}

static const char *packed_items(printer *out, const ir_call *call) {
    const amdgpu_function *plan = out->function->target_data;
    const char *packed = NULL;
    bool wanted = false;
    for (input_kind kind = INPUT_ITEM_X; kind <= INPUT_ITEM_Z; kind++) {
        const char *item = input_register(out, kind);
        wanted |= amdgpu_callee_wants(call, kind);
        if (!item || !packed || plan->packed_items) {
            packed = item ? item : packed;
            continue;
        }
        const char *shifted = print_scratch(out, "vgpr_32");
        const char *merged = print_scratch(out, "vgpr_32");
        print_line(out, "{s} = V_LSHLREV_B32_e64 {d}, {s}, implicit $exec", shifted, ITEM_BITS * (kind - INPUT_ITEM_X),
                   item);
        print_line(out, "{s} = V_OR_B32_e64 {s}, {s}, implicit $exec", merged, packed, shifted);
        packed = merged;
    }
    return wanted ? packed : NULL;
}

/* A kernel works out two inputs that a function just hands on. */
static const char *input_for_callee(printer *out, const ir_call *call, input_kind kind) {
    if (kind == INPUT_ITEM_X)
        return packed_items(out, call);
    if (!amdgpu_callee_wants(call, kind))
        return NULL;
    const amdgpu_function *plan = out->function->target_data;
    const char *number = ir_function_attribute(out->function->ir, "llvm.amdgcn.lds.kernel.id");
    const char *segment = input_register(out, INPUT_KERNARG);
    if (plan->is_kernel && kind == INPUT_LDS_KERNEL && number) {
        const char *made = print_scratch(out, "sgpr_32");
        print_line(out, "{s} = S_MOV_B32 {s}", made, number);
        return made;
    }
    if (plan->is_kernel && kind == INPUT_IMPLICIT_ARGUMENTS && segment &&
        !ir_function_attribute(out->function->ir, "amdgpu-no-implicitarg-ptr")) {
        if (!out->made_for_calls) {
            out->made_for_calls = print_scratch(out, "sreg_64");
            print_line(out, "{s} = S_ADD_U64_PSEUDO {s}, {d}, implicit-def dead $scc", out->made_for_calls, segment,
                       plan->implicit_offset);
        }
        return out->made_for_calls;
    }
    return input_register(out, kind);
}

static const char *callee_address(printer *out, const machine_call *call) {
    const ir_function *ir = out->function->ir;
    const ir_node *callee = &ir->nodes.items[call_in_ir(out, call)->callee];
    bool direct = ((ir_symbol_descriptor){.bits = (uint64_t)ir->nodes.items[callee->args[0]].constant}).local;
    const char *relocation = direct ? "rel32" : "gotprel32";
    const char *address = print_scratch(out, "sreg_64");
    print_line(out,
               "{s} = SI_PC_ADD_REL_OFFSET target-flags(amdgpu-{s}-lo) {s}, target-flags(amdgpu-{s}-hi) {s}, "
               "implicit-def dead $scc",
               address, relocation, call->symbol, relocation, call->symbol);
    if (direct)
        return address;
    const char *loaded = print_scratch(out, "sreg_64_xexec");
    print_line(out,
               "{s} = S_LOAD_DWORDX2_IMM {s}, 0, 0 :: (dereferenceable invariant load (s64) from got, addrspace 4)",
               loaded, address);
    return loaded;
}

void amdgpu_print_stack_parameter(printer *out, vreg result, const argument_location *location) {
    if (has(out, "gfx11"))
        print(out, "{v} = SCRATCH_LOAD_DWORD_SADDR %fixed-stack.{d}, 0, 0, implicit $exec, implicit $flat_scr", result,
              location->slot);
    else
        print(out, "{v} = BUFFER_LOAD_DWORD_OFFEN %fixed-stack.{d}, {s}, 0, 0, 0, 0, implicit $exec", result,
              location->slot, scratch_buffer);
    print_line(out, " :: (load (s32) from %fixed-stack.{d}, addrspace 5)", location->slot);
}

static void print_stack_arguments(printer *out, const machine_call *call) {
    for (uint32_t i = 0; i < call->layout->arguments.count; i++) {
        const argument_location *location = &call->layout->arguments.items[i];
        if (location->reg)
            continue;
        if (has(out, "gfx11"))
            print(out, "SCRATCH_STORE_DWORD_SADDR {v}, $sgpr32, {d}, 0, implicit $exec, implicit $flat_scr",
                  call->arguments[i], location->offset);
        else
            print(out, "BUFFER_STORE_DWORD_OFFSET {v}, {s}, $sgpr32, {d}, 0, 0, implicit $exec", call->arguments[i],
                  scratch_buffer, location->offset);
        print_line(out, " :: (store (s32) into stack + {d}, addrspace 5)", location->offset);
    }
}

void amdgpu_print_call(printer *out, const machine_call *call) {
    const char *values[INPUT_COUNT] = {0};
    text uses = {.mem = out->mem};
    print_line(out, "ADJCALLSTACKUP 0, 0, implicit-def dead $scc");
    print_stack_arguments(out, call);
    const char *address = callee_address(out, call);
    for (input_kind kind = INPUT_DISPATCH; kind <= INPUT_ITEM_X; kind++)
        if (kind == INPUT_ITEM_X || amdgpu_callee_register(kind) != IR_NONE)
            values[kind] = input_for_callee(out, call_in_ir(out, call), kind);
    if (!has(out, "gfx11")) {
        values[INPUT_SCRATCH_BUFFER] = print_scratch(out, "sgpr_128");
        print_line(out, "{s} = COPY {s}", values[INPUT_SCRATCH_BUFFER], scratch_buffer);
    }
    for (input_kind kind = 0; kind <= INPUT_ITEM_X; kind++) {
        if (!values[kind])
            continue;
        const char *reg = kind == INPUT_ITEM_X ? amdgpu_register_name(out->mem, 'v', CALLEE_ITEMS, 1)
                                               : amdgpu_register_name(out->mem, 's', amdgpu_callee_register(kind),
                                                                      amdgpu_input_registers(kind));
        print_line(out, "{s} = COPY {s}", reg, values[kind]);
        text_printf(&uses, ", implicit %s", reg);
    }
    print_argument_copies(out, call);
    print(out, "SI_CALL_ISEL {s}, {s}, csr_amdgpu{s}", address, call->symbol, text_string(&uses));
    print_argument_uses(out, call);
    print_result_definitions(out, call);
    print_end_line(out);
    print_line(out, "ADJCALLSTACKDOWN 0, {d}, implicit-def dead $scc", call->layout->stack_size);
    print_result_copies(out, call);
}

void amdgpu_print_return(printer *out) {
    const amdgpu_function *plan = out->function->target_data;
    print(out, plan->is_kernel ? "S_ENDPGM 0" : "SI_RETURN");
    print_returned_uses(out, " ");
    print_end_line(out);
}
