#include "repair/edit.h"

enum {
    NAMELESS,
    SYMBOLIZABLE,
    NULL_ENTRY,
};

/* Where the file has a null entry, a reference to it does lead somewhere. */
static unsigned case_for(const pl_dataset *data, unsigned otherwise)
{
    return pl_convention_of(data, PL_LOCATIONS) == PL_BY_INDEX ? NULL_ENTRY : otherwise;
}

static void check_lines(pl_check *check, const pl_dataset *data)
{
    const pl_locations *locations = &data->locations;

    PL_EACH_ENTRY (location, *locations) {
        /* Dropping one of several lines would take an inlined frame out of the stack. */
        bool can_do_without = locations->lines[location].count == 1 &&
                              locations->address[location] != 0 &&
                              pl_row_of(locations->mapping[location]) != PL_UNSET;
        PL_EACH_ITEM (line, locations->lines[location])
            if (data->lines.function[line] == PL_UNSET &&
                pl_flag(check, case_for(data, can_do_without ? SYMBOLIZABLE : NAMELESS),
                        pl_at(PL_LINE_FUNCTION, line)))
                pl_say(check, "a line names function 0, which means none");
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (!data->state[PL_LOCATIONS].refs_were_sound && !pl_is_doubted(check, PL_LOCATIONS))
        PL_EACH_UNSET (frame, data->frames.location, data->frames.count)
            if (pl_flag(check, case_for(data, NAMELESS), pl_at(PL_FRAME_LOCATION, frame)))
                pl_say(check, "a stack names location 0, which means none");
    if (!data->state[PL_FUNCTIONS].refs_were_sound && !pl_is_doubted(check, PL_FUNCTIONS) &&
        !pl_is_doubted(check, PL_LINES))
        check_lines(check, data);
}

/* clang-format off */
const pl_rule pl_rule_index_zero_reference = {
    .id = "index/zero-reference",
    .origin = PROFLINT_SPEC,
    .summary = "a frame without a location, or a line without a function",
    .explanation =
        "A mapping is optional, but every frame needs a location and every line a function. An "
        "address that could not be symbolized should have no line at all, which also lets a later "
        "symbolizer try again.",
    .stage = PL_STAGE_REFERENCES,
    .is_per_table = true,
    .check_dataset = check_dataset,
    .cases = {
        [NAMELESS] = {
            .when = "nothing else could name the frame",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_SAFE(pl_fix_by_unknown_frame,
                           "put an [unknown] frame there; the weight stays"),
        },
        [SYMBOLIZABLE] = {
            .when = "it is the only line of an address in a mapping",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_SAFE(pl_fix_by_merging,
                           "drop the line, and leave the address to be symbolized"),
        },
        [NULL_ENTRY] = {
            .when = "from OTLP 1.8, it names the null entry",
            .severity = PROFLINT_WARNING,
            .effect = "the frame shows without a name",
            .fix = PL_BY_HAND("have the producer leave out a frame or line that it cannot "
                              "describe"),
        },
    },
};
