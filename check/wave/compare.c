#include "check/wave/compare.h"

#include "check/wave/wave.h"

#include <inttypes.h>
#include <stdlib.h>

/* Most groups are small, to be quick. One in LARGE_GROUPS fills more than a wave. */
enum { SMALL_WIDTH = 4, SMALL_ITEMS = 8, LARGE_GROUPS = 16 };
enum { LLC_BLOCKS_FOR_ONE = 16 };

typedef struct {
    group_memory *memory;
    uint32_t blocks; /* that its waves ran to their end */
    bool complete, failed, lacks_meaning;
    const char *fault;
} group_run;

static wave *start_waves(const launch *input, const ir_function *function, group_memory *memory, uint32_t count) {
    wave *waves = ARENA_ARRAY(input->mem, wave, count);
    for (uint32_t index = 0; index < count; index++) {
        wave *run = &waves[index];
        run->input = input;
        run->memory = memory;
        if (!input->given || function != input->given->function)
            run->parks = ((const amdgpu_function *)input->machine->target_data)->parks;
        run->first_item = index * input->wave_size;
        run->lanes = index + 1 < count ? input->wave_size : input->items - run->first_item;
        run->active = (lane_set)ir_low_bits(run->lanes);
        if (function)
            reference_wave_start(run, function);
        else if (input->decoded)
            decoded_wave_start(run);
        else
            machine_wave_start(run);
    }
    return waves;
}

/* Runs `function`, or without one the instructions, until either limit is reached at the end of a block. */
static group_run run_group(const launch *input, const ir_function *function, uint32_t blocks, uint64_t steps) {
    group_run result = {.memory = launch_memory(input)};
    uint32_t count = (input->items + input->wave_size - 1) / input->wave_size;
    wave *waves = start_waves(input, function, result.memory, count);
    bool returned[MOST_WAVES] = {0};
    uint64_t taken = 0;
    for (uint32_t turn = 0, left = count; result.blocks < blocks && taken < steps && !result.complete;) {
        wave *run = &waves[turn];
        const ir_block *block = function ? &function->blocks.items[run->block] : input->job->function->blocks.items;
        if (!function && !returned[turn])
            input->reached[run->block] = true;
        wave_progress progress = returned[turn]   ? WAVE_WAITS
                                 : function       ? reference_wave_advance(run)
                                 : input->decoded ? decoded_wave_advance(run)
                                                  : machine_wave_advance(run);
        if (progress == WAVE_FAILED)
            return (group_run){result.memory, result.blocks, .failed = true, .lacks_meaning = run->lacks_meaning,
                               .fault = run->fault};
        if (progress != WAVE_WAITS) {
            result.blocks++;
            taken += block->end - block->first;
        }
        if (progress == WAVE_RETURNED) {
            returned[turn] = true;
            result.complete = --left == 0;
        }
        turn = progress == WAVE_ENDED_BLOCK ? turn : (turn + 1) % count;
    }
    return result;
}

/* `what` is NULL for the registers that are passed on, of which only those that the IR passes count. */
static bool bytes_agree(const sparse_memory *expected, const sparse_memory *actual, const char *what, text *out) {
    const sparse_memory *sides[] = {expected, actual};
    for (uint32_t side = 0; side < (what ? 2U : 1U); side++)
        vec_each (written, &sides[side]->written) {
            memory_byte wanted = memory_read(expected, written->address);
            uint8_t found = memory_read(actual, written->address).value;
            if (!((wanted.value ^ found) & ~wanted.unknown))
                continue;
            if (what)
                text_printf(out, "  the byte at %#" PRIx64 " of %s memory", written->address, what);
            else
                text_printf(out, "  after %u calls, byte %u of register %u that item %u passes on",
                            (uint32_t)(written->address >> 32), (uint32_t)written->address % 8,
                            (uint16_t)written->address / 8U + 1, (uint16_t)(written->address >> 16));
            text_printf(out, " should be %#x, but is %#x\n", wanted.value, found);
            return false;
        }
    return true;
}

static bool memories_agree(const launch *input, const group_memory *expected, const group_memory *actual, text *out) {
    bool agree = bytes_agree(&expected->shown, &actual->shown, NULL, out) &&
                 bytes_agree(&expected->global, &actual->global, "global", out) &&
                 bytes_agree(&expected->local, &actual->local, "local", out);
    for (uint32_t item = 0; agree && item < input->items; item++)
        agree = bytes_agree(&expected->private[item], &actual->private[item], "private", out);
    return agree;
}

/* Where the IR's behaviour becomes undefined, the blocks before that one are still compared. llc's blocks
 * are not the IR's, so its code is compared only where the IR runs to its end. */
static void try_group(const launch *input, const ir_function *function, uint32_t steps, comparison *result,
                      text *difference) {
    group_run expected = run_group(input, function, UINT32_MAX, steps);
    if (input->decoded && !expected.complete)
        return;
    if (expected.failed)
        expected = run_group(input, function, expected.blocks, steps);
    if (!expected.blocks)
        return;
    group_run actual = run_group(input, NULL, expected.blocks * (input->decoded ? LLC_BLOCKS_FOR_ONE : 1), UINT64_MAX);
    if (actual.lacks_meaning) {
        *result = (comparison){.why_not = arena_strdup(difference->mem, actual.fault)};
        return;
    }
    text details = {.mem = input->mem};
    if (actual.failed || actual.complete != expected.complete)
        text_printf(&details, "  %s\n", actual.fault ? actual.fault : "it takes another path");
    else if (memories_agree(input, expected.memory, actual.memory, &details))
        *(expected.complete ? &result->complete : &result->partial) += input->items;
    if (details.length)
        text_printf(difference, "  in a work-group of %u by %u items, after %u blocks of the %s IR:\n%s", input->width,
                    input->items / input->width, expected.blocks,
                    function == input->job->function ? "imported" : "prepared", text_string(&details));
}

/* LLVM's passes have changed the blocks, and with them the order in which lanes take turns, so one item runs. */
static void try_as_given(launch input, uint32_t steps, text *difference) {
    input.width = input.items = 1;
    group_run expected = run_group(&input, input.given->function, UINT32_MAX, steps);
    if (!expected.complete)
        return;
    group_run actual = run_group(&input, NULL, expected.blocks * LLC_BLOCKS_FOR_ONE, UINT64_MAX);
    text details = {.mem = input.mem};
    if (actual.complete && !memories_agree(&input, expected.memory, actual.memory, &details))
        text_printf(difference, "  in a work-group of 1 item, against the IR as it was given:\n%s",
                    text_string(&details));
}

/* LLVM's passes move variables, fold constant ones, inline calls and infer address spaces. */
static bool can_compare_as_given(const ir_function *given, const ir_function *imported) {
    bool can = !given->slots.count && !imported->slots.count && !given->symbols.count &&
               !ir_function_attribute(imported, "amdgpu-lds-size");
    vec_each (call, &given->calls)
        can = can && call->intrinsic && !strstr(call->intrinsic, "addrspacecast");
    vec_each (node, &given->nodes)
        can = can && ir_size(node->type) <= IR_DATUM_BITS;
    return can;
}

static index_vec match_parameters(arena *mem, const select_job *given, const select_job *job) {
    const ir_arguments *ours = &job->function->signature.arguments;
    index_vec found = {0};
    vec_each (parameter, &given->function->signature.arguments) {
        const char *name = host_register_name(given->system, mem, parameter->reg);
        vec_push(mem, &found, IR_NONE);
        for (uint32_t i = 0; i < ours->count; i++)
            if (!strcmp(name, host_register_name(job->system, mem, ours->items[i].reg)))
                vec_last(&found) = i;
    }
    return found;
}

/* The passes may have found that it needs other inputs, which moves a kernel's registers. */
static bool has_same_inputs(arena *mem, const launch *input, const select_job *given) {
    host_input theirs[INPUT_COUNT] = {0};
    launch_find_inputs(given, theirs);
    for (input_kind kind = 0; kind < INPUT_COUNT; kind++)
        if (theirs[kind].reg && (!input->inputs[kind].reg ||
                                 strcmp(host_register_name(given->system, mem, theirs[kind].reg),
                                        host_register_name(input->job->system, mem, input->inputs[kind].reg)) != 0))
            return false;
    return true;
}

/* One of the numbers in an attribute such as "1,256". */
static uint32_t listed_number(const ir_function *function, const char *key, uint32_t position, uint32_t otherwise) {
    const char *list = ir_function_attribute(function, key);
    for (; list && position; position--) {
        list = strchr(list, ',');
        list += list != NULL;
    }
    uint32_t number = list ? (uint32_t)strtoul(list, NULL, 10) : 0;
    return number ? number : otherwise;
}

static uint32_t at_most(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static void shape_group(launch *input, bool large) {
    const ir_function *function = input->job->function;
    uint32_t most = listed_number(function, "amdgpu-flat-work-group-size", 1, UINT32_MAX);
    uint32_t wanted = at_most(large ? input->wave_size + SMALL_ITEMS : SMALL_ITEMS, most);
    uint32_t rows = input->inputs[INPUT_ITEM_Y].reg ? listed_number(function, "reqd_work_group_size", 1, most) : 1;
    input->width = at_most(at_most(rows > 1 ? SMALL_WIDTH * (large + 1U) : wanted, wanted),
                           listed_number(function, "reqd_work_group_size", 0, most));
    input->items = input->width * at_most(wanted / input->width, rows);
}

/* llc's expansion of an integer division starts with this. It has fast-math flags, but nothing to use them on. */
static bool is_scaled_estimate(const ir_node *nodes, const ir_node *product) {
    return product->op == IR_FMUL && nodes[product->args[0]].op == IR_RESULT && nodes[product->args[1]].op == IR_CONST;
}

/* A multiply-add that may or may not be fused would leave its result open. Where it always is, that can be said. */
static ir_function *with_known_rounding(arena *mem, const select_job *job, bool by_llc) {
    const rule_set *rules = job->selector->rules;
    bool always_fuses =
        amdgpu_has(rules, job->features, "fast-fmaf") && !(by_llc && amdgpu_has(rules, job->features, "flush"));
    ir_function *function = arena_copy(mem, job->function, sizeof *function);
    function->nodes.items = arena_copy(mem, function->nodes.items, function->nodes.count * sizeof(ir_node));
    ir_node *nodes = function->nodes.items;
    vec_each (node, &function->nodes) {
        if (node->op == IR_FMA && always_fuses)
            node->flags &= (ir_flags)~IR_CONTRACT;
        if (node->op == IR_FPTOUI && is_scaled_estimate(nodes, &nodes[node->args[0]]))
            nodes[node->args[0]].flags = 0;
    }
    return function;
}

static void add_given(arena *mem, launch *input, const select_job *given) {
    if (!given || !can_compare_as_given(given->function, input->job->function) || !has_same_inputs(mem, input, given))
        return;
    select_job *fused = arena_copy(mem, given, sizeof *given);
    fused->function = with_known_rounding(mem, given, false);
    input->given = fused;
    input->given_parameters = match_parameters(mem, given, input->job);
}

static const decoded_function *decode_llc_code(arena *mem, const launch *input, const char *documents, diag *why_not) {
    const parsed_function *code = parsed_find(mem, documents, input->job->function->name, input->wave_size);
    if (!code)
        diag_fail(why_not, "llc prints no function of this name");
    return code ? decode_function(mem, input->machine, code, why_not) : NULL;
}

static uint32_t block_count(const launch *input) {
    return input->decoded ? input->decoded->code->block_starts.count - 1 : input->machine->ir->blocks.count;
}

static void count_instructions(const launch *input, comparison *result) {
    const uint32_t *starts = input->decoded ? input->decoded->code->block_starts.items : NULL;
    for (uint32_t block = 0; block < block_count(input); block++) {
        uint32_t count = starts ? starts[block + 1] - starts[block] : input->machine->blocks[block].instructions.count;
        result->instructions += count;
        result->reached += input->reached[block] ? count : 0;
    }
}

comparison compare_work_groups(arena *mem, const select_job *job, const machine_function *function,
                               const comparison_options *options) {
    select_job fused = *job;
    fused.function = with_known_rounding(mem, job, options->llc_code != NULL);
    made_calls calls[MOST_WAVES];
    launch input = {NULL, &fused, function, .calls = calls,
                    .wave_size = amdgpu_wave_size(function->rules, function->features)};
    launch_find_inputs(job, input.inputs);
    add_given(mem, &input, options->llc_code ? NULL : options->given);
    diag why_not = {0};
    if (options->llc_code && !(input.decoded = decode_llc_code(mem, &input, options->llc_code, &why_not)))
        return (comparison){.why_not = arena_strdup(mem, why_not.message)};
    input.reached = ARENA_ARRAY(mem, bool, block_count(&input));
    input.mem = arena_new();
    comparison result = {0};
    text difference = {.mem = mem};
    random_source seeds = {options->seed};
    for (uint32_t round = 0, tried = 0; (tried < options->inputs || round % 2) && !difference.length && !result.why_not;
         round++) {
        input.seed = random_next(&seeds);
        shape_group(&input, round % LARGE_GROUPS == LARGE_GROUPS / 2);
        try_group(&input, round % 2 && !input.decoded ? function->ir : fused.function, options->steps, &result,
                  &difference);
        for (uint32_t i = 0; input.given && i < SMALL_ITEMS && !difference.length; i++, input.seed++)
            try_as_given(input, options->steps, &difference);
        tried += at_most(input.items, SMALL_ITEMS);
        arena_reset(input.mem);
    }
    arena_free(input.mem);
    count_instructions(&input, &result);
    result.difference = difference.length ? text_string(&difference) : NULL;
    return result;
}
