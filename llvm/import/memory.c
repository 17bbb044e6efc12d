/* Loads, stores and atomic operations, and the descriptors of their accesses. */
#include "llvm/import/importer.h"

enum { AMDGPU_LOCAL = 3, AMDGPU_CONSTANT = 4, AMDGPU_CONSTANT_32 = 6, SINGLE_THREAD_SCOPE = 0, SYSTEM_SCOPE = 1 };

static const uint8_t orderings[] = {
    [LLVMAtomicOrderingNotAtomic] = IR_NOT_ATOMIC,
    [LLVMAtomicOrderingUnordered] = IR_UNORDERED,
    [LLVMAtomicOrderingMonotonic] = IR_MONOTONIC,
    [LLVMAtomicOrderingAcquire] = IR_ACQUIRE,
    [LLVMAtomicOrderingRelease] = IR_RELEASE,
    [LLVMAtomicOrderingAcquireRelease] = IR_ACQ_REL,
    [LLVMAtomicOrderingSequentiallyConsistent] = IR_SEQ_CST,
};

static const uint8_t rmw_operations[] = {
    [LLVMAtomicRMWBinOpXchg] = RMW_XCHG,
    [LLVMAtomicRMWBinOpAdd] = RMW_ADD,
    [LLVMAtomicRMWBinOpSub] = RMW_SUB,
    [LLVMAtomicRMWBinOpAnd] = RMW_AND,
    [LLVMAtomicRMWBinOpNand] = RMW_NAND,
    [LLVMAtomicRMWBinOpOr] = RMW_OR,
    [LLVMAtomicRMWBinOpXor] = RMW_XOR,
    [LLVMAtomicRMWBinOpMax] = RMW_MAX,
    [LLVMAtomicRMWBinOpMin] = RMW_MIN,
    [LLVMAtomicRMWBinOpUMax] = RMW_UMAX,
    [LLVMAtomicRMWBinOpUMin] = RMW_UMIN,
    [LLVMAtomicRMWBinOpFAdd] = RMW_FADD,
    [LLVMAtomicRMWBinOpFSub] = RMW_FSUB,
    [LLVMAtomicRMWBinOpFMax] = RMW_FMAX,
    [LLVMAtomicRMWBinOpFMin] = RMW_FMIN,
    [LLVMAtomicRMWBinOpUIncWrap] = RMW_UINC_WRAP,
    [LLVMAtomicRMWBinOpUDecWrap] = RMW_UDEC_WRAP,
};

static void add_entry(importer *im, ir_access *access, ir_access_entry entry) {
    if (im->function->accesses.count == IR_UNNAMED_ACCESS)
        import_refuse(im, "more than %d memory accesses", IR_UNNAMED_ACCESS);
    access->index = im->function->accesses.count & IR_UNNAMED_ACCESS;
    vec_push(im->mem, &im->function->accesses, entry);
}

static ir_access_entry entry_of(const importer *im, ir_access access) {
    return access.index == IR_UNNAMED_ACCESS ? (ir_access_entry){0} : im->function->accesses.items[access.index];
}

static const char *pointer_spelling(importer *im, LLVMValueRef pointer, const binding *bound) {
    if (bound->global) {
        const binding *base = pointer_map_get(&im->known, bound->global);
        return im->function->symbols.items[(ir_symbol_descriptor){.bits = base->descriptor}.index].spelling;
    }
    return LLVMIsAConstant(pointer) ? NULL : import_spelling(im, "%ir.", pointer, bound->number);
}

place import_place(importer *im, LLVMValueRef pointer, uint32_t alignment, uint64_t size) {
    binding *bound = import_binding(im, pointer);
    uint32_t space = import_address_space(im, pointer);
    place result = {.address = bound->parts[0], .offset = bound->offset, .alignment = alignment};
    result.access.space = space & 15U;
    result.access.invariant =
        bound->read_only || (im->module->is_amdgpu && (space == AMDGPU_CONSTANT || space == AMDGPU_CONSTANT_32));

    bool dereferenceable = size <= bound->readable;
    const ir_access_entry *shared = bound->access ? &im->function->accesses.items[bound->access - 1] : NULL;
    if (!shared || shared->dereferenceable != dereferenceable || shared->aliasing.tag != current_notes(im)->alias_tag) {
        const char *spelling = shared ? shared->pointer : pointer_spelling(im, pointer, bound);
        add_entry(im, &result.access,
                  (ir_access_entry){.pointer = spelling,
                                    .dereferenceable = dereferenceable,
                                    .aliasing = import_aliasing(im, pointer)});
        bound->access = im->function->accesses.count;
    }
    result.access.index = (bound->access - 1) & IR_UNNAMED_ACCESS;
    return result;
}

static ir_value address_at(importer *im, const place *base, uint64_t offset) {
    return offset ? emit_with_constant(im, IR_ADD, base->address, offset) : base->address;
}

static ir_value descriptor_at(importer *im, const place *base, uint64_t offset) {
    ir_access access = base->access;
    access.log_alignment = log_alignment_of(base->alignment | offset) & 15U;
    if (base->offset + offset <= UINT16_MAX) {
        access.offset = (uint16_t)(base->offset + offset);
    } else {
        ir_access_entry nameless = entry_of(im, access);
        nameless.pointer = NULL;
        add_entry(im, &access, nameless);
    }
    return emit_constant(im, IR_I64, access.bits);
}

/* Lanes that are not whole bytes are packed in an integer. */
static ir_type type_in_memory(ir_type type) {
    return ir_bits(type) % 8 == 0 ? type : ir_int((ir_size(type) + 7) / 8 * 8);
}

ir_value import_load_at(importer *im, const place *base, uint64_t offset, ir_type type) {
    ir_type stored = type_in_memory(type);
    ir_value address = address_at(im, base, offset);
    ir_value access = descriptor_at(im, base, offset);
    bool plain = ir_access_is_plain(base->access);
    /* A state of its own keeps it apart from equal loads, and the next state keeps it alive and in order. */
    if (!plain)
        im->state = emit2(im, IR_KEEP, IR_STATE, im->state, emit_constant(im, IR_I32, 0));
    ir_value value = emit3(im, IR_LOAD, stored, im->state, address, access);
    if (!plain) {
        value = emit1(im, IR_PIN, stored, value);
        im->state = emit2(im, IR_KEEP, IR_STATE, im->state, value);
    }
    return stored == type ? value : emit_bitcast(im, type, import_resize(im, value, ir_int(ir_size(type)), IR_ZEXT));
}

static void emit_write(importer *im, ir_op op, const place *base, uint64_t offset, ir_value value) {
    place written = *base;
    written.access.invariant = false;
    ir_value address = address_at(im, base, offset);
    ir_value access = descriptor_at(im, &written, offset);
    im->state =
        emit(im, (ir_node){.op = op, .type = IR_STATE, .arity = 4, .args = {im->state, address, value, access}});
}

void import_store_at(importer *im, const place *base, uint64_t offset, ir_value value) {
    ir_type type = type_of(im, value);
    if (node_of(im, value)->undefined && ir_access_is_plain(base->access))
        return;
    if (type_in_memory(type) != type)
        value = import_resize(im, emit_bitcast(im, ir_int(ir_size(type)), value), type_in_memory(type), IR_ZEXT);
    emit_write(im, IR_STORE, base, offset, value);
}

/* Adds what the instruction says of its access. */
static void qualify(importer *im, LLVMValueRef instruction, ir_access *access) {
    bool exchanges = LLVMIsAAtomicCmpXchgInst(instruction) != NULL;
    LLVMAtomicOrdering ordering = exchanges ? LLVMGetCmpXchgSuccessOrdering(instruction) : LLVMGetOrdering(instruction);
    access->ordering = orderings[ordering] & 7U;
    if (access->ordering == IR_NOT_ATOMIC && !current_notes(im)->nontemporal)
        return;
    unsigned scope = access->ordering == IR_NOT_ATOMIC ? SYSTEM_SCOPE : LLVMGetAtomicSyncScopeID(instruction);
    ir_access_entry entry = entry_of(im, *access);
    entry.nontemporal = current_notes(im)->nontemporal;
    if (exchanges)
        entry.failure_ordering = orderings[LLVMGetCmpXchgFailureOrdering(instruction)];
    if (scope < im->module->scopes.count && im->module->scopes.items[scope])
        entry.scope = arena_strdup(im->mem, im->module->scopes.items[scope]);
    entry.scope_number = scope;
    access->single_thread = scope == SINGLE_THREAD_SCOPE;
    add_entry(im, access, entry);
}

static place accessed_place(importer *im, LLVMValueRef instruction, unsigned pointer, const shape *parts) {
    uint64_t size = parts->count ? vec_last(parts).offset + (ir_size(vec_last(parts).type) + 7) / 8 : 0;
    place result = import_place(im, LLVMGetOperand(instruction, pointer), LLVMGetAlignment(instruction), size);
    result.access.is_volatile = LLVMGetVolatile(instruction) != 0;
    qualify(im, instruction, &result.access);
    return result;
}

static void import_load(importer *im, LLVMValueRef load) {
    const instruction_notes *notes = current_notes(im);
    const shape *parts = import_shape(im, LLVMTypeOf(load));
    place from = accessed_place(im, load, 0, parts);
    from.access.invariant = ir_access_is_plain(from.access) && (from.access.invariant || notes->invariant);
    from.access.unclobbered = notes->unclobbered;
    ir_value *results = import_results(im, parts->count);
    for (uint32_t i = 0; i < parts->count; i++)
        results[i] = import_load_at(im, &from, parts->items[i].offset, parts->items[i].type);
    if (notes->noundef && parts->count == 1)
        import_promise(im, results[0], notes->range, (uint64_t)1 << notes->log_alignment);
}

static void import_store(importer *im, LLVMValueRef store) {
    LLVMValueRef stored = LLVMGetOperand(store, 0);
    const shape *parts = import_shape(im, LLVMTypeOf(stored));
    const ir_value *values = import_binding(im, stored)->parts;
    place to = accessed_place(im, store, 1, parts);
    for (uint32_t i = 0; i < parts->count; i++)
        import_store_at(im, &to, parts->items[i].offset, values[i]);
}

static void import_rmw(importer *im, LLVMValueRef rmw) {
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(rmw);
    if (operation >= COUNT_OF(rmw_operations))
        import_refuse(im, "atomicrmw usub_cond, usub_sat, fmaximum or fminimum");
    ir_value value = operand_of(im, rmw, 1);
    place at = accessed_place(im, rmw, 0, import_shape(im, LLVMTypeOf(rmw)));
    at.access.operation = rmw_operations[operation] & 31U;
    emit_write(im, IR_RMW, &at, 0, value);
    *import_results(im, 1) = emit1(im, IR_RETURNED, type_of(im, value), im->state);
}

static void import_cmpxchg(importer *im, LLVMValueRef cmpxchg) {
    ir_value expected = operand_of(im, cmpxchg, 1);
    ir_value desired = operand_of(im, cmpxchg, 2);
    ir_type type = type_of(im, expected);
    place at = accessed_place(im, cmpxchg, 0, import_shape(im, LLVMTypeOf(LLVMGetOperand(cmpxchg, 1))));
    emit_write(im, IR_CMPXCHG, &at, 0, emit2(im, IR_PAIR, ir_pair_type(type, type), expected, desired));
    ir_value *results = import_results(im, 2);
    results[0] = emit1(im, IR_RETURNED, type, im->state);
    results[1] = emit_test(im, IR_EQ, results[0], expected);
}

static void import_fence(importer *im, LLVMValueRef fence) {
    ir_access access = {.bits = IR_UNNAMED_ACCESS};
    access.space = current_notes(im)->orders_local ? AMDGPU_LOCAL : 0;
    qualify(im, fence, &access);
    im->state = emit2(im, IR_FENCE, IR_STATE, im->state, emit_constant(im, IR_I64, access.bits));
}

void import_memory_instruction(importer *im, LLVMValueRef instruction, LLVMOpcode opcode) {
    switch (opcode) {
    case LLVMLoad: import_load(im, instruction); break;
    case LLVMStore: import_store(im, instruction); break;
    case LLVMAtomicRMW: import_rmw(im, instruction); break;
    case LLVMAtomicCmpXchg: import_cmpxchg(im, instruction); break;
    default: import_fence(im, instruction);
    }
}
