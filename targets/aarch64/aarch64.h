#pragma once
#include "select/target.h"

extern const target aarch64_target;
