#include "rules/cost_file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { WEIGHT_WIDTH = 11, ESTIMATE_WIDTH = 19, LATENCY_WIDTH = 5 };

/* The fewest digits that read back as the same number. */
static void write_figure(text *out, double figure, int width) {
    char digits[32];
    for (int precision = 7; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, figure);
        if (strtod(digits, NULL) == figure)
            break;
    }
    text_printf(out, "%-*s", width, digits);
}

void cost_setting_write(const cost_setting *setting, const rule_set *set, int width, text *out) {
    uint32_t index = setting->index;
    switch (setting->kind) {
    case SETTING_WEIGHT: text_printf(out, "weight %-*s ", width, cost_weight_names[index]); break;
    case SETTING_ESTIMATE: text_printf(out, "estimate %-*s ", width, cost_estimate_names[index]); break;
    case SETTING_TIMING:
        text_printf(out, "timing %-*s latency ", width, set->timings.items[index].name);
        write_figure(out, setting->timing.latency, width ? LATENCY_WIDTH : 0);
        text_puts(out, " throughput ");
        break;
    case SETTING_DISABLE: text_printf(out, "disable %s", ir_pass_name((ir_pass)index)); return;
    }
    write_figure(out, setting->kind == SETTING_TIMING ? setting->timing.throughput : setting->value, 0);
}

static void write_column(const cost_model *model, const rule_set *set, setting_kind kind, uint32_t count, int width,
                         text *out) {
    for (uint32_t index = 0; index < count; index++) {
        cost_setting setting = cost_model_setting(model, kind, index);
        text_puts(out, index ? "" : "\n");
        cost_setting_write(&setting, set, width, out);
        text_putc(out, '\n');
    }
}

static void write_section(const cost_section *section, const rule_set *set, text *out) {
    text_puts(out, "\nfunction ");
    for (const unsigned char *next = (const unsigned char *)section->function; *next; next++)
        text_printf(out, *next < 0x7f && isgraph(*next) && !strchr(",\";#\\", *next) ? "%c" : "\\%02X", *next);
    text_putc(out, '\n');
    vec_each (setting, &section->settings) {
        text_puts(out, "  ");
        cost_setting_write(setting, set, 0, out);
        text_putc(out, '\n');
    }
}

void cost_model_write(const cost_model *model, const rule_set *set, const char *comment, text *out) {
    for (const char *line = comment; line && *line;) {
        int length = (int)strcspn(line, "\r\n");
        text_printf(out, ";%s%.*s\n", length ? " " : "", length, line);
        line += length + (line[length] != '\0');
    }
    text_printf(out, "version %d\nname %s\n", model->sections.count ? COST_SECTIONS_VERSION : COST_FIRST_VERSION,
                model->name);
    int width = 0;
    vec_each (timing, &set->timings)
        if ((int)strlen(timing->name) > width)
            width = (int)strlen(timing->name);
    write_column(model, set, SETTING_WEIGHT, WEIGHT_COUNT, WEIGHT_WIDTH, out);
    write_column(model, set, SETTING_ESTIMATE, ESTIMATE_COUNT, ESTIMATE_WIDTH, out);
    write_column(model, set, SETTING_TIMING, set->timings.count, width, out);
    vec_each (section, &model->sections)
        write_section(section, set, out);
}
