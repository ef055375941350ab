#include "model/flamegraph.h"
#include "repair/edit.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_locations *locations = &data->locations;
    const bool *is_used = NULL;
    PL_EACH_ENTRY (row, *locations) {
        if (locations->lines[row].count > 0 || locations->address[row] != 0 ||
            pl_is_blanked(data, PL_LOCATIONS, row))
            continue;
        /* Producers keep a blank one as a placeholder. */
        if (!is_used)
            is_used = pl_used_rows(data, check->scratch).rows[PL_LOCATIONS];
        if (is_used[row] && pl_flag(check, 0, pl_at_row(PL_LOCATIONS, row)))
            pl_say(check, "the location has neither an address nor a line");
    }
}

static void name_frame(pl_editor *edit, pl_hit hit)
{
    pl_ref function = pl_unknown_function(edit);
    pl_span lines = pl_replace_list(edit, pl_at(PL_LOCATION_LINES, hit.place.row), 1);
    edit->data->lines.function[lines.start] = function;
}

/* clang-format off */
const pl_rule pl_rule_mapping_empty_location = {
    .id = "mapping/empty-location",
    .origin = PROFLINT_CONSUMER,
    .summary = "a location with no address and no line",
    .explanation =
        "Nothing names the frame, and nothing ever can. Unwinders write one where they run past "
        "the last frame of a stack. A name for it is worth adding only for a target that would drop "
        "its samples.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_LOCATIONS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "pprof shows a nameless frame, and Pyroscope drops every sample that has it",
        .traits = PL_FOR_TARGETS,
        .fix = PL_SAFE(name_frame, "name the frame [unknown]; the weight stays"),
    }},
};
