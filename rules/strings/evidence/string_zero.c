#include "rules/strings/evidence/string_zero.h"

#include "base/buffer.h"
#include "model/flamegraph.h"
#include "rules/units.h"

typedef enum shape {
    UNIT = 1 << 0,
    WORD = 1 << 1,
    DOTTED = 1 << 2, /* main.go or main.main */
    PATH = 1 << 3,
    BUILD_ID = 1 << 4,
    ANYTHING = UNIT | WORD | DOTTED | PATH | BUILD_ID,
} shape;

enum {
    SHORTEST_BUILD_ID = 16,
};

static shape shape_of(pl_str text)
{
    if (pl_usual_unit(text))
        return UNIT;
    if (text.size >= SHORTEST_BUILD_ID && pl_str_is_hex(text))
        return BUILD_ID;
    if (pl_str_starts_with(text, "/") || pl_str_starts_with(text, "[") ||
        pl_str_contains(text, ":\\"))
        return PATH;
    return pl_str_contains(text, ".") || pl_str_contains(text, "/") ? DOTTED : WORD;
}

/* Each of these tells whether a cell of 0, in its column, lacks something. */

static bool always(const pl_dataset *data, uint32_t row)
{
    (void)data;
    (void)row;
    return true;
}

static bool type_is_half_there(const pl_dataset *data, uint32_t row)
{
    return data->sample_types.name[row] != PL_UNSET || data->sample_types.unit[row] != PL_UNSET;
}

static bool period_has_name(const pl_dataset *data, uint32_t row)
{
    return data->period_types.name[row] != PL_UNSET;
}

static bool period_has_unit(const pl_dataset *data, uint32_t row)
{
    return data->period_types.unit[row] != PL_UNSET;
}

static bool label_has_no_value(const pl_dataset *data, uint32_t row)
{
    return data->attributes.number[row] == 0 && data->attributes.unit[row] == PL_UNSET;
}

static bool pair_has_no_key(const pl_dataset *data, uint32_t row)
{
    return data->pairs.inline_key[row].size == 0;
}

static bool is_main_binary(const pl_dataset *data, uint32_t row)
{
    return row == 1 && pl_has_range(data, row);
}

static bool function_has_name(const pl_dataset *data, uint32_t row)
{
    return data->functions.name[row] != PL_UNSET;
}

static bool mapping_has_name(const pl_dataset *data, uint32_t row)
{
    return data->mappings.filename[row] != PL_UNSET;
}

typedef struct use {
    const char *noun;
    bool (*is_lacking)(const pl_dataset *data, uint32_t row);
    pl_column column;
    unsigned shapes;
    bool must_be_alone; /* one string cannot serve two rows */
} use;

/* Healthy profiles never leave these blank, so all that apply are taken. */
static const use certain_uses[] = {
    {"a sample type", type_is_half_there, PL_SAMPLE_TYPE_NAME, ANYTHING, false},
    {"a sample type's unit", type_is_half_there, PL_SAMPLE_TYPE_UNIT, ANYTHING, false},
    {"the period's unit", period_has_name, PL_PERIOD_TYPE_UNIT, ANYTHING, false},
    {"a label key", always, PL_ATTRIBUTE_KEY, ANYTHING, false},
    {"an attribute's key", pair_has_no_key, PL_PAIR_KEY, ANYTHING, false},
    {"an attribute's value", always, PL_EMBEDDED_TEXT, ANYTHING, false},
    {"a comment", always, PL_COMMENT_TEXT, ANYTHING, false},
};

/* They do leave these, the later ones more often. The first that applies is taken, if no certain
 * one does. */
static const use likely_uses[] = {
    {"the period's unit", always, PL_PERIOD_TYPE_UNIT, UNIT, false},
    {"a function's name", always, PL_FUNCTION_NAME, WORD | DOTTED, false},
    {"a build id", mapping_has_name, PL_MAPPING_BUILD_ID, BUILD_ID, true},
    {"the main binary's name", is_main_binary, PL_MAPPING_FILENAME, PATH, true},
    {"a label's value", label_has_no_value, PL_ATTRIBUTE_TEXT, ANYTHING, false},
    {"a mapping's name", pl_has_range, PL_MAPPING_FILENAME, PATH, true},
    {"a source file", function_has_name, PL_FUNCTION_FILENAME, DOTTED | PATH, false},
    {"the period type", period_has_unit, PL_PERIOD_TYPE_NAME, WORD, false},
};

/* A flame graph need have no unit, and trimming blanks its functions. */
static bool is_blank_by_design(const pl_dataset *data, pl_column column, uint32_t row)
{
    if (!pl_is_call_tree(data))
        return false;
    const pl_functions *functions = &data->functions;
    if (column == PL_FUNCTION_NAME)
        return functions->system_name[row] == PL_UNSET && functions->filename[row] == PL_UNSET;
    return column == PL_SAMPLE_TYPE_UNIT;
}

static bool lacks(const pl_dataset *data, const use *kind, uint32_t row)
{
    bool is_null_row = row == 0 && pl_tables[pl_columns[kind->column].table].is_dictionary;
    return pl_refs(data, kind->column)[row] == PL_UNSET && !is_null_row &&
           !is_blank_by_design(data, kind->column, row) && kind->is_lacking(data, row);
}

static bool applies(const pl_dataset *data, const use *kind)
{
    uint32_t count = 0;
    for (uint32_t row = 0; pl_has(data, kind->column) && row < pl_cell_count(data, kind->column);
         row++)
        count += lacks(data, kind, row);
    return (kind->must_be_alone ? count == 1 : count > 0) &&
           (kind->shapes & shape_of(data->strings.text[0]));
}

typedef struct uses {
    const use *items[PL_COUNT_OF(certain_uses)];
    size_t count;
} uses;

static uses find_uses(const pl_dataset *data)
{
    uses found = {0};
    for (size_t i = 0; i < PL_COUNT_OF(certain_uses); i++)
        if (applies(data, &certain_uses[i]))
            found.items[found.count++] = &certain_uses[i];
    for (size_t i = 0; i < PL_COUNT_OF(likely_uses) && found.count == 0; i++)
        if (applies(data, &likely_uses[i]))
            found.items[found.count++] = &likely_uses[i];
    return found;
}

bool pl_needs_string_zero(const pl_dataset *data)
{
    for (size_t i = 0; i < PL_COUNT_OF(certain_uses); i++)
        if (applies(data, &certain_uses[i]))
            return true;
    return false;
}

const char *pl_name_string_zero_users(const pl_dataset *data, pl_arena *arena)
{
    uses found = find_uses(data);
    pl_buffer text = {.arena = arena};
    for (size_t i = 0; i < found.count; i++)
        pl_append_format(&text, "%s%s", i > 0 ? " and " : "", found.items[i]->noun);
    return pl_buffer_text(&text);
}

/* Producers repeat a sample type as the period type, and a name as the system name. */
static void redirect_repeats(pl_dataset *data, pl_ref moved)
{
    const pl_value_types *types = &data->sample_types;
    const pl_value_types *periods = &data->period_types;
    PL_EACH_ROW (profile, data->profiles)
        PL_EACH_ITEM (period, data->profiles.period_type[profile])
            PL_EACH_ITEM (type, data->profiles.sample_types[profile])
                if (periods->name[period] == PL_UNSET && types->name[type] == moved &&
                    periods->unit[period] == types->unit[type])
                    periods->name[period] = moved;

    const pl_functions *functions = &data->functions;
    bool has_system_names = false;
    PL_EACH_ENTRY (row, *functions)
        has_system_names |= functions->system_name[row] != PL_UNSET;
    PL_EACH_ENTRY (row, *functions)
        if (has_system_names && functions->name[row] == moved &&
            functions->system_name[row] == PL_UNSET)
            functions->system_name[row] = moved;
}

void pl_redirect_string_zero_users(pl_dataset *data, pl_ref moved)
{
    uses found = find_uses(data);
    for (size_t i = 0; i < found.count; i++)
        for (uint32_t row = 0; row < pl_cell_count(data, found.items[i]->column); row++)
            if (lacks(data, found.items[i], row))
                pl_refs(data, found.items[i]->column)[row] = moved;
    redirect_repeats(data, moved);
}
