/* Every .rules and .cost file under rules/ and targets/, by its path in the source tree. See embed.py. */
#pragma once
#include "rules/rule.h"

/* In order of path; ends with a zeroed entry. */
extern const embedded_file embedded_files[];
