#include "select/emit/emitter.h"

#define uthash_malloc(size) arena_alloc_raw(out->mem, size)
#define uthash_free(pointer, size) ((void)0)
#include "support/hash.h"

enum { USUAL_OPERANDS = 6 };

mir_instruction *emit_instruction(emitter *out, const char *opcode) {
    mir_block *block = &out->out->blocks[out->block];
    vec_push(out->mem, &block->instructions, (mir_instruction){.opcode = opcode, .location = out->location});
    out->last = &vec_last(&block->instructions);
    vec_reserve(out->mem, &out->last->operands, USUAL_OPERANDS);
    out->next_flags = 0;
    out->next_target_flags = NULL;
    return out->last;
}

void emit_operand(emitter *out, mir_operand operand) {
    emit_close_name(out);
    operand.flags |= out->next_flags | (out->last->opcode ? 0 : MIR_DEFINES);
    if (out->next_target_flags)
        operand.target_flags = out->next_target_flags;
    out->next_flags = 0;
    out->next_target_flags = NULL;
    vec_push(out->mem, &out->last->operands, operand);
}

void emit_immediate(emitter *out, int64_t number) {
    emit_operand(out, (mir_operand){MIR_IMMEDIATE, .number = number});
}

void emit_physical(emitter *out, const char *name, uint8_t flags) {
    emit_operand(out, (mir_operand){MIR_PHYSICAL, flags, .name = name});
}

void emit_register(emitter *out, vreg name, const char *subregister, uint8_t flags) {
    const machine_register *reg = &out->function->registers.items[name];
    if (reg->register_class[0] != '$') {
        emit_operand(out, (mir_operand){MIR_VIRTUAL, flags, name, .name = subregister});
        return;
    }
    emit_physical(out, reg->register_class + 1, flags);
    mir_operand *made = &vec_last(&out->last->operands);
    if (reg->unread && made->flags & MIR_DEFINES)
        made->flags |= MIR_DEAD;
}

typedef struct {
    uint64_t low, high, size;
} pool_key;

struct pooled_constant {
    pool_key key;
    uint32_t index;
    UT_hash_handle hh;
};

static pool_key key_of(mir_constant constant) {
    return (pool_key){(uint64_t)constant.bits, (uint64_t)(constant.bits >> 64), constant.size};
}

static void index_pool(emitter *out) {
    for (uint32_t index = HASH_COUNT(out->pool); index < out->out->pool.count; index++) {
        pooled_constant *entry = ARENA_NEW(out->mem, pooled_constant);
        *entry = (pooled_constant){.key = key_of(out->out->pool.items[index]), .index = index};
        HASH_ADD(hh, out->pool, key, sizeof entry->key, entry);
    }
}

void emit_pooled(emitter *out, uint128 bits, uint32_t size) {
    mir_constant constant = {bits & ir_low_bits(size), size};
    pool_key key = key_of(constant);
    pooled_constant *known = NULL;
    index_pool(out);
    HASH_FIND(hh, out->pool, &key, sizeof key, known);
    if (!known)
        vec_push(out->mem, &out->out->pool, constant);
    emit_operand(out, (mir_operand){MIR_POOL, .index = known ? known->index : out->out->pool.count - 1});
}

void emit_open_name(emitter *out, item_kind kind) {
    emit_close_name(out);
    out->in_name = true;
    out->name_kind = kind;
    out->name_length = 0;
}

void emit_fragment(emitter *out, const char *fragment) {
    for (; *fragment && out->in_name && out->name_length < EMIT_MAX_NAME; fragment++)
        out->name[out->name_length++] = *fragment;
    out->is_invalid |= *fragment != '\0';
}

void emit_digits(emitter *out, int64_t number) {
    char digits[24] = {0};
    char *first = &digits[sizeof digits - 1];
    out->is_invalid |= number < 0;
    do
        *--first = (char)('0' + (uint64_t)number % 10);
    while ((number /= 10) > 0);
    emit_fragment(out, first);
}

void emit_close_name(emitter *out) {
    if (!out->in_name)
        return;
    out->in_name = false;
    const char *name = arena_strndup(out->mem, out->name, out->name_length);
    if (out->name_kind == ITEM_OPCODE)
        out->last->opcode = name;
    else
        emit_operand(out,
                     (mir_operand){out->name_kind == ITEM_PHYSICAL ? MIR_PHYSICAL : MIR_SUBREGISTER, .name = name});
}

const template_printer *printer_named(const template_printer *printers, const char *name) {
    for (; printers->print; printers++)
        if (!strcmp(printers->signature.name, name))
            return printers;
    return NULL;
}
