/* font FONT TEXT: draws the text at several sizes, with stb_truetype. */
#include "read.h"

#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

int main(int count, char **words) {
    size_t size;
    stbtt_fontinfo font;
    if (count != 3 || !stbtt_InitFont(&font, read_file(words[1], &size), 0))
        return 1;
    for (float pixels = 10; pixels < 50; pixels += 6) {
        float scale = stbtt_ScaleForPixelHeight(&font, pixels);
        for (const char *letter = words[2]; *letter; letter++) {
            int width;
            int height;
            unsigned char *bitmap = stbtt_GetCodepointBitmap(&font, scale, scale, *letter, &width, &height, NULL, NULL);
            fwrite(bitmap, (size_t)width, (size_t)height, stdout);
            stbtt_FreeBitmap(bitmap, NULL);
        }
    }
    return 0;
}
