/* Counts keys in two kinds of hash table. Needs: libstb-dev uthash-dev */
#include "noise.h"

#include <stdio.h>
#include <uthash.h>

#define typeof __typeof__
#define STB_DS_IMPLEMENTATION
#include <stb/stb_ds.h>

enum { DRAWS = 8000, KEYS = 2000 };

typedef struct {
    uint32_t key, count;
    UT_hash_handle hh;
} tally;

int by_count(const tally *a, const tally *b) {
    return (a->count < b->count) - (a->count > b->count);
}

uint32_t count_with_chains(uint32_t state) {
    static tally pool[KEYS];
    tally *table = NULL;
    for (int i = 0; i < DRAWS; i++) {
        uint32_t key = noise_below(&state, KEYS);
        tally *found;
        HASH_FIND(hh, table, &key, sizeof key, found);
        if (!found) {
            found = &pool[key];
            found->key = key;
            HASH_ADD(hh, table, key, sizeof key, found);
        }
        found->count++;
    }
    HASH_SORT(table, by_count);
    return table->count * KEYS + table->key;
}

uint32_t count_with_probes(uint32_t state) {
    struct {
        uint64_t key;
        uint32_t value;
    } *table = NULL;
    for (int i = 0; i < DRAWS; i++) {
        uint64_t key = noise_below(&state, KEYS);
        uint32_t count = hmget(table, key);
        if (count == 3)
            hmdel(table, key);
        else
            hmput(table, key, count + 1);
    }
    uint32_t sum = 0;
    for (ptrdiff_t i = 0; i < hmlen(table); i++)
        sum += (uint32_t)table[i].key * table[i].value;
    hmfree(table);
    return sum;
}

int main(void) {
    printf("%u %u\n", count_with_chains(2), count_with_probes(3));
    return 0;
}
