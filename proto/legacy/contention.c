/* Contention profiles of C++ and Java, and Go's block and mutex profiles in text. */
#include "proto/legacy/parser.h"

enum {
    NANOSECONDS_PER_MILLISECOND = 1000000,
};

/* ---- Settings ---- */

static bool read_duration(pl_legacy_parser *p, pl_str value)
{
    int64_t milliseconds;
    int64_t duration;
    if (!pl_parse_literal(value, &milliseconds) ||
        __builtin_mul_overflow(milliseconds, NANOSECONDS_PER_MILLISECOND, &duration))
        return false;
    p->data->profiles.duration[0] = duration;
    return true;
}

/* Returns whether its value makes sense. */
static bool read_setting(pl_legacy_parser *p, pl_legacy_settings *settings, pl_str key,
                         pl_str value)
{
    if (pl_str_is(key, "cycles/second"))
        return pl_parse_literal(value, &settings->cycles_per_second);
    if (pl_str_is(key, "ms since reset"))
        return read_duration(p, value);
    if (pl_str_is(key, "sampling period"))
        return settings->has_period = pl_parse_literal(value, &settings->period);
    if (pl_str_is(key, "resolution"))
        settings->resolution = value;
    return !pl_str_is(key, "format") || pl_str_is(value, "java");
}

/* Whether the settings that come next are Java's. */
static bool are_of_java(pl_str text)
{
    while (text.size > 0) {
        pl_str line = pl_trim_white(pl_eat_line(&text));
        pl_str key;
        pl_str value;
        if (line.size == 0 || line.data[0] == '#')
            continue;
        if (!pl_split_first(line, '=', &key, &value))
            return false;
        if (pl_str_is(pl_trim_white(key), "format") || pl_str_is(pl_trim_white(key), "resolution"))
            return true;
    }
    return false;
}

static bool does_pprof_know(pl_legacy_kind kind, pl_str key)
{
    static const char *const native[] = {"cycles/second", "sampling period", "ms since reset",
                                         "discarded samples", NULL};
    static const char *const java[] = {"sampling period", "ms since reset", "format", "resolution",
                                       NULL};
    return pl_str_is_one_of(key, kind == PL_LEGACY_CONTENTION        ? native
                                 : kind == PL_LEGACY_JAVA_CONTENTION ? java
                                                                     : java + 2);
}

pl_legacy_settings pl_read_settings(pl_legacy_parser *p)
{
    pl_legacy_settings settings = {.period = !p->is_java};
    pl_legacy_origin header = p->origin;
    pl_str key;
    pl_str value;
    while (p->is_java ? pl_next_line(p) : pl_next_row(p)) {
        if (p->line.size == 0)
            continue;
        if (!pl_split_first(p->line, '=', &key, &value) || pl_str_starts_with(key, "---") ||
            pl_str_starts_with(key, "#") || pl_str_contains(p->line, "@"))
            break;
        if (!read_setting(p, &settings, pl_trim_white(key), pl_trim_white(value)))
            pl_note_line(p, PL_LEGACY_BAD_HEADER, "the setting's value cannot be used");
        else if (!does_pprof_know(p->legacy->kind, pl_trim_white(key)))
            pl_note_line(p, PL_LEGACY_PPROF_REFUSES, "pprof does not know a setting");
    }
    if (p->is_java && settings.resolution.size == 0) {
        pl_legacy_origin here = p->origin;
        p->origin = header;
        pl_note_here(p, PL_LEGACY_BAD_HEADER, "no \"resolution = UNIT\" follows the header");
        p->origin = here;
        settings.resolution = pl_str_of("unknown");
    }
    return settings;
}

/* ---- Rows ---- */

static bool scale(int64_t values[2], const pl_legacy_settings *settings)
{
    if (settings->period <= 0)
        return true;
    double gigahertz = (double)settings->cycles_per_second / 1e9;
    return !__builtin_mul_overflow(values[0], settings->period, &values[0]) &&
           (settings->cycles_per_second <= 0 ||
            pl_truncate((double)values[1] * (double)settings->period / gigahertz, &values[1]));
}

/* Like pprof, it looks for the numbers anywhere in the line. */
static void read_row(pl_legacy_parser *p, const pl_legacy_settings *settings)
{
    for (pl_str start = p->line; start.size > 0; pl_eat_to_next_number(&start)) {
        pl_str rest = start;
        pl_str cycles = pl_eat_while(&rest, pl_is_digit);
        if (cycles.size > 1 && pl_str_starts_with(rest, " @")) {
            /* pprof splits its last digit off for the other. */
            pl_note_line(p, PL_LEGACY_MISREAD_ROW, "the row has one number, not two");
            return;
        }
        pl_eat_spaces(&rest);
        pl_str count = pl_eat_while(&rest, pl_is_digit);
        if (cycles.size == 0 || count.size == 0 || !pl_eat(&rest, " @"))
            continue;

        int64_t values[2];
        if (!pl_parse_decimal(count, &values[0]) || !pl_parse_decimal(cycles, &values[1])) {
            pl_reject_row(p, "a number does not fit 64 bits");
        } else if (!scale(values, settings)) {
            pl_note_line(p, PL_LEGACY_MISREAD_ROW, "once scaled, a number does not fit 64 bits");
        } else {
            pl_add_sample(p, values, PL_COUNT_OF(values));
            pl_read_stack(p, pl_str_between(p->line.data, start.data), rest);
        }
        return;
    }
    pl_reject_row(p, "the row is not \"CYCLES N @ ADDRESSES\"");
}

static const char *scale_for_java(const pl_legacy_parser *p, int64_t values[2])
{
    int64_t period = p->data->profiles.period[0];
    if (period != 0 && (__builtin_mul_overflow(values[0], period, &values[0]) ||
                        __builtin_mul_overflow(values[1], period, &values[1])))
        return "once scaled, a number does not fit 64 bits";
    return NULL;
}

void pl_read_contention(pl_legacy_parser *p)
{
    p->is_java = pl_str_is(p->line, "--- contentionz 1 ---") && are_of_java(p->rest);
    if (p->is_java)
        p->legacy->kind = PL_LEGACY_JAVA_CONTENTION;
    else if (p->line.data != p->raw.data)
        pl_note_line(p, PL_LEGACY_PPROF_REFUSES, "the header is indented");
    pl_legacy_settings settings = pl_read_settings(p);
    pl_add_type(p, pl_str_of("contentions"), pl_str_of("count"));
    pl_add_type(p, pl_str_of("delay"), p->is_java ? settings.resolution : pl_str_of("nanoseconds"));
    if (settings.has_period || !p->is_java)
        pl_set_period(p, pl_str_of("contentions"), "count", settings.period);
    if (p->is_java) {
        pl_read_java_body(p, scale_for_java);
        return;
    }

    for (; p->raw.data && !pl_str_starts_with(p->line, "---"); pl_next_row(p)) {
        if (pl_is_at_memory_map(p)) {
            pl_note_line(p, PL_LEGACY_PPROF_REFUSES, "only \"---\" ends the rows for pprof");
            break;
        }
        read_row(p, &settings);
    }
    pl_step_back(p, 0);
    pl_seek_memory_map(p);
}
