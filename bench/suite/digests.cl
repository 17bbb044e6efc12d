/* One block each of MD5, BLAKE2b and Twofish. Needs: hashcat-data libclc-22 */
#define KERNEL_STATIC
#define VENDOR_ID 16
#define DEVICE_TYPE 4
#define LOCAL_MEM_TYPE 1
#define VECT_SIZE 1
#define DGST_ELEM 4
#define DGST_R0 0
#define DGST_R1 1
#define DGST_R2 2
#define DGST_R3 3

// clang-format off
#include "/usr/share/hashcat/OpenCL/inc_vendor.h"
#undef DECLSPEC
#define DECLSPEC static inline
#include "/usr/share/hashcat/OpenCL/inc_types.h"
#include "/usr/share/hashcat/OpenCL/inc_platform.cl"
#include "/usr/share/hashcat/OpenCL/inc_common.cl"
#include "/usr/share/hashcat/OpenCL/inc_hash_md5.cl"
#include "/usr/share/hashcat/OpenCL/inc_hash_blake2b.cl"
#include "/usr/share/hashcat/OpenCL/inc_cipher_twofish.cl"
// clang-format on

kernel void md5_blocks(global const uint16 *blocks, global uint4 *states) {
    size_t id = get_global_id(0);
    uint16 block = blocks[id];
    uint4 digest = states[id];
    __private u32 *words = (__private u32 *)&block;
    md5_transform(words, words + 4, words + 8, words + 12, (__private u32 *)&digest);
    states[id] = digest;
}

kernel void blake2b_blocks(global const ulong16 *blocks, global ulong8 *states, int length) {
    size_t id = get_global_id(0);
    ulong16 block = blocks[id];
    ulong8 digest = states[id];
    blake2b_transform((__private u64 *)&digest, (__private u64 *)&block, length, BLAKE2B_FINAL);
    states[id] = digest;
}

kernel void twofish_blocks(global uint4 *blocks, uint4 key) {
    u32 sbox_keys[4], round_keys[40];
    twofish128_set_key(sbox_keys, round_keys, (__private u32 *)&key);
    uint4 block = blocks[get_global_id(0)];
    twofish128_encrypt(sbox_keys, round_keys, (__private u32 *)&block, (__private u32 *)&block);
    blocks[get_global_id(0)] = block;
}
