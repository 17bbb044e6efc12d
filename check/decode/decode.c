/* Only instructions whose results are needed must have a meaning: one inside a tile of several lines is not run. */
#include "check/decode/parts.h"

typedef struct {
    decoder state;
    bool *wanted; /* for each register */
    index_vec waiting;
    diag *why_not;
} walk;

/* LLVM's target made slots for them, or reads the stack pointer. */
static bool passes_arguments_on_stack(const ir_function *function) {
    bool found = false;
    vec_each (slot, &function->slots)
        found |= slot->kind == IR_SLOT_EXISTING;
    vec_each (call, &function->calls)
        found |= !call->transfer.kind && call->signature.results.count;
    return found;
}

static insn_kind kind_of(const parsed_instruction *instruction) {
    static const struct {
        const char *opcode;
        insn_kind kind;
    } frame[] = {
        {"PHI", DECODED_PHI},
        {"IMPLICIT_DEF", DECODED_SKIPPED},
        {"ADJCALLSTACKUP", DECODED_SKIPPED},
        {"ADJCALLSTACKDOWN", DECODED_SKIPPED},
        {"S_BRANCH", DECODED_JUMP},
        {"SI_CALL_ISEL", DECODED_CALL},
        {"SI_TCRETURN", DECODED_CALL},
        {"SI_RETURN", DECODED_RETURN},
        {"S_ENDPGM", DECODED_RETURN},
    };
    for (size_t i = 0; i < COUNT_OF(frame); i++)
        if (parsed_is(instruction, frame[i].opcode))
            return frame[i].kind;
    return parsed_only_moves(instruction) ? DECODED_MOVE : DECODED_TILES;
}

static bool is_needed_anyway(const parsed_instruction *instruction) {
    bool needed = !instruction->explicit_results || instruction->stores;
    vec_each (result, &instruction->results)
        needed |= result->kind != PARSED_REGISTER || result->name < PARSED_FIRST_VIRTUAL;
    vec_each (source, &instruction->sources)
        needed |= source->kind == PARSED_BLOCK && !parsed_is(instruction, "PHI");
    return needed;
}

static bool want(walk *run, const parsed_operand *operand) {
    const parsed_function *code = run->state.made->code;
    if (operand->kind == PARSED_SLOT && operand->number >= run->state.ours->ir->slots.count)
        return diag_fail(run->why_not, "llc's code has a stack slot that the IR lacks");
    if (operand->kind != PARSED_REGISTER || run->wanted[operand->name])
        return true;
    run->wanted[operand->name] = true;
    if (parsed_definer(code, operand))
        vec_push(run->state.mem, &run->waiting, code->registers.items[operand->name].definer);
    return true;
}

static void find_readings(decoder *state, const parsed_instruction *instruction, decoded_insn *insn) {
    string_vec identities = {0};
    const spellings *candidates = spellings_of(state, instruction->opcode);
    vec_each (pattern, candidates) {
        bool known = false;
        vec_each (identity, &identities)
            known |= !strcmp(*identity, (*pattern)->identity);
        match found = {*pattern, .instruction = instruction};
        reading made;
        if (known || !match_spelling(state, &found) || !solve_match(state, &found, &made))
            continue;
        vec_push(state->mem, &insn->readings, made);
        if (!made.conditions.count)
            vec_push(state->scratch, &identities, (*pattern)->identity);
    }
    arena_reset(state->scratch);
}

static bool decode_instruction(walk *run, uint32_t index) {
    const parsed_instruction *instruction = &run->state.made->code->instructions.items[index];
    decoded_insn *insn = &run->state.made->insns[index];
    if (insn->kind != DECODED_SKIPPED)
        return true;
    insn->kind = kind_of(instruction);
    if (insn->kind == DECODED_CALL)
        return true;
    bool ok = true;
    if (insn->kind != DECODED_TILES) {
        vec_each (source, &instruction->sources)
            ok = ok && want(run, source);
        return ok;
    }
    find_readings(&run->state, instruction, insn);
    vec_each (each, &insn->readings)
        vec_each (input, &each->inputs)
            ok = ok && want(run, &input->bits);
    return ok && (insn->readings.count ||
                  diag_fail(run->why_not, "no meaning is declared for %s%s", instruction->opcode,
                            spellings_of(&run->state, instruction->opcode)->count ? " with these operands" : ""));
}

static bool gives_wanted_results(const walk *run, const parsed_instruction *instruction, const decoded_insn *insn) {
    for (uint32_t i = 0; insn->kind == DECODED_TILES && i < instruction->results.count; i++) {
        const parsed_operand *result = &instruction->results.items[i];
        bool given = false;
        vec_each (each, &insn->readings)
            vec_each (output, &each->outputs)
                given |= output->result == i;
        if (result->kind != PARSED_REGISTER || result->name == PARSED_EXEC || (run->wanted[result->name] && !given))
            return diag_fail(run->why_not, "no meaning is declared for result %u of %s", i + 1, instruction->opcode);
    }
    return true;
}

decoded_function *decode_function(arena *mem, const machine_function *ours, const parsed_function *code,
                                  diag *why_not) {
    const rule_set *rules = ours->rules;
    decoded_function *made = ARENA_NEW(mem, decoded_function);
    *made = (decoded_function){code,
                               ARENA_ARRAY(mem, decoded_insn, code->instructions.count),
                               {.target = ours->target,
                                .rules = rules,
                                .ir = ours->ir,
                                .features = ours->features | (feature_set)1 << rule_set_feature(rules, "from-llc")}};
    walk run = {{mem, arena_new(), ours, made, NULL, ARENA_ARRAY(mem, spellings *, rules->rules.count),
                 ARENA_ARRAY(mem, typing_vec *, rules->rules.count)},
                ARENA_ARRAY(mem, bool, code->registers.count),
                .why_not = why_not};
    bool ok = !passes_arguments_on_stack(ours->ir) || diag_fail(why_not, "it has arguments on the stack");
    for (uint32_t index = 0; index < code->instructions.count; index++)
        if (is_needed_anyway(&code->instructions.items[index]))
            vec_push(mem, &run.waiting, index);
    while (ok && run.waiting.count)
        ok = decode_instruction(&run, vec_pop(&run.waiting));
    for (uint32_t index = 0; ok && index < code->instructions.count; index++)
        ok = gives_wanted_results(&run, &code->instructions.items[index], &made->insns[index]);
    arena_free(run.state.scratch);
    return ok ? made : NULL;
}
