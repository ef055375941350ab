#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const struct {
        pl_column column;
        const char *noun;
    } fields[] = {
        {PL_LINE_NUMBER, "line number"},
        {PL_LINE_COLUMN, "column"},
        {PL_FUNCTION_START_LINE, "start line"},
    };
    for (size_t i = 0; i < PL_COUNT_OF(fields); i++) {
        const int64_t *numbers = pl_cells(data, fields[i].column);
        for (uint32_t row = 0; row < pl_cell_count(data, fields[i].column); row++)
            if (numbers[row] < 0 && pl_flag(check, 0, pl_at(fields[i].column, row)))
                pl_say(check, "the %s is %" PRId64, fields[i].noun, numbers[row]);
    }
}

/* clang-format off */
const pl_rule pl_rule_sample_negative_line = {
    .id = "sample/negative-line",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a negative line number, column or start line",
    .explanation =
        "The format's word for an unknown line is 0, but some runtimes have their own, such as "
        "-1, and may tell several cases apart by it. So it is left as it is.",
    .stage = PL_STAGE_CONTENT,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "viewers show the number as it is, and profcheck refuses it in OTLP",
    }},
};
