#include "bench/assembly.h"

#include <ctype.h>
#include <stdlib.h>

enum { REGISTER_FILES = 2, MOST_REGISTERS = 256, ARM_LINK_REGISTER = 14 };

typedef struct {
    arena *mem;
    const target_tools *machine;
    measurement *result;
    const char *next_name;
    measured_function *function;
    bool in_body;
    measured_block block;
    uint32_t frequencies_read;
    double entry_frequency;
    bool used[REGISTER_FILES][MOST_REGISTERS];
} reader;

/* What follows `prefix`, or NULL if `line` does not start with it. */
static const char *after(const char *line, const char *prefix) {
    return strncmp(line, prefix, strlen(prefix)) ? NULL : line + strlen(prefix);
}

static void use_register(reader *self, uint32_t file, unsigned long number) {
    if (number >= MOST_REGISTERS || self->used[file][number])
        return;
    self->used[file][number] = true;
    self->function->figures[METRIC_REGISTERS]++;
}

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '$';
}

/* Reads "x3", or a range such as "v[4:7]". */
static void read_register(reader *self, const char *word) {
    if (after(word, "lr") && !is_word_character(word[2]))
        use_register(self, 0, ARM_LINK_REGISTER);
    const char *digits = word + 1 + (word[1] == '[');
    if (!isdigit((unsigned char)*digits))
        return;
    char *end;
    unsigned long first = strtoul(digits, &end, 10);
    unsigned long last = word[1] == '[' && *end == ':' ? strtoul(end + 1, &end, 10) : first;
    if (is_word_character(*end) || last >= MOST_REGISTERS)
        return;
    for (const register_spelling *kind = self->machine->registers; kind->letters; kind++)
        if (strchr(kind->letters, word[0]))
            for (unsigned long unit = first * kind->units; unit < (last + 1) * kind->units; unit++)
                use_register(self, kind->file, unit / kind->per_number);
}

/* The GPU's waits and padding are added after selection. */
static bool is_filler(const char *instruction) {
    return after(instruction, "s_wait") || after(instruction, "s_nop") || after(instruction, "s_delay_alu") ||
           after(instruction, "s_clause");
}

static void read_instruction(reader *self, char *instruction, const char *comment) {
    size_t length = strlen(instruction);
    while (isspace((unsigned char)instruction[length - 1]))
        length--;
    char *gap = instruction + strcspn(instruction, " \t");
    if (*gap)
        *gap = ' ';
    instruction = arena_strndup(self->mem, instruction, length);
    vec_push(self->mem, &self->block.instructions, instruction);
    self->function->figures[METRIC_INSTRUCTIONS] += !is_filler(instruction);
    self->function->figures[METRIC_SPILLS] += strstr(comment, " Spill") || strstr(comment, " Reload");
    for (const char *next = strchrnul(instruction, ' '); *next; next++)
        if (islower((unsigned char)*next) && !is_word_character(next[-1]) && next[-1] != '.')
            read_register(self, next);
}

static uint32_t read_escape(const char **cursor) {
    static const char letters[] = "bfnrt";
    const char *next = *cursor;
    if (isdigit((unsigned char)*next)) {
        *cursor += 3;
        return (uint32_t)((next[0] - '0') << 6 | (next[1] - '0') << 3 | (next[2] - '0'));
    }
    ++*cursor;
    const char *letter = strchr(letters, *next);
    return (uint32_t)(letter ? "\b\f\n\r\t"[letter - letters] : *next);
}

/* A LEB128 number, written as one .byte or as a string. */
static double read_leb128(const char *directive) {
    const char *next = strchr(directive, '"');
    if (!next)
        return strtod(directive + strcspn(directive, "0123456789"), NULL);
    double value = 0;
    double weight = 1;
    for (next++; *next && *next != '"';) {
        char character = *next++;
        value += weight * ((character == '\\' ? read_escape(&next) : (uint32_t)character) & 0x7f);
        weight *= 128;
    }
    return value;
}

static void read_frequency(reader *self, const char *directive) {
    if (!self->function || self->frequencies_read == self->function->blocks.count)
        return;
    double frequency = read_leb128(directive);
    if (!self->frequencies_read)
        self->entry_frequency = frequency > 0 ? frequency : 1;
    self->function->blocks.items[self->frequencies_read++].frequency = frequency / self->entry_frequency;
}

static void begin_function(reader *self, const char *number) {
    self->function = measurement_add(self->mem, self->result, self->next_name);
    self->function->number = (uint32_t)strtoul(number, NULL, 10);
    double *figures = self->function->figures;
    figures[METRIC_INSTRUCTIONS] = figures[METRIC_REGISTERS] = figures[METRIC_SPILLS] = 0;
    memset(self->used, 0, sizeof self->used);
    self->frequencies_read = 0;
    self->in_body = true;
    self->next_name = NULL;
}

static void end_block(reader *self, const char *numbers) {
    measured_block *block = &self->block;
    block->number = (uint32_t)strtoul(numbers + strcspn(numbers, "_") + 1, NULL, 10);
    block->label = arena_printf(self->mem, ".LBB%u_%u", self->function->number, block->number);
    vec_push(self->mem, &self->function->blocks, *block);
    *block = (measured_block){0};
}

/* Ends the line before its comment, and gives the comment. */
static const char *cut_comment(char *line, const char *mark) {
    bool quoted = false;
    for (char *next = line; *next; next++) {
        if (quoted && *next == '\\' && next[1]) {
            next++;
        } else if (*next == '"') {
            quoted = !quoted;
        } else if (!quoted && after(next, mark)) {
            *next = '\0';
            return next + strlen(mark);
        }
    }
    return "";
}

static void read_line(reader *self, char *line) {
    const char *comment = cut_comment(line, self->machine->comment);
    const char *rest;
    if ((rest = after(comment, " -- Begin function ")))
        self->next_name = arena_strdup(self->mem, rest);
    else if (!strcmp(comment, " basic block frequency"))
        read_frequency(self, line);
    else if (self->next_name && (rest = after(line, ".Lfunc_begin")))
        begin_function(self, rest);
    else if (after(line, ".Lfunc_end"))
        self->in_body = false;
    else if (self->in_body && (rest = after(line, ".LBB_END")))
        end_block(self, rest);
    else if (self->in_body && line[0] == '\t' && islower((unsigned char)line[1]))
        read_instruction(self, line + 1, comment);
}

void assembly_read(arena *mem, const target_tools *machine, const char *assembly, measurement *result) {
    reader self = {.mem = mem, .machine = machine, .result = result};
    arena *scratch = arena_new();
    for (char *line, *rest = arena_strdup(scratch, assembly); (line = strsep(&rest, "\n"));)
        read_line(&self, line);
    arena_free(scratch);
}
