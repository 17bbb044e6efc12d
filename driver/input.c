#include "driver/input.h"

#include "support/file.h"

#include <string.h>

enum { INPUT_LIMIT = 1 << 30 };

static bool starts_with(const ir_input *input, const char *prefix) {
    return !strncmp(input->bytes, prefix, strlen(prefix));
}

bool input_read(arena *mem, const char *path, ir_input *input, diag *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    text contents = {.mem = mem};
    if (!file_read(path, INPUT_LIMIT, &contents, error))
        return false;
    *input = (ir_input){strcmp(path, "-") ? path : "<stdin>", text_string(&contents), contents.length};
    if (starts_with(input, "\xff\xfe") || starts_with(input, "\xfe\xff"))
        return diag_fail_at(error, (source_position){.file = input->name}, "it is in UTF-16; save it as UTF-8");
    if (starts_with(input, byte_order_mark)) {
        input->bytes += strlen(byte_order_mark);
        input->size -= strlen(byte_order_mark);
    }
    return true;
}
