#include "model/link.h"
#include "rules/placeholder.h"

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
        .fix = PL_SAFE(pl_fix_by_placeholder,
                       "unset it, or put a placeholder where a name is required"),
    }},
};
