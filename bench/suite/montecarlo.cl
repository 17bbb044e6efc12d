/* Simulations on counter-based random numbers and libclc's mathematics. Needs: librandom123-dev libclc-22 */
#define __OPENCL_VERSION__ 120
#include <Random123/philox.h>
#include <Random123/threefry.h>

static float unit(uint bits) {
    return ((bits >> 8) + 0.5f) * 0x1p-24f;
}

kernel void price_options(global const float2 *terms, global float *prices, uint paths, float volatility) {
    uint id = get_global_id(0);
    float total = 0;
    for (uint path = 0; path < paths; path++) {
        philox4x32_ctr_t drawn = philox4x32_R(philox4x32_rounds, (philox4x32_ctr_t){{path, id}}, (philox4x32_key_t){{paths}});
        float normal = sqrt(-2 * log(unit(drawn.v[0]))) * cospi(2 * unit(drawn.v[1]));
        total += fmax(terms[id].x * exp(volatility * (normal - volatility / 2)) - terms[id].y, 0);
    }
    prices[id] = total / paths;
}

kernel void walk_to_edge(global int4 *walkers, ulong seed, int radius) {
    size_t id = get_global_id(0);
    int4 walker = walkers[id];
    while (abs(walker.x) + abs(walker.y) < radius) {
        threefry2x64_ctr_t drawn = threefry2x64_R(threefry2x64_rounds, (threefry2x64_ctr_t){{walker.w++, id}}, (threefry2x64_key_t){{seed}});
        walker.x += (int)popcount(drawn.v[0]) - 32;
        walker.y += (int)popcount(drawn.v[1]) - 32;
    }
    walkers[id] = walker;
}

kernel void dither(global const float4 *colours, global uchar4 *pixels, uint width, uint frame) {
    uint x = get_global_id(0), y = get_global_id(1);
    threefry4x32_ctr_t drawn = threefry4x32_R(threefry4x32_rounds, (threefry4x32_ctr_t){{x, y}}, (threefry4x32_key_t){{frame}});
    float4 grain = (float4)(unit(drawn.v[0]), unit(drawn.v[1]), unit(drawn.v[2]), unit(drawn.v[3]));
    pixels[y * width + x] = convert_uchar4_sat(255 * sqrt(colours[y * width + x]) + grain);
}
