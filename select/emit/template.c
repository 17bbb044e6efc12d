/* Fills in the templates of instructions and operands. Their shapes were checked when they were read, but the values
 * of their expressions are known only here. */
#include "select/hooks.h"
#include "select/target.h"

static int128 argument(const emitter *out, const machine_tile *use, const template_item *item, uint32_t index) {
    return expr_eval(item->args[index], &(rule_env){use->bindings, out->function->features});
}

static bool holds(emitter *out, bool condition) {
    out->is_invalid |= !condition;
    return condition;
}

static bool is_access(const emitter *out, int128 number) {
    ir_access access = {.bits = (uint64_t)number};
    return (access.index == IR_UNNAMED_ACCESS || access.index < out->function->ir->accesses.count) &&
           access.ordering <= IR_SEQ_CST;
}

static void emit_memory(emitter *out, const template_item *item, int128 descriptor, int128 type) {
    if (!holds(out, is_access(out, descriptor) && rule_is_sized(type)))
        return;
    ir_access access = {.bits = (uint64_t)descriptor};
    bool is_known =
        access.index != IR_UNNAMED_ACCESS && out->function->ir->accesses.items[access.index].dereferenceable;
    out->last->memory = (mir_memory){.loads = item->flags & ITEM_LOADS,
                                     .stores = item->flags & ITEM_STORES,
                                     .dereferenceable = is_known || item->flags & ITEM_DEREFERENCEABLE,
                                     .source = (uint8_t)item->index,
                                     .bits = ir_is_scalable((ir_type)type) ? 0 : (ir_size((ir_type)type) + 7) & ~7U,
                                     .access = access};
}

static void emit_constant(emitter *out, int128 bits, int128 type) {
    if (holds(out, rule_fits_pool(type)))
        emit_pooled(out, (uint128)bits, ir_size((ir_type)type));
}

static void emit_indexed(emitter *out, mir_operand_kind kind, uint32_t index, uint32_t count) {
    if (holds(out, index < count))
        emit_operand(out, (mir_operand){(uint8_t)kind, .index = index});
}

static void emit_address(emitter *out, const machine_tile *use, const template_item *item) {
    const ir_function *ir = out->function->ir;
    uint64_t bits = (uint64_t)argument(out, use, item, 0);
    if (item->kind == ITEM_SYMBOL)
        emit_indexed(out, MIR_SYMBOL, ((ir_symbol_descriptor){bits}).index, ir->symbols.count);
    else
        emit_indexed(out, MIR_SLOT, ((ir_slot_descriptor){bits}).index, ir->slots.count);
}

static void emit_destination(emitter *out, const template_item *item) {
    const ir_block *block = &out->function->ir->blocks.items[out->block];
    if (item->kind == ITEM_TABLE && holds(out, block->table.count))
        emit_operand(out, (mir_operand){MIR_TABLE, .index = out->block});
    else if (item->kind == ITEM_SUCCESSOR && holds(out, item->index < block->successors.count))
        emit_operand(out, (mir_operand){MIR_BLOCK, .index = block->successors.items[item->index].block});
}

static void emit_printer(emitter *out, const machine_tile *use, const template_item *item) {
    const template_printer **known = &out->printers[item->index];
    if (!*known)
        *known =
            printer_named(out->function->target->hooks->printers, out->function->rules->printers.items[item->index]);
    if (!holds(out, *known))
        return;
    int128 arguments[RULE_MAX_PARAMETERS];
    const char *kind = (*known)->signature.parameters;
    for (uint32_t i = 0; i < item->arg_count && *kind; i++, kind++) {
        arguments[i] = argument(out, use, item, i);
        if (!holds(out, *kind == 't' ? rule_is_sized(arguments[i]) : *kind != 'a' || is_access(out, arguments[i])))
            return;
    }
    if (holds(out, !*kind))
        (*known)->print(out, arguments);
}

static void emit_number(emitter *out, int64_t number) {
    if (out->in_name)
        emit_digits(out, number);
    else
        emit_immediate(out, number);
}

static void emit_name(emitter *out, const template_item *item) {
    emit_close_name(out);
    if (!item->text)
        emit_open_name(out, item->kind);
    else if (item->kind == ITEM_OPCODE)
        out->last->opcode = item->text;
    else
        emit_operand(out,
                     (mir_operand){item->kind == ITEM_PHYSICAL ? MIR_PHYSICAL : MIR_SUBREGISTER, .name = item->text});
}

/* An offset or a tie. */
static void amend_operand(emitter *out, bool ties, int64_t number) {
    emit_close_name(out);
    if (!holds(out, out->last->operands.count))
        return;
    mir_operand *last = &vec_last(&out->last->operands);
    if (ties && holds(out, last->kind <= MIR_PHYSICAL && number < out->last->operands.count - 1)) {
        last->flags |= MIR_TIED;
        last->number = number;
    } else if (!ties && holds(out, last->kind == MIR_SYMBOL || last->kind == MIR_POOL)) {
        last->number = (int64_t)((uint64_t)last->number + (uint64_t)number);
    }
}

static void emit_items(emitter *out, const machine_tile *use, const rule_template *template);

static void emit_field(emitter *out, const machine_tile *operand, uint32_t number) {
    vec_each (field, &operand->tile->fields)
        if (field->field == number)
            emit_items(out, operand, field);
}

static void emit_item(emitter *out, const machine_tile *use, const template_item *item) {
    switch ((item_kind)item->kind) {
    case ITEM_OPCODE:
    case ITEM_PHYSICAL:
    case ITEM_SUBREGISTER: emit_name(out, item); break;
    case ITEM_FRAGMENT: emit_fragment(out, item->text); break;
    case ITEM_BREAK: emit_close_name(out); break;
    case ITEM_LITERAL: emit_number(out, item->number); break;
    case ITEM_NUMBER: emit_number(out, (int64_t)argument(out, use, item, 0)); break;
    case ITEM_FIELD:
        emit_field(out, &out->function->operands.items[use->bindings[item->variable].value], item->index);
        break;
    case ITEM_PRINTER: emit_printer(out, use, item); break;
    case ITEM_REGISTER: emit_register(out, use->bindings[item->variable].value, item->text, 0); break;
    case ITEM_EXTERNAL: emit_operand(out, (mir_operand){MIR_EXTERNAL, .name = item->text}); break;
    case ITEM_MASK: emit_operand(out, (mir_operand){MIR_MASK, .name = item->text}); break;
    case ITEM_SYMBOL:
    case ITEM_SLOT: emit_address(out, use, item); break;
    case ITEM_POOL: emit_constant(out, argument(out, use, item, 0), argument(out, use, item, 1)); break;
    case ITEM_SUCCESSOR:
    case ITEM_TABLE: emit_destination(out, item); break;
    case ITEM_ANY: out->is_invalid = true; break;
    case ITEM_TARGET_FLAGS: out->next_target_flags = item->names; break;
    case ITEM_OFFSET: amend_operand(out, false, (int64_t)argument(out, use, item, 0)); break;
    case ITEM_TIED: amend_operand(out, true, item->number); break;
    case ITEM_NO_FP_EXCEPT: out->last->flags |= MIR_NO_FP_EXCEPT; break;
    case ITEM_MEMORY: emit_memory(out, item, argument(out, use, item, 0), argument(out, use, item, 1)); break;
    }
}

static void emit_items(emitter *out, const machine_tile *use, const rule_template *template) {
    vec_each (item, &template->items) {
        if (item->flags && item->kind != ITEM_MEMORY) {
            emit_close_name(out);
            out->next_flags |= item->flags;
        }
        emit_item(out, use, item);
    }
}

/* A line that comes to nothing is no instruction. */
static void emit_line(emitter *out, const machine_tile *use, const rule_template *line) {
    mir_instruction *made = emit_instruction(out, NULL);
    made->where = &use->tile->where;
    out->is_invalid = false;
    emit_items(out, use, line);
    emit_close_name(out);
    bool has_opcode = made->opcode && *made->opcode;
    if (out->is_invalid || (!has_opcode && made->operands.count))
        made->opcode = EMIT_INVALID_OPCODE;
    else if (!has_opcode)
        out->out->blocks[out->block].instructions.count--;
}

void emit_tile(emitter *out, const machine_tile *use) {
    const rule *tile = use->tile;
    vec_each (input, &tile->inputs)
        if (out->function->rules->operand_classes.items[tile->variables.items[*input].operand_class].kind ==
            OPERAND_CLASS_COMPLEX)
            emit_tile(out, &out->function->operands.items[use->bindings[*input].value]);
    vec_each (line, &tile->lines)
        emit_line(out, use, line);
}
