/* tokens SOURCE: lists the tokens of a C file, with stb_c_lexer and stb_sprintf. */
#include "read.h"

#define STB_C_LEXER_IMPLEMENTATION
#define STB_SPRINTF_IMPLEMENTATION
#include <stb/stb_c_lexer.h>
#include <stb/stb_sprintf.h>

int main(int count, char **words) {
    static char storage[1 << 16];
    size_t size;
    const char *source = (const char *)read_file(count == 2 ? words[1] : NULL, &size);
    stb_lexer lexer;
    stb_c_lexer_init(&lexer, source, source + size, storage, sizeof storage);
    while (stb_c_lexer_get_token(&lexer)) {
        char line[80];
        stbsp_snprintf(line, sizeof line, "%6td %3ld %s", lexer.where_firstchar - source, lexer.token,
                       lexer.token == CLEX_id ? lexer.string : "");
        puts(line);
    }
    return 0;
}
