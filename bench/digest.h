/* FNV-1a, to know a text again without keeping it. */
#pragma once
#include "support/text.h"

static inline uint64_t digest_of(const text *source) {
    uint64_t digest = 0xcbf29ce484222325U;
    for (size_t i = 0; i < source->length; i++)
        digest = (digest ^ (unsigned char)source->chars[i]) * 0x100000001b3U;
    return digest;
}
