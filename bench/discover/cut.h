/* Cutting a function into windows. */
#pragma once
#include "bench/discover/window.h"

/* The window lasts only for the call. */
typedef void window_visitor(void *context, const window *found, const ir_block *block);

/* Every operation that an expression can have is in one window or more. */
void each_window(const ir_function *function, window_visitor *visit, void *context);
