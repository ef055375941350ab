#include "rules/counterparts.h"
#include "rules/input/evidence/salvage.h"
#include "rules/known_types.h"
#include "rules/placeholder.h"

/* ---- From the reference ---- */

/* Fills a cell whose string is gone from the same column of the reference. */
static void restore(pl_editor *edit, pl_place place, uint32_t their_row)
{
    const pl_dataset *reference = edit->settings->reference;
    if (pl_is_broken(pl_refs(edit->data, place.column)[place.row]))
        pl_set_text(edit, place, pl_text(reference, pl_refs(reference, place.column)[their_row]));
}

static const pl_column function_strings[] = {PL_FUNCTION_NAME, PL_FUNCTION_SYSTEM_NAME,
                                             PL_FUNCTION_FILENAME};

/* A function that has lost everything, to be filled from the reference's. */
static pl_ref add_function(pl_editor *edit, uint32_t their_row)
{
    pl_dataset *data = edit->data;
    pl_ref row = pl_append_row(data, PL_FUNCTIONS);
    data->state[PL_FUNCTIONS].renumber = true;
    data->functions.start_line[row] = edit->settings->reference->functions.start_line[their_row];
    for (size_t i = 0; i < PL_COUNT_OF(function_strings); i++)
        pl_refs(data, function_strings[i])[row] = PL_BROKEN;
    return row;
}

static void restore_functions(pl_editor *edit)
{
    pl_dataset *data = edit->data;
    pl_map matches = pl_match_functions(data, edit->settings->reference, edit->scratch);
    pl_ref *twins = pl_alloc(edit->scratch, data->lines.count, sizeof *twins);
    PL_EACH_ROW (line, data->lines)
        twins[line] =
            pl_map_get(&matches, pl_written(data, PL_FUNCTIONS, data->lines.function[line]));

    pl_map added = pl_map_new(edit->scratch, 0); /* by the reference's row */
    PL_EACH_ROW (line, data->lines) {
        pl_ref function = data->lines.function[line];
        if (twins[line] == PL_UNSET || function == PL_UNSET)
            continue;
        if (pl_is_broken(function)) {
            function = pl_map_get(&added, twins[line]);
            if (function == PL_UNSET)
                function = pl_map_add(&added, twins[line], add_function(edit, twins[line]));
            data->lines.function[line] = function;
        }
        for (size_t i = 0; i < PL_COUNT_OF(function_strings); i++)
            restore(edit, pl_at(function_strings[i], function), twins[line]);
    }
}

static void restore_mappings(pl_editor *edit)
{
    const pl_ref *twins = pl_match_mappings(edit->data, edit->settings->reference, edit->scratch);
    PL_EACH_ENTRY (row, edit->data->mappings) {
        if (twins[row] != PL_UNSET) {
            restore(edit, pl_at(PL_MAPPING_FILENAME, row), twins[row]);
            restore(edit, pl_at(PL_MAPPING_BUILD_ID, row), twins[row]);
        }
    }
}

/* ---- Sample types ---- */

/* Another kind of profile names the frames just as well, but its types are not this one's. */
static bool are_of_this_kind(const pl_editor *edit, uint32_t profile)
{
    const pl_dataset *reference = edit->settings->reference;
    int64_t period = edit->data->profiles.period[profile];
    return edit->settings->kind || !reference || period == 0 ||
           period == reference->profiles.period[0];
}

static void name_types(pl_editor *edit, uint32_t profile)
{
    pl_dataset *data = edit->data;
    pl_span samples = data->profiles.samples[profile];
    pl_span types = data->profiles.sample_types[profile];
    uint32_t count = samples.count == 0 ? 0
                     : pl_follows(data, PL_EVENT_VALUES)
                         ? 1
                         : data->samples.values[samples.start].count;
    /* Some writers put samples before their types. */
    if (types.count < count &&
        (types.count == 0 || (data->roots.count == 0 && data->strings.count == 1))) {
        PL_EACH_ITEM (row, types)
            pl_clear_row(data, PL_SAMPLE_TYPES, row);
        types = pl_replace_list(edit, pl_at(PL_PROFILE_SAMPLE_TYPES, profile), count);
        PL_EACH_ITEM (row, types)
            data->sample_types.name[row] = data->sample_types.unit[row] = PL_BROKEN;
    }

    bool is_any_lost = false;
    PL_EACH_ITEM (row, types)
        is_any_lost |= pl_is_broken(data->sample_types.name[row]) ||
                       pl_is_broken(data->sample_types.unit[row]);
    pl_known_types given = pl_given_types(edit->settings, edit->scratch);
    /* Of several profiles, nothing says which the given types are meant for. */
    if (is_any_lost && data->profiles.count == 1 && pl_types_fit(data, profile, given) &&
        are_of_this_kind(edit, profile))
        pl_restore_types(edit, profile, given);

    PL_EACH_ITEM (row, types) {
        /* pprof drops types that share a name. */
        if (pl_is_broken(data->sample_types.name[row]))
            pl_set_text(edit, pl_at(PL_SAMPLE_TYPE_NAME, row),
                        pl_str_of(pl_format(edit->scratch, "unknown_%" PRIu32, row + 1)));
        if (pl_is_broken(data->sample_types.unit[row]))
            pl_set_text(edit, pl_at(PL_SAMPLE_TYPE_UNIT, row), pl_str_of("unknown"));
    }
}

/* ---- What stays lost ---- */

static bool is_nameless(const pl_dataset *data, pl_ref function)
{
    return pl_is_broken(function) ||
           (pl_is_broken(data->functions.name[function]) &&
            pl_text(data, data->functions.system_name[function]).size == 0);
}

/* An address says more than [unknown] does, and pprof can symbolize it again. */
static void fall_back_on_addresses(pl_editor *edit)
{
    static const pl_column flags[] = {PL_MAPPING_HAS_FUNCTIONS, PL_MAPPING_HAS_FILENAMES,
                                      PL_MAPPING_HAS_LINE_NUMBERS, PL_MAPPING_HAS_INLINE_FRAMES};
    pl_dataset *data = edit->data;
    PL_EACH_ENTRY (row, data->locations) {
        pl_span lines = data->locations.lines[row];
        bool is_lost = lines.count > 0 && data->locations.address[row] != 0;
        PL_EACH_ITEM (line, lines)
            is_lost &= is_nameless(data, data->lines.function[line]);
        if (!is_lost)
            continue;
        pl_replace_list(edit, pl_at(PL_LOCATION_LINES, row), 0);
        for (size_t i = 0; i < PL_COUNT_OF(flags); i++)
            if (pl_has(data, flags[i]))
                ((bool *)pl_cells(data, flags[i]))[pl_row_of(data->locations.mapping[row])] = false;
    }
}

static void drop_nameless_functions(pl_editor *edit)
{
    pl_dataset *data = edit->data;
    uint32_t count = data->functions.count;
    PL_EACH_ENTRY (row, data->locations)
        PL_EACH_ITEM (line, data->locations.lines[row])
            if (is_nameless(data, data->lines.function[line]))
                pl_fix_by_unknown_frame(edit, (pl_hit){pl_at(PL_LINE_FUNCTION, line), 0});
    for (uint32_t row = 1; row < count; row++) {
        if (is_nameless(data, row)) {
            data->functions.name[row] = PL_UNSET; /* so that it asks for no placeholder */
            pl_drop_row(edit, PL_FUNCTIONS, row);
        }
    }
}

static bool is_keyless(const pl_dataset *data, pl_ref attribute)
{
    return pl_is_broken(attribute) || pl_is_broken(data->attributes.key[attribute]);
}

static void drop_keyless_labels(pl_editor *edit)
{
    const pl_dataset *data = edit->data;
    PL_EACH_REFERRER (column, data, PL_ATTRIBUTES)
        for (uint32_t row = 0; row < pl_cell_count(data, column); row++)
            if (is_keyless(data, pl_refs(data, column)[row]))
                pl_drop_row(edit, pl_columns[column].table, row);
    for (uint32_t row = 1; pl_can_shed_rows(data, PL_ATTRIBUTES) && row < data->attributes.count;
         row++)
        if (is_keyless(data, row))
            pl_drop_row(edit, PL_ATTRIBUTES, row);
}

static void fix_broken(pl_editor *edit, pl_table table, void (*fix)(pl_editor *, pl_hit))
{
    edit->batch.stand_in = PL_UNSET; /* each table has its own */
    PL_EACH_REFERRER (column, edit->data, table)
        for (uint32_t row = 0; row < pl_cell_count(edit->data, column); row++)
            if (pl_is_broken(pl_refs(edit->data, column)[row]))
                fix(edit, (pl_hit){pl_at(column, row), 0});
}

void pl_fix_by_salvaging(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    pl_dataset *data = edit->data;
    if (pl_has(data, PL_ROOT_DICTIONARY) && data->dictionaries.count == 0)
        pl_replace_list(edit, pl_at(PL_ROOT_DICTIONARY, 0), 1);
    if (edit->settings->reference) {
        restore_functions(edit);
        restore_mappings(edit);
    }
    PL_EACH_ROW (profile, data->profiles)
        name_types(edit, profile);

    fall_back_on_addresses(edit);
    drop_nameless_functions(edit);
    drop_keyless_labels(edit);
    fix_broken(edit, PL_STACKS, pl_fix_by_unknown_frame);
    fix_broken(edit, PL_LOCATIONS, pl_fix_by_unknown_frame);
    fix_broken(edit, PL_MAPPINGS, pl_fix_by_unsetting);
    fix_broken(edit, PL_LINKS, pl_fix_by_unsetting);
    fix_broken(edit, PL_STRINGS, pl_fix_by_placeholder);
}
