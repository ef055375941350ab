#include "model/link.h"
#include "rules/known_types.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_REFERRER (column, data, PL_STRINGS) {
        const pl_ref *refs = pl_refs(data, column);
        PL_EACH_BROKEN (row, refs, pl_cell_count(data, column))
            if (pl_flag(check, 0, pl_at(column, row)))
                pl_say(check, "there is no string %" PRId64,
                       (int64_t)pl_written(data, PL_STRINGS, refs[row]));
    }
}

/* What stands in for a lost string; empty where it may be unset, or a later rule can do better. */
static const char *placeholder(const pl_editor *edit, pl_place place)
{
    const pl_dataset *data = edit->data;
    switch (place.column) {
    case PL_SAMPLE_TYPE_NAME:
    case PL_SAMPLE_TYPE_UNIT:
        return pl_types_fit(data, pl_first_user(data, PL_PROFILE_SAMPLE_TYPES, place.row),
                            pl_given_types(edit->settings, edit->scratch))
                   ? ""
                   : "unknown";
    case PL_ATTRIBUTE_KEY:
    case PL_OLD_LABEL_KEY:
        return "unknown";
    case PL_PAIR_KEY:
        return data->pairs.inline_key[place.row].size > 0 ? "" : "unknown";
    case PL_ATTRIBUTE_TEXT:
    case PL_OLD_LABEL_TEXT:
    case PL_EMBEDDED_TEXT:
        return PL_UNKNOWN_NAME;
    case PL_FUNCTION_NAME:
        return pl_text(data, data->functions.system_name[place.row]).size > 0 ? ""
                                                                              : PL_UNKNOWN_NAME;
    default:
        return "";
    }
}

static void fix(pl_editor *edit, pl_hit hit)
{
    if (hit.place.column == PL_COMMENT_TEXT)
        pl_drop_row(edit, PL_COMMENTS, hit.place.row);
    else
        pl_set_text(edit, hit.place, pl_str_of(placeholder(edit, hit.place)));
}

/* clang-format off */
const pl_rule pl_rule_strings_out_of_range = {
    .id = "strings/out-of-range",
    .origin = PROFLINT_SPEC,
    .summary = "a string index that is past the table, or negative",
    .explanation =
        "The text that was meant is not in the file. A function name or label value becomes "
        "[unknown], and a label key or sample type becomes unknown, unless a system name, --kind "
        "or --reference supplies it. Anything else is unset.",
    .stage = PL_STAGE_REFERENCES,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .fix = PL_SAFE(fix, "unset it, or put a placeholder where a name is required"),
    }},
};
