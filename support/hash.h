/* uthash, made to abort when memory runs out, as arenas do. Left alone it would exit, which a library must not. */
#pragma once
#include <stdlib.h>

#define uthash_fatal(message) abort()
#include <uthash.h>
