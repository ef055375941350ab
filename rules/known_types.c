#include "rules/known_types.h"

#include "base/utf8.h"

enum {
    MOST_GO_TYPES = 4,
};

/* Types are written "name/unit". */
struct pl_kind {
    const char *name;
    const char *period_type;
    const char *types[MOST_GO_TYPES];
};

#define MEMORY_TYPES \
    "alloc_objects/count", "alloc_space/bytes", "inuse_objects/count", "inuse_space/bytes"

static const pl_kind kinds[] = {
    {"cpu", "cpu/nanoseconds", {"samples/count", "cpu/nanoseconds"}},
    {"heap", "space/bytes", {MEMORY_TYPES}},
    {"allocs", "space/bytes", {MEMORY_TYPES}},
    {"mutex", "contentions/count", {"contentions/count", "delay/nanoseconds"}},
    {"block", "contentions/count", {"contentions/count", "delay/nanoseconds"}},
    {"goroutine", "goroutine/count", {"goroutine/count"}},
    {"threadcreate", "threadcreate/count", {"threadcreate/count"}},
    {"goroutineleak", "goroutineleak/count", {"goroutineleak/count"}},
};

const pl_kind *pl_kind_named(const char *name)
{
    for (size_t i = 0; i < PL_COUNT_OF(kinds); i++)
        if (strcmp(kinds[i].name, name) == 0)
            return &kinds[i];
    return NULL;
}

static pl_type_name split_type(const char *type)
{
    size_t slash = strcspn(type, "/");
    return (pl_type_name){{(const uint8_t *)type, slash}, pl_str_of(type + slash + 1)};
}

pl_known_types pl_types_of_kind(const pl_kind *kind, pl_arena *arena)
{
    pl_type_name *types = PL_NEW(arena, pl_type_name, MOST_GO_TYPES);
    uint32_t count = 0;
    for (; count < MOST_GO_TYPES && kind->types[count]; count++)
        types[count] = split_type(kind->types[count]);
    return (pl_known_types){"--kind", types, count, split_type(kind->period_type)};
}

static pl_type_name type_at(const pl_dataset *data, const pl_value_types *types, uint32_t row)
{
    return (pl_type_name){pl_text(data, types->name[row]), pl_text(data, types->unit[row])};
}

static pl_known_types types_of_reference(const pl_dataset *reference, pl_arena *arena)
{
    pl_span rows = reference->profiles.sample_types[0];
    pl_type_name *types = PL_NEW(arena, pl_type_name, rows.count);
    for (uint32_t i = 0; i < rows.count; i++) {
        types[i] = type_at(reference, &reference->sample_types, rows.start + i);
        if (types[i].name.size == 0)
            return (pl_known_types){0};
    }

    pl_known_types known = {.source = "--reference", .types = types, .count = rows.count};
    PL_EACH_ITEM (row, reference->profiles.period_type[0])
        known.period_type = type_at(reference, &reference->period_types, row);
    return known;
}

pl_known_types pl_given_types(const pl_settings *settings, pl_arena *arena)
{
    if (settings->kind)
        return pl_types_of_kind(settings->kind, arena);
    return settings->reference ? types_of_reference(settings->reference, arena)
                               : (pl_known_types){0};
}

static bool agrees(pl_type_name own, pl_type_name known)
{
    return (own.name.size == 0 || pl_str_equal(own.name, known.name)) &&
           (own.unit.size == 0 || pl_str_equal(own.unit, known.unit));
}

bool pl_types_fit(const pl_dataset *data, uint32_t profile, pl_known_types known)
{
    pl_span rows = data->profiles.sample_types[profile];
    if (!known.source || known.count != rows.count)
        return false;
    for (uint32_t i = 0; i < rows.count; i++)
        if (!agrees(type_at(data, &data->sample_types, rows.start + i), known.types[i]))
            return false;
    return true;
}

void pl_restore_types(pl_editor *edit, uint32_t profile, pl_known_types known)
{
    const pl_dataset *data = edit->data;
    pl_span rows = data->profiles.sample_types[profile];
    if (rows.count == 0)
        rows = pl_replace_list(edit, pl_at(PL_PROFILE_SAMPLE_TYPES, profile), known.count);
    for (uint32_t i = 0; i < known.count; i++) {
        pl_set_text(edit, pl_at(PL_SAMPLE_TYPE_NAME, rows.start + i), known.types[i].name);
        pl_set_text(edit, pl_at(PL_SAMPLE_TYPE_UNIT, rows.start + i), known.types[i].unit);
    }

    if (known.period_type.name.size == 0)
        return;
    pl_span period = data->profiles.period_type[profile];
    if (period.count == 0)
        period = pl_replace_list(edit, pl_at(PL_PROFILE_PERIOD_TYPE, profile), 1);
    if (agrees(type_at(data, &data->period_types, period.start), known.period_type)) {
        pl_set_text(edit, pl_at(PL_PERIOD_TYPE_NAME, period.start), known.period_type.name);
        pl_set_text(edit, pl_at(PL_PERIOD_TYPE_UNIT, period.start), known.period_type.unit);
    }
}

void pl_fix_by_given_types(pl_editor *edit, pl_hit hit)
{
    pl_restore_types(edit, (uint32_t)hit.hint, pl_given_types(edit->settings, edit->scratch));
}

const char *pl_list_types(pl_known_types known, pl_arena *arena)
{
    pl_buffer text = {.arena = arena};
    for (uint32_t i = 0; i < known.count; i++)
        pl_append_format(&text, "%s%s/%s", i > 0 ? ", " : "",
                         pl_excerpt(arena, known.types[i].name),
                         pl_excerpt(arena, known.types[i].unit));
    return pl_buffer_text(&text);
}

void pl_ask_for_types(pl_check *check, uint32_t count)
{
    pl_known_types given = pl_given_types(check->settings, check->scratch);
    if (given.source) {
        pl_suggest(check, "%s gives %s, which does not fit this profile's %" PRIu32 " column%s",
                   given.source, pl_list_types(given, check->scratch), count, pl_plural(count));
        return;
    }

    pl_buffer names = {.arena = check->scratch};
    for (size_t i = 0; i < PL_COUNT_OF(kinds); i++)
        if (count == 0 || pl_types_of_kind(&kinds[i], check->scratch).count == count)
            pl_append_format(&names, "%s%s", names.size > 0 ? ", " : "", kinds[i].name);
    if (names.size > 0)
        pl_suggest(check,
                   "give a healthy profile of the same kind with --reference or, if it is "
                   "from Go, its --kind (%s)",
                   pl_buffer_text(&names));
    else
        pl_suggest(check, "give a healthy profile of the same kind with --reference");
}
