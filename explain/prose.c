/* An explanation as text. */
#include "explain/formats.h"

enum { MOST_ALTERNATIVES = 4 };

const char *printable(arena *mem, const json_t *string) {
    return text_printable(mem, json_is_string(string) ? json_string_value(string) : "");
}

const char *string_at(arena *mem, const json_t *object, const char *key) {
    return printable(mem, json_object_get(object, key));
}

static const char *joined(arena *mem, const json_t *object, const char *key, const char *separator) {
    text out = {.mem = mem};
    each_member (item, object, key)
        text_printf(&out, "%s%s", item_index ? separator : "", printable(mem, item));
    return text_string(&out);
}

const char *block_title(arena *mem, const json_t *block) {
    const char *label = string_at(mem, block, "label");
    return arena_printf(mem, *label ? "bb.%.0f (%%%s)" : "bb.%.0f%s", number_at(block, "index"), label);
}

const char *block_summary(arena *mem, const json_t *block) {
    return arena_printf(mem, "cost %.2f, frequency %.3g, %.0f nodes in %zu classes, %s", number_at(block, "cost"),
                        number_at(block, "frequency"), number_at(block, "nodes"),
                        json_array_size(json_object_get(block, "classes")), string_at(mem, block, "stop"));
}

const char *alternative_price(arena *mem, const json_t *alternative) {
    return json_object_get(alternative, "extra") ? arena_printf(mem, "%+.2f", number_at(alternative, "extra"))
                                                 : arena_printf(mem, "%.2f", number_at(alternative, "cost"));
}

const char *alternative_text(arena *mem, const json_t *alternative) {
    return arena_printf(mem, "%s%s %s%s%s", json_is_true(json_object_get(alternative, "operand")) ? "operand " : "",
                        string_at(mem, alternative, "name"), string_at(mem, alternative, "meaning"),
                        has_members(alternative, "needs") ? ", with " : "", joined(mem, alternative, "needs", ", "));
}

const char *rule_text(arena *mem, const json_t *reference) {
    return arena_printf(mem, "%s (%s:%.0f)", string_at(mem, reference, "name"), string_at(mem, reference, "file"),
                        number_at(reference, "line"));
}

/* Why an entry that matches was not applied. */
static const char *idle_reason(const char *kind) {
    static const char *const reasons[][2] = {
        {"rule", "it matches, but its result was there already, or the budget or the generations ran out"},
        {"lower", "it matches, but its result was there already"},
        {"expand", "it matches, but is applied only where no instruction covers the value"},
        {"refine", "it matches, but an earlier refinement came first"},
    };
    for (size_t index = 0; index < COUNT_OF(reasons); index++)
        if (!strcmp(kind, reasons[index][0]))
            return reasons[index][1];
    return "it matches, but nothing wants the value in that bank or kind of operand";
}

static void print_attempt(const json_t *entry, const json_t *attempt, text *out) {
    arena *mem = out->mem;
    const char *stage = string_at(mem, attempt, "stage");
    text_printf(out, "    at %s: ", string_at(mem, attempt, "value"));
    if (!strcmp(stage, "subpattern"))
        text_printf(out, "subpattern `%s` does not match", string_at(mem, attempt, "failed"));
    else if (!strcmp(stage, "guard"))
        text_printf(out, "guard `%s` fails", string_at(mem, attempt, "failed"));
    else if (!strcmp(stage, "result"))
        text_puts(out, "the result would be ill-typed");
    else if (strcmp(string_at(mem, entry, "outcome"), "unapplied") != 0)
        text_puts(out, "it matches");
    else
        text_puts(out, idle_reason(string_at(mem, entry, "kind")));
    const char *detail = string_at(mem, attempt, "detail");
    text_printf(out, "%s%s\n", *detail ? ": " : "", detail);
}

static const char *outcome_text(arena *mem, const json_t *entry) {
    const char *outcome = string_at(mem, entry, "outcome");
    if (!strcmp(outcome, "used"))
        return "is used";
    if (!strcmp(outcome, "lost"))
        return "applies, but the chosen code does without it";
    if (!strcmp(outcome, "disabled"))
        return "is disabled";
    if (!strcmp(outcome, "unavailable"))
        return arena_printf(mem, "needs %s", joined(mem, entry, "needs", " "));
    if (!strcmp(string_at(mem, entry, "kind"), "intrinsic"))
        return "does not apply: no call of it has arguments that fit";
    return has_members(entry, "places") ? "does not apply" : "does not apply: no value has its outermost operator";
}

void print_why_not(const json_t *block, text *out) {
    each_member (entry, block, "why_not") {
        text_printf(out, "  %s %s %s\n", string_at(out->mem, entry, "kind"), rule_text(out->mem, entry),
                    outcome_text(out->mem, entry));
        each_member (attempt, entry, "places")
            print_attempt(entry, attempt, out);
    }
}

static void print_instruction(const json_t *instruction, text *out) {
    arena *mem = out->mem;
    text_printf(out, "  %s %s, cost %.2f\n", string_at(mem, instruction, "name"),
                string_at(mem, instruction, "meaning"), number_at(instruction, "cost"));
    each_member (line, instruction, "covers")
        text_printf(out, "    %-7s %s\n", line_index ? "" : "covers", printable(mem, line));
    each_member (reference, instruction, "rules")
        text_printf(out, "    %-7s %s\n", reference_index ? "" : "by", rule_text(mem, reference));
    each_member (other, instruction, "alternatives") {
        if (other_index < MOST_ALTERNATIVES)
            text_printf(out, "    %-7s %s %s\n", other_index ? "" : "beat", alternative_price(mem, other),
                        alternative_text(mem, other));
        else if (other_index == MOST_ALTERNATIVES)
            text_printf(out, "    %-7s and %zu more\n", "", other_count - other_index);
    }
}

void explanation_print_text(const json_t *document, text *out) {
    text_printf(out, "function %s\n", string_at(out->mem, document, "function"));
    if (json_object_get(document, "assembly")) {
        text_printf(out, "\n%s\n", assembly_summary(out->mem, document));
        print_differing_lines(document, out);
        text_putc(out, '\n');
        print_assemblies(document, out);
    }
    each_member (block, document, "blocks") {
        text_printf(out, "\n%s: %s\n", block_title(out->mem, block), block_summary(out->mem, block));
        print_why_not(block, out);
        if (!has_members(block, "why_not"))
            each_member (instruction, block, "instructions")
                print_instruction(instruction, out);
    }
}
