#include "mir/print.h"

void mir_print_register_flags(uint32_t flags, text *out) {
    if (flags & MIR_IMPLICIT)
        text_puts(out, flags & MIR_DEFINES ? "implicit-def " : "implicit ");
    else if (flags & MIR_DEFINES)
        text_puts(out, "def ");
    text_puts(out, flags & MIR_DEAD ? "dead " : "");
    text_puts(out, flags & MIR_UNDEF ? "undef " : "");
    text_puts(out, flags & MIR_EARLY_CLOBBER ? "early-clobber " : "");
}

void mir_print_target_flags(const char *const *names, text *out) {
    for (const char *const *name = names; name && *name; name++)
        text_printf(out, "%s%s%s", name == names ? "target-flags(" : "", *name, name[1] ? ", " : ") ");
}

static void print_numbered(const char *prefix, int64_t number, text *out) {
    text_puts(out, prefix);
    text_int(out, number);
}

static void print_value(const mir_function *function, const mir_operand *operand, text *out) {
    const ir_function *ir = function->ir;
    switch (operand->kind) {
    case MIR_VIRTUAL:
        print_numbered("%", operand->index, out);
        text_putc(out, operand->name ? '.' : ':');
        text_puts(out, operand->name ? operand->name : function->classes.items[operand->index]);
        break;
    case MIR_PHYSICAL:
        if (operand->name)
            text_printf(out, "$%s", operand->name);
        else
            print_numbered("$physreg", operand->index, out);
        break;
    case MIR_IMMEDIATE: text_int(out, operand->number); break;
    case MIR_SUBREGISTER: text_printf(out, "%%subreg.%s", operand->name); break;
    case MIR_BLOCK: print_numbered("%bb.", operand->index, out); break;
    case MIR_SLOT: print_numbered("%stack.", operand->index, out); break;
    case MIR_SYMBOL: text_printf(out, "@%s", ir->symbols.items[operand->index].name); break;
    case MIR_POOL_SYMBOL: text_printf(out, "%%const.@%s", ir->symbols.items[operand->index].name); break;
    case MIR_EXTERNAL: text_printf(out, "&%s", operand->name); break;
    case MIR_POOL: print_numbered("%const.", operand->index, out); break;
    case MIR_TABLE: print_numbered("%jump-table.", operand->index, out); break;
    default: text_puts(out, operand->name);
    }
}

void mir_print_operand(const mir_function *function, const mir_operand *operand, text *out) {
    mir_print_register_flags(operand->flags, out);
    mir_print_target_flags(operand->target_flags, out);
    print_value(function, operand, out);
    if (operand->flags & MIR_TIED)
        text_printf(out, "(tied-def %d)", (int)operand->number);
    else if (operand->kind != MIR_IMMEDIATE && operand->number)
        print_numbered(" + ", operand->number, out);
}

static void print_atomicity(ir_access access, const ir_access_entry *entry, text *out) {
    static const char *const orderings[] = {"",         "unordered ", "monotonic ", "acquire ",
                                            "release ", "acq_rel ",   "seq_cst "};
    if (entry->scope)
        text_printf(out, "syncscope(%u) ", entry->scope);
    text_printf(out, "%s%s", orderings[access.ordering], orderings[entry->failure_ordering]);
}

static void print_memory(const mir_function *function, const mir_memory *memory, text *out) {
    static const char *const sources[] = {NULL, "constant-pool", "got", "jump-table", "@__stack_chk_guard"};
    static const ir_access_entry unnamed = {0};
    ir_access access = memory->access;
    bool is_named = memory->source == MIR_FROM_ACCESS && access.index != IR_UNNAMED_ACCESS;
    const ir_access_entry *entry = is_named ? &function->ir->accesses.items[access.index] : &unnamed;
    const char *pointer = sources[memory->source];
    text_printf(out, " :: (%s%s%s%s%s%s%s", access.is_volatile ? "volatile " : "",
                entry->nontemporal ? "non-temporal " : "", memory->dereferenceable ? "dereferenceable " : "",
                access.invariant ? "invariant " : "", access.unclobbered ? "\"amdgpu-noclobber\" " : "",
                memory->loads ? "load " : "", memory->stores ? "store " : "");
    if (access.ordering != IR_NOT_ATOMIC)
        print_atomicity(access, entry, out);
    text_printf(out, memory->bits ? "(s%u)" : "unknown-size", memory->bits);
    if (pointer)
        text_printf(out, " %s %s", !memory->loads ? "into" : memory->stores ? "on" : "from", pointer);
    if (pointer && access.offset)
        print_numbered(" + ", access.offset, out);
    if (8U << access.log_alignment != memory->bits)
        print_numbered(", basealign ", 1 << access.log_alignment, out);
    if (access.space)
        print_numbered(", addrspace ", access.space, out);
    text_putc(out, ')');
}

void mir_print_instruction(const mir_function *function, const mir_instruction *instruction, text *out) {
    const mir_operand *operands = instruction->operands.items;
    uint32_t results = 0;
    for (; results < instruction->operands.count; results++) {
        mir_operand result = operands[results];
        if ((result.flags & (MIR_DEFINES | MIR_IMPLICIT)) != MIR_DEFINES)
            break;
        result.flags ^= MIR_DEFINES;
        text_puts(out, results ? ", " : "");
        mir_print_operand(function, &result, out);
    }
    text_puts(out, results ? " = " : "");
    text_puts(out, instruction->flags & MIR_NO_FP_EXCEPT ? "nofpexcept " : "");
    text_puts(out, instruction->opcode);
    for (uint32_t i = results; i < instruction->operands.count; i++) {
        text_puts(out, i > results ? ", " : " ");
        mir_print_operand(function, &operands[i], out);
    }
    if (instruction->memory.loads || instruction->memory.stores)
        print_memory(function, &instruction->memory, out);
}
