/* Makes band-limited audio waves. Needs: libstb-dev */
#include "noise.h"

#include <stdio.h>

#define STB_HEXWAVE_IMPLEMENTATION
#include <stb/stb_hexwave.h>

enum { SAMPLES = 2048, NOTES = 16 };

int main(void) {
    hexwave_init(32, 4, NULL);
    HexWave wave;
    hexwave_create(&wave, 1, 0, 0, 0);
    uint32_t sum = 0;
    for (int note = 0; note < NOTES; note++) {
        float samples[SAMPLES];
        int16_t levels[SAMPLES];
        hexwave_change(&wave, note % 2, (float)note / NOTES, 0.5F, 0.25F);
        hexwave_generate_samples(samples, SAMPLES, &wave, (float)(220 + 55 * note) / 44100);
        for (int i = 0; i < SAMPLES; i++)
            levels[i] = (int16_t)(samples[i] * 16000);
        sum = checksum(sum, levels, sizeof levels);
    }
    hexwave_shutdown(NULL);
    printf("%08x\n", sum);
    return 0;
}
