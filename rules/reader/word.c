/* The table of words. */
#include "ir/op.h"
#include "rules/reader/reader.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

static uint32_t digit_value(char digit) {
    if (isdigit((unsigned char)digit))
        return (uint32_t)(digit - '0');
    return isxdigit((unsigned char)digit) ? (uint32_t)(tolower((unsigned char)digit) - 'a' + 10) : 16;
}

static bool parse_integer(const char *digits, uint128 *value) {
    uint32_t base = 10;
    if (digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X' || digits[1] == 'b') && digits[2]) {
        base = digits[1] == 'b' ? 2 : 16;
        digits += 2;
    }
    for (*value = 0; *digits; digits++) {
        uint32_t digit = digit_value(*digits);
        if (digit >= base || __builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return true;
}

static void parse_numeral(word *made) {
    bool is_negative = made->chars[0] == '-';
    const char *digits = made->chars + is_negative;
    if (!isdigit((unsigned char)digits[0]))
        return;
    uint128 magnitude = 0;
    if (parse_integer(digits, &magnitude)) {
        made->numeral = NUMERAL_INTEGER;
        made->number = (int128)(is_negative ? -magnitude : magnitude);
        return;
    }
    char *end = NULL;
    union {
        double value;
        uint64_t bits;
    } real = {strtod(made->chars, &end)};
    if (strchr(digits, '.') && !*end && isfinite(real.value)) {
        made->numeral = NUMERAL_FLOAT;
        made->number = real.bits;
    }
}

word *word_find(const rule_names *names, const char *chars, size_t length) {
    word *found = NULL;
    HASH_FIND(hh, names->words, chars, (unsigned)length, found);
    return found;
}

word *word_intern(rule_names *names, const char *chars, size_t length) {
    word *made = word_find(names, chars, length);
    if (made)
        return made;
    made = arena_alloc(names->mem, sizeof *made + length + 1);
    memcpy(made->chars, chars, length);
    made->length = (uint32_t)length;
    made->type = ir_type_parse(chars, length);
    made->op = made->operand_class = made->feature = made->timing = made->variable = made->label = RULE_NONE;
    parse_numeral(made);
    HASH_ADD_KEYPTR(hh, names->words, made->chars, made->length, made);
    return made;
}

word *word_of(rule_names *names, const char *string) {
    return word_intern(names, string, strlen(string));
}
