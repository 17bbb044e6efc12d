#include "check/run/evaluate.h"

#include "ir/sample.h"
#include "rules/meaning.h"

enum { SYMBOLS = 0x10000000, SYMBOL_SPACING = 0x10000, SLOTS = 0x70000000 };

address_map address_map_new(arena *mem, const ir_function *function) {
    address_map map = {ARENA_ARRAY(mem, uint64_t, function->slots.count + 1)};
    uint64_t next = SLOTS;
    for (uint32_t i = 0; i < function->slots.count; i++) {
        const ir_slot *slot = &function->slots.items[i];
        uint64_t alignment = slot->alignment ? slot->alignment : 1;
        map.slots[i] = (next + alignment - 1) / alignment * alignment;
        next = map.slots[i] + slot->size;
    }
    map.slots[function->slots.count] = next;
    return map;
}

uint64_t symbol_address(const ir_function *function, uint32_t symbol) {
    const ir_symbol *known = &function->symbols.items[symbol];
    random_source hash = {0};
    for (const char *at = known->name; *at; at++)
        hash.state = random_next(&hash) + (uint8_t)*at;
    return SYMBOLS + (uint64_t)random_below(&hash, 4096) * SYMBOL_SPACING;
}

void evaluator_begin(evaluator *run) {
    run->values.count = 0;
    run->accesses.count = 0;
}

sparse_memory *evaluator_memory(const evaluator *run, ir_access access) {
    return run->memory_for ? run->memory_for(run, access) : run->memory;
}

void evaluator_commit(evaluator *run) {
    vec_each (use, &run->accesses)
        if (use->stores)
            memory_store(evaluator_memory(run, use->access), &use->address, &use->value, NULL);
}

uint32_t evaluator_add(evaluator *run, const ir_datum *value) {
    vec_push(run->mem, &run->values, *value);
    return run->values.count - 1;
}

static uint32_t build_constant(void *context, ir_type type, uint128 lane) {
    ir_datum value = ir_datum_splat(type, lane);
    return evaluator_add(context, &value);
}

static uint32_t build_node(void *context, ir_op op, ir_type type, const uint32_t *args) {
    return evaluate_operator(context, op, type, args);
}

static ir_datum arbitrary(evaluator *run, ir_op op, ir_type type, const ir_datum *operands) {
    ir_datum result = {.type = type};
    if (op >= IR_GENERIC_OPS && run->unknown_operator && run->unknown_operator(run, op, operands, &result))
        return result;
    const ir_op_info *info = &run->rules->operators.items[op].info;
    random_source hash = {op};
    for (uint32_t i = 0; i < info->arity; i++)
        for (uint32_t at = 0; at < ir_size(operands[i].type); at += 64) {
            uint64_t position = i == 1 && (info->properties & OP_COMMUTES) ? 0 : i;
            hash.state += random_next(&(random_source){operands[i].words[at / 64] ^ (position << 32 | at)});
        }
    return ir_random_datum(&hash, type);
}

/* A state's datum holds only the value that its effect gives back. */
static ir_datum apply(evaluator *run, ir_op op, ir_type type, const ir_datum *operands) {
    ir_datum result = {.type = type};
    uint32_t index = operands[0].words[0] & IR_UNNAMED_ACCESS;
    switch (op) {
    case IR_SYMBOL: return ir_datum_splat(type, symbol_address(run->function, index));
    case IR_SLOT: return ir_datum_splat(type, run->addresses.slots[index]);
    case IR_LOAD: {
        ir_access access = {.bits = operands[2].words[0]};
        result = memory_load(evaluator_memory(run, access), &operands[1], type, NULL);
        vec_push(run->mem, &run->accesses, (memory_use){operands[1], result, access, false});
        return result;
    }
    case IR_STORE:
        vec_push(run->mem, &run->accesses,
                 (memory_use){operands[1], operands[2], {.bits = operands[3].words[0]}, true});
        break;
    case IR_RETURNED: memcpy(result.words, operands[0].words, ir_size(type) / 8); break;
    case IR_VSCALE: return ir_datum_splat(type, ir_datum_lane(operands, 0) * run->vscale);
    case IR_TRAP: run->trapped = true; break;
    case IR_BRANCH:
    case IR_DISPATCH: run->choice = operands[1].words[0]; break;
    case IR_EITHER: return operands[0];
    default: return ir_eval(op, type, operands, &result) ? result : arbitrary(run, op, type, operands);
    }
    return result;
}

uint32_t evaluate_operator(evaluator *run, ir_op op, ir_type type, const uint32_t *args) {
    ir_datum operands[IR_MAX_ARITY];
    ir_type types[IR_MAX_ARITY] = {0};
    operands[0].words[0] = 0;
    for (uint32_t i = 0; i < run->rules->operators.items[op].info.arity; i++) {
        operands[i] = run->values.items[args[i]];
        types[i] = operands[i].type;
    }
    term_builder builder = {build_constant, build_node, run};
    uint32_t expanded = 0;
    if (operator_expand(run->rules, op, type, args, types, &builder, &expanded))
        return expanded;
    if (op != IR_RMW && op != IR_CMPXCHG) {
        ir_datum result = apply(run, op, type, operands);
        return evaluator_add(run, &result);
    }
    uint32_t old =
        evaluate_operator(run, IR_LOAD, atomic_value_type(op, types[2]), (uint32_t[]){args[0], args[1], args[3]});
    uint32_t updated = atomic_update(op, old, args, types, &builder);
    uint32_t state = evaluate_operator(run, IR_STORE, IR_STATE, (uint32_t[]){args[0], args[1], updated, args[3]});
    memcpy(run->values.items[state].words, run->values.items[old].words, sizeof operands[0].words);
    return state;
}
