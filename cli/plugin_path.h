#pragma once
#include "support/arena.h"
#include "support/diag.h"

/* The plugin that was built or installed with this program. */
const char *cli_plugin_path(arena *mem, diag *error);
