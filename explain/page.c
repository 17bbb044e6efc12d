/* An explanation as one HTML page, which loads nothing and has no scripts. */
#include "explain/formats.h"

static const char STYLE[] = "body{font:15px/1.45 system-ui,sans-serif;margin:2em;color:#1c1c1c;background:#fff}"
                            "h2{margin:1.6em 0 0}"
                            "p{color:#555;margin:.3em 0 .8em}"
                            "table{border-collapse:collapse;width:100%}"
                            "th,td{text-align:left;vertical-align:top;padding:.4em .7em;border-bottom:1px solid #ddd}"
                            "td,pre{font:13px/1.5 ui-monospace,monospace}"
                            "pre{background:#fff8e1;padding:.8em;white-space:pre-wrap}"
                            "td div{padding-left:1.5em;text-indent:-1.5em}"
                            "td:nth-child(4){white-space:nowrap}"
                            "b{color:#1b7a43}"
                            "summary{cursor:pointer;color:#555}"
                            "figure{margin:1em 0;overflow:auto}";

enum { UNFOLDED_ALTERNATIVES = 3 };

static void element(text *out, const char *tag, const char *contents) {
    text_printf(out, "<%s>", tag);
    print_escaped(out, contents);
    text_printf(out, "</%s>", tag);
}

static void print_alternatives(const json_t *instruction, text *out) {
    each_member (other, instruction, "alternatives") {
        if (other_index == UNFOLDED_ALTERNATIVES)
            text_printf(out, "<details><summary>%zu more</summary>", other_count - other_index);
        element(out, "div",
                arena_printf(out->mem, "%s %s", alternative_price(out->mem, other), alternative_text(out->mem, other)));
        if (other_index >= UNFOLDED_ALTERNATIVES && other_index + 1 == other_count)
            text_puts(out, "</details>");
    }
}

static void print_row(const json_t *instruction, text *out) {
    text_puts(out, "<tr><td>");
    element(out, "b", string_at(out->mem, instruction, "name"));
    element(out, "div", string_at(out->mem, instruction, "meaning"));
    text_printf(out, "<td>%.2f<td>", number_at(instruction, "cost"));
    each_member (line, instruction, "covers")
        element(out, "div", printable(out->mem, line));
    text_puts(out, "<td>");
    each_member (reference, instruction, "rules") {
        text_puts(out, "<div title=\"");
        print_escaped(out, rule_text(out->mem, reference));
        text_puts(out, "\">");
        print_escaped(out, string_at(out->mem, reference, "name"));
        text_puts(out, "</div>");
    }
    text_puts(out, "<td>");
    print_alternatives(instruction, out);
    text_putc(out, '\n');
}

static bool print_block(const json_t *block, text *out, diag *error) {
    element(out, "h2", block_title(out->mem, block));
    element(out, "p", block_summary(out->mem, block));
    text why_not = {.mem = out->mem};
    print_why_not(block, &why_not);
    if (why_not.length)
        element(out, "pre", text_string(&why_not));
    if (!has_members(block, "instructions"))
        return true;
    text_puts(out, "\n<table><tr><th>Instruction<th>Cost<th>Covers<th>Rules<th>Alternatives that lost\n");
    each_member (instruction, block, "instructions")
        print_row(instruction, out);
    text_puts(out, "</table>\n<figure>");
    bool drawn = draw_block(block, out, error);
    text_puts(out, "</figure>\n");
    return drawn;
}

static void print_comparison(const json_t *document, text *out) {
    text lines = {.mem = out->mem};
    text code = {.mem = out->mem};
    print_differing_lines(document, &lines);
    print_assemblies(document, &code);
    element(out, "p", assembly_summary(out->mem, document));
    if (lines.length)
        element(out, "pre", text_string(&lines));
    element(out, "pre", text_string(&code));
}

bool explanation_print_html(const json_t *document, text *out, diag *error) {
    const char *title = arena_printf(out->mem, "Function %s on %s", string_at(out->mem, document, "function"),
                                     string_at(out->mem, document, "target"));
    text_printf(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<style>%s</style>\n", STYLE);
    element(out, "title", title);
    element(out, "h1", title);
    if (json_object_get(document, "assembly"))
        print_comparison(document, out);
    element(out, "p",
            "An alternative's number is what the block would cost more with it. In the graphs, a box is one value and "
            "each row a way to compute it, with the rule that found it. The chosen rows are green and bold.");
    each_member (block, document, "blocks")
        if (!print_block(block, out, error))
            return false;
    text_puts(out, "</html>\n");
    return true;
}
