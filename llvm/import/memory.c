/* Loads, stores and atomic operations, and the descriptors of their accesses. */
#include "llvm/import/importer.h"

enum { GPU_LOCAL_SPACE = 3, SINGLE_THREAD_SCOPE = 0 };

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

static bool are_alike(const ir_access_entry *a, const ir_access_entry *b) {
    return !memcmp(&a->tags, &b->tags, sizeof a->tags) && a->scope == b->scope && a->target_flags == b->target_flags &&
           a->dereferenceable == b->dereferenceable && a->nontemporal == b->nontemporal;
}

memory_ref import_memory_ref(importer *im, LLVMValueRef pointer, uint32_t alignment, uint64_t size) {
    binding *bound = import_binding(im, pointer);
    uint32_t space = import_address_space(im, pointer);
    access_notes notes = host_access_notes(im->host, instruction_at(im, im->instruction));
    memory_ref result = {.address = bound->parts[0], .alignment = alignment};
    result.access.space = space & 15U;
    result.access.invariant = notes.invariant || bound->read_only || im->options->constant_spaces >> space & 1;
    result.access.unclobbered = notes.unclobbered;
    result.access.single_thread = notes.entry.scope == SINGLE_THREAD_SCOPE;

    notes.entry.pointer = pointer;
    notes.entry.dereferenceable = size <= bound->readable;
    if (!bound->access || !are_alike(&im->function->accesses.items[bound->access - 1], &notes.entry)) {
        add_entry(im, &result.access, notes.entry);
        bound->access = im->function->accesses.count;
    }
    ir_access_entry *shared = &im->function->accesses.items[bound->access - 1];
    shared->size = size > shared->size ? size : shared->size;
    result.access.index = (bound->access - 1) & IR_UNNAMED_ACCESS;
    return result;
}

static ir_value address_at(importer *im, const memory_ref *base, uint64_t offset) {
    return offset ? emit_with_constant(im, IR_ADD, base->address, offset) : base->address;
}

static ir_value descriptor_at(importer *im, const memory_ref *base, uint64_t offset) {
    ir_access access = base->access;
    access.log_alignment = log_alignment_of(base->alignment | offset) & 15U;
    if (offset <= UINT16_MAX) {
        access.offset = (uint16_t)offset;
    } else {
        ir_access_entry nameless = entry_of(im, access);
        nameless.pointer = NULL;
        nameless.tags = (ir_alias_tags){0};
        add_entry(im, &access, nameless);
    }
    return emit_constant(im, IR_I64, access.bits);
}

/* Lanes that are not whole bytes are packed in an integer. */
static ir_type type_in_memory(importer *im, ir_type type) {
    if (ir_is_scalable(type) && ir_bits(type) == 1)
        import_refuse(im, "a scalable mask in memory");
    return ir_bits(type) % 8 == 0 ? type : ir_int((ir_size(type) + 7) / 8 * 8);
}

/* Rules cannot see through a pin, so what a CPU's narrow load extends for nothing is extended before it. */
static ir_value pin_load(importer *im, ir_value load, ir_access access) {
    ir_type type = type_of(im, load);
    bool extends =
        im->pipeline->options.extends_to && (type == IR_I8 || type == IR_I16) && access.ordering < IR_ACQUIRE;
    ir_value pin =
        extends ? emit1(im, IR_PIN, IR_I32, emit1(im, IR_ZEXT, IR_I32, load)) : emit1(im, IR_PIN, type, load);
    im->state = emit2(im, IR_KEEP, IR_STATE, im->state, pin);
    if (!extends)
        return pin;
    ir_promise_extension(im->function, pin, IR_ZEXT, ir_bits(type));
    return emit1(im, IR_TRUNC, type, pin);
}

ir_value import_load_at(importer *im, const memory_ref *base, uint64_t offset, ir_type type) {
    ir_type stored = type_in_memory(im, type);
    ir_value address = address_at(im, base, offset);
    ir_value access = descriptor_at(im, base, offset);
    bool plain = ir_access_is_plain(base->access);
    /* A state of its own keeps it apart from equal loads, and the next state keeps it alive and in order. */
    if (!plain)
        im->state = emit2(im, IR_KEEP, IR_STATE, im->state, emit_constant(im, IR_I32, 0));
    ir_value value = emit3(im, IR_LOAD, stored, im->state, address, access);
    if (!plain)
        value = pin_load(im, value, base->access);
    return stored == type ? value : emit_bitcast(im, type, import_resize(im, value, ir_int(ir_size(type)), IR_ZEXT));
}

static void emit_write(importer *im, ir_op op, const memory_ref *base, uint64_t offset, ir_value value) {
    memory_ref written = *base;
    written.access.invariant = false;
    ir_value address = address_at(im, base, offset);
    ir_value access = descriptor_at(im, &written, offset);
    im->state =
        emit(im, (ir_node){.op = op, .type = IR_STATE, .arity = 4, .args = {im->state, address, value, access}});
}

void import_store_at(importer *im, const memory_ref *base, uint64_t offset, ir_value value) {
    ir_type type = type_of(im, value);
    if (node_of(im, value)->undefined && ir_access_is_plain(base->access))
        return;
    if (type_in_memory(im, type) != type)
        value = import_resize(im, emit_bitcast(im, ir_int(ir_size(type)), value), type_in_memory(im, type), IR_ZEXT);
    emit_write(im, IR_STORE, base, offset, value);
}

static void add_ordering(importer *im, LLVMValueRef instruction, ir_access *access) {
    if (!LLVMIsAAtomicCmpXchgInst(instruction)) {
        access->ordering = orderings[LLVMGetOrdering(instruction)] & 7U;
        return;
    }
    access->ordering = orderings[LLVMGetCmpXchgSuccessOrdering(instruction)] & 7U;
    ir_access_entry entry = entry_of(im, *access);
    entry.failure_ordering = orderings[LLVMGetCmpXchgFailureOrdering(instruction)];
    add_entry(im, access, entry);
}

static memory_ref accessed_ref(importer *im, LLVMValueRef instruction, unsigned pointer, const shape *parts) {
    uint64_t size = parts->count ? vec_last(parts).offset + (ir_size(vec_last(parts).type) + 7) / 8 : 0;
    if (parts->count && ir_is_scalable(parts->items[0].type))
        size = UINT64_MAX;
    memory_ref result =
        import_memory_ref(im, LLVMGetOperand(instruction, pointer), LLVMGetAlignment(instruction), size);
    result.access.is_volatile = LLVMGetVolatile(instruction) != 0;
    add_ordering(im, instruction, &result.access);
    return result;
}

/* An aggregate that is only loaded to be stored moves in the widest chunks, whatever its members are. */
static const shape *moved_shape(importer *im, LLVMValueRef value) {
    const shape *members = import_shape(im, LLVMTypeOf(value));
    if (members->count > 1)
        import_check_fixed_size(im, LLVMTypeOf(value));
    LLVMValueRef store = LLVMIsALoadInst(value) && has_one_use(value) ? LLVMGetUser(LLVMGetFirstUse(value)) : NULL;
    if (members->count <= 2 || !LLVMIsAStoreInst(store) || LLVMGetVolatile(value) || LLVMGetVolatile(store) ||
        LLVMGetInstructionParent(store) != LLVMGetInstructionParent(value))
        return members;
    uint32_t alignment =
        LLVMGetAlignment(value) < LLVMGetAlignment(store) ? LLVMGetAlignment(value) : LLVMGetAlignment(store);
    shape *chunks = ARENA_NEW(im->scratch, shape);
    import_plan_chunks(im, LLVMStoreSizeOfType(im->layout, LLVMTypeOf(value)), alignment, chunks);
    return chunks->count < members->count ? chunks : members;
}

static void import_load(importer *im, LLVMValueRef load) {
    const shape *parts = moved_shape(im, load);
    memory_ref from = accessed_ref(im, load, 0, parts);
    from.access.invariant = from.access.invariant && ir_access_is_plain(from.access);
    ir_value *results = import_results(im, parts->count);
    for (uint32_t i = 0; i < parts->count; i++)
        results[i] = import_load_at(im, &from, parts->items[i].offset, parts->items[i].type);
    value_notes notes = host_result_notes(load);
    if (parts->count == 1)
        import_promise(im, results[0], &notes);
}

static void import_store(importer *im, LLVMValueRef store) {
    LLVMValueRef stored = LLVMGetOperand(store, 0);
    const shape *parts = moved_shape(im, stored);
    const ir_value *values = import_binding(im, stored)->parts;
    memory_ref to = accessed_ref(im, store, 1, parts);
    for (uint32_t i = 0; i < parts->count; i++)
        import_store_at(im, &to, parts->items[i].offset, values[i]);
}

static void import_rmw(importer *im, LLVMValueRef rmw) {
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(rmw);
    if (operation >= COUNT_OF(rmw_operations))
        import_refuse(im, "atomicrmw usub_cond, usub_sat, fmaximum or fminimum");
    ir_value value = operand_of(im, rmw, 1);
    memory_ref at = accessed_ref(im, rmw, 0, import_shape(im, LLVMTypeOf(rmw)));
    at.access.operation = rmw_operations[operation] & 31U;
    emit_write(im, IR_RMW, &at, 0, value);
    *import_results(im, 1) = emit1(im, IR_RETURNED, type_of(im, value), im->state);
}

static void import_cmpxchg(importer *im, LLVMValueRef cmpxchg) {
    ir_value expected = operand_of(im, cmpxchg, 1);
    ir_value desired = operand_of(im, cmpxchg, 2);
    ir_type type = type_of(im, expected);
    memory_ref at = accessed_ref(im, cmpxchg, 0, import_shape(im, LLVMTypeOf(LLVMGetOperand(cmpxchg, 1))));
    emit_write(im, IR_CMPXCHG, &at, 0, emit2(im, IR_PAIR, ir_pair_type(type, type), expected, desired));
    ir_value *results = import_results(im, 2);
    results[0] = emit1(im, IR_RETURNED, type, im->state);
    results[1] = emit_test(im, IR_EQ, results[0], expected);
}

static void import_fence(importer *im, LLVMValueRef fence) {
    access_notes notes = host_access_notes(im->host, fence);
    ir_access access = {.space = notes.orders_local ? GPU_LOCAL_SPACE : 0};
    access.single_thread = notes.entry.scope == SINGLE_THREAD_SCOPE;
    add_entry(im, &access, notes.entry);
    add_ordering(im, fence, &access);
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
