/* Matching a spelling's lines with an instruction and those that it reads. Copies on either side are looked through. */
#include "check/decode/parts.h"

#include <stdlib.h>

static bool same_bits(const mir_function *code, mir_operand a, mir_operand b) {
    a = mir_origin(code, a);
    b = mir_origin(code, b);
    return a.kind == b.kind && a.name == b.name && a.offset == b.offset && a.number == b.number;
}

static bool match_input(const decoder *state, match *found, const mir_operand *pattern, const mir_operand *actual) {
    if (actual->kind != MIR_REGISTER && actual->kind != MIR_NUMBER && actual->kind != MIR_SLOT)
        return false;
    vec_each (input, &found->inputs)
        if (input->name == pattern->name && input->offset == pattern->offset)
            return same_bits(state->made->code, input->found, *actual);
    vec_push(state->scratch, &found->inputs, (matched_input){pattern->name, pattern->offset, !pattern->bits, *actual});
    return true;
}

static bool match_line(const decoder *state, match *found, const mir_instruction *line, const mir_instruction *actual);
static bool match_operand(const decoder *state, match *found, const mir_operand *pattern, const mir_operand *actual);

static uint32_t result_number(const mir_instruction *definer, const mir_operand *operand) {
    uint32_t index = 0;
    while (definer->results.items[index].name != operand->name)
        index++;
    return index;
}

static bool match_temporary(const decoder *state, match *found, const mir_operand *pattern, const mir_operand *actual) {
    const mir_instruction *line = mir_definer(found->pattern->code, pattern);
    const mir_operand *sources = line->sources.items;
    if (mir_is(line, "IMPLICIT_DEF"))
        return true;
    if (mir_is(line, "REG_SEQUENCE")) {
        bool matches = !pattern->bits;
        for (uint32_t i = 0; matches && i < line->sources.count; i += 2) {
            mir_operand part = mir_slice(*actual, sources[i + 1].offset, sources[i + 1].bits);
            matches = match_operand(state, found, &sources[i], &part);
        }
        return matches;
    }
    if (mir_only_moves(line))
        return !pattern->bits && match_operand(state, found, sources, actual);
    mir_operand origin = mir_origin(state->made->code, *actual);
    const mir_instruction *definer = mir_definer(state->made->code, &origin);
    return definer && origin.offset == pattern->offset &&
           result_number(definer, &origin) == result_number(line, pattern) && match_line(state, found, line, definer);
}

static bool match_number(const mir_function *code, int64_t number, const mir_operand *actual) {
    uint32_t bits = mir_size(code, actual);
    mir_operand origin = mir_origin(code, *actual);
    if (origin.kind == MIR_NUMBER)
        return !((uint64_t)(origin.number ^ number) & ir_low_bits(bits));
    if (bits != 64)
        return false;
    mir_operand low = mir_slice(*actual, 0, 32);
    mir_operand high = mir_slice(*actual, 32, 32);
    return match_number(code, number, &low) && match_number(code, number >> 32, &high);
}

static bool match_hole(const decoder *state, match *found, uint64_t index, const mir_operand *actual) {
    found->holes[index] = mir_origin(state->made->code, *actual);
    return found->holes[index].kind == found->pattern->holes.items[index].kind;
}

static bool match_operand(const decoder *state, match *found, const mir_operand *pattern, const mir_operand *actual) {
    switch (pattern->kind) {
    case MIR_NUMBER: return match_number(state->made->code, pattern->number, actual);
    case MIR_HOLE: return match_hole(state, found, (uint64_t)pattern->number, actual);
    case MIR_SYMBOL: return match_hole(state, found, strtoul(pattern->text + strlen("@#"), NULL, 10), actual);
    case MIR_WORD:
        return !strcmp(pattern->text, "*") || (actual->kind == MIR_WORD && !strcmp(pattern->text, actual->text));
    case MIR_BLOCK: found->parts_lanes = pattern->number; return actual->kind == MIR_BLOCK;
    case MIR_REGISTER:
        if (pattern->name < MIR_FIRST_VIRTUAL)
            return same_bits(state->made->code, *pattern, *actual);
        return mir_definer(found->pattern->code, pattern) ? match_temporary(state, found, pattern, actual)
                                                          : match_input(state, found, pattern, actual);
    default: return false;
    }
}

static bool match_line(const decoder *state, match *found, const mir_instruction *line, const mir_instruction *actual) {
    const mir_instruction **matched = &found->lines[line - found->pattern->code->instructions.items];
    if (*matched)
        return *matched == actual;
    *matched = actual;
    bool matches = line->explicit_results == actual->explicit_results &&
                   line->explicit_sources == actual->explicit_sources && line->sources.count <= actual->sources.count &&
                   opcode_matches(line->opcode, actual->opcode, found->holes);
    for (uint32_t i = 0; matches && i < line->sources.count; i++)
        matches = match_operand(state, found, &line->sources.items[i], &actual->sources.items[i]);
    return matches;
}

bool match_spelling(const decoder *state, match *found) {
    found->holes = ARENA_ARRAY(state->scratch, mir_operand, found->pattern->holes.count);
    return match_line(state, found, found->pattern->root, found->instruction);
}
