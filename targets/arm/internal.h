/* What the files of this target share. */
#pragma once
#include "targets/common/common.h"

void arm_find_widest_temporary(machine_function *function);

/* printers.c */
extern const template_printer arm_printers[];
