/* Compiles one function for AArch64. Build with: cc select.c $(pkg-config --cflags --libs eqsel) */
#include <eqsel.h>
#include <stdio.h>
#include <string.h>

static const char ir[] = "define i64 @index(i64 %base, i64 %count) {\n"
                         "  %scaled = mul i64 %count, 8\n"
                         "  %sum = add i64 %base, %scaled\n"
                         "  ret i64 %sum\n"
                         "}\n";

int main(int argc, char **argv) {
    const char *source = argc > 1 ? argv[1] : ir;
    eqsel_options options = {.triple = "aarch64-linux-gnu", .forbid_fallback = true};
    eqsel_result *result = eqsel_compile("example.ll", source, strlen(source), &options);
    const char *error = eqsel_error(result);
    puts(error ? error : eqsel_output(result, NULL));
    int status = error != NULL;
    eqsel_free(result);
    return status;
}
