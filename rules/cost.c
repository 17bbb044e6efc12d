/* docs/cost-models.md describes the price. */
#include "rules/cost.h"

#include <math.h>

const char *const cost_weight_names[WEIGHT_COUNT] = {"instruction", "throughput", "latency",   "byte",
                                                     "invariant",   "recompute",  "recurrence"};
const char *const cost_estimate_names[ESTIMATE_COUNT] = {
#define ESTIMATE(enumerator, name) name,
#include "ir/estimates.def"
#undef ESTIMATE
};

double cost_model_price(const cost_model *model, const rule_set *set, uint16_t timing, bool for_size) {
    const rule_timing *declared = &set->timings.items[timing];
    const double *weights = model->weights;
    double time = (declared->over == RULE_NONE ? weights[WEIGHT_INSTRUCTION] : 0) +
                  weights[WEIGHT_THROUGHPUT] * model->timings[timing].throughput +
                  weights[WEIGHT_LATENCY] * model->timings[timing].latency;
    if (!for_size)
        return time + weights[WEIGHT_BYTE] * declared->bytes;
    /* A word costs 1, so that prices stay on the scale of the weights. Time adds less than a quarter of a byte. */
    return (declared->bytes + time / (time + 16) / 4) / 4;
}

double cost_model_resizing(const cost_model *model, const rule_set *set, const rule *tile, const rule_env *env) {
    if (!tile->bytes)
        return 0;
    double bytes = fmax(0, (double)expr_eval(tile->bytes, env));
    vec_each (cost, &tile->costs)
        bytes -=
            set->timings.items[cost->timing].bytes * (cost->count ? fmax(0, (double)expr_eval(cost->count, env)) : 1);
    if (tile->percent)
        bytes *= fmin(100, fmax(0, (double)expr_eval(tile->percent, env))) / 100;
    return bytes * (env->features & FEATURE_OPTSIZE ? 0.25 : model->weights[WEIGHT_BYTE]);
}
