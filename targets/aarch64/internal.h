/* What the files of this target share. */
#pragma once
#include "targets/common/common.h"

enum { BANK_ZERO = BANK_VEC + 1 };

extern const rule_native aarch64_natives[];

ir_type aarch64_held_as(const lowering *lower, ir_type type);
ir_type aarch64_passed_as(const lowering *lower, const ir_signature *signature, const ir_argument *argument);
bool aarch64_lay_out(const lowering *lower, const ir_signature *signature, call_layout *layout, diag *why_not);
ir_value aarch64_lower_entry(lowering *lower, ir_value state);
intrinsic_outcome aarch64_lower_intrinsic(lowering *lower, const ir_call *call, ir_value *state, ir_value *results);

void aarch64_print_stack_parameter(printer *out, vreg result, const argument_location *location);
void aarch64_print_call(printer *out, const machine_call *call);
void aarch64_print_return(printer *out);
void aarch64_print_guard_check(printer *out, uint32_t slot, uint32_t failure);

/* printers.c */
extern const template_printer aarch64_printers[];
