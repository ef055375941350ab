#include "model/attribute.h"
#include "repair/edit.h"

enum {
    NONE_SYMBOLIZED,
    FEW_SYMBOLIZED,
    SOME_LACKING,
};

/* What a mapping's locations have. */
typedef struct tally {
    uint32_t symbolized;
    uint32_t unsymbolized;
} tally;

/* From OTLP 1.8 the flags are attributes. */
static bool is_flag(const pl_dataset *data, uint32_t label, bool or_inline_frames)
{
    static const char *const keys[] = {PL_KEY_HAS_INLINE_FRAMES, PL_KEY_HAS_FUNCTIONS,
                                       PL_KEY_HAS_FILENAMES, PL_KEY_HAS_LINE_NUMBERS, NULL};
    uint32_t attribute = pl_row_of(data->labels.attribute[label]);
    return pl_str_is_one_of(pl_attribute_key(data, attribute), keys + !or_inline_frames) &&
           pl_parse_any(data->attributes.value[attribute]).number != 0;
}

/* The first flag that makes a symbolizer skip the mapping, or PL_NO_COLUMN. */
static pl_column first_claim(const pl_dataset *data, uint32_t row)
{
    const pl_mappings *mappings = &data->mappings;
    PL_EACH_ITEM (label, mappings->labels[row])
        if (is_flag(data, label, false))
            return PL_MAPPING_LABELS;
    if (mappings->has_functions[row])
        return PL_MAPPING_HAS_FUNCTIONS;
    if (mappings->has_filenames[row])
        return PL_MAPPING_HAS_FILENAMES;
    return mappings->has_line_numbers[row] ? PL_MAPPING_HAS_LINE_NUMBERS : PL_NO_COLUMN;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_locations *locations = &data->locations;
    tally *tallies = PL_NEW(check->scratch, tally, data->mappings.count);
    PL_EACH_ENTRY (row, *locations) {
        tally *seen = &tallies[pl_row_of(locations->mapping[row])];
        if (locations->lines[row].count > 0)
            seen->symbolized++;
        else if (locations->address[row] != 0)
            seen->unsymbolized++;
    }

    PL_EACH_ENTRY (row, data->mappings) {
        tally seen = tallies[row];
        pl_column claim = seen.unsymbolized > 0 ? first_claim(data, row) : PL_NO_COLUMN;
        if (claim == PL_NO_COLUMN)
            continue;
        unsigned kind = seen.symbolized < seen.unsymbolized ? FEW_SYMBOLIZED : SOME_LACKING;
        if (pl_flag(check, seen.symbolized == 0 ? NONE_SYMBOLIZED : kind, pl_at(claim, row)))
            pl_say(check,
                   "the mapping claims to be symbolized, but lines are missing from %" PRIu32
                   " of its locations (%" PRIu32 " in all)",
                   seen.unsymbolized, seen.symbolized + seen.unsymbolized);
    }
}

static void clear_flags(pl_editor *edit, pl_hit hit)
{
    pl_mappings *mappings = &edit->data->mappings;
    mappings->has_functions[hit.place.row] = false;
    mappings->has_filenames[hit.place.row] = false;
    mappings->has_line_numbers[hit.place.row] = false;
    mappings->has_inline_frames[hit.place.row] = false;
    PL_EACH_ITEM (label, mappings->labels[hit.place.row])
        if (is_flag(edit->data, label, true))
            pl_drop_row(edit, PL_LABELS, label);
}

#define EFFECT "symbolizers skip the mapping, so those frames stay nameless"

/* clang-format off */
const pl_rule pl_rule_mapping_false_symbol_flags = {
    .id = "mapping/false-symbol-flags",
    .origin = PROFLINT_CONSUMER,
    .summary = "a mapping that claims symbols which its locations lack",
    .explanation =
        "has_functions, has_filenames and has_line_numbers each tell a symbolizer that its work "
        "is done. A symbolizer that names most addresses and fails on a few sets them too, so "
        "that is only a note.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_MAPPINGS) | PL_TABLE_BIT(PL_LOCATIONS),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [NONE_SYMBOLIZED] = {
            .when = "no location of the mapping has a line",
            .severity = PROFLINT_WARNING,
            .effect = EFFECT,
            .fix = PL_SAFE(clear_flags, "clear the flags"),
        },
        [FEW_SYMBOLIZED] = {
            .when = "most have none",
            .severity = PROFLINT_WARNING,
            .effect = EFFECT,
            .fix = PL_BY_HAND("`go tool pprof -symbolize=force` overrides the flags"),
        },
        [SOME_LACKING] = {
            .when = "a few have none",
            .severity = PROFLINT_NOTE,
            .effect = EFFECT,
        },
    },
};
