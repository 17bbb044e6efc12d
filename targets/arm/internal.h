/* What the files of this target share. */
#pragma once
#include "targets/common/common.h"

/* carries.c */
void arm_protect_carries(machine_function *function);

/* printers.c */
void arm_find_widest_temporary(machine_function *function);
extern const template_printer arm_printers[];
