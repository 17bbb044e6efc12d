/* Takes one block through the stages of selection. */
#include "select/cover/block.h"

#include "select/cover/greedy.h"
#include "support/clock.h"

enum { MAX_EXPANSIONS = 64, MAX_REPRICINGS = 2, MAX_EXTRACTIONS = 32, EXACT_WORK = 200000 };
/* Of one operator, below a pattern's root. The ways to regroup a sum would otherwise multiply at each level. */
enum { MOST_EQUAL_TILES = 4 };

/* Budgets grow with the block, so that time stays linear in it. */
static saturation_budget budget_for(const block_selection *block) {
    enum { MATCHES_PER_NODE = 8 };
    static const struct {
        uint32_t base, factor, rounds;
    } levels[] = {{0, 0, 0}, {32, 2, 2}, {256, 10, 16}, {4096, 50, 48}};
    uint32_t level = block->function->job->level;
    uint32_t nodes = levels[level].base + levels[level].factor * egraph_id_limit(graph_egraph(block->graph));
    return (saturation_budget){
        .nodes = nodes, .matches = MATCHES_PER_NODE * (uint64_t)nodes, .rounds = levels[level].rounds};
}

static void end_phase(block_selection *block, select_phase phase) {
    select_stats *stats = block->function->job->stats;
    if (!stats->timed)
        return;
    double now = clock_seconds();
    stats->seconds[phase] += now - block->function->phase_start;
    block->function->phase_start = now;
}

static bool extract(block_selection *block) {
    bool found = block->function->greedy ? greedy_cover(block)
                 : block->function->job->level < 3
                     ? extract_fast_once(block->mem, &block->costed, &block->chosen)
                     : extract_exact(block->mem, &block->costed, (extract_limits){.work = EXACT_WORK}, &block->chosen);
    end_phase(block, PHASE_EXTRACT);
    return found;
}

static void count_graph(select_stats *stats, saturation_report report) {
    stats->blocks++;
    stats->nodes += report.nodes;
    stats->classes += report.classes;
    stats->stops[report.stop]++;
}

static bool saturate_and_extract(block_selection *block, diag *why_not) {
    const select_job *job = block->function->job;
    /* Every round may add as many nodes as the first could hold, but all of them share one number of matches. */
    saturation_budget budget = budget_for(block);
    const uint32_t room = budget.nodes;
    if (job->level < 3)
        egraph_limit_searches(graph_egraph(block->graph), MOST_EQUAL_TILES);
    for (uint32_t round = 0; round < MAX_EXPANSIONS; round++) {
        if (round)
            budget.nodes = room + egraph_id_limit(graph_egraph(block->graph));
        saturation_report report = block->function->greedy
                                       ? greedy_rewrite(block)
                                       : rewrite_saturate(block->graph, job->selector->matchers, budget, job->log);
        budget.matches -= report.matches;
        end_phase(block, PHASE_SATURATE);
        block_cover(block);
        end_phase(block, PHASE_COVER);
        if (extract(block)) {
            count_graph(job->stats, report);
            block->stop = report.stop;
            return true;
        }
        /* The limit may have hidden the only cover. */
        egraph_limit_searches(graph_egraph(block->graph), 0);
        if (!(block->function->greedy ? greedy_expand(block, why_not) : block_expand(block, why_not)) && round)
            return false;
    }
    return diag_fail(why_not, "an operation that needs more than %d rounds of expansion", MAX_EXPANSIONS);
}

/* Order shows costs and conflicts that a sum of prices cannot, so extraction may run again. */
static bool find_order(block_selection *block, diag *why_not) {
    for (uint32_t attempt = 0; attempt < MAX_EXTRACTIONS; attempt++) {
        order_outcome outcome = block_order(block, attempt < MAX_REPRICINGS);
        end_phase(block, PHASE_ORDER);
        if (outcome == ORDER_DONE)
            return true;
        if (!extract(block))
            break;
    }
    return diag_fail(why_not, "a block whose instructions have no valid order");
}

/* The share of the loop's iterations in which a hoisted instruction still runs, or the model's floor for the register
 * that it then occupies. */
static double invariant_share(const block_selection *block) {
    const function_selection *function = block->function;
    if (block->ir->loop == IR_NONE || function->job->features & FEATURE_OPTSIZE)
        return 1;
    const ir_block *blocks = function->ir->blocks.items;
    uint32_t before = blocks[block->ir->loop].dominator;
    double share = before == IR_NONE ? 1 : blocks[before].frequency / block->ir->frequency;
    double floor = function->job->costs->weights[WEIGHT_INVARIANT];
    return share < floor ? floor : share < 1 ? share : 1;
}

bool select_block(block_selection *block, diag *why_not) {
    block->invariant_share = invariant_share(block);
    block_build_graph(block);
    end_phase(block, PHASE_PREPARE);
    if (!saturate_and_extract(block, why_not) || !find_order(block, why_not))
        return false;
    block_emit(block);
    end_phase(block, PHASE_ORDER);
    const select_observer *observer = block->function->job->observer;
    if (observer)
        observer->selected(observer->context, block);
    return !block->function->lower->failed;
}
