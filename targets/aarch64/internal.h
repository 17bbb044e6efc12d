/* What the files of this target share. */
#pragma once
#include "targets/common/common.h"

enum { BANK_ZERO = BANK_VEC + 1, BANK_FLAGS, BANK_SVE, BANK_PREDICATE };

extern const rule_native aarch64_natives[];

/* printers.c */
extern const template_printer aarch64_printers[];
