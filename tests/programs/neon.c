// The intrinsics of arm_neon.h that both targets have, and loops that the vectoriser turns into structure accesses.
#include <arm_neon.h>
#include <stdio.h>

enum { SIZE = 192 };

static uint8_t input[SIZE], output[SIZE];

static void show(const char *name, uint8x16_t value) {
    uint8_t bytes[16];
    vst1q_u8(bytes, value);
    printf("%s", name);
    for (int i = 0; i < 16; i++)
        printf(" %02x", bytes[i]);
    printf("\n");
}

#define SHOW(value) show(#value, (uint8x16_t)(value))

__attribute__((noinline)) static void lanewise(const uint8_t *at) {
    uint8x16_t a = vld1q_u8(at);
    uint8x16_t b = vld1q_u8(at + 16);
    int16x8_t x = (int16x8_t)a;
    int16x8_t y = (int16x8_t)b;
    SHOW(vhaddq_u8(a, b));
    SHOW(vrhaddq_s16(x, y));
    SHOW(vabdq_u8(a, b));
    SHOW(vabaq_s16(x, y, vabsq_s16(x)));
    SHOW(vmaxq_s16(x, y));
    SHOW(vqaddq_u8(a, b));
    SHOW(vqsubq_s16(x, y));
    SHOW(vqabsq_s16(x));
    SHOW(vqdmulhq_s16(x, y));
    SHOW(vqrdmulhq_lane_s16(x, vget_high_s16(y), 2));
    SHOW(vshlq_s16(x, vshrq_n_s16(y, 11)));
    SHOW(vrshrq_n_u8(a, 3));
    SHOW(vrsraq_n_s16(x, y, 5));
    SHOW(vbslq_u8(vcgtq_u8(a, b), a, vextq_u8(a, b, 5)));
    SHOW(vcntq_u8(vrev32q_u8(a)));
}

__attribute__((noinline)) static void widths(const uint8_t *at) {
    uint8x16_t a = vld1q_u8(at);
    int16x8_t x = (int16x8_t)vld1q_u8(at + 16);
    uint8x8_t low = vget_low_u8(a);
    uint8x8_t high = vget_high_u8(a);
    SHOW(vmlal_u8(vmull_u8(low, high), high, vdup_n_u8(77)));
    SHOW(vmlsl_lane_s16((int32x4_t)a, vget_low_s16(x), vget_high_s16(x), 1));
    SHOW(vpadalq_u8(vpaddlq_u8(a), (uint8x16_t)x));
    SHOW(vcombine_u8(vqmovun_s16(x), vqrshrun_n_s16(x, 5)));
    SHOW(vcombine_s8(vqshrn_n_s16(x, 2), vrshrn_n_s16(x, 7)));
    SHOW(vcombine_u8(vpadd_u8(low, high), vtbl1_u8(low, vshr_n_u8(high, 4))));
    SHOW(vcombine_u8(vpmax_u8(low, high), (uint8x8_t)vpmin_s16(vget_low_s16(x), (int16x4_t)high)));
    float32x4_t f = vcvtq_f32_u32(vaddw_u16(vdupq_n_u32(1), (uint16x4_t)low));
    SHOW(vmulq_f32(vrecpsq_f32(f, vrecpeq_f32(f)), vrsqrtsq_f32(f, vrsqrteq_f32(f))));
    SHOW(vzipq_s16(x, (int16x8_t)a).val[1]);
    SHOW(vuzpq_u8(a, (uint8x16_t)x).val[0]);
}

__attribute__((noinline)) static void structures(uint8_t *restrict to, const uint8_t *restrict from, int count) {
    for (int i = 0; i < count; i++) {
        to[4 * i] = from[3 * i + 2];
        to[4 * i + 1] = (uint8_t)((from[3 * i] + from[3 * i + 1] + 1) >> 1);
        to[4 * i + 2] = from[3 * i];
        to[4 * i + 3] = 255;
    }
}

__attribute__((noinline)) static void shifts_and_products(const uint8_t *at) {
    uint8x16_t a = vld1q_u8(at);
    uint8x16_t b = vld1q_u8(at + 16);
    int16x8_t x = (int16x8_t)a;
    int16x8_t y = (int16x8_t)b;
    int16x8_t amounts = vshrq_n_s16(y, 11);
    SHOW(vhsubq_u8(a, b));
    SHOW(vclsq_s16(amounts));
    SHOW(vrshlq_s16(x, amounts));
    SHOW(vqshlq_s16(x, amounts));
    SHOW(vqrshlq_u16((uint16x8_t)x, amounts));
    SHOW(vqshluq_n_s16(x, 1));
    SHOW(vsliq_n_u8(a, b, 3));
    SHOW(vsriq_n_s16(x, y, 16));
    SHOW(vcombine_s8(vraddhn_s16(x, y), vrsubhn_s16(x, y)));
    SHOW(vqdmlal_s16((int32x4_t)b, vget_low_s16(x), vget_high_s16(y)));
    SHOW(vmull_p8(vget_low_p8((poly8x16_t)a), vget_high_p8(vmulq_p8((poly8x16_t)a, (poly8x16_t)b))));
    uint8x8x2_t table = {{vget_low_u8(a), vget_high_u8(a)}};
    SHOW(vcombine_u8(vtbx2_u8(vget_high_u8(b), table, vshr_n_u8(vget_low_u8(b), 3)), vget_low_u8(a)));
    float32x4_t fractions = vcvtq_n_f32_s32((int32x4_t)a, 20);
    SHOW(vcvtq_n_u32_f32(fractions, 9));
    SHOW(vcagtq_f32(fractions, vcvtq_n_f32_u32((uint32x4_t)b, 21)));
    SHOW(vcombine_f32(vpmax_f32(vget_low_f32(fractions), vget_high_f32(fractions)), vget_low_f32(fractions)));
}

__attribute__((noinline)) static void lists(uint8_t *to, const uint8_t *from) {
    uint8x16x3_t three = vld1q_u8_x3(from);
    uint8x8x4_t everywhere = vld4_dup_u8(from + 5);
    uint8x8x2_t two = {{everywhere.val[3], vget_high_u8(three.val[2])}};
    two = vld2_lane_u8(from + 60, two, 6);
    vst1_u8_x2(to, two);
    vst4_lane_u8(to + 16, everywhere, 1);
    vst1q_u8_x3(to + 20, three);
}

int main(int count, char **arguments) {
    (void)arguments;
    uint32_t state = 1;
    for (int i = 0; i < SIZE; i++) {
        state = state * 1664525 + 1013904223;
        input[i] = (uint8_t)(state >> 24);
    }
    for (int at = 0; at + 32 <= SIZE; at += 23) {
        lanewise(input + at);
        widths(input + at);
        shifts_and_products(input + at);
    }
    structures(output, input, SIZE / 4 - count);
    vst3q_u8(output, vld3q_u8(output + 50));
    vst2_u8(output + 100, vld2_u8(input + 7));
    lists(output + 120, input + count);
    for (int at = 0; at < SIZE; at += 16)
        SHOW(vld1q_u8(output + at));
    return 0;
}
