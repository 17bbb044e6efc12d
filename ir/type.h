/* Types of values, packed in one word. Pointers are integers; aggregates are several values. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 uint128;
__extension__ typedef __int128 int128;

/* Bits 0-13: width of a lane. Bits 14-27: lanes, 0 for a scalar. Bits 28-29: kind. */
typedef uint32_t ir_type;
/* A vector whose lanes are its stated number times `vscale`, which is known only at run time. */
#define IR_SCALABLE (1U << 31)
typedef enum { IR_KIND_NONE, IR_KIND_INT, IR_KIND_FLOAT, IR_KIND_STATE } ir_kind;

enum {
    IR_MAX_TYPE_BITS = 8192, /* of a whole value */
    IR_TYPE_FIELD = (1 << 14) - 1,
    IR_NO_TYPE = 0,
    IR_STATE = IR_KIND_STATE << 28, /* the state of memory */
    IR_I1 = IR_KIND_INT << 28 | 1,
    IR_I8 = IR_KIND_INT << 28 | 8,
    IR_I16 = IR_KIND_INT << 28 | 16,
    IR_I32 = IR_KIND_INT << 28 | 32,
    IR_I64 = IR_KIND_INT << 28 | 64,
    IR_I128 = IR_KIND_INT << 28 | 128,
    IR_F16 = IR_KIND_FLOAT << 28 | 16,
    IR_F32 = IR_KIND_FLOAT << 28 | 32,
    IR_F64 = IR_KIND_FLOAT << 28 | 64,
    IR_F128 = IR_KIND_FLOAT << 28 | 128,
};

static inline ir_type ir_int(uint32_t bits) {
    return (uint32_t)IR_KIND_INT << 28 | bits;
}

static inline ir_type ir_float(uint32_t bits) {
    return (uint32_t)IR_KIND_FLOAT << 28 | bits;
}

static inline ir_kind ir_kind_of(ir_type type) {
    return (ir_kind)(type >> 28 & 3);
}

static inline bool ir_is_int(ir_type type) {
    return ir_kind_of(type) == IR_KIND_INT;
}

static inline bool ir_is_float(ir_type type) {
    return ir_kind_of(type) == IR_KIND_FLOAT;
}

static inline bool ir_is_vector(ir_type type) {
    return (type >> 14 & IR_TYPE_FIELD) != 0;
}

static inline bool ir_is_scalable(ir_type type) {
    return (type & IR_SCALABLE) != 0;
}

/* The width of one lane. */
static inline uint32_t ir_bits(ir_type type) {
    return type & IR_TYPE_FIELD;
}

/* 1 for a scalar. Of a scalable vector, this and its size are the least that it can have. */
static inline uint32_t ir_lanes(ir_type type) {
    return ir_is_vector(type) ? type >> 14 & IR_TYPE_FIELD : 1;
}

/* The width of the whole value. */
static inline uint32_t ir_size(ir_type type) {
    return ir_bits(type) * ir_lanes(type);
}

static inline ir_type ir_lane_type(ir_type type) {
    return type & ~((uint32_t)IR_TYPE_FIELD << 14 | IR_SCALABLE);
}

/* A vector has two lanes or more: one lane gives the scalar. */
static inline ir_type ir_vector(ir_type lane, uint32_t lanes) {
    return ir_lane_type(lane) | (lanes > 1 ? lanes << 14 : 0);
}

/* As many lanes as `shape`, each a `lane`. */
static inline ir_type ir_with_lane(ir_type shape, ir_type lane) {
    return ir_vector(lane, ir_lanes(shape)) | (shape & IR_SCALABLE);
}

/* The fixed type that it is on a processor with that `vscale`. */
static inline ir_type ir_at_vscale(ir_type type, uint32_t vscale) {
    return ir_is_scalable(type) ? ir_vector(type, ir_lanes(type) * vscale) : type;
}

/* The type of a comparison of two `type`s. */
static inline ir_type ir_mask_type(ir_type type) {
    return ir_with_lane(type, IR_I1);
}

/* The low `bits` bits set. */
static inline uint128 ir_low_bits(uint32_t bits) {
    return bits >= 128 ? ~(uint128)0 : ((uint128)1 << bits) - 1;
}

static inline int128 ir_sign_extend(uint128 value, uint32_t bits) {
    return bits >= 128 || bits == 0 ? (int128)value : (int128)(value << (128 - bits)) >> (128 - bits);
}

/* A value splits at the largest power of two below its lane count, or below its width if it is a scalar integer:
 * i128 is two i64, i96 is i64 and i32, v3f32 is v2f32 and f32. A scalable vector splits into its
 * halves, if they have two lanes or more. IR_NO_TYPE if it cannot split. */
ir_type ir_lo_type(ir_type type);
ir_type ir_hi_type(ir_type type);
/* The type that splits into these two, or IR_NO_TYPE. Two scalar integers give a wider one. */
ir_type ir_pair_type(ir_type lo, ir_type hi);

typedef struct {
    char chars[16];
} ir_type_text;

/* Names are i32, f64, v4i16, nxv4i16 and state. Parsing gives IR_NO_TYPE for anything else. */
ir_type_text ir_type_name(ir_type type);
ir_type ir_type_parse(const char *chars, size_t length);
