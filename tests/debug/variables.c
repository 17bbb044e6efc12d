/* For test_debug.py. A comment after a call of `stop` lists what a debugger must print there. Where it has `?=`, the
 * value may also be optimised out. */
#include <stdint.h>

#define SEPARATE __attribute__((noinline))

struct pair {
    int first, second;
};

struct large {
    int64_t items[12];
};

volatile int seed = 5;
volatile int sink;

SEPARATE void stop(void) {
    sink = 0;
}

SEPARATE void fill(int *cell, int value) {
    sink = *cell;
    *cell = value;
}

SEPARATE int scalars(int count, signed char small, double ratio, int unread) {
    int tripled = count * 3;
    int known = 42;
    stop(); /* count = 5; small = -3; ratio = 2.5; tripled = 15; known = 42; unread ?= 9 */
    known = 43;
    tripled ^= seed;
    stop(); /* tripled = 10; known = 43 */
    sink = tripled;
    return count + small + (int)ratio;
}

SEPARATE int64_t wide(int64_t big, int rounds) {
    int64_t total = big;
    for (int round = 0; round < rounds; round++) {
        total = total * seed + 1;
        sink = (int)(total >> 32) ^ (int)total;
        stop(); /* big = 4294967301; total = 21474836506 */
    }
    return (total + seed) ^ (big * seed);
}

SEPARATE int on_the_stack(int a, int b, int c, int d, int e, int f, int g, int h, int ninth, short tenth) {
    stop(); /* ninth = 9; tenth = -10; a = 1; h = 8 */
    return a + b + c + d + e + f + g + h + ninth + tenth;
}

SEPARATE int aggregates(struct pair both, struct large many) {
    stop(); /* both.first = 5; both.second = 6; many.items[11] = 77 */
    return both.first * both.second + (int)many.items[seed];
}

SEPARATE int in_memory(int length) {
    int cell = 1;
    int row[length];
    int *last = &row[length - 1];
    *last = 0;
    fill(last, 8);
    fill(&cell, 2);
    stop(); /* cell = 2; row[4] ?= 8; *last = 8 */
    cell = 3;
    stop(); /* cell = 3 */
    fill(&cell, cell + *last);
    return cell + row[seed - 1];
}

SEPARATE int folded(const int *items, unsigned index) {
    const int *next = items + 1;
    unsigned shifted = index << 3;
    int stale = seed;
    stop(); /* stale = 5 */
    sink = stale;
    stale = (int)index * seed;
    int sum = stale + *next + (int)(index ^ shifted);
    stop(); /* stale ?= 25; *next = 20; shifted = 40; sum = 90 */
    sink = sum;
    return *items + (int)index;
}

SEPARATE int labelled(int count) {
again:
    sink = count;
    if (count-- > seed)
        goto again;
    return count;
}

int main(void) {
    int five = seed;
    int items[] = {10, 20};
    struct large many = {.items[11] = 77};
    scalars(five, (signed char)(five - 8), five / 2.0, five + 4);
    wide(((int64_t)1 << 32) + five, five - 4);
    on_the_stack(1, 2, 3, 4, five, 6, 7, 8, five + 4, (short)(-2 * five));
    aggregates((struct pair){five, five + 1}, many);
    in_memory(five);
    folded(items, (unsigned)five);
    return labelled(five) - 4;
}
