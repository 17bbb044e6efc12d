/* A whole program for any Cortex-M, without a C library. It prints a CRC-32 through the debugger or QEMU. */
#include <stdint.h>

enum { SYS_WRITE0 = 0x04, SYS_EXIT = 0x18, APPLICATION_EXIT = 0x20026 };

extern uint32_t stack_top[]; /* from firmware.ld */

static void semihost(uint32_t operation, uintptr_t argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

__attribute__((noinline)) uint32_t crc32(const char *text) {
    uint32_t crc = UINT32_MAX;
    for (; *text; text++) {
        crc ^= (uint8_t)*text;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

static void print_hex(uint32_t value) {
    char digits[10];
    digits[8] = '\n';
    digits[9] = '\0';
    for (int at = 8; at-- > 0; value >>= 4)
        digits[at] = "0123456789abcdef"[value & 15];
    semihost(SYS_WRITE0, (uintptr_t)digits);
}

void reset(void) {
    print_hex(crc32("123456789"));
    semihost(SYS_EXIT, APPLICATION_EXIT);
}

/* The processor starts from the first two words of its memory. */
__attribute__((section(".vectors"))) const struct {
    uint32_t *stack;
    void (*start)(void);
} vectors = {stack_top, reset};
