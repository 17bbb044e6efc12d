/* Matching a spelling's lines with an instruction and those that it reads. Copies on either side are looked through. */
#include "check/decode/parts.h"

#include <stdlib.h>

static bool same_bits(const parsed_function *code, parsed_operand a, parsed_operand b) {
    a = parsed_origin(code, a);
    b = parsed_origin(code, b);
    return a.kind == b.kind && a.name == b.name && a.offset == b.offset && a.number == b.number;
}

static bool match_input(const decoder *state, match *found, const parsed_operand *pattern,
                        const parsed_operand *actual) {
    if (actual->kind != PARSED_REGISTER && actual->kind != PARSED_NUMBER && actual->kind != PARSED_SLOT)
        return false;
    vec_each (input, &found->inputs)
        if (input->name == pattern->name && input->offset == pattern->offset)
            return same_bits(state->made->code, input->found, *actual);
    vec_push(state->scratch, &found->inputs, (matched_input){pattern->name, pattern->offset, !pattern->bits, *actual});
    return true;
}

static bool match_line(const decoder *state, match *found, const parsed_instruction *line,
                       const parsed_instruction *actual);
static bool match_operand(const decoder *state, match *found, const parsed_operand *pattern,
                          const parsed_operand *actual);

static uint32_t result_number(const parsed_instruction *definer, const parsed_operand *operand) {
    uint32_t index = 0;
    while (definer->results.items[index].name != operand->name)
        index++;
    return index;
}

static bool match_temporary(const decoder *state, match *found, const parsed_operand *pattern,
                            const parsed_operand *actual) {
    const parsed_instruction *line = parsed_definer(found->pattern->code, pattern);
    const parsed_operand *sources = line->sources.items;
    if (parsed_is(line, "IMPLICIT_DEF"))
        return true;
    if (parsed_is(line, "REG_SEQUENCE")) {
        bool matches = !pattern->bits;
        for (uint32_t i = 0; matches && i < line->sources.count; i += 2) {
            parsed_operand part = parsed_slice(*actual, sources[i + 1].offset, sources[i + 1].bits);
            matches = match_operand(state, found, &sources[i], &part);
        }
        return matches;
    }
    if (parsed_only_moves(line))
        return !pattern->bits && match_operand(state, found, sources, actual);
    parsed_operand origin = parsed_origin(state->made->code, *actual);
    const parsed_instruction *definer = parsed_definer(state->made->code, &origin);
    return definer && origin.offset == pattern->offset &&
           result_number(definer, &origin) == result_number(line, pattern) && match_line(state, found, line, definer);
}

static bool match_number(const parsed_function *code, int64_t number, const parsed_operand *actual) {
    uint32_t bits = parsed_size(code, actual);
    parsed_operand origin = parsed_origin(code, *actual);
    if (origin.kind == PARSED_NUMBER)
        return !((uint64_t)(origin.number ^ number) & ir_low_bits(bits));
    if (bits != 64)
        return false;
    parsed_operand low = parsed_slice(*actual, 0, 32);
    parsed_operand high = parsed_slice(*actual, 32, 32);
    return match_number(code, number, &low) && match_number(code, number >> 32, &high);
}

static bool match_hole(const decoder *state, match *found, uint64_t index, const parsed_operand *actual) {
    found->holes[index] = parsed_origin(state->made->code, *actual);
    return found->holes[index].kind == found->pattern->holes.items[index].kind;
}

static bool match_operand(const decoder *state, match *found, const parsed_operand *pattern,
                          const parsed_operand *actual) {
    switch (pattern->kind) {
    case PARSED_NUMBER: return match_number(state->made->code, pattern->number, actual);
    case PARSED_HOLE: return match_hole(state, found, (uint64_t)pattern->number, actual);
    case PARSED_SYMBOL: return match_hole(state, found, strtoul(pattern->text + strlen("@#"), NULL, 10), actual);
    case PARSED_WORD:
        return !strcmp(pattern->text, "*") || (actual->kind == PARSED_WORD && !strcmp(pattern->text, actual->text));
    case PARSED_BLOCK: found->parts_lanes = pattern->number; return actual->kind == PARSED_BLOCK;
    case PARSED_REGISTER:
        if (pattern->name < PARSED_FIRST_VIRTUAL)
            return same_bits(state->made->code, *pattern, *actual);
        return parsed_definer(found->pattern->code, pattern) ? match_temporary(state, found, pattern, actual)
                                                             : match_input(state, found, pattern, actual);
    default: return false;
    }
}

static bool match_line(const decoder *state, match *found, const parsed_instruction *line,
                       const parsed_instruction *actual) {
    const parsed_instruction **matched = &found->lines[line - found->pattern->code->instructions.items];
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
    found->holes = ARENA_ARRAY(state->scratch, parsed_operand, found->pattern->holes.count);
    return match_line(state, found, found->pattern->root, found->instruction);
}
