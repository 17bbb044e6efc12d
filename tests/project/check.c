#include "queue.h"

#include <stdio.h>

int main(void) {
    queue heap = {0};
    for (int index = 0; index < 61; index++)
        queue_push(&heap, index * 17 % 61);
    for (int index = 0; index < 61; index++)
        if (queue_pop_least(&heap) != index)
            return 1;
    puts("sorted");
}
