#include "driver/stats.h"

#include "support/json.h"

enum { STATS_VERSION = 1, SIGNIFICANT_DIGITS = 6 };

static json_t *functions_json(const selection *selected) {
    json_t *functions = json_array();
    vec_each (function, &selected->functions) {
        const char *why_not = function->why_not;
        json_array_append_new(functions, json_pack("{s:o, s:s, s:I, s:f, s:o*}",                          //
                                                   "name", json_any_string(function->name),               //
                                                   "selector", why_not ? "llvm" : "eqsel",                //
                                                   "ir_instructions", (json_int_t)function->instructions, //
                                                   "seconds", function->seconds,                          //
                                                   "reason", why_not ? json_any_string(why_not) : NULL));
    }
    return functions;
}

static json_t *phases_json(const selection *selected) {
    static const char *const names[PHASE_COUNT] = {
        [PHASE_PREPARE] = "prepare", [PHASE_SATURATE] = "saturate", [PHASE_COVER] = "cover",
        [PHASE_EXTRACT] = "extract", [PHASE_ORDER] = "order",
    };
    json_t *phases = json_object();
    double rest = selected->seconds;
    for (size_t phase = 0; phase < PHASE_COUNT; phase++) {
        json_object_set_new(phases, names[phase], json_real(selected->stats.seconds[phase]));
        rest -= selected->stats.seconds[phase];
    }
    json_object_set_new(phases, "import_and_print", json_real(rest > 0 ? rest : 0));
    return phases;
}

static json_t *seconds_json(const selection *selected, double parse_seconds) {
    return json_pack("{s:f, s:o, s:f, s:f}",                             //
                     "select", selected->seconds,                        //
                     "phases", phases_json(selected),                    //
                     "load_rules", selected->jobs.session->load_seconds, //
                     "parse", parse_seconds);
}

static json_t *ratio(uint64_t part, uint64_t whole) {
    return whole ? json_real((double)part / (double)whole) : json_null();
}

static json_t *saturation_json(const selection *selected) {
    const select_stats *stats = &selected->stats;
    return json_pack("{s:I, s:o, s:{s:I, s:I, s:I}, s:I, s:I, s:o, s:I}",                        //
                     "blocks", (json_int_t)stats->blocks,                                        //
                     "share_saturated", ratio(stats->stops[SATURATION_COMPLETE], stats->blocks), //
                     "stopped_by",                                                               //
                     "nodes", (json_int_t)stats->stops[SATURATION_NODE_LIMIT],                   //
                     "matches", (json_int_t)stats->stops[SATURATION_MATCH_LIMIT],                //
                     "rounds", (json_int_t)stats->stops[SATURATION_ROUND_LIMIT],                 //
                     "nodes", (json_int_t)stats->nodes,                                          //
                     "classes", (json_int_t)stats->classes,                                      //
                     "nodes_per_class", ratio(stats->nodes, stats->classes),                     //
                     "rewrites", (json_int_t)selected->log.steps);
}

void stats_print(const selection *selected, double parse_seconds, text *out) {
    json_t *stats = json_pack("{s:i, s:s, s:o, s:o, s:o}",                    //
                              "version", STATS_VERSION,                       //
                              "target", selected->jobs.session->target->name, //
                              "functions", functions_json(selected),          //
                              "saturation", saturation_json(selected),        //
                              "seconds", seconds_json(selected, parse_seconds));
    json_append(out, stats, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
}
