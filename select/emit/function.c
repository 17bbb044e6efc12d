/* A selected function as Machine IR: its tiles by their templates, and what joins them. */
#include "select/emit/emitter.h"
#include "select/hooks.h"

static void emit_numbered(emitter *out, uint32_t reg, uint8_t flags) {
    emit_operand(out, (mir_operand){MIR_PHYSICAL, flags, .index = reg});
}

static void emit_block(emitter *out, uint32_t block) {
    emit_operand(out, (mir_operand){MIR_BLOCK, .index = block});
}

static void copy_to_registers(emitter *out, const ir_arguments *operand_classes, const vreg *values) {
    for (uint32_t i = 0; i < operand_classes->count; i++) {
        emit_instruction(out, "COPY");
        emit_numbered(out, operand_classes->items[i].reg, MIR_DEFINES);
        emit_register(out, values[i], NULL, 0);
    }
}

static void copy_from_register(emitter *out, vreg value, uint32_t reg) {
    emit_instruction(out, "COPY");
    emit_register(out, value, NULL, MIR_DEFINES);
    emit_numbered(out, reg, 0);
}

static void emit_marker(emitter *out, const char *opcode, const ir_frame_marker *marker) {
    if (!marker->present)
        return;
    emit_instruction(out, opcode);
    emit_immediate(out, marker->amounts[0]);
    emit_immediate(out, marker->amounts[1]);
}

static bool holds(const machine_function *function, const char *condition) {
    bool negated = condition && *condition == '!';
    return !condition || (function->features >> rule_set_feature(function->rules, condition + negated) & 1) != negated;
}

static const char *transfer_opcode(const machine_function *function, const char *kind, bool by_register) {
    const transfer_entry *entry = function->target->hooks->transfers;
    while (entry->kind && (strcmp(entry->kind, kind) != 0 || entry->by_register != by_register ||
                           !holds(function, entry->needs[0]) || !holds(function, entry->needs[1])))
        entry++;
    return entry->opcode;
}

static bool emit_transfer(emitter *out, const ir_transfer *transfer, vreg callee, const ir_arguments *arguments,
                          diag *why_not) {
    const char *opcode = transfer_opcode(out->function, transfer->kind, callee != VREG_NONE);
    if (!opcode)
        return diag_fail(why_not, "the node %s in LLVM's lowering", transfer->kind);
    emit_instruction(out, opcode)->site = transfer->site;
    if (callee != VREG_NONE)
        emit_register(out, callee, NULL, 0);
    if (transfer->symbol != IR_NONE)
        emit_operand(out, (mir_operand){MIR_SYMBOL, .index = transfer->symbol});
    vec_each (argument, arguments)
        emit_numbered(out, argument->reg, MIR_IMPLICIT);
    return true;
}

static bool emit_call(emitter *out, const machine_call *call, diag *why_not) {
    const ir_call *info = call->info;
    const ir_signature *signature = &info->signature;
    emit_marker(out, out->function->system->frame_setup, &info->setup);
    copy_to_registers(out, &signature->arguments, call->arguments);
    if (info->transfer.kind) {
        if (!emit_transfer(out, &info->transfer, call->callee, &signature->arguments, why_not))
            return false;
        vec_each (result, &signature->results)
            emit_numbered(out, result->reg, MIR_IMPLICIT | MIR_DEFINES);
    }
    emit_marker(out, out->function->system->frame_destroy, &info->destroy);
    for (uint32_t i = 0; i < signature->results.count; i++)
        copy_from_register(out, call->results[i], signature->results.items[i].reg);
    return true;
}

static void emit_arrivals(emitter *out) {
    const machine_function *function = out->function;
    const ir_arguments *parameters = &function->ir->signature.arguments;
    for (uint32_t i = parameters->count; out->block == 0 && i-- > 0;)
        if (function->parameters[i] != VREG_NONE)
            copy_from_register(out, function->parameters[i], parameters->items[i].reg);
    vec_each (phi, &function->blocks[out->block].phis) {
        emit_instruction(out, "PHI");
        emit_register(out, phi->result, NULL, MIR_DEFINES);
        for (uint32_t i = 0; i < phi->phi->inputs.count; i++) {
            emit_register(out, phi->inputs[i], NULL, 0);
            emit_block(out, phi->phi->inputs.items[i].block);
        }
    }
}

static bool emit_ending(emitter *out, diag *why_not) {
    const machine_function *function = out->function;
    const target_hooks *hooks = function->target->hooks;
    const ir_block *ir = &function->ir->blocks.items[out->block];
    const vreg *returned = function->blocks[out->block].returned;
    out->location = ir->location;
    if (ir->ending == IR_END_JUMP || ir->ending == IR_END_CALL) {
        emit_instruction(out, transfer_opcode(function, "BR", false));
        emit_block(out, ir->successors.items[0].block);
    } else if (ir->ending == IR_END_BRANCH) {
        bool inverted = hooks->branches_if_false && hooks->branches_if_false(function, out->block);
        emit_instruction(out, transfer_opcode(function, "BR", false));
        emit_block(out, (inverted ? ir->successors.items[0] : vec_last(&ir->successors)).block);
    }
    if (!returned)
        return true;
    copy_to_registers(out, &function->ir->signature.results, returned);
    return emit_transfer(out, &ir->exit, VREG_NONE, &function->ir->signature.results, why_not);
}

/* A call between the markers of another would overwrite its arguments. */
static bool nests(const ir_call *call, bool *in_frame) {
    bool nested = *in_frame && call->setup.present;
    *in_frame = (*in_frame || call->setup.present) && !call->destroy.present;
    return nested;
}

static bool emit_instructions(emitter *out, diag *why_not) {
    bool in_frame = false;
    bool may_have_left = false;
    vec_each (instruction, &out->function->blocks[out->block].instructions) {
        if (instruction->origin != IR_NONE)
            out->location = out->function->ir->nodes.items[instruction->origin].location;
        out->flags_idle = instruction->flags_idle;
        if (instruction->kind == MACHINE_UNDEFINED) {
            emit_instruction(out, "IMPLICIT_DEF");
            emit_register(out, instruction->result, NULL, MIR_DEFINES);
        } else if (!instruction->call) {
            emit_tile(out, &instruction->use);
        } else if (nests(instruction->call->info, &in_frame)) {
            return diag_fail(why_not, "a call within the arguments of another");
        } else if (may_have_left && instruction->call->info->transfer.kind) {
            return diag_fail(why_not, "a call that converts the result of one that may leave its block");
        } else if (!emit_call(out, instruction->call, why_not)) {
            return false;
        }
        may_have_left |= instruction->call && instruction->call->info->leaves;
    }
    return true;
}

const mir_function *machine_emit(arena *mem, const machine_function *function, diag *why_not) {
    mir_function *made = ARENA_NEW(mem, mir_function);
    *made = (mir_function){mem, function->ir, .blocks = ARENA_ARRAY(mem, mir_block, function->ir->blocks.count)};
    made->holders = function->holders;
    vec_reserve(mem, &made->classes, function->registers.count);
    vec_each (reg, &function->registers)
        vec_push(mem, &made->classes, reg->register_class[0] == '$' ? NULL : reg->register_class);
    emitter out = {mem, function, made, .block = 0};
    for (; out.block < function->ir->blocks.count; out.block++) {
        out.location = 0;
        emit_arrivals(&out);
        if (!emit_instructions(&out, why_not) || !emit_ending(&out, why_not))
            return NULL;
    }
    return made;
}
