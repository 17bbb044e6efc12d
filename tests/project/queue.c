#include "queue.h"

void queue_push(queue *heap, int item) {
    int place = heap->count++;
    for (; place > 0 && heap->items[(place - 1) / 2] > item; place = (place - 1) / 2)
        heap->items[place] = heap->items[(place - 1) / 2];
    heap->items[place] = item;
}

int queue_pop_least(queue *heap) {
    int least = heap->items[0];
    int last = heap->items[--heap->count];
    int place = 0;
    for (int child = 1; child < heap->count; place = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && heap->items[child + 1] < heap->items[child];
        if (last <= heap->items[child])
            break;
        heap->items[place] = heap->items[child];
    }
    heap->items[place] = last;
    return least;
}
