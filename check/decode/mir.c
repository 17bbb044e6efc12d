#include "check/decode/mir.h"

#include <ctype.h>
#include <stdlib.h>

enum { WORD = 32, SCALAR_FILE_BITS = 128 * WORD, VECTOR_FILE_BITS = 256 * WORD };
static const char *const renamed[] = {"$vcc", "$scc", "$m0"};

typedef struct {
    arena *mem;
    parsed_function *function;
    uint32_t wave_size;
    uint32_t latest[COUNT_OF(renamed)];
    index_vec block_of_label;
} reader;

static bool skip(const char **at, const char *prefix) {
    bool found = !strncmp(*at, prefix, strlen(prefix));
    *at += found ? strlen(prefix) : 0;
    return found;
}

static uint32_t read_count(const char **at) {
    unsigned long count = strtoul(*at, NULL, 10);
    *at += strspn(*at, "0123456789");
    return (uint32_t)count;
}

/* Flags, such as `killed` and `nofpexcept`. */
static void skip_lower_case_words(const char **at) {
    for (size_t length = 0; (length = strspn(*at, "abcdefghijklmnopqrstuvwxyz-")) && (*at)[length] == ' ';)
        *at += length + 1;
}

static parsed_operand read_subregister(const char *at) {
    parsed_operand part = {.kind = PARSED_SUBREGISTER, .bits = WORD / 2};
    if (skip(&at, "sub")) {
        part.offset = WORD * read_count(&at);
        for (part.bits = WORD; skip(&at, "_sub"); read_count(&at))
            part.bits += WORD;
        if (!skip(&at, "_"))
            return part;
        part.bits = WORD / 2;
    }
    part.offset += skip(&at, "hi16") ? WORD / 2 : 0;
    return part;
}

parsed_operand parsed_physical(const char *name) {
    const char *at = strcmp(name, "$private_rsrc_reg") ? name : "$sgpr0_sgpr1_sgpr2_sgpr3";
    bool is_vector = skip(&at, "$vgpr");
    if ((!is_vector && !skip(&at, "$sgpr")) || !isdigit((unsigned char)*at))
        return (parsed_operand){.kind = PARSED_WORD, .text = name};
    parsed_operand made = {PARSED_REGISTER, is_vector ? PARSED_VECTOR_FILE : PARSED_SCALAR_FILE, WORD * read_count(&at),
                           .bits = WORD};
    for (; skip(&at, is_vector ? "_vgpr" : "_sgpr"); read_count(&at))
        made.bits += WORD;
    return skip(&at, "_") ? parsed_slice(made, read_subregister(at).offset, WORD / 2) : made;
}

static parsed_operand read_physical(reader *in, const char *word, bool defines) {
    if (!strncmp(word, "$exec", strlen("$exec")))
        return (parsed_operand){.kind = PARSED_REGISTER, .name = PARSED_EXEC};
    const uint32_t bits[] = {in->wave_size, 1, WORD};
    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        if (strncmp(word, renamed[i], strlen(renamed[i])) != 0)
            continue;
        if (defines || !in->latest[i]) {
            in->latest[i] = in->function->registers.count;
            vec_push(in->mem, &in->function->registers, (parsed_register){.bits = bits[i], .definer = IR_NONE});
        }
        return (parsed_operand){.kind = PARSED_REGISTER, .name = in->latest[i]};
    }
    return parsed_physical(word);
}

/* A class is named like vgpr_32 or sreg_64_xexec. */
static parsed_operand read_virtual(reader *in, const char *word) {
    const char *at = word + 1;
    parsed_operand made = {.kind = PARSED_REGISTER, .name = PARSED_FIRST_VIRTUAL + read_count(&at)};
    if (made.name >= in->function->registers.count)
        return (parsed_operand){.kind = PARSED_WORD, .text = word};
    if (skip(&at, "."))
        made = parsed_slice(made, read_subregister(at).offset, read_subregister(at).bits);
    const char *class = strchr(at, ':');
    if (class && (at = strchr(class, '_'))) {
        in->function->registers.items[made.name].is_vector = class[1] != 's';
        in->function->registers.items[made.name].bits = (uint32_t)strtoul(at + 1, NULL, 10);
    }
    return made;
}

static parsed_operand read_operand(reader *in, const char *word, bool defines) {
    const char *at = word;
    if (skip(&at, "%subreg."))
        return read_subregister(at);
    parsed_operand_kind kind = skip(&at, "%bb.")      ? PARSED_BLOCK
                               : skip(&at, "%stack.") ? PARSED_SLOT
                               : skip(&at, "#")       ? PARSED_HOLE
                                                      : PARSED_NUMBER;
    if (isdigit((unsigned char)at[*at == '-']))
        return (parsed_operand){.kind = kind, .number = (int64_t)strtoull(at, NULL, 10)};
    if (*word == '%' && isdigit((unsigned char)word[1]))
        return read_virtual(in, word);
    if (*word == '$')
        return read_physical(in, word, defines);
    return (parsed_operand){.kind = *word == '@' ? PARSED_SYMBOL : PARSED_WORD, .text = word};
}

/* Up to a blank or a comma that is outside quotation marks. */
static const char *read_word(reader *in, const char **at) {
    size_t length = 0;
    for (bool quoted = false; (*at)[length] && (quoted || !strchr(" ,", (*at)[length])); length++)
        quoted ^= (*at)[length] == '"';
    *at += length;
    return arena_strndup(in->mem, *at - length, length);
}

static bool only_orders(const char *word) {
    return !strncmp(word, "$exec", strlen("$exec")) || !strcmp(word, "$mode") || !strcmp(word, "$flat_scr") ||
           !strcmp(word, "$m0");
}

static void read_symbol_offset(reader *in, const char **at, parsed_instruction *made) {
    bool negative = skip(at, " - ");
    parsed_operand offset = {.kind = PARSED_NUMBER};
    if (negative || skip(at, " + "))
        offset = read_operand(in, read_word(in, at), false);
    offset.number *= negative ? -1 : 1;
    vec_push(in->mem, &made->sources, offset);
}

static void read_sources(reader *in, const char *at, parsed_instruction *made, string_vec *defined) {
    while (*(at += strspn(at, " ,"))) {
        if (skip(&at, "::")) {
            const char *space = strstr(at, "addrspace ");
            made->space = space ? (uint32_t)strtoul(space + strlen("addrspace "), NULL, 10) : 0;
            made->stores = strstr(at, "store ") != NULL;
            return;
        }
        if (skip(&at, "debug-location ") || skip(&at, "mmra ")) {
            read_word(in, &at);
            continue;
        }
        bool defines = skip(&at, "implicit-def ");
        bool implicit = defines || skip(&at, "implicit ");
        skip_lower_case_words(&at);
        const char *word = read_word(in, &at);
        if (implicit && only_orders(word))
            continue;
        if (defines)
            vec_push(in->mem, defined, word);
        else
            vec_push(in->mem, &made->sources, read_operand(in, word, false));
        if (*word == '@')
            read_symbol_offset(in, &at, made);
        made->explicit_sources = implicit ? made->explicit_sources : made->sources.count;
    }
}

/* Spellings that say nothing about what is computed. */
static void normalise(arena *mem, parsed_instruction *made) {
    size_t length = strlen(made->opcode);
    if (length > strlen("_ec") && !strcmp(made->opcode + length - strlen("_ec"), "_ec"))
        made->opcode = arena_strndup(mem, made->opcode, length - strlen("_ec"));
    vec_each (source, &made->sources)
        if (source->kind == PARSED_NUMBER && !strncmp(made->opcode, "DS_", strlen("DS_")))
            source->number &= UINT16_MAX;
}

static void read_instruction(reader *in, const char *at) {
    parsed_function *function = in->function;
    parsed_instruction made = {.block = function->block_starts.count - 1};
    string_vec defined = {0};
    for (skip_lower_case_words(&at); *at == '%' || *at == '$'; skip_lower_case_words(&at)) {
        vec_push(in->mem, &defined, read_word(in, &at));
        at += strspn(at, " ,=");
    }
    made.explicit_results = defined.count;
    made.opcode = read_word(in, &at);
    read_sources(in, at, &made, &defined);
    vec_each (word, &defined) {
        parsed_operand result = read_operand(in, *word, true);
        if (result.kind == PARSED_REGISTER && result.name >= PARSED_FIRST_VIRTUAL)
            function->registers.items[result.name].definer = function->instructions.count;
        vec_push(in->mem, &made.results, result);
    }
    normalise(in->mem, &made);
    vec_push(in->mem, &function->instructions, made);
}

static void read_line(reader *in, const char *at) {
    at += strspn(at, " ");
    if (skip(&at, "bb.")) {
        uint32_t label = read_count(&at);
        while (in->block_of_label.count <= label)
            vec_push(in->mem, &in->block_of_label, IR_NONE);
        in->block_of_label.items[label] = in->function->block_starts.count;
        vec_push(in->mem, &in->function->block_starts, in->function->instructions.count);
    } else if (*at && *at != ';' && !skip(&at, "liveins:") && !skip(&at, "successors:") && !skip(&at, "DBG_")) {
        read_instruction(in, at);
    }
}

parsed_function *parsed_read(arena *mem, const char *body, uint32_t virtuals, uint32_t wave_size) {
    reader in = {mem, ARENA_NEW(mem, parsed_function), .wave_size = wave_size};
    parsed_function *function = in.function;
    const parsed_register physical[] = {
        {SCALAR_FILE_BITS, false, IR_NONE}, {VECTOR_FILE_BITS, true, IR_NONE}, {wave_size, false, IR_NONE}};
    for (uint32_t i = 0; i < PARSED_FIRST_VIRTUAL + virtuals; i++)
        vec_push(mem, &function->registers,
                 i < PARSED_FIRST_VIRTUAL ? physical[i] : (parsed_register){.definer = IR_NONE});
    while (*body && !skip(&body, "...\n")) {
        size_t length = strcspn(body, "\n");
        read_line(&in, arena_strndup(mem, body, length));
        body += length + (body[length] != '\0');
    }
    vec_push(mem, &function->block_starts, function->instructions.count);
    vec_each (instruction, &function->instructions)
        vec_each (source, &instruction->sources)
            if (source->kind == PARSED_BLOCK && source->number < in.block_of_label.count)
                source->number = in.block_of_label.items[source->number];
    return function;
}

/* llc quotes a name only where YAML needs it. */
static bool names(const char *at, const char *name) {
    at += strspn(at, " ");
    bool quoted = skip(&at, "'");
    return skip(&at, name) && skip(&at, quoted ? "'\n" : "\n");
}

parsed_function *parsed_find(arena *mem, const char *documents, const char *name, uint32_t wave_size) {
    const char *at = documents;
    do {
        if (!(at = strstr(at, "\nname:")))
            return NULL;
    } while (!names(at += strlen("\nname:"), name));
    const char *body = strstr(at, "\nbody:");
    if (!body || !(body = strchr(body + 1, '\n')))
        return NULL;
    /* Each virtual register has a line before the body. */
    uint32_t lines = 0;
    for (; at < body; at++)
        lines += *at == '\n';
    return parsed_read(mem, body, lines, wave_size);
}

uint32_t parsed_size(const parsed_function *function, const parsed_operand *operand) {
    uint32_t whole = operand->kind == PARSED_REGISTER ? function->registers.items[operand->name].bits
                     : operand->kind == PARSED_SLOT   ? WORD
                                                      : 2 * WORD;
    return operand->bits ? operand->bits : whole > operand->offset ? whole - operand->offset : 0;
}

parsed_operand parsed_slice(parsed_operand whole, uint32_t offset, uint32_t bits) {
    if (whole.kind == PARSED_NUMBER)
        whole.number >>= offset < 2 * WORD ? offset : 2 * WORD - 1;
    else
        whole.offset += offset;
    whole.bits = bits ? bits : whole.bits;
    return whole;
}

bool parsed_only_moves(const parsed_instruction *instruction) {
    static const char *const opcodes[] = {"COPY",      "REG_SEQUENCE",  "INSERT_SUBREG",    "S_MOV_B32",
                                          "S_MOV_B64", "V_MOV_B32_e32", "V_MOV_B64_PSEUDO", "S_MOV_B64_IMM_PSEUDO"};
    bool listed = false;
    for (size_t i = 0; i < COUNT_OF(opcodes); i++)
        listed |= parsed_is(instruction, opcodes[i]);
    vec_each (source, &instruction->sources)
        listed &= source->kind != PARSED_WORD && source->kind != PARSED_SYMBOL;
    return listed && instruction->sources.count && instruction->results.items[0].kind == PARSED_REGISTER;
}

const parsed_instruction *parsed_definer(const parsed_function *function, const parsed_operand *operand) {
    uint32_t index = operand->kind == PARSED_REGISTER ? function->registers.items[operand->name].definer : IR_NONE;
    return index == IR_NONE ? NULL : &function->instructions.items[index];
}

/* False if the bits span several parts. */
static bool step_into_tuple(const parsed_instruction *tuple, uint32_t bits, parsed_operand *operand) {
    for (uint32_t i = 0; bits && i + 1 < tuple->explicit_sources; i += 2) {
        const parsed_operand *part = &tuple->sources.items[i + 1];
        if (operand->offset >= part->offset && operand->offset + bits <= part->offset + part->bits) {
            *operand = parsed_slice(tuple->sources.items[i], operand->offset - part->offset, bits);
            return true;
        }
    }
    return false;
}

parsed_operand parsed_origin(const parsed_function *function, parsed_operand operand) {
    for (const parsed_instruction *move = NULL;
         (move = parsed_definer(function, &operand)) && parsed_only_moves(move);) {
        const parsed_operand *source = move->sources.items;
        uint32_t bits = parsed_size(function, &operand);
        /* A physical register may have changed since. */
        if ((source->kind == PARSED_REGISTER && source->name < PARSED_FIRST_VIRTUAL) ||
            parsed_is(move, "INSERT_SUBREG"))
            break;
        if (!parsed_is(move, "REG_SEQUENCE"))
            operand = parsed_slice(*source, operand.offset, bits);
        else if (!step_into_tuple(move, bits, &operand))
            break;
    }
    return operand;
}
