/* Fills in the templates of instructions and operands. */
#include "select/hooks.h"

enum { MAX_PRINTER_ARGUMENTS = 8 };

static const char *direction(const rule *form) {
    bool writes = false;
    bool updates = false;
    vec_each (output, &form->outputs) {
        writes |= output->place == STATE_PLACE;
        updates |=
            output->meaning->op == IR_RMW || output->meaning->op == IR_CMPXCHG || output->meaning->op == IR_RETURNED;
    }
    return updates ? "load store" : writes ? "store" : "load";
}

static void print_atomicity(printer *out, ir_access access, const ir_access_entry *entry) {
    static const char *const orderings[] = {"",         "unordered ", "monotonic ", "acquire ",
                                            "release ", "acq_rel ",   "seq_cst "};
    if (entry->scope)
        print(out, "syncscope(\"{s}\") ", entry->scope);
    print(out, "{s}{s}", orderings[access.ordering], orderings[entry->failure_ordering]);
}

static void print_memory(printer *out, const rule *form, ir_access access, ir_type type) {
    static const ir_access_entry unnamed = {0};
    const ir_access_entry *entry =
        access.index == IR_UNNAMED_ACCESS ? &unnamed : &out->function->ir->accesses.items[access.index];
    const char *action = direction(form);
    print(out, ":: ({s}{s}{s}{s}{s}{s} ", access.is_volatile ? "volatile " : "",
          entry->nontemporal ? "non-temporal " : "", entry->dereferenceable ? "dereferenceable " : "",
          access.invariant ? "invariant " : "", access.unclobbered ? "\"amdgpu-noclobber\" " : "", action);
    if (access.ordering != IR_NOT_ATOMIC)
        print_atomicity(out, access, entry);
    print(out, "(s{d})", (ir_size(type) + 7) & ~7U);
    if (entry->pointer)
        print(out, " {s} {s}", action[0] == 's' ? "into" : action[strlen("load")] ? "on" : "from", entry->pointer);
    if (entry->pointer && access.offset)
        print(out, " + {d}", (int)access.offset);
    if (8U << access.log_alignment != ir_size(type))
        print(out, ", basealign {d}", 1 << access.log_alignment);
    if (entry->metadata)
        text_puts(out->out, entry->metadata);
    print(out, access.space ? ", addrspace {d})" : ")", (int)access.space);
}

static void print_table(printer *out) {
    if (!out->tables.count || vec_last(&out->tables) != out->block)
        vec_push(out->mem, &out->tables, out->block);
    print(out, "%jump-table.{d}", out->tables.count - 1);
}

static void print_special(printer *out, const rule *form, const char *name, const int128 *arguments) {
    const ir_function *ir = out->function->ir;
    if (!strcmp(name, "memory"))
        print_memory(out, form, (ir_access){.bits = (uint64_t)arguments[0]}, (ir_type)arguments[1]);
    else if (!strcmp(name, "taken"))
        print(out, "%bb.{d}", ir->blocks.items[out->block].successors.items[0].block);
    else if (!strcmp(name, "symbol"))
        print(out, "{s}", ir->symbols.items[((ir_symbol_descriptor){.bits = (uint64_t)arguments[0]}).index].spelling);
    else if (!strcmp(name, "slot"))
        print_slot(out, ((ir_slot_descriptor){.bits = (uint64_t)arguments[0]}).index);
    else if (!strcmp(name, "pool"))
        print_pooled(out, (uint128)arguments[0], (ir_type)arguments[1]);
    else if (!strcmp(name, "table"))
        print_table(out);
    else if (!out->hooks->print_special || !out->hooks->print_special(out, name, arguments))
        print(out, "@{s}", name); /* llc reports it, with the line */
}

static bool is_operand(const printer *out, const rule *form, uint32_t variable) {
    uint16_t place = form->variables.items[variable].place;
    return place != RULE_NONE && out->function->rules->places.items[place].kind == PLACE_OPERAND;
}

static void print_template(printer *out, const machine_form *use, const rule_template *template);

static void print_field(printer *out, const machine_form *operand, const char *name) {
    vec_each (field, &operand->form->fields) {
        if (!strcmp(field->name, name))
            print_template(out, operand, field);
    }
}

static void print_piece(printer *out, const machine_form *use, const template_piece *piece) {
    const rule_env env = {use->bindings, out->function->features};
    int128 arguments[MAX_PRINTER_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < piece->arg_count && i < MAX_PRINTER_ARGUMENTS; i++)
        arguments[i] = expr_eval(piece->args[i], &env);
    switch (piece->kind) {
    case PIECE_NUMBER: text_int(out->out, (int64_t)arguments[0]); break;
    case PIECE_PRINTER: print_special(out, use->form, piece->text, arguments); break;
    default:
        if (is_operand(out, use->form, piece->variable))
            print_field(out, &out->function->operands.items[use->bindings[piece->variable].value],
                        piece->text ? piece->text : "text");
        else
            print_register(out, use->bindings[piece->variable].value, piece->text);
    }
}

static void print_template(printer *out, const machine_form *use, const rule_template *template) {
    vec_each (piece, &template->pieces) {
        if (piece->kind == PIECE_TEXT)
            text_append(out->out, piece->text, piece->length);
        else
            print_piece(out, use, piece);
    }
}

void print_form(printer *out, const machine_form *use) {
    vec_each (input, &use->form->inputs) {
        if (is_operand(out, use->form, *input))
            print_form(out, &out->function->operands.items[use->bindings[*input].value]);
    }
    vec_each (line, &use->form->lines) {
        print_start_line(out);
        print_template(out, use, line);
        print_end_line(out);
    }
}
