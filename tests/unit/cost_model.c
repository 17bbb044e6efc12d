#include "rules/cost_file.h"
#include "tests/unit/rules_test.h"

static const char complete[] = "version 1\nname core\n"
                               "weight instruction 1\nweight throughput 2\nweight latency 0.5\nweight byte 0.25\n"
                               "weight invariant 0.1\nweight recompute 0.3\nestimate temporaries 3\n"
                               "timing alu latency 1 throughput 0.25\n"
                               "timing shifted latency 1 throughput 0\n"
                               "timing long-call latency 20 throughput 0.333333333333333315\n";

static cost_model *read_model(const rule_set *set, const cost_model *base, const char *file, diag *error) {
    return cost_model_read(set->mem, set, base, "test.costs", file, strlen(file), error);
}

TEST(prices_follow_the_formula) {
    arena *mem = arena_new();
    diag error;
    const rule_set *set = declared_set(mem);
    cost_model *model = read_model(set, NULL, complete, &error);
    uint16_t alu = rule_set_timing(set, "alu");
    uint16_t call = rule_set_timing(set, "long-call");
    assert_true(cost_model_price(model, set, alu, false) == 1 + 0.5 + 0.5 + 1);
    assert_true(cost_model_price(model, set, rule_set_timing(set, "shifted"), false) == 0.5);
    double quick = cost_model_price(model, set, alu, true);
    model->timings[alu].latency = 1000;
    assert_true(quick < cost_model_price(model, set, alu, true));
    assert_true(cost_model_price(model, set, alu, true) < cost_model_price(model, set, call, true));
    arena_free(mem);
}

TEST(a_written_model_reads_back_exactly) {
    arena *mem = arena_new();
    diag error;
    const rule_set *set = declared_set(mem);
    const cost_model *model = read_model(set, NULL, complete, &error);
    text file = {.mem = mem};
    cost_model_write(model, set, "two\nlines", &file);
    const cost_model *again = read_model(set, NULL, text_string(&file), &error);
    assert_non_null(again);
    assert_string_equal(again->name, "core");
    assert_memory_equal(again->weights, model->weights, sizeof model->weights);
    assert_memory_equal(again->estimates, model->estimates, sizeof model->estimates);
    assert_memory_equal(again->timings, model->timings, set->timings.count * sizeof *model->timings);
    arena_free(mem);
}

TEST(an_untidy_file_overrides_its_base) {
    arena *mem = arena_new();
    diag error;
    const rule_set *set = declared_set(mem);
    const cost_model *base = read_model(set, NULL, complete, &error);
    const cost_model *model = read_model(
        set, base, "\xef\xbb\xbf# mine\r\nVersion,1,,\r\n,,,\r\nTIMING\tALU, Throughput 3, latency 7 ; slow", &error);
    assert_non_null(model);
    assert_true(model->timings[0].latency == 7 && model->timings[0].throughput == 3);
    assert_true(model->timings[2].latency == 20 && model->weights[WEIGHT_BYTE] == 0.25);
    assert_true(model->estimates[ESTIMATE_TEMPORARIES] == 3);
    assert_true(base->timings[0].latency == 1);
    arena_free(mem);
}

static const cost_model *model_for(const rule_set *set, const cost_model *model, const char *function) {
    return cost_model_with(set->mem, model, set, cost_settings_of(model->sections, function));
}

TEST(a_section_serves_only_its_function) {
    arena *mem = arena_new();
    diag error;
    const rule_set *set = declared_set(mem);
    const cost_model *model =
        read_model(set, read_model(set, NULL, complete, &error),
                   "VERSION 2\r\nweight byte 4\r\n\r\nFunction sum ; hot\r\n\tWEIGHT Byte 5\r\n\r\n"
                   " Disable WIDEN\r\n timing alu latency 9 throughput 8\r\n"
                   "function Sum\r\nestimate trips 6\r\nfunction sum.2\r\nweight byte 7",
                   &error);
    assert_non_null(model);
    const cost_model *sum = model_for(set, model, "sum");
    assert_true(sum->weights[WEIGHT_BYTE] == 5 && sum->timings[0].latency == 9 && sum->timings[0].throughput == 8);
    assert_true(sum->disabled == PASS_BIT(PASS_WIDEN) && sum->estimates[ESTIMATE_TRIPS] == 0);
    assert_true(model_for(set, model, "Sum")->estimates[ESTIMATE_TRIPS] == 6);
    assert_true(model->timings[0].latency == 1 && !model->disabled);
    static const struct {
        const char *function;
        double byte;
    } cases[] = {{"Sum", 4}, {"su", 4},    {"summary", 4}, {"sum.cold", 4}, {"sum.", 4},
                 {"", 4},    {"\1sum", 5}, {"sum.13", 5},  {"sum.2", 7}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_true(model_for(set, model, cases[i].function)->weights[WEIGHT_BYTE] == cases[i].byte);
    arena_free(mem);
}

TEST(any_symbol_reads_back_and_only_sections_raise_the_version) {
    arena *mem = arena_new();
    diag error;
    const rule_set *set = declared_set(mem);
    cost_model *model = read_model(set, NULL, complete, &error);
    text plain = {.mem = mem};
    cost_model_write(model, set, NULL, &plain);
    assert_memory_equal(plain.chars, "version 1\n", strlen("version 1\n"));
    for (int byte = 1; byte < 256; byte++) {
        cost_section section = {.function = arena_printf(mem, "f%c41", byte)};
        vec_push(mem, &section.settings, (cost_setting){SETTING_ESTIMATE, ESTIMATE_TRIPS, .value = byte});
        vec_push(mem, &section.settings, (cost_setting){SETTING_DISABLE, .index = PASS_REFINE});
        vec_push(mem, &model->sections, section);
    }
    text file = {.mem = mem};
    cost_model_write(model, set, NULL, &file);
    const cost_model *again = read_model(set, NULL, text_string(&file), &error);
    assert_non_null(again);
    vec_each (section, &model->sections) {
        const cost_model *own = model_for(set, again, section->function);
        assert_true(own->estimates[ESTIMATE_TRIPS] == (unsigned char)section->function[1]);
        assert_int_equal(own->disabled, PASS_BIT(PASS_REFINE));
    }
    arena_free(mem);
}

TEST(faults_name_their_place_and_cause) {
    static const struct {
        const char *file;
        uint32_t line, column;
        const char *cause;
    } cases[] = {
        {"", 0, 0, "empty"},
        {"name core", 1, 1, "must start with 'version 1'"},
        {"version 3", 1, 9, "newer"},
        {"version 1.5", 1, 1, "must start with"},
        {"version 1\nname core", 0, 0, "weight 'instruction' is missing"},
        {"version 1\ntiming shfted latency 1 throughput 1", 2, 8, "the nearest is 'shifted'"},
        {"version 1\ntiming alu latency 1", 2, 1, "expected 'timing NAME"},
        {"version 1\nweight byte 0,5", 2, 1, "written with a point"},
        {"version 1\nweight byte -1", 2, 13, "from 0 to"},
        {"version 1\nweight byte nan", 2, 13, "from 0 to"},
        {"version 1\nweight invariant 2", 2, 18, "from 0 to 1,"},
        {"version 1\nweight byte 1\nweight BYTE 2", 3, 8, "already given on line 2"},
        {"version 1\nweight byte\xc2\xa0 1", 2, 8, "unexpected byte 0xc2"},
        {"version 1\nestimate temporarys 2", 2, 10, "the nearest is 'temporaries'"},
        {"version 1\nestimate unfolded-extensions 2", 2, 30, "from 0 to 1,"},
        {"version 1\nspeed 3", 2, 1, "not 'speed'"},
        {"version 1\nfunction f", 2, 1, "must start with 'version 2'"},
        {"version 2\nfunction", 2, 1, "expected 'function NAME'"},
        {"version 2\nfunction operator new", 2, 1, "a space in a name is written \\20"},
        {"version 2\nfunction a\\2", 2, 10, "two hexadecimal digits"},
        {"version 2\nfunction a\\00b", 2, 10, "from 01 to FF"},
        {"version 2\nfunction f\nfunction g\r\n\r\nfunction \\66", 5, 1, "'f' already has a section on line 2"},
        {"version 2\nfunction f\nweight byte 1\nweight byte 2", 4, 8, "already given on line 3"},
        {"version 2\nfunction f\nname core", 3, 1, "before any section"},
        {"version 2\ndisable widen", 2, 1, "in a function's section"},
        {"version 2\nfunction f\ndisable wide", 3, 9, "the nearest is 'widen'"},
        {"version 2\nfunction f\ndisable legalize", 3, 9, "'legalize' is not optional"},
        {"version 2\nname core\nfunction f\nweight instruction 1", 0, 0, "weight 'instruction' is missing"},
    };
    arena *mem = arena_new();
    const rule_set *set = declared_set(mem);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        diag error;
        assert_null(read_model(set, NULL, cases[i].file, &error));
        assert_fault(&error, cases[i].line, cases[i].column, cases[i].cause);
    }
    arena_free(mem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prices_follow_the_formula),
        cmocka_unit_test(a_written_model_reads_back_exactly),
        cmocka_unit_test(an_untidy_file_overrides_its_base),
        cmocka_unit_test(a_section_serves_only_its_function),
        cmocka_unit_test(any_symbol_reads_back_and_only_sections_raise_the_version),
        cmocka_unit_test(faults_name_their_place_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
