#pragma once
typedef struct machine_function machine_function;
