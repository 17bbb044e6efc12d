// Variadic definitions and calls, with enough arguments to reach the stack.
// fallback(arm): Machine IR cannot describe the register save area
// flags: -O2
// flags: -O0
#include <stdarg.h>
#include <stdio.h>

typedef struct {
    long long low, high;
} pair;

__attribute__((noinline)) static double total_of(const char *kinds, va_list list) {
    double sum = 0;
    for (; *kinds; kinds++) {
        sum *= 2;
        if (*kinds == 'i')
            sum += va_arg(list, int);
        else if (*kinds == 'l')
            sum += (double)va_arg(list, long long);
        else if (*kinds == 'p')
            sum += (double)va_arg(list, pair).high;
        else
            sum += va_arg(list, double);
    }
    return sum;
}

__attribute__((noinline)) double twice(double scale, const char *kinds, ...) {
    va_list list;
    va_list copy;
    va_start(list, kinds);
    va_copy(copy, list);
    double sum = total_of(kinds, list);
    sum += scale * total_of(kinds, copy);
    va_end(copy);
    va_end(list);
    return sum;
}

__attribute__((noinline)) void late(int a, int b, int c, int d, int e, int f, int g, int h, const char *format, ...) {
    va_list list;
    va_start(list, format);
    printf("%d: ", a + b + c + d + e + f + g + h);
    vprintf(format, list);
    va_end(list);
}

int main(void) {
    printf("%a\n", twice(0.5, ""));
    printf("%a\n", twice(0.5, "ildp", -1, 1LL << 40, 2.5, (pair){3, 4}));
    printf("%a\n", twice(3, "ididididididididldp", 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6, 6.5, 7, 7.5, 8, 8.5, -9LL,
                         9.5, (pair){10, 11}));
    late(1, 2, 3, 4, 5, 6, 7, 8, "%s %c %lld %g\n", "text", 'c', -1LL, 0.25F);
}
