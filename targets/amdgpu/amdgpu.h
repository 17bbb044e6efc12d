#pragma once
#include "select/target.h"

extern const target amdgpu_target;
