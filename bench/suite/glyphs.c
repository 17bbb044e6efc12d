/* Draws a TrueType font into an atlas, and as distance fields. Needs: libstb-dev fonts-dejavu-core */
#include "noise.h"

#include <stdio.h>

#define STB_RECT_PACK_IMPLEMENTATION
#include <stb/stb_rect_pack.h>
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

enum { SIDE = 256, LETTERS = 95 };

int main(void) {
    static unsigned char font[1 << 20];
    static unsigned char atlas[SIDE * SIDE];
    FILE *file = fopen("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "rb");
    if (!file || !fread(font, 1, sizeof font, file))
        return 1;

    stbtt_pack_context packer;
    stbtt_packedchar places[LETTERS];
    stbtt_PackBegin(&packer, atlas, SIDE, SIDE, 0, 1, NULL);
    stbtt_PackSetOversampling(&packer, 2, 1);
    stbtt_PackFontRange(&packer, font, 0, 18, ' ', LETTERS, places);
    stbtt_PackEnd(&packer);
    uint32_t sum = checksum(0, atlas, sizeof atlas);

    stbtt_fontinfo info;
    stbtt_InitFont(&info, font, 0);
    for (const char *letter = "Q&g"; *letter; letter++) {
        int width;
        int height;
        unsigned char *field = stbtt_GetCodepointSDF(&info, stbtt_ScaleForPixelHeight(&info, 20), *letter, 2, 128, 32,
                                                     &width, &height, NULL, NULL);
        sum = checksum(sum, field, (size_t)width * (size_t)height);
        sum += (uint32_t)stbtt_GetCodepointKernAdvance(&info, 'A', *letter);
        stbtt_FreeSDF(field, NULL);
    }
    printf("%08x\n", sum);
    return 0;
}
