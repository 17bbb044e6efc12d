/* A line is reduced to a pattern for its opcode, in which each hole is a wildcard, and to the shape of its explicit
 * operands. A field contributes what all the alternatives of its operand have in common. */
#include "rules/template_check.h"

#include "mir/mir.h"
#include "rules/expr.h"
#include "support/text.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>

#define uthash_malloc(size) arena_alloc_raw(self->mem, size)
#define uthash_free(pointer, size) ((void)0)
#include "support/hash.h"

enum { MAX_FIELD_DEPTH = 64, MAX_SHAPE = 256 };

typedef enum { AMONG_RESULTS, IN_NAME, AMONG_OPERANDS } position;

typedef struct {
    uint32_t operand_class, field, start;
} field_key;

/* What a field does from a certain position. */
typedef struct {
    field_key key;
    const char *shape;
    position end;
    UT_hash_handle hh;
} field_effect;

typedef struct {
    arena *mem;
    const rule_set *set;
    const template_target *target;
    uint32_t first;
    VEC(const rule *) alternatives[RULE_MAX_OPERAND_CLASSES];
    field_effect *effects;
    uint32_t depth;
    uint64_t checked_banks;
    diag *error;
} checker;

typedef struct {
    const rule *tile;
    const rule_template *template;
    position at;
    const template_item *open; /* the item that opened the name; NULL if it was open before this field */
    text name, shape;
    const char *opcode;
} walk;

__attribute__((format(printf, 4, 5))) static bool refuse(const checker *self, const rule *tile,
                                                         const rule_template *template, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    source_position where = template ? (source_position){tile->where.file, template->line, 0} : tile->where;
    return diag_fail_at(self->error, where, "%s (in %s '%s')", cause, tile->kind == RULE_INST ? "inst" : "operand",
                        tile->name);
}

static bool name_matches(const char *pattern, const char *name) {
    size_t fixed = strcspn(pattern, "*");
    return !strncmp(pattern, name, fixed) && (pattern[fixed] ? !fnmatch(pattern, name, 0) : !name[fixed]);
}

static bool check_name(const checker *self, const walk *here, mir_name_list list, const char *pattern) {
    static const char *const nouns[MIR_NAME_LISTS] = {"register", "subregister", "register class", "register mask",
                                                      "target flag"};
    if (here->tile->index < self->first)
        return true;
    for (const char *const *name = self->target->machine->names[list]; *name; name++)
        if (name_matches(pattern, *name))
            return true;
    return refuse(self, here->tile, here->template, "LLVM has no %s '%s'", nouns[list], pattern);
}

static bool finish_name(const checker *self, walk *here, const template_item *item, const char *pattern) {
    if (item->kind != ITEM_OPCODE)
        return check_name(self, here, item->kind == ITEM_PHYSICAL ? MIR_REGISTER_NAMES : MIR_SUBREGISTER_NAMES,
                          pattern);
    here->opcode = arena_strdup(self->mem, pattern);
    return true;
}

/* A name among the results is a register, whose opener has put that in the shape. */
static bool close_name(const checker *self, walk *here) {
    if (here->at != IN_NAME)
        return true;
    const template_item *open = here->open;
    here->open = NULL;
    here->at =
        open && open->kind != ITEM_OPCODE && !here->opcode && !here->template->name ? AMONG_RESULTS : AMONG_OPERANDS;
    return !open || finish_name(self, here, open, text_string(&here->name));
}

/* The item's flags apply to the first of the operands. */
static void add_operands(walk *here, const template_item *item, const char *shape) {
    for (const char *letter = shape; *letter; letter++) {
        bool is_first = letter == shape && *letter != SHAPE_MORE;
        if (is_first && item->flags & MIR_IMPLICIT)
            continue;
        bool defines = here->at == AMONG_RESULTS || (is_first && item->flags & MIR_DEFINES);
        text_putc(&here->shape, defines && *letter == SHAPE_REGISTER ? SHAPE_RESULT : *letter);
    }
}

static bool add_operand(const checker *self, walk *here, const template_item *item, char letter) {
    if (!close_name(self, here))
        return false;
    add_operands(here, item, (const char[]){letter, '\0'});
    return true;
}

static bool walk_name(const checker *self, walk *here, const template_item *item) {
    char letter = item->kind == ITEM_PHYSICAL      ? SHAPE_REGISTER
                  : item->kind == ITEM_SUBREGISTER ? SHAPE_IMMEDIATE
                                                   : '\0';
    if (!add_operand(self, here, item, letter))
        return false;
    if (item->kind == ITEM_OPCODE)
        here->at = AMONG_OPERANDS;
    if (item->text)
        return finish_name(self, here, item, item->text);
    here->at = IN_NAME;
    here->open = item;
    here->name.length = 0;
    return true;
}

static bool add_fragment(const checker *self, walk *here, const char *fragment, const char *written) {
    text_puts(&here->name, fragment);
    return here->at == IN_NAME || refuse(self, here->tile, here->template,
                                         "'%s' is part of a name, but stands where an operand is expected", written);
}

static bool walk_printer(const checker *self, walk *here, const template_item *item) {
    const printer_signature *known = self->target->printers[item->index];
    const char *name = arena_printf(self->mem, "@%s", self->set->printers.items[item->index]);
    if (!known)
        return refuse(self, here->tile, here->template, "this target has no printer '%s'", name);
    size_t arity = strlen(known->parameters);
    if (item->arg_count != arity)
        return refuse(self, here->tile, here->template, "'%s' takes %zu operand%s, not %u", name, arity,
                      arity == 1 ? "" : "s", item->arg_count);
    for (uint32_t i = 0; i < arity; i++)
        if (known->parameters[i] == 't' && item->args[i]->kind == EXPR_NUMBER && !rule_is_sized(item->args[i]->number))
            return refuse(self, here->tile, here->template, "operand %u of '%s' must be a type", i + 1, name);
    if (known->role == PRINTS_FLAGS)
        return true;
    if (known->role != PRINTS_OPERANDS && !add_fragment(self, here, "*", name))
        return false;
    if (known->role != PRINTS_FRAGMENT && !close_name(self, here))
        return false;
    add_operands(here, item, known->shape);
    return true;
}

static bool walk_template(checker *self, walk *here);

static const char *common_shape(arena *mem, const char *a, const char *b) {
    if (strlen(a) != strlen(b) || strchr(a, SHAPE_MORE) || strchr(b, SHAPE_MORE))
        return strcmp(a, b) ? "*" : a;
    char *common = arena_strdup(mem, a);
    for (size_t i = 0; common[i]; i++)
        if (common[i] != b[i])
            common[i] = SHAPE_ANY;
    return common;
}

/* An alternative without the field supplies nothing. */
static bool walk_alternatives(checker *self, field_effect *effect) {
    const char *shape = NULL;
    position end = effect->key.start;
    vec_each (operand, &self->alternatives[effect->key.operand_class]) {
        walk inside = {*operand, .at = effect->key.start, .name.mem = self->mem, .shape.mem = self->mem};
        vec_each (field, &(*operand)->fields)
            inside.template = field->field == effect->key.field ? field : inside.template;
        if (inside.template && !walk_template(self, &inside))
            return false;
        end = inside.at == effect->key.start ? end : inside.at;
        shape = shape ? common_shape(self->mem, shape, text_string(&inside.shape)) : text_string(&inside.shape);
    }
    effect->shape = shape && strlen(shape) <= MAX_SHAPE ? shape : "*";
    effect->end = end;
    return true;
}

static bool walk_field(checker *self, walk *here, const template_item *item) {
    field_key key = {here->tile->variables.items[item->variable].operand_class, item->index, here->at};
    field_effect *effect = NULL;
    HASH_FIND(hh, self->effects, &key, sizeof key, effect);
    if (!effect) {
        /* This is what a field finds of itself, if an operand may contain one of its own kind. */
        effect = arena_copy(self->mem, &(field_effect){.key = key, .shape = "*", .end = here->at}, sizeof *effect);
        HASH_ADD(hh, self->effects, key, sizeof key, effect);
        if (++self->depth > MAX_FIELD_DEPTH)
            return refuse(self, here->tile, here->template, "fields are nested more than %d deep", MAX_FIELD_DEPTH);
        if (!walk_alternatives(self, effect))
            return false;
        self->depth--;
    }
    text_putc(&here->name, '*');
    if (effect->end != IN_NAME && !close_name(self, here))
        return false;
    add_operands(here, item, effect->shape);
    return true;
}

static bool check_target_flags(const checker *self, const walk *here, const char *const *names) {
    for (; *names; names++)
        if (!check_name(self, here, MIR_TARGET_FLAG_NAMES, *names))
            return false;
    return true;
}

static bool walk_item(checker *self, walk *here, const template_item *item) {
    switch ((item_kind)item->kind) {
    case ITEM_OPCODE:
    case ITEM_PHYSICAL:
    case ITEM_SUBREGISTER: return walk_name(self, here, item);
    case ITEM_FRAGMENT: return add_fragment(self, here, item->text, item->text);
    case ITEM_BREAK: return close_name(self, here);
    case ITEM_LITERAL:
    case ITEM_NUMBER:
        return here->at == IN_NAME ? add_fragment(self, here, "*", "") : add_operand(self, here, item, SHAPE_IMMEDIATE);
    case ITEM_FIELD: return walk_field(self, here, item);
    case ITEM_PRINTER: return walk_printer(self, here, item);
    case ITEM_REGISTER:
        return add_operand(self, here, item, SHAPE_REGISTER) &&
               (!item->text || check_name(self, here, MIR_SUBREGISTER_NAMES, item->text));
    case ITEM_MASK: return close_name(self, here) && check_name(self, here, MIR_MASK_NAMES, item->text);
    case ITEM_EXTERNAL:
    case ITEM_SUCCESSOR:
    case ITEM_TABLE: return add_operand(self, here, item, SHAPE_IMMEDIATE);
    case ITEM_SYMBOL: /* these may stand for a base register, a symbol if it is an entry of the constant pool */
    case ITEM_SLOT:
    case ITEM_POOL: return add_operand(self, here, item, SHAPE_SOURCE);
    case ITEM_ANY:
        if (!(here->tile->needs & self->target->never_selected))
            return refuse(self, here->tile, here->template, "'*' is only for an entry that describes what llc selects");
        return add_operand(self, here, item, SHAPE_ANY);
    case ITEM_TARGET_FLAGS: return check_target_flags(self, here, item->names);
    case ITEM_OFFSET:
    case ITEM_TIED:
    case ITEM_NO_FP_EXCEPT:
    case ITEM_MEMORY: return true;
    }
    return true;
}

static bool walk_template(checker *self, walk *here) {
    vec_each (item, &here->template->items)
        if (!walk_item(self, here, item))
            return false;
    return true;
}

static bool letters_agree(char written, char described) {
    if (written == described || written == SHAPE_ANY || described == SHAPE_ANY)
        return true;
    return (written == SHAPE_SOURCE || described == SHAPE_SOURCE) && written != SHAPE_RESULT &&
           described != SHAPE_RESULT;
}

/* The position of the first operand that is wrong or missing, or -1. After a stretch of unknown length, only the
 * number of operands is compared. */
static int disagreement(const char *written, const char *described) {
    int at = 0;
    for (; written[at] != SHAPE_MORE && described[at] != SHAPE_MORE; at++) {
        if (!written[at] || !described[at])
            return written[at] || described[at] ? at : -1;
        if (!letters_agree(written[at], described[at]))
            return at;
    }
    size_t least = 0;
    for (const char *letter = written; *letter; letter++)
        least += *letter != SHAPE_MORE;
    return strchr(described, SHAPE_MORE) || least <= strlen(described) ? -1 : (int)strlen(described);
}

static bool refuse_operands(const checker *self, const walk *line, const mir_opcode *opcode) {
    const char *written = text_string(&line->shape);
    int at = disagreement(written, opcode->shape);
    char wanted = opcode->shape[at];
    if (!wanted || !written[at])
        return refuse(self, line->tile, line->template,
                      "%s has %s%zu explicit operands, results included, but this line gives it %s", opcode->name,
                      strchr(opcode->shape, SHAPE_MORE) ? "at least " : "", strcspn(opcode->shape, "*"),
                      wanted ? "fewer" : "more");
    const char *noun = wanted == SHAPE_RESULT        ? "a result"
                       : written[at] == SHAPE_RESULT ? "a source"
                       : wanted == SHAPE_REGISTER    ? "a register"
                                                     : "an immediate";
    return refuse(self, line->tile, line->template, "operand %d of %s, results included, must be %s", at + 1,
                  opcode->name, noun);
}

static const mir_opcode *first_with_prefix(const mir_description *machine, const char *prefix, size_t length) {
    const mir_opcode *first = machine->opcodes;
    for (uint32_t count = machine->opcode_count; count;) {
        bool is_before = strncmp(first[count / 2].name, prefix, length) < 0;
        first += is_before ? count / 2 + 1 : 0;
        count = is_before ? (count - 1) / 2 : count / 2;
    }
    return first;
}

/* Some opcode that the pattern matches must take such operands. */
static bool check_opcode(const checker *self, const walk *line) {
    const mir_description *machine = self->target->machine;
    size_t fixed = strcspn(line->opcode, "*");
    const mir_opcode *named = NULL;
    for (const mir_opcode *each = first_with_prefix(machine, line->opcode, fixed);
         each < machine->opcodes + machine->opcode_count && !strncmp(each->name, line->opcode, fixed); each++) {
        if (!name_matches(line->opcode, each->name))
            continue;
        if (disagreement(text_string(&line->shape), each->shape) < 0)
            return true;
        named = named ? named : each;
    }
    return named ? refuse_operands(self, line, named)
                 : refuse(self, line->tile, line->template, "LLVM has no opcode '%s'", line->opcode);
}

static bool check_line(checker *self, const rule *tile, const rule_template *line) {
    walk here = {tile, line, AMONG_RESULTS, .name.mem = self->mem, .shape.mem = self->mem};
    if (!walk_template(self, &here))
        return false;
    bool is_empty = !here.opcode || (!*here.opcode && !here.shape.length);
    return is_empty || tile->index < self->first || check_opcode(self, &here);
}

static bool check_class(const checker *self, const rule *tile, const char *name) {
    bool is_physical = name[0] == '$';
    const walk here = {.tile = tile};
    if (self->target->own_class && !strcmp(name, self->target->own_class))
        return true;
    if (strchr(name, '*'))
        return refuse(self, tile, NULL, "LLVM has no register class '%s'", name);
    return check_name(self, &here, is_physical ? MIR_REGISTER_NAMES : MIR_CLASS_NAMES, name + is_physical);
}

/* Those of a bank are checked with the first tile that uses it. */
static bool check_classes(checker *self, const rule *tile) {
    vec_each (variable, &tile->variables) {
        if (variable->register_class && !check_class(self, tile, variable->register_class))
            return false;
        if (variable->operand_class == RULE_NONE || self->checked_banks >> variable->operand_class & 1)
            continue;
        self->checked_banks |= (uint64_t)1 << variable->operand_class;
        vec_each (each, &self->set->operand_classes.items[variable->operand_class].classes)
            if (!check_class(self, tile, each->name))
                return false;
    }
    return true;
}

/* A bit for each variable that is always in a virtual register. */
static uint64_t virtual_registers(const rule_set *set, const rule *tile) {
    uint64_t found = 0;
    for (uint32_t index = 0; index < tile->variables.count; index++) {
        const rule_variable *variable = &tile->variables.items[index];
        const rule_operand_class *bank =
            variable->operand_class == RULE_NONE ? NULL : &set->operand_classes.items[variable->operand_class];
        const char *name = bank && bank->classes.count ? bank->classes.items[0].name : variable->register_class;
        found |= (uint64_t)(name && name[0] != '$') << index;
    }
    return found;
}

/* `defined` has the registers that have values before the template, and gets those that it defines. */
static bool check_definitions(const checker *self, const rule *tile, const rule_template *template, uint64_t *defined) {
    uint64_t virtuals = virtual_registers(self->set, tile);
    uint64_t before = *defined;
    bool is_result = !template->name;
    vec_each (item, &template->items) {
        is_result &= item->kind != ITEM_OPCODE;
        uint64_t bit = (uint64_t)1 << item->variable;
        if (item->kind != ITEM_REGISTER || !(virtuals & bit))
            continue;
        const char *name = tile->variables.items[item->variable].name;
        bool defines = is_result || item->flags & MIR_DEFINES;
        if (defines && *defined & bit)
            return refuse(self, tile, template, "'%s' already has a value, and a register is defined only once", name);
        if (!defines && !(before & bit) && !(item->flags & MIR_UNDEF))
            return refuse(self, tile, template, "'%s' is read before any line defines it", name);
        *defined |= defines ? bit : 0;
    }
    return true;
}

static bool check_registers(const checker *self, const rule *tile) {
    uint64_t defined = 0;
    vec_each (input, &tile->inputs)
        defined |= (uint64_t)1 << *input;
    vec_each (line, &tile->lines)
        if (!check_definitions(self, tile, line, &defined))
            return false;
    vec_each (field, &tile->fields)
        if (!check_definitions(self, tile, field, &(uint64_t){defined}))
            return false;
    uint64_t missing = tile->lines.count ? virtual_registers(self->set, tile) & ~defined : 0;
    vec_each (output, &tile->outputs)
        if (output->variable != RULE_NONE && missing >> output->variable & 1)
            return refuse(self, tile, NULL, "no line defines the result '%s'",
                          tile->variables.items[output->variable].name);
    return true;
}

/* A family may have members that its conditions rule out, with opcodes that do not exist. */
static bool never_applies(const rule *tile) {
    vec_each (guard, &tile->guards)
        if (guard->variable == RULE_NONE && guard->value->kind == EXPR_NUMBER && !guard->value->number)
            return true;
    return false;
}

static bool check_tile(checker *self, const rule *tile) {
    if (never_applies(tile))
        return true;
    vec_each (line, &tile->lines)
        if (!check_line(self, tile, line))
            return false;
    return tile->index < self->first || (check_classes(self, tile) && check_registers(self, tile));
}

bool templates_fit(const rule_set *set, uint32_t first, const template_target *target, diag *error) {
    checker self = {arena_new(), set, target, first, .error = error};
    vec_each (entry, &set->rules)
        if ((*entry)->kind == RULE_OPERAND)
            vec_push(self.mem, &self.alternatives[(*entry)->outputs.items[0].operand_class], *entry);
    bool is_right = true;
    vec_each (entry, &set->rules)
        if ((*entry)->kind == RULE_INST || (*entry)->kind == RULE_OPERAND)
            is_right = is_right && check_tile(&self, *entry);
    arena_free(self.mem);
    return is_right;
}
