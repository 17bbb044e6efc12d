// flags: -O2
// flags: -O0
#include <stdint.h>
#include <stdio.h>

#ifdef __aarch64__
#define W "w"
#define FLOAT_ADD "fadd %s0, %s1, %s2"
#define FLOAT_CLASS "w"
#define IF_ZERO "cbz %w0, %l1"
#define FIRST "x4"
#define SCRATCH "x9"
#else
#define W ""
#define FLOAT_ADD "vadd.f32 %0, %1, %2"
#define FLOAT_CLASS "t"
#define IF_ZERO "cmp %0, #0\n beq %l1"
#define FIRST "r4"
#define SCRATCH "r5"
#endif
#define OPAQUE __attribute__((noinline))

int table[4] = {1, 2, 3, 4};

OPAQUE static int tied(int total, int step) {
    __asm__("add %" W "0, %" W "0, %" W "1" : "+r"(total) : "rI"(step));
    __asm__("add %" W "0, %" W "0, %" W "1" : "+r"(total) : "rI"(7));
    return total;
}

OPAQUE static int early_clobber(int a, int b) {
    int sum = 0;
    int difference = 0;
    __asm__("add %" W "0, %" W "2, %" W "3\n sub %" W "1, %" W "2, %" W "3"
            : "=&r"(sum), "=r"(difference)
            : "r"(a), "r"(b));
    return sum * 100 + difference;
}

OPAQUE static int through_memory(int *cell) {
    int seen = 0;
    *cell = 40;
    __asm__("ldr %" W "0, %1\n add %" W "0, %" W "0, #1\n str %" W "0, %1" : "=&r"(seen), "+m"(*cell));
    return seen + *cell;
}

OPAQUE static int narrow(uint8_t byte) {
    __asm__("add %" W "0, %" W "0, #200" : "+r"(byte));
    return byte;
}

OPAQUE static long named_register(long value, long kept) {
    register long fixed __asm__(FIRST) = value;
    __asm__ volatile("mov " SCRATCH ", #3\n add %0, " FIRST ", " SCRATCH : "+r"(fixed) : : SCRATCH, "cc", "memory");
    return fixed * kept;
}

OPAQUE static float in_float_registers(float a, float b) {
    float sum = 0;
    __asm__(FLOAT_ADD : "=" FLOAT_CLASS(sum) : FLOAT_CLASS(a), FLOAT_CLASS(b));
    return sum;
}

OPAQUE static uint64_t doubleword(uint64_t value) {
#ifdef __aarch64__
    __asm__("add %0, %0, #1" : "+r"(value));
#else
    __asm__("adds %Q0, %Q0, #1\n adc %R0, %R0, #0" : "+r"(value) : : "cc");
#endif
    return value;
}

/* The product is wanted on both paths, so it must be made before the statement. */
OPAQUE static int jumps(int x, int y) {
    int product = y * 37 + 1;
    __asm__ goto(IF_ZERO : : "r"(x) : "cc" : zero);
    printf("not zero\n");
    return product + x;
zero:
    return -product;
}

OPAQUE static int jumps_with_result(int x) {
    int doubled = 0;
    __asm__ goto("add %" W "0, %" W "1, #21\n cmp %" W "1, #0\n beq %l2" : "=&r"(doubled) : "r"(x) : "cc" : zero);
    return doubled + 1;
zero:
    return doubled * 2;
}

OPAQUE static long flag_outputs(long a, long b) {
#ifdef __aarch64__
    long below = 0;
    char equal = 0;
    int less = 0;
    __asm__("cmp %3, %4" : "=@cclo"(below), "=@cceq"(equal), "=@cclt"(less) : "r"(a), "r"(b));
    return 100 * below + 10 * equal + less;
#else
    return a - b;
#endif
}

int main(void) {
    printf("%d %d\n", jumps_with_result(0), jumps_with_result(5));
    printf("%ld %ld %ld\n", flag_outputs(-1, 1), flag_outputs(2, 2), flag_outputs(1, -1));
    printf("%d %d %d %d\n", tied(5, 30), early_clobber(9, 4), through_memory(&table[2]), narrow(100));
    printf("%ld %g %llx\n", named_register(10, 2), in_float_registers(1.5F, 2), (long long)doubleword(0x1ffffffff));
    printf("%d\n", jumps(0, 2));
    printf("%d\n", jumps(3, 2));
    return 0;
}
