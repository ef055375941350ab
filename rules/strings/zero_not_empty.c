#include "rules/references.h"
#include "rules/units.h"

enum {
    IN_USE,
    LEFT_OUT,
    UNDECIDED,
};

static uint32_t count_unset(const pl_dataset *data, pl_column column)
{
    uint32_t count = 0;
    PL_EACH_UNSET (row, pl_refs(data, column), pl_cell_count(data, column))
        count += row > 0 || !pl_tables[pl_columns[column].table].is_dictionary;
    return count;
}

/* Whether a label's value can only be string 0: it has no other. */
static bool is_bare_label(const pl_dataset *data, uint32_t row)
{
    const pl_attributes *labels = &data->attributes;
    return labels->text[row] == PL_UNSET && labels->number[row] == 0 &&
           labels->unit[row] == PL_UNSET;
}

/* The field that should never be blank, and so means string 0 where it is 0; else PL_NO_COLUMN. */
static pl_column required_use(const pl_dataset *data)
{
    static const pl_column required[] = {
        PL_SAMPLE_TYPE_NAME, PL_SAMPLE_TYPE_UNIT, PL_PERIOD_TYPE_NAME, PL_PERIOD_TYPE_UNIT,
        PL_ATTRIBUTE_KEY,    PL_FUNCTION_NAME,    PL_COMMENT_TEXT};
    bool is_unit = pl_usual_unit(data->strings.text[0]) != NULL;
    for (size_t i = 0; i < PL_COUNT_OF(required); i++) {
        /* Healthy producers leave the period type blank too, so it must be half there. */
        pl_column column = required[i];
        if (column == PL_PERIOD_TYPE_NAME &&
            (is_unit || count_unset(data, PL_PERIOD_TYPE_UNIT) > 0 ||
             count_unset(data, PL_FUNCTION_NAME) > 0))
            continue;
        if (column == PL_PERIOD_TYPE_UNIT && count_unset(data, PL_PERIOD_TYPE_NAME) > 0)
            continue;
        if (count_unset(data, column) > 0)
            return column;
    }
    return PL_NO_COLUMN;
}

/* The one optional field that string 0 could be for, or PL_NO_COLUMN. */
static pl_column optional_use(const pl_dataset *data)
{
    pl_str text = data->strings.text[0];
    bool is_path = pl_str_contains(text, "/") || pl_str_contains(text, ".");
    bool of_mapping = is_path && count_unset(data, PL_MAPPING_FILENAME) == 1;
    bool of_function = is_path && count_unset(data, PL_FUNCTION_FILENAME) > 0;
    bool of_label = false;
    PL_EACH_ENTRY (row, data->attributes)
        of_label |= is_bare_label(data, row);

    if (of_mapping + of_function + of_label != 1)
        return PL_NO_COLUMN;
    return of_mapping    ? PL_MAPPING_FILENAME
           : of_function ? PL_FUNCTION_FILENAME
                         : PL_ATTRIBUTE_TEXT;
}

/* How many sample types have a known unit if the indices are `excess` too high. */
static uint32_t count_known_units(const pl_dataset *data, uint64_t excess)
{
    uint32_t known = 0;
    PL_EACH_ROW (row, data->sample_types) {
        uint64_t index = pl_written(data, PL_STRINGS, data->sample_types.unit[row]) - excess;
        known += index < data->strings.count && pl_usual_unit(data->strings.text[index]);
    }
    return known;
}

static bool is_named(const pl_dataset *data, uint64_t index)
{
    PL_EACH_REFERRER (column, PL_STRINGS)
        for (uint32_t row = 0; row < pl_cell_count(data, column); row++)
            if (pl_written(data, PL_STRINGS, pl_refs(data, column)[row]) == index)
                return true;
    return false;
}

static unsigned choose_reading(const pl_dataset *data, pl_count_from given)
{
    uint32_t units_as_written = count_known_units(data, 0);
    uint32_t units_if_shifted = count_known_units(data, 1);
    if (units_as_written != units_if_shifted)
        return units_as_written > units_if_shifted ? IN_USE : LEFT_OUT;

    bool overruns = is_named(data, data->strings.count);
    bool needs_zero = required_use(data) != PL_NO_COLUMN;
    if (overruns != needs_zero)
        return overruns ? LEFT_OUT : IN_USE;
    if (!overruns && is_named(data, data->strings.count - 1))
        return IN_USE;
    return given == PL_FROM_EITHER ? UNDECIDED : given == PL_FROM_ZERO ? IN_USE : LEFT_OUT;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (pl_is_blank(data, 0))
        return;
    unsigned reading = choose_reading(data, check->settings->count_from);
    if (pl_flag(check, reading, pl_at(PL_STRING_TEXT, 0)))
        pl_say(check, "string 0 is \"%s\", and must be empty", pl_quote(check, 0));
    pl_doubt_unless_fixed(check, PL_TABLE_BIT(PL_STRINGS));
}

static void claim(pl_dataset *data, pl_column column, pl_ref moved)
{
    pl_ref *refs = pl_refs(data, column);
    uint32_t first = pl_tables[pl_columns[column].table].is_dictionary;
    for (uint32_t row = first; row < pl_cell_count(data, column); row++)
        if (refs[row] == PL_UNSET && (column != PL_ATTRIBUTE_TEXT || is_bare_label(data, row)))
            refs[row] = moved;
}

/* Producers repeat a sample type as the period type, and a name as the system name. */
static void claim_repeats(pl_dataset *data, pl_ref moved)
{
    const pl_value_types *types = &data->sample_types;
    const pl_value_types *periods = &data->period_types;
    PL_EACH_ROW (profile, data->profiles) {
        PL_EACH_ITEM (period, data->profiles.period_type[profile]) {
            PL_EACH_ITEM (type, data->profiles.sample_types[profile]) {
                if (periods->name[period] == PL_UNSET && types->name[type] == moved &&
                    periods->unit[period] == types->unit[type])
                    periods->name[period] = moved;
                if (periods->unit[period] == PL_UNSET && types->unit[type] == moved &&
                    periods->name[period] != PL_UNSET)
                    periods->unit[period] = moved;
            }
        }
    }

    const pl_functions *functions = &data->functions;
    bool has_system_names = count_unset(data, PL_FUNCTION_SYSTEM_NAME) < functions->count - 1;
    PL_EACH_ENTRY (row, *functions)
        if (has_system_names && functions->name[row] == moved &&
            functions->system_name[row] == PL_UNSET)
            functions->system_name[row] = moved;
}

static void move_string_zero(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    pl_dataset *data = edit->data;
    pl_column use = required_use(data);
    if (use == PL_NO_COLUMN)
        use = optional_use(data);

    pl_ref moved = pl_append_row(data, PL_STRINGS);
    pl_move_rows(data, PL_STRINGS, moved, 0, 1);
    pl_clear_row(data, PL_STRINGS, 0);
    if (use != PL_NO_COLUMN)
        claim(data, use, moved);
    claim_repeats(data, moved);
}

static void insert_empty_string(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    uint32_t count = pl_append_row(edit->data, PL_STRINGS);
    pl_move_rows(edit->data, PL_STRINGS, 1, 0, count);
    pl_clear_row(edit->data, PL_STRINGS, 0);
    pl_relink_by_position(edit, PL_STRINGS, 1);
}

/* clang-format off */
const pl_rule pl_rule_strings_zero_not_empty = {
    .id = "strings/zero-not-empty",
    .origin = PROFLINT_SPEC,
    .summary = "a string table that does not start with the empty string",
    .explanation =
        "A field that is not set reads as index 0, so string 0 must be empty. Either the producer "
        "really uses index 0, or it counted the empty string and did not write it, which makes "
        "every index one too high. The sample types' units tell which; failing that, an index "
        "just past the table does, or a required name that is 0.\n\n"
        "Where index 0 is in use, the string goes to the one kind of field that needs it: a "
        "sample type, the period type, a label key, a function name or a comment, or else the "
        "only file name or label value that it could be. Every other 0 stays unset, so that "
        "drop_frames, say, does not come to name it.",
    .stage = PL_STAGE_STRINGS,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {
        [IN_USE] = {
            .when = "index 0 is in use",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .fix = PL_INFERRED(move_string_zero,
                               "move the string to the end, with the fields that mean it"),
        },
        [LEFT_OUT] = {
            .when = "the empty string was left out",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .fix = PL_INFERRED(insert_empty_string,
                               "insert the empty string, which the indices already count"),
        },
        [UNDECIDED] = {
            .when = "both readings fit",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_ASK("--count-from",
                          "say what the producer calls its first string, with --count-from 0 or "
                          "--count-from 1"),
        },
    },
};
