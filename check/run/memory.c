#include "check/run/memory.h"

#include "ir/sample.h"

static uint32_t *find(const sparse_memory *memory, uint64_t address) {
    uint32_t at = (uint32_t)random_next(&(random_source){address});
    for (;; at++) {
        uint32_t *entry = &memory->index[at & (memory->index_size - 1)];
        if (!*entry || memory->written.items[*entry - 1].address == address)
            return entry;
    }
}

/* Words are edge values as often as random ones, so that loops end and comparisons go both ways. */
static uint8_t initial_byte(uint64_t seed, uint64_t address) {
    random_source word = {seed ^ random_next(&(random_source){address / 8})};
    static const ir_type lanes[] = {IR_I8, IR_I16, IR_I32, IR_I32, IR_I64, IR_I64, IR_F32, IR_F64};
    ir_type lane = lanes[random_below(&word, COUNT_OF(lanes))];
    uint32_t bit = address % 8 * 8;
    word.state += bit / ir_bits(lane);
    return (uint8_t)(ir_sample_lane(&word, lane) >> bit % ir_bits(lane));
}

static uint8_t tame_byte(uint64_t seed, uint64_t address) {
    enum { LARGEST = 24, QUARTER = 0x3e800000, FOUR_OCTAVES = 4 << 23 };
    random_source word = {seed ^ random_next(&(random_source){address / 4})};
    uint32_t bits =
        random_below(&word, 4) ? 1 + random_below(&word, LARGEST) : QUARTER + random_below(&word, FOUR_OCTAVES);
    return (uint8_t)(bits >> address % 4 * 8);
}

memory_byte memory_read(const sparse_memory *memory, uint64_t address) {
    uint32_t position = memory->index_size ? *find(memory, address) : 0;
    return position ? memory->written.items[position - 1]
                    : (memory_byte){address, (memory->tame ? tame_byte : initial_byte)(memory->seed, address), 0};
}

void memory_write(sparse_memory *memory, memory_byte byte) {
    if (2 * memory->written.count >= memory->index_size) {
        memory->index_size = memory->index_size ? 4 * memory->index_size : 64;
        memory->index = ARENA_ARRAY(memory->mem, uint32_t, memory->index_size);
        for (uint32_t i = 0; i < memory->written.count; i++)
            *find(memory, memory->written.items[i].address) = i + 1;
    }
    uint32_t *entry = find(memory, byte.address);
    if (!*entry) {
        vec_push(memory->mem, &memory->written, byte);
        *entry = memory->written.count;
    }
    memory->written.items[*entry - 1] = byte;
}

void memory_renew(sparse_memory *memory, uint64_t seed, uint64_t kept, uint64_t kept_end) {
    sparse_memory old = *memory;
    *memory = (sparse_memory){.mem = old.mem, .seed = seed};
    vec_each (byte, &old.written)
        if (byte->address >= kept && byte->address < kept_end)
            memory_write(memory, *byte);
}

static uint64_t byte_address(const ir_datum *address, uint32_t offset) {
    return (address->words[0] + offset) & (uint64_t)ir_low_bits(ir_bits(address->type));
}

ir_datum memory_load(const sparse_memory *memory, const ir_datum *address, ir_type type, ir_datum *unknown) {
    ir_datum value = {.type = type};
    if (unknown)
        *unknown = value;
    for (uint32_t i = 0; i < ir_size(type) / 8; i++) {
        memory_byte byte = memory_read(memory, byte_address(address, i));
        value.words[i / 8] |= (uint64_t)byte.value << i % 8 * 8;
        if (unknown)
            unknown->words[i / 8] |= (uint64_t)byte.unknown << i % 8 * 8;
    }
    return value;
}

void memory_store(sparse_memory *memory, const ir_datum *address, const ir_datum *value, const ir_datum *unknown) {
    for (uint32_t i = 0; i < ir_size(value->type) / 8; i++)
        memory_write(memory, (memory_byte){byte_address(address, i), (uint8_t)(value->words[i / 8] >> i % 8 * 8),
                                           unknown ? (uint8_t)(unknown->words[i / 8] >> i % 8 * 8) : 0});
}
