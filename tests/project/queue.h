/* A priority queue, for the tests that build a whole project. */
#pragma once

typedef struct {
    int items[64];
    int count;
} queue;

void queue_push(queue *heap, int item);
int queue_pop_least(queue *heap);
