#pragma once
#include "select/target.h"

extern const target arm_target;
