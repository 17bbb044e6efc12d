/* Splits C into tokens. Needs: libstb-dev */
#include "noise.h"

#include <stdio.h>
#include <string.h>

#define STB_C_LEXER_IMPLEMENTATION
#include <stb/stb_c_lexer.h>

int main(void) {
    static const char *const words[] = {"count", "_next9", "0x7fe0", "31415", "2.5e-3",      "<<=",       "->",
                                        "&&",    "'\\n'",  "(",      ";",     "\"a\\tb c\"", "/* why */", "// end\n"};
    static char source[1 << 16];
    uint32_t state = 1;
    size_t length = 0;
    while (length < sizeof source - 32)
        length =
            (size_t)(stpcpy(stpcpy(source + length, words[noise_below(&state, sizeof words / sizeof *words)]), " ") -
                     source);

    char storage[256];
    stb_lexer lexer;
    stb_c_lexer_init(&lexer, source, source + length, storage, sizeof storage);
    uint32_t sum = 0;
    int tokens = 0;
    for (; stb_c_lexer_get_token(&lexer); tokens++)
        sum = sum * 7 + (uint32_t)(lexer.token == CLEX_intlit ? lexer.int_number : lexer.token);
    stb_lex_location end;
    stb_c_lexer_get_location(&lexer, source + length - 1, &end);
    printf("%d tokens on %d lines: %08x\n", tokens, end.line_number, sum);
    return 0;
}
