/* A step of the build: compiles each target's rules, and writes the source that embeds them.
 * Usage: make_images OUTPUT.c */
#include "driver/images.h"
#include "driver/session.h"
#include "driver/targets.h"
#include "driver/templates.h"
#include "rules/save.h"
#include "support/file.h"
#include "support/image.h"

#include <stdio.h>
#include <stdlib.h>

/* This program has none yet, so its sessions read the text. */
const rule_image rule_images[] = {{0}};

static bool write_images(arena *mem, const char *path, diag *error) {
    text source = {.mem = mem};
    text list = {.mem = mem};
    text_puts(&source, "#include \"driver/images.h\"\n\n");
    for (const target *const *each = all_targets; *each; each++) {
        const char *name = (*each)->name;
        const char *file = arena_printf(mem, "%s.%s", path, name);
        const rule_set *set = session_read_rules(mem, *each, (string_vec){0}, error);
        if (!set || !check_templates(set, 0, *each, error))
            return false;
        text bytes = rules_save(mem, (compiled_rules){set, rule_matchers_new(mem, set, NULL)}, (*each)->natives,
                                (uint8_t)(each - all_targets));
        if (!file_write(file, bytes.chars, bytes.length, error))
            return false;
        text_printf(&source,
                    "__asm__(\".pushsection .rodata\\n.balign %d\\n%s_image: .incbin \\\"%s\\\"\\n%s_image_end: "
                    ".popsection\");\n"
                    "extern const char %s_image[], %s_image_end[];\n",
                    IMAGE_PAGE, name, file, name, name, name);
        text_printf(&list, "{\"%s\", %s_image, %s_image_end}, ", name, name, name);
    }
    text_printf(&source, "\nconst rule_image rule_images[] = {%s{0}};\n", text_string(&list));
    return file_write(path, text_string(&source), source.length, error);
}

int main(int count, char **words) {
    arena *mem = arena_new();
    diag error = {.message = "usage: make_images OUTPUT.c"};
    bool ok = count == 2 && write_images(mem, words[1], &error);
    if (!ok)
        fprintf(stderr, "%s:%u:%u: error: %s\n", error.file, error.line, error.column, error.message);
    arena_free(mem);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
