/* hash FILE: sums four of xxHash's functions over each line of a file, and over the whole. */
#include "read.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static unsigned long long hashes_of(const unsigned char *bytes, size_t size) {
    return XXH32(bytes, size, 0) + XXH64(bytes, size, 0) + XXH3_64bits(bytes, size) + XXH3_128bits(bytes, size).high64;
}

int main(int count, char **words) {
    size_t size;
    const unsigned char *bytes = read_file(count == 2 ? words[1] : NULL, &size);
    unsigned long long sum = hashes_of(bytes, size);
    for (const unsigned char *line = bytes, *end; (end = memchr(line, '\n', size - (size_t)(line - bytes)));
         line = end + 1)
        sum += hashes_of(line, (size_t)(end - line));
    printf("%016llx\n", sum);
    return 0;
}
