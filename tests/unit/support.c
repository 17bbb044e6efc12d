#include "support/file.h"
#include "support/image.h"
#include "support/words.h"
#include "tests/unit/test.h"

TEST(vectors_keep_their_items_as_they_grow) {
    arena *mem = arena_new();
    index_vec squares = {0};
    for (uint32_t i = 0; i < 50000; i++)
        vec_push(mem, &squares, i * i);
    for (uint32_t i = 0; i < squares.count; i++)
        assert_int_equal(squares.items[i], i * i);
    arena_free(mem);
}

TEST(a_reset_arena_gives_zeroed_memory) {
    arena *mem = arena_new();
    memset(arena_alloc(mem, 100), 0xff, 100);
    arena_reset(mem);
    assert_int_equal(ARENA_ARRAY(mem, char, 100)[99], 0);
    arena_free(mem);
}

TEST(text_prints_extreme_numbers_and_long_strings) {
    text out = {.mem = arena_new()};
    text_int(&out, INT64_MIN);
    assert_string_equal(text_string(&out), "-9223372036854775808");
    text_printf(&out, "%1000d", 7);
    assert_int_equal(strlen(text_string(&out)), 1020);
    arena_free(out.mem);
}

TEST(reading_stops_at_the_limit) {
    text out = {.mem = arena_new()};
    diag error;
    assert_false(file_read("/dev/zero", 1000, &out, &error));
    assert_non_null(strstr(error.message, "over the limit"));
    arena_free(out.mem);
}

TEST(words_split_as_in_a_response_file) {
    static const char *const expected[] = {"-o", "out put.s", "a'b\"c", "d e", "it's", "-DX=1 2", "open \\"};
    arena *mem = arena_new();
    string_vec words = words_split(mem, " -o\t\"out put.s\"\r\n\"a'b\"'\"c' d\\ e '' 'it\\'s' -DX='1 2' \"open \\");
    assert_int_equal(words.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(words.items[i], expected[i]);
    assert_int_equal(words_split(mem, NULL).count + words_split(mem, " \n").count, 0);
    arena_free(mem);
}

TEST(an_image_keeps_its_pointers_and_shares_equal_objects) {
    typedef struct {
        const char *first, *second, *none;
        index_vec numbers;
    } sample;
    arena *mem = arena_new();
    image saved = {.bytes = {.mem = mem}};
    sample root = {image_add_string(&saved, "odd"), .second = image_add_string(&saved, arena_strdup(mem, "odd"))};
    vec_push(mem, &root.numbers, UINT32_MAX);
    IMAGE_FLAT_VEC(&saved, root.numbers);
    image_finish(&saved, image_add(&saved, &root, sizeof root), 0);
    const sample *loaded = image_load(mem, saved.bytes.chars, saved.bytes.length);
    assert_string_equal(loaded->first, "odd");
    assert_ptr_equal(loaded->first, loaded->second);
    assert_null(loaded->none);
    assert_int_equal(loaded->numbers.items[0], UINT32_MAX);
    arena_free(mem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_keep_their_items_as_they_grow),
        cmocka_unit_test(a_reset_arena_gives_zeroed_memory),
        cmocka_unit_test(text_prints_extreme_numbers_and_long_strings),
        cmocka_unit_test(reading_stops_at_the_limit),
        cmocka_unit_test(words_split_as_in_a_response_file),
        cmocka_unit_test(an_image_keeps_its_pointers_and_shares_equal_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
