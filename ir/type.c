#include "ir/type.h"

#include <stdio.h>
#include <string.h>

/* The largest power of two below `count`, which is at least 2. */
static uint32_t split_point(uint32_t count) {
    return 1U << (31 - __builtin_clz(count - 1));
}

static bool is_splittable_scalar(ir_type type) {
    return ir_is_int(type) && ir_bits(type) > 1;
}

static ir_type scalable_half(ir_type type) {
    return ir_lanes(type) % 4 ? IR_NO_TYPE : ir_vector(type, ir_lanes(type) / 2) | IR_SCALABLE;
}

ir_type ir_lo_type(ir_type type) {
    if (ir_is_scalable(type))
        return scalable_half(type);
    if (ir_is_vector(type))
        return ir_vector(type, split_point(ir_lanes(type)));
    return is_splittable_scalar(type) ? ir_int(split_point(ir_bits(type))) : IR_NO_TYPE;
}

ir_type ir_hi_type(ir_type type) {
    if (ir_is_scalable(type))
        return scalable_half(type);
    if (ir_is_vector(type))
        return ir_vector(type, ir_lanes(type) - split_point(ir_lanes(type)));
    return is_splittable_scalar(type) ? ir_int(ir_bits(type) - split_point(ir_bits(type))) : IR_NO_TYPE;
}

ir_type ir_pair_type(ir_type lo, ir_type hi) {
    if (!ir_size(lo) || !ir_size(hi) || ir_size(lo) + ir_size(hi) > IR_MAX_TYPE_BITS)
        return IR_NO_TYPE;
    ir_type whole = ir_is_int(lo) && !ir_is_vector(lo) ? ir_int(ir_bits(lo) + ir_bits(hi))
                                                       : ir_vector(lo, ir_lanes(lo) + ir_lanes(hi));
    whole |= lo & IR_SCALABLE;
    return ir_lo_type(whole) == lo && ir_hi_type(whole) == hi ? whole : IR_NO_TYPE;
}

ir_type_text ir_type_name(ir_type type) {
    ir_type_text name;
    char letter = ir_is_float(type) ? 'f' : 'i';
    if (!ir_is_int(type) && !ir_is_float(type))
        (void)snprintf(name.chars, sizeof name.chars, "%s", type == IR_STATE ? "state" : "none");
    else if (ir_is_vector(type))
        (void)snprintf(name.chars, sizeof name.chars, "%sv%u%c%u", ir_is_scalable(type) ? "nx" : "", ir_lanes(type),
                       letter, ir_bits(type));
    else
        (void)snprintf(name.chars, sizeof name.chars, "%c%u", letter, ir_bits(type));
    return name;
}

/* Gives 0 unless the digits at `*at` spell a number from 1 to IR_MAX_TYPE_BITS. */
static uint32_t read_count(const char **at, const char *end) {
    uint32_t count = 0;
    for (; *at < end && **at >= '0' && **at <= '9'; (*at)++) {
        count = count * 10 + (uint32_t)(**at - '0');
        if (count == 0 || count > IR_MAX_TYPE_BITS)
            return 0;
    }
    return count;
}

ir_type ir_type_parse(const char *chars, size_t length) {
    if (length == strlen("state") && memcmp(chars, "state", length) == 0)
        return IR_STATE;
    if (length > 3 && memcmp(chars, "nxv", 3) == 0) {
        ir_type least = ir_type_parse(chars + 2, length - 2);
        return least ? least | IR_SCALABLE : IR_NO_TYPE;
    }
    const char *end = chars + length;
    uint32_t lanes = 1;
    if (chars < end && *chars == 'v') {
        chars++;
        lanes = read_count(&chars, end);
        if (lanes < 2)
            return IR_NO_TYPE;
    }
    if (chars == end)
        return IR_NO_TYPE;
    char letter = *chars++;
    uint32_t bits = read_count(&chars, end);
    if (chars != end || bits == 0 || bits * lanes > IR_MAX_TYPE_BITS)
        return IR_NO_TYPE;
    if (letter == 'f' && (bits == 16 || bits == 32 || bits == 64 || bits == 128))
        return ir_vector(ir_float(bits), lanes);
    return letter == 'i' ? ir_vector(ir_int(bits), lanes) : IR_NO_TYPE;
}
