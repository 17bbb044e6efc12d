/* Keeps track of which cells of a changing grid are connected. Needs: libstb-dev */
#include "noise.h"

#include <stdio.h>

#define STBCC_GRID_COUNT_X_LOG2 7
#define STBCC_GRID_COUNT_Y_LOG2 7
#define STB_CONNECTED_COMPONENTS_IMPLEMENTATION
#include <stb/stb_connected_components.h>

enum { SIDE = 128 };

int main(void) {
    static unsigned char walls[SIDE * SIDE];
    static stbcc_grid grid;
    uint32_t state = 4;
    for (size_t i = 0; i < sizeof walls; i++)
        walls[i] = noise_below(&state, 100) < 38;
    stbcc_init_grid(&grid, walls, SIDE, SIDE);
    uint32_t sum = 0;
    for (int step = 0; step < 20; step++) {
        int x = (int)noise_below(&state, SIDE);
        int y = (int)noise_below(&state, SIDE);
        stbcc_update_grid(&grid, x, y, step % 2);
        for (int other = 0; other < SIDE; other++)
            sum = sum * 3 + (uint32_t)stbcc_query_grid_node_connection(&grid, x, y, other, other);
    }
    printf("%08x\n", sum);
    return 0;
}
