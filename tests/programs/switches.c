// flags(aarch64): -O2 -mcmodel=large -fno-pic
// Dense, sparse and wide switches, and an interpreter's loop.
// flags: -O2
// flags: -O2 -fno-pic
// flags: -Os -g
#include <stdint.h>
#include <stdio.h>

#define OPAQUE __attribute__((noinline, weak))

OPAQUE uint32_t dense(int which, uint32_t x) {
    switch (which) {
    case -3: return x * 7;
    case -2: return x >> 3;
    case -1: x ^= 0x55; /* falls through */
    case 0: return x + 100;
    case 1: return ~x;
    case 3: return x / 10;
    case 4:
    case 5: return x % 7;
    case 6: return x << 9 | x >> 23;
    default: return x;
    }
}

OPAQUE uint32_t sparse(int64_t which, uint32_t x) {
    switch (which) {
    case INT64_MIN: return x + 1;
    case -4096: return x * 3;
    case 0: return x - 5;
    case 64: return x ^ 7;
    case 1LL << 32: return x << 2;
    case 1LL << 62: return x >> 1;
    default: return 0;
    }
}

OPAQUE int classify(unsigned char character) {
    switch (character) {
    case ' ':
    case '\t':
    case '\n': return 1;
    case '0' ... '9': return 2;
    case 'a' ... 'z':
    case '_': return 3;
    case 200 ... 255: return 4;
    default: return 0;
    }
}

OPAQUE int interpret(const char *code) {
    int stack[16];
    int *top = stack;
    for (;; code++) {
        switch (*code) {
        case 'a': top--, top[-1] += *top; break;
        case 'b': top--, top[-1] -= *top; break;
        case 'c': top--, top[-1] *= *top; break;
        case 'd': *top = top[-1], top++; break;
        case 'e': top[-1] = -top[-1]; break;
        case 'f': code += *--top > 0; break;
        case 'g': return top[-1];
        default: *top++ = *code - '0';
        }
    }
}

int main(void) {
    for (int which = -5; which < 9; which++)
        printf("%u\n", dense(which, 0x9e3779b9));
    for (int bit = 0; bit < 64; bit++)
        printf("%u %u\n", sparse((int64_t)(1ULL << bit), 99), sparse((int64_t)(-2ULL << bit), 99));
    for (int character = 0; character < 256; character++)
        printf("%d", classify((unsigned char)character));
    printf("\n%d\n", interpret("34adc9b1fee2cg"));
}
