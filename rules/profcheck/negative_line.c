#include "repair/edit.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_column columns[] = {PL_LINE_NUMBER, PL_LINE_COLUMN, PL_FUNCTION_START_LINE};
    for (const pl_column *column = columns; column < columns + PL_COUNT_OF(columns); column++) {
        const int64_t *numbers = pl_cells(data, *column);
        for (uint32_t row = 0; row < pl_cell_count(data, *column); row++)
            if (numbers[row] < 0 && pl_flag(check, 0, pl_at(*column, row)))
                pl_say(check, "%" PRId64 " is no place in a source file", numbers[row]);
    }
}

/* clang-format off */
const pl_rule pl_rule_profcheck_negative_line = {
    .id = "profcheck/negative-line",
    .origin = PROFLINT_CONSUMER,
    .summary = "a negative line number, column or start line",
    .explanation =
        "Some runtimes write -1 or the like for a line that is not known, where the format has 0. "
        "Other readers show the number as it is, so it is replaced only for profcheck.",
    .target = PL_PROFCHECK,
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "profcheck fails the file: \"must be non-negative\"",
        .fix = PL_INFERRED(pl_fix_by_unsetting, "write 0, which means unknown"),
    }},
};
