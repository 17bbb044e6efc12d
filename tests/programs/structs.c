// Structures passed, returned and copied, of each class that the calling conventions tell apart; bit fields.
// flags: -O2
// flags: -Os -fstack-protector-strong
// flags: -O0
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define OPAQUE __attribute__((noinline, weak))

typedef struct {
    char first, second, third;
} tiny;
typedef struct {
    int32_t count;
    int64_t total;
} mixed;
typedef struct {
    float x, y, z;
} point;
typedef struct {
    double corner[4];
} box;
typedef struct {
    char name[45];
    int32_t id;
} record;
typedef struct __attribute__((packed)) {
    uint8_t tag;
    uint32_t length;
    int32_t delta : 11;
    uint32_t kind : 5;
} header;

OPAQUE tiny rotate(tiny value) {
    return (tiny){value.second, value.third, value.first};
}

OPAQUE mixed accumulate(int skipped, mixed a, mixed b, mixed c, mixed spilled) {
    return (mixed){skipped + a.count - b.count + spilled.count, a.total + c.total - spilled.total};
}

OPAQUE point blend(point a, point b, point spilled, float weight) {
    return (point){a.x + b.y * weight, a.y - spilled.z, a.z * spilled.x};
}

OPAQUE box grow(box value, double margin) {
    return (box){{value.corner[3] - margin, value.corner[2], value.corner[1] * margin, -value.corner[0]}};
}

OPAQUE record rename_record(record value, const char *name) {
    strcpy(value.name + 30, name);
    value.id++;
    return value;
}

OPAQUE void advance(header *value) {
    value->length += value->tag;
    value->delta -= 700;
    value->kind ^= 21;
}

int main(void) {
    tiny letters = rotate((tiny){'a', 'b', 'c'});
    printf("%c%c%c\n", letters.first, letters.second, letters.third);
    mixed sum = accumulate(1, (mixed){2, 1LL << 35}, (mixed){3, 4}, (mixed){5, 6}, (mixed){7, -8});
    printf("%d %lld\n", sum.count, (long long)sum.total);
    point middle = blend((point){1, 2, 3}, (point){4, 5, 6}, (point){7, 8, 9}, 0.5F);
    printf("%a %a %a\n", middle.x, middle.y, middle.z);
    box grown = grow((box){{1, 2, 3, 4}}, 0.25);
    printf("%a %a %a\n", grown.corner[0], grown.corner[2], grown.corner[3]);
    record before = {"before", 41};
    record after = rename_record(before, "after");
    printf("%s %s [%s] %d %d\n", after.name, after.name + 30, before.name + 30, before.id, after.id);
    header packet = {200, 0xffffff80, 300, 7};
    advance(&packet);
    printf("%u %d %d\n", packet.length, packet.delta, packet.kind);
}
