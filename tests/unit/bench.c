#include "bench/assembly.h"
#include "bench/report.h"
#include "support/json.h"
#include "tests/unit/test.h"

#include <math.h>

static measurement read_function(arena *mem, const target_tools *machine, const char *body) {
    const char *mark = machine->comment;
    measurement result = {0};
    assembly_read(mem, machine,
                  arena_printf(mem, "\t.globl f %s -- Begin function f\nf:\n.Lfunc_begin3:\n%s", mark, body), &result);
    return result;
}

TEST(reads_blocks_frequencies_and_spills) {
    arena *mem = arena_new();
    measurement result = read_function(mem, &aarch64_tools,
                                       "\tstr\tx19, [sp, #-16]!   // 8-byte Folded Spill\n"
                                       "\t.cfi_offset w20, -16\n"
                                       ".LBB_END3_0:\n.LBB3_2:\n"
                                       "\tadd\tw19, w0, w1\n"
                                       "\tfadd\tv0.4s, v0.4s, v1.4s\n"
                                       "\tbl\t\"a // x7b\"\n"
                                       ".LBB_END3_2:\n.Lfunc_end3:\n"
                                       "\t.byte\t10 // basic block frequency\n"
                                       "\t.ascii\t\"\\302\\n\" // basic block frequency\n");
    const measured_function *function = measurement_find(&result, "f");
    assert_int_equal(function->figures[METRIC_INSTRUCTIONS], 4);
    assert_int_equal(function->figures[METRIC_REGISTERS], 5);
    assert_int_equal(function->figures[METRIC_SPILLS], 1);
    assert_int_equal(function->blocks.count, 2);
    const measured_block *loop = &function->blocks.items[1];
    assert_string_equal(loop->label, ".LBB3_2");
    assert_string_equal(loop->instructions.items[2], "bl \"a // x7b\"");
    assert_true(loop->frequency == (66 + 10 * 128) / 10.0);
    measurement_free(&result);
    arena_free(mem);
}

TEST(counts_overlapping_registers_once) {
    arena *mem = arena_new();
    measurement arm = read_function(mem, &arm_tools, "\tvadd.i32\tq1, q1, q1\n\tvmov\ts5, lr\n\tvmov\tr0, s0\n");
    assert_int_equal(arm.functions->figures[METRIC_REGISTERS], 5); /* d0, d2, d3, r0, lr */
    measurement gpu = read_function(mem, &amdgpu_tools, "\tflat_load_dword v5, v[4:7]\n\ts_waitcnt vmcnt(0)\n");
    assert_int_equal(gpu.functions->figures[METRIC_REGISTERS], 4);
    assert_int_equal(gpu.functions->figures[METRIC_INSTRUCTIONS], 1);
    measurement_free(&arm);
    measurement_free(&gpu);
    arena_free(mem);
}

static measured_function *add_function(bench_results *results, uint32_t column, const char *name, double instructions,
                                       double cycles) {
    measured_function *function = measurement_add(results->mem, &results->files.items->cells[column].measured, name);
    function->figures[METRIC_INSTRUCTIONS] = instructions;
    function->figures[METRIC_CYCLES] = cycles;
    return function;
}

static bench_results example(arena *mem, double instructions) {
    bench_results results = {.mem = mem, .level = "-O2"};
    vec_push(mem, &results.columns, "eqsel");
    vec_push(mem, &results.columns, "other");
    vec_push(mem, &results.targets, "arm");
    vec_push(mem, &results.files, (file_results){.input.name = "=a.ll", .target = results.targets.items[0]});
    add_function(&results, SUBJECT, "</script>\"\n", instructions, 12);
    add_function(&results, FIRST_BASELINE, "</script>\"\n", 8, 10);
    add_function(&results, SUBJECT, "tie", 5, 1001);
    add_function(&results, FIRST_BASELINE, "tie", 5, 1000);
    add_function(&results, SUBJECT, "ours", 7, 7)->fallback = "why";
    add_function(&results, FIRST_BASELINE, "ours", 7, 7);
    add_function(&results, SUBJECT, "theirs", 1, 1);
    add_function(&results, FIRST_BASELINE, "theirs", 9, 9)->fallback = "why";
    return results;
}

TEST(fallbacks_are_never_compared) {
    bench_results results = example(arena_new(), 2);
    comparison total = summarise(&results, results.targets.items[0], FIRST_BASELINE);
    assert_true(total.compared == 2 && total.subject_fallbacks == 1 && total.baseline_fallbacks == 1);
    assert_int_equal(total.shorter_but_slower, 1);
    metric_summary instructions = total.metrics[METRIC_INSTRUCTIONS];
    assert_true(instructions.wins == 1 && instructions.ties == 1 && instructions.losses == 0);
    assert_true(fabs(instructions.geomean - 0.5) < 1e-12 && instructions.subject == 7 && instructions.baseline == 13);
    assert_true(total.metrics[METRIC_CYCLES].ties == 1 && total.metrics[METRIC_CYCLES].losses == 1);
    bench_results_free(&results);
    arena_free(results.mem);
}

TEST(names_stay_text) {
    bench_results results = example(arena_new(), 2);
    text csv = {.mem = results.mem};
    report_csv(&csv, &results);
    assert_non_null(strstr(csv.chars, "\"'=a.ll\",\"arm\",\"</script>\"\"\\x0A\",\"eqsel\",\"selected\",\"\",2,,12,"));
    text page = {.mem = results.mem};
    report_html(&page, &results);
    assert_non_null(strstr(page.chars, "\\u003c/script>\\\""));
    assert_null(strstr(page.chars, "</script>\\\""));
    bench_results_free(&results);
    arena_free(results.mem);
}

static uint32_t count_regressions(double instructions, bool falls_back, double percent) {
    arena *mem = arena_new();
    bench_results before = example(mem, 100);
    text json = {.mem = mem};
    report_json(&json, &before);
    json_t *saved = json_parse("old.json", &json, &(diag){0});
    bench_results after = example(mem, instructions);
    measurement_find(&after.files.items->cells[SUBJECT].measured, "tie")->fallback = falls_back ? "why" : NULL;
    assert_true(results_add_previous(&after, saved, &(diag){0}));
    uint32_t count = find_regressions(&after, percent).count;
    json_decref(saved);
    bench_results_free(&before);
    bench_results_free(&after);
    arena_free(mem);
    return count;
}

TEST(finds_regressions_beyond_the_allowance) {
    assert_int_equal(count_regressions(100, false, 0), 0);
    assert_int_equal(count_regressions(90, false, 0), 0);
    assert_int_equal(count_regressions(102, false, 1), 1);
    assert_int_equal(count_regressions(102, false, 2), 0);
    assert_int_equal(count_regressions(100, true, 50), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_blocks_frequencies_and_spills),    cmocka_unit_test(counts_overlapping_registers_once),
        cmocka_unit_test(fallbacks_are_never_compared),           cmocka_unit_test(names_stay_text),
        cmocka_unit_test(finds_regressions_beyond_the_allowance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
