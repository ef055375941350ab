#include "model/reach.h"
#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_locations *locations = &data->locations;
    const bool *is_used = NULL;
    PL_EACH_ENTRY (row, *locations) {
        if (locations->lines[row].count > 0 || locations->address[row] != 0)
            continue;
        /* Producers keep a blank one as a placeholder. */
        if (!is_used)
            is_used = pl_used_rows(data, check->scratch).rows[PL_LOCATIONS];
        if (is_used[row] && pl_flag(check, 0, pl_at_row(PL_LOCATIONS, row)))
            pl_say(check, "the location has neither an address nor a line");
    }
}

/* clang-format off */
const pl_rule pl_rule_mapping_empty_location = {
    .id = "mapping/empty-location",
    .origin = PROFLINT_CONSUMER,
    .summary = "a location with no address and no line",
    .explanation =
        "Nothing names the frame, and nothing ever can. Unwinders write one where they run past "
        "the last frame of a stack.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_LOCATIONS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "pprof shows a nameless frame, and Pyroscope drops every sample that has it",
    }},
};
