/* Two checksums of a sentence. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

uint32_t adler32(const unsigned char *bytes, size_t size) {
    uint32_t low = 1;
    uint32_t high = 0;
    for (size_t index = 0; index < size; index++) {
        low = (low + bytes[index]) % 65521;
        high = (high + low) % 65521;
    }
    return high << 16 | low;
}

uint32_t crc32(const unsigned char *bytes, size_t size) {
    uint32_t crc = UINT32_MAX;
    for (size_t index = 0; index < size; index++) {
        crc ^= bytes[index];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

int main(int argc, char **argv) {
    const char *sentence = argc > 1 ? argv[1] : "The quick brown fox jumps over the lazy dog";
    const unsigned char *bytes = (const unsigned char *)sentence;
    printf("Adler-32 %08" PRIx32 "\n", adler32(bytes, strlen(sentence)));
    printf("CRC-32   %08" PRIx32 "\n", crc32(bytes, strlen(sentence)));
    return 0;
}
