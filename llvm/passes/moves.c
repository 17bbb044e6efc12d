/* The pass inline-moves. memcpy, memmove, memset and bcmp become loads and stores if they are short, otherwise calls.
 */
#include "llvm/import/importer.h"

enum {
    COPY_GROUP = 4,      /* loads in a row, so that they can pair without holding many registers */
    MAX_OVERLAPPING = 8, /* a memmove holds all that it moves in registers, and general ones are scarce */
    MAX_HELD = 4,        /* moves of a temporary that stays in registers */
    WORD_BYTES = 4,
    MAX_COPIED_WORDS = 16,   /* by instructions that move several */
    MAX_COMPARED = 4,        /* words */
    MAX_IMMEDIATE_BYTES = 7, /* of a constant that is quicker to build than to load */
    MAX_FORCED_MOVES = 65536 /* even where there is no library to call */
};

static uint32_t widest_move(const importer *im, uint32_t alignment) {
    uint32_t bytes = im->pipeline->options.move_bytes ? im->pipeline->options.move_bytes : 1;
    return !im->pipeline->options.unaligned_moves && alignment < bytes ? alignment : bytes;
}

/* False if it takes more than `limit` moves, of at most `bytes` each. */
static bool plan_moves(importer *im, uint64_t size, uint32_t bytes, bool is_volatile, uint32_t limit, move_vec *moves) {
    bool unaligned = im->pipeline->options.unaligned_moves;
    for (uint64_t done = 0; done < size; done += bytes) {
        uint64_t left = size - done;
        while (bytes / 2 >= left)
            bytes /= 2;
        if (bytes > left && unaligned && !is_volatile && done > 0)
            done = size - bytes;
        else if (bytes > left)
            bytes /= 2;
        if (moves->count == limit)
            return false;
        vec_push(im->scratch, moves, (move_chunk){done, bytes});
    }
    return true;
}

/* A target that moves vectors does so for everything wider than its integer registers. */
static ir_type move_type(const importer *im, uint32_t bytes) {
    bool vector = im->pipeline->options.move_bytes >= 16 && 8 * bytes > im->function->pointer_bits;
    return vector ? ir_vector(IR_I8, bytes) : ir_int(8 * bytes);
}

void import_plan_chunks(importer *im, uint64_t size, uint32_t alignment, shape *chunks) {
    move_vec moves = {0};
    plan_moves(im, size, widest_move(im, alignment), false, UINT32_MAX, &moves);
    vec_each (each, &moves)
        vec_push(im->scratch, chunks, (part){move_type(im, each->bytes), .offset = (uint32_t)each->offset});
}

static void copy(importer *im, const memory_ref *to, const memory_ref *from, const move_vec *moves, uint32_t group) {
    ir_value *values = ARENA_ARRAY(im->scratch, ir_value, moves->count);
    for (uint32_t first = 0; first < moves->count; first += group) {
        uint32_t end = moves->count - first > group ? first + group : moves->count;
        for (uint32_t i = first; i < end; i++)
            values[i] = import_load_at(im, from, moves->items[i].offset, move_type(im, moves->items[i].bytes));
        for (uint32_t i = first; i < end; i++)
            import_store_at(im, to, moves->items[i].offset, values[i]);
    }
}

/* The bytes of a constant string that the linker cannot replace, if it has `size` of them; else NULL. */
static const char *known_bytes(LLVMValueRef source, uint64_t size) {
    if (!LLVMIsAGlobalVariable(source) || !LLVMIsGlobalConstant(source) || LLVMIsExternallyInitialized(source) ||
        (LLVMGetLinkage(source) != LLVMPrivateLinkage && LLVMGetLinkage(source) != LLVMInternalLinkage))
        return NULL;
    LLVMValueRef contents = LLVMGetInitializer(source);
    size_t length = 0;
    const char *bytes = LLVMIsAConstantDataArray(contents) && LLVMIsConstantString(contents)
                            ? LLVMGetAsString(contents, &length)
                            : NULL;
    return length >= size ? bytes : NULL;
}

static uint128 known_chunk(const char *bytes, move_chunk chunk) {
    uint128 value = 0;
    for (uint32_t i = chunk.bytes; i-- > 0;)
        value = value << 8 | (unsigned char)bytes[chunk.offset + i];
    return value;
}

static void store_known(importer *im, const memory_ref *to, const char *bytes, const move_vec *moves) {
    vec_each (each, moves)
        import_store_at(im, to, each->offset, emit_constant(im, ir_int(8 * each->bytes), known_chunk(bytes, *each)));
}

static ir_value repeated_byte(importer *im, ir_value byte, ir_type type) {
    const uint128 ones = ~(uint128)0 / UINT8_MAX;
    if (ir_bits(type) == 8)
        return import_spread(im, byte, type);
    if (node_of(im, byte)->op == IR_CONST)
        return emit_constant(im, type, node_of(im, byte)->constant * ones);
    return emit_with_constant(im, IR_MUL, emit1(im, IR_ZEXT, type, byte), ones);
}

static void fill(importer *im, const memory_ref *to, ir_value byte, const move_vec *moves) {
    ir_value value = byte;
    vec_each (each, moves) {
        ir_type type = move_type(im, each->bytes);
        if (type != type_of(im, value))
            value = repeated_byte(im, byte, type);
        import_store_at(im, to, each->offset, value);
    }
}

static uint32_t argument_alignment(LLVMValueRef call, unsigned argument) {
    uint64_t alignment = host_parameter_notes(call, argument).alignment;
    return 1U << log_alignment_of(alignment);
}

static memory_ref argument_memory(importer *im, LLVMValueRef call, unsigned argument) {
    return import_memory_ref(im, LLVMGetOperand(call, argument), argument_alignment(call, argument),
                             (uint64_t)import_integer(LLVMGetOperand(call, 2)));
}

/* A local variable can be aligned to suit the moves, which then pair. The stack has that alignment anyway. */
static void align_slot(importer *im, const memory_ref *at, const move_vec *moves) {
    const ir_node *node = node_of(im, at->address);
    if (node->op != IR_SLOT || moves->count < 2 || im->function->pointer_bits < 64 ||
        !im->pipeline->options.unaligned_moves)
        return;
    ir_slot_descriptor descriptor = {.bits = (uint64_t)node_of(im, node->args[0])->constant};
    ir_slot *slot = &im->function->slots.items[descriptor.index];
    if (slot->kind == IR_SLOT_LOCAL && slot->alignment < moves->items[1].bytes)
        slot->alignment = moves->items[1].bytes;
}

static bool inline_move(importer *im, LLVMValueRef call, move_kind kind, uint32_t limit) {
    LLVMValueRef length = LLVMGetOperand(call, 2);
    if (!LLVMIsAConstantInt(length))
        return false;
    uint64_t size = (uint64_t)import_integer(length);
    bool is_volatile = !LLVMIsNull(LLVMGetOperand(call, 3));
    uint32_t to_alignment = argument_alignment(call, 0);
    uint32_t from_alignment = kind == MOVE_FILL ? to_alignment : argument_alignment(call, 1);
    move_vec moves = {0};
    uint32_t bytes = widest_move(im, to_alignment < from_alignment ? to_alignment : from_alignment);
    if (!plan_moves(im, size, bytes, is_volatile, limit, &moves))
        return false;
    memory_ref to = argument_memory(im, call, 0);
    to.access.is_volatile = is_volatile;
    align_slot(im, &to, &moves);
    if (kind == MOVE_FILL) {
        fill(im, &to, operand_of(im, call, 1), &moves);
        return true;
    }
    const char *known = is_volatile || size > MAX_IMMEDIATE_BYTES ? NULL : known_bytes(LLVMGetOperand(call, 1), size);
    if (known) {
        store_known(im, &to, known, &moves);
        return true;
    }
    memory_ref from = argument_memory(im, call, 1);
    from.access.is_volatile = is_volatile;
    align_slot(im, &from, &moves);
    from.access.invariant = from.access.invariant && !is_volatile;
    copy(im, &to, &from, &moves, kind == MOVE_COPY ? COPY_GROUP : moves.count);
    return true;
}

/* Structures are exchanged through a temporary, which need never be in memory. */
static bool hold_copy(importer *im, LLVMValueRef call, uint32_t limit) {
    held_copy held = {.reader = im->held.reader || !im->source->level ? NULL : import_sole_reader(call)};
    if (!held.reader)
        return false;
    uint32_t from_alignment = argument_alignment(call, 1);
    uint32_t to_alignment = argument_alignment(held.reader, 0);
    uint32_t bytes = widest_move(im, to_alignment < from_alignment ? to_alignment : from_alignment);
    uint64_t size = (uint64_t)import_integer(LLVMGetOperand(call, 2));
    if (!plan_moves(im, size, bytes, false, limit < MAX_HELD ? limit : MAX_HELD, &held.moves))
        return false;
    memory_ref from = argument_memory(im, call, 1);
    held.values = ARENA_ARRAY(im->scratch, ir_value, held.moves.count);
    for (uint32_t i = 0; i < held.moves.count; i++)
        held.values[i] =
            import_load_at(im, &from, held.moves.items[i].offset, move_type(im, held.moves.items[i].bytes));
    im->held = held;
    return true;
}

static void store_held(importer *im) {
    memory_ref to = argument_memory(im, im->held.reader, 0);
    for (uint32_t i = 0; i < im->held.moves.count; i++)
        import_store_at(im, &to, im->held.moves.items[i].offset, im->held.values[i]);
    im->held.reader = NULL;
}

/* Copies whole words by the target's instruction that moves several at once, in runs of about equal length. */
static void copy_words(importer *im, LLVMValueRef call, uint32_t words) {
    uint32_t done = 0;
    for (uint32_t runs = (words - 1) / im->pipeline->options.multiple_words + 1; runs; runs--) {
        uint32_t count = (words - done) / runs;
        ir_value arguments[] = {operand_of(im, call, 0), operand_of(im, call, 1), emit_constant(im, IR_I32, count)};
        for (uint32_t i = 0; done && i < 2; i++)
            arguments[i] = emit_with_constant(im, IR_ADD, arguments[i], (uint128)done * WORD_BYTES);
        import_own_intrinsic(im, "eqsel.copy.words", false, IR_NO_TYPE, arguments, COUNT_OF(arguments));
        done += count;
    }
}

static bool copy_by_multiples(importer *im, LLVMValueRef call) {
    uint32_t longest = im->pipeline->options.multiple_words;
    LLVMValueRef length = LLVMGetOperand(call, 2);
    if (!longest || !LLVMIsAConstantInt(length) || !LLVMIsNull(LLVMGetOperand(call, 3)) ||
        argument_alignment(call, 0) < WORD_BYTES || argument_alignment(call, 1) < WORD_BYTES)
        return false;
    uint128 words = import_integer(length) / WORD_BYTES;
    if (import_integer(length) % WORD_BYTES || words < 2 || words > (im->for_min_size ? longest : MAX_COPIED_WORDS))
        return false;
    copy_words(im, call, (uint32_t)words);
    return true;
}

void import_block_move(importer *im, LLVMValueRef call, move_kind kind, bool always_inline) {
    static const char *const names[] = {[MOVE_COPY] = "memcpy", [MOVE_OVERLAPPING] = "memmove", [MOVE_FILL] = "memset"};
    uint32_t limit = im->for_size ? im->pipeline->options.max_moves_for_size : im->pipeline->options.max_moves;
    always_inline |= limit == UINT32_MAX;
    if (always_inline)
        limit = MAX_FORCED_MOVES;
    else if (!ir_pass_runs(im->pipeline, PASS_INLINE_MOVES))
        limit = 0;
    else if (kind == MOVE_OVERLAPPING && limit > MAX_OVERLAPPING && im->pipeline->options.move_bytes < 16)
        limit = MAX_OVERLAPPING;
    else if (kind == MOVE_FILL && !im->for_min_size) /* it has no loads */
        limit = im->for_size ? im->pipeline->options.max_fills_for_size : 2 * limit;
    if (call == im->held.reader) {
        store_held(im);
        return;
    }
    if ((kind == MOVE_COPY && hold_copy(im, call, limit)) || inline_move(im, call, kind, limit) ||
        (kind == MOVE_COPY && limit && copy_by_multiples(im, call)))
        return;
    if (always_inline)
        import_refuse(im, "an inline %s of variable size, or of more than %d moves", names[kind], MAX_FORCED_MOVES);

    ir_type word = ir_int(im->function->pointer_bits);
    ir_value arguments[3];
    for (unsigned i = 0; i < COUNT_OF(arguments); i++)
        arguments[i] = import_resize(im, operand_of(im, call, i), i == 1 && kind == MOVE_FILL ? IR_I32 : word, IR_ZEXT);
    import_routine(im, names[kind], arguments, COUNT_OF(arguments));
}

/* A word whose bits are those of a chunk of an argument's memory. */
static ir_value compared_chunk(importer *im, LLVMValueRef call, unsigned argument, move_chunk chunk) {
    LLVMValueRef pointer = LLVMGetOperand(call, argument);
    uint64_t size = (uint64_t)import_integer(LLVMGetOperand(call, 2));
    ir_type word = ir_int(im->function->pointer_bits);
    const char *known = known_bytes(pointer, size);
    if (known)
        return emit_constant(im, word, known_chunk(known, chunk));
    memory_ref from = argument_memory(im, call, argument);
    return import_resize(im, import_load_at(im, &from, chunk.offset, ir_int(8 * chunk.bytes)), word, IR_ZEXT);
}

bool import_block_comparison(importer *im, LLVMValueRef call) {
    if (!ir_pass_runs(im->pipeline, PASS_INLINE_MOVES) || !im->pipeline->options.unaligned_moves ||
        !import_calls_builtin(im, call, "bcmp") || !LLVMIsAConstantInt(LLVMGetOperand(call, 2)))
        return false;
    move_vec chunks = {0};
    if (!plan_moves(im, (uint64_t)import_integer(LLVMGetOperand(call, 2)), im->function->pointer_bits / 8, false,
                    im->for_size ? 1 : MAX_COMPARED, &chunks))
        return false;
    ir_value different = emit_constant(im, ir_int(im->function->pointer_bits), 0);
    vec_each (chunk, &chunks) {
        ir_value first = compared_chunk(im, call, 0, *chunk);
        ir_value bits = emit_binary(im, IR_XOR, first, compared_chunk(im, call, 1, *chunk));
        different = chunk == chunks.items ? bits : emit_binary(im, IR_OR, different, bits);
    }
    *import_results(im, 1) =
        import_resize(im, emit_test_constant(im, IR_NE, different, 0), import_type_of(im, call), IR_ZEXT);
    return true;
}
