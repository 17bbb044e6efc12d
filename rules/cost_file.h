/* Reading and writing cost files, which docs/cost-models.md describes. */
#pragma once
#include "rules/cost_section.h"
#include "support/text.h"

enum { COST_MAX_FILE_BYTES = 1 << 20 };
/* A file is written in the oldest version that can hold it. */
enum { COST_FIRST_VERSION = 1, COST_SECTIONS_VERSION = 2, COST_NEWEST_VERSION = COST_SECTIONS_VERSION };

/* What the file leaves out comes from `base`, so that a file stays valid when timing classes are added. With no base,
 * leaving out anything but an estimate or the weight of recurrences, which are then 0, is an error. The base's
 * sections are not inherited. */
cost_model *cost_model_read(arena *mem, const rule_set *set, const cost_model *base, const char *path,
                            const char *contents, size_t size, diag *error);
/* `comment` heads the file; it may have several lines. */
void cost_model_write(const cost_model *model, const rule_set *set, const char *comment, text *out);
/* Its line, without the line break. The name is padded to `width`. */
void cost_setting_write(const cost_setting *setting, const rule_set *set, int width, text *out);
