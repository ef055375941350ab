#include "rules/pyroscope_view.h"

static bool is_empty(const pl_dataset *data, uint32_t location)
{
    return data->locations.lines[location].count == 0 && data->locations.address[location] == 0;
}

/* In OTLP the null entry is a location like any other to Pyroscope. */
static void check_null_entry(pl_check *check, const pl_dataset *data)
{
    if (!pl_pyroscope_converts(data) || data->state[PL_LOCATIONS].refs_were_sound ||
        data->state[PL_LOCATIONS].is_missing || !is_empty(data, PL_UNSET))
        return;
    const bool *is_used = pl_used_rows(data, check->scratch).rows[PL_FRAMES];
    PL_EACH_UNSET (frame, data->frames.location, data->frames.count)
        if (is_used[frame] && pl_flag(check, 0, pl_at(PL_FRAME_LOCATION, frame)))
            pl_say(check, "a stack names location 0, which has neither an address nor a line");
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const bool *is_used = NULL;
    PL_EACH_ENTRY (row, data->locations) {
        if (!is_empty(data, row))
            continue;
        if (!is_used)
            is_used = pl_used_rows(data, check->scratch).rows[PL_LOCATIONS];
        if (is_used[row] && pl_flag(check, 0, pl_at_row(PL_LOCATIONS, row)))
            pl_say(check, "the location has neither an address nor a line");
    }
    check_null_entry(check, data);
}

static void name_frame(pl_editor *edit, pl_hit hit)
{
    if (hit.place.table == PL_FRAMES) {
        pl_fix_by_unknown_frame(edit, hit);
        return;
    }
    pl_ref function = pl_unknown_function(edit);
    pl_span lines = pl_replace_list(edit, pl_at(PL_LOCATION_LINES, hit.place.row), 1);
    edit->data->lines.function[lines.start] = function;
}

/* clang-format off */
const pl_rule pl_rule_pyroscope_empty_frame = {
    .id = "pyroscope/empty-frame",
    .origin = PROFLINT_CONSUMER,
    .summary = "a frame without an address or a line, whose samples Pyroscope drops",
    .explanation =
        "Pyroscope removes such a location, and then every sample that has it anywhere in its "
        "stack. With this target the rule takes the place of mapping/empty-location, since here a "
        "fix is worth its while.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_SHIFT,
    .needs = PL_TABLE_BIT(PL_LOCATIONS) | PL_TABLE_BIT(PL_LINES) | PL_TABLE_BIT(PL_FUNCTIONS) |
             PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .traits = PL_ROOT_CAUSE | PL_COSTS_SAMPLES,
        .effect = "Pyroscope drops every sample that has it",
        .fix = PL_SAFE(name_frame, "name the frame [unknown]; the weight stays"),
    }},
};
