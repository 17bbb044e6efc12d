/* Lines, registers and the pieces of calls. */
#include "select/printer.h"

#include <ctype.h>
#include <stdarg.h>

void print_start_line(printer *out) {
    if (out->line_start)
        return;
    text_append(out->out, "    ", 4);
    out->line_start = out->out->length;
}

/* The location goes after the operands, but before the memory operands. No operand starts with a capital letter. */
static void insert_location(printer *out) {
    const char *line = out->out->chars + out->line_start;
    const char *memory = strstr(line, " :: (");
    const char *rest = memory ? arena_strdup(out->mem, memory) : "";
    size_t length = memory ? (size_t)(memory - line) : strlen(line);
    const char *space = memrchr(line, ' ', length);
    bool has_operands = space && (!isupper((unsigned char)space[1]) || line[length - 1] == '"');
    out->out->length = out->line_start + length;
    text_printf(out->out, "%s debug-location !%u%s", has_operands ? "," : "", out->locations[out->location], rest);
}

void print_end_line(printer *out) {
    if (out->location && out->locations)
        insert_location(out);
    text_putc(out->out, '\n');
    out->line_start = 0;
}

void print_register(printer *out, vreg name, const char *subregister) {
    const machine_register *reg = printed_register(out, name);
    if (reg->register_class[0] == '$') {
        text_puts(out->out, reg->unread ? "dead " : "");
        text_puts(out->out, reg->register_class);
        return;
    }
    text_putc(out->out, '%');
    text_int(out->out, name);
    text_putc(out->out, subregister ? '.' : ':');
    text_puts(out->out, subregister ? subregister : reg->register_class);
}

static void print_formatted(printer *out, const char *format, va_list arguments) {
    print_start_line(out);
    for (;; format += strlen("{v}")) {
        size_t length = strcspn(format, "{");
        text_append(out->out, format, length);
        format += length;
        if (!format[0])
            return;
        if (format[1] == 'v')
            print_register(out, va_arg(arguments, vreg), NULL);
        else if (format[1] == 's')
            text_puts(out->out, va_arg(arguments, const char *));
        else
            text_int(out->out, va_arg(arguments, int));
    }
}

void print(printer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_formatted(out, format, arguments);
    va_end(arguments);
}

void print_line(printer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_formatted(out, format, arguments);
    va_end(arguments);
    print_end_line(out);
}

const char *print_scratch(printer *out, const char *register_class) {
    return arena_printf(out->mem, "%%%u:%s", out->next_register++, register_class);
}

void print_slot(printer *out, uint32_t slot) {
    print(out, out->function->ir->slots.items[slot].kind == IR_SLOT_INCOMING ? "%fixed-stack.{d}" : "%stack.{d}", slot);
}

void print_argument_copies(printer *out, const machine_call *call) {
    for (uint32_t i = 0; i < call->layout->arguments.count; i++)
        if (call->layout->arguments.items[i].reg)
            print_line(out, "{s} = COPY {v}", call->layout->arguments.items[i].reg, call->arguments[i]);
}

void print_argument_uses(printer *out, const machine_call *call) {
    vec_each (location, &call->layout->arguments)
        if (location->reg)
            print(out, ", implicit {s}", location->reg);
}

void print_result_definitions(printer *out, const machine_call *call) {
    vec_each (location, &call->layout->results)
        print(out, ", implicit-def {s}", location->reg);
}

void print_result_copies(printer *out, const machine_call *call) {
    for (uint32_t i = 0; i < call->layout->results.count; i++)
        print_line(out, "{v} = COPY {s}", call->results[i], call->layout->results.items[i].reg);
}

void print_returned_uses(printer *out, const char *separator) {
    vec_each (location, &out->function->layout->results) {
        print(out, "{s}implicit {s}", separator, location->reg);
        separator = ", ";
    }
}
