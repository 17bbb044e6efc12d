/* What the files of this target share. */
#pragma once
#include "targets/common/common.h"

ir_type arm_held_as(const lowering *lower, ir_type type);
ir_type arm_passed_as(const lowering *lower, const ir_signature *signature, const ir_argument *argument);
bool arm_lay_out(const lowering *lower, const ir_signature *signature, call_layout *layout, diag *why_not);

void arm_find_widest_temporary(machine_function *function);
void arm_print_stack_parameter(printer *out, vreg result, const argument_location *location);
void arm_print_call(printer *out, const machine_call *call);
void arm_print_return(printer *out);
void arm_print_guard_check(printer *out, uint32_t slot, uint32_t failure);

/* printers.c */
extern const template_printer arm_printers[];
