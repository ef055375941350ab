#include "validate/check.h"

enum {
    NO_PROFILE,
    BACKWARDS,
    NO_TIME,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_containers *containers = &data->containers;
    PL_EACH_ROW (row, *containers) {
        uint64_t start = (uint64_t)containers->start[row];
        uint64_t end = (uint64_t)containers->end[row];
        if (!containers->has_profile[row]) {
            if (pl_flag(check, NO_PROFILE, pl_at(PL_CONTAINER_HAS_PROFILE, row)))
                pl_say(check, "the container holds no profile");
            pl_doubt(check, PL_ALL_TABLES);
        } else if (start == 0 || end == 0) {
            if (pl_flag(check, NO_TIME,
                        pl_at(start == 0 ? PL_CONTAINER_START : PL_CONTAINER_END, row)))
                pl_say(check, "the container has no %s time", start == 0 ? "start" : "end");
        } else if (end < start && pl_flag(check, BACKWARDS, pl_at(PL_CONTAINER_END, row))) {
            pl_say(check, "the container ends %" PRIu64 " nanoseconds before it starts",
                   start - end);
        }
    }
}

/* clang-format off */
const pl_rule pl_rule_otlp_bad_container = {
    .id = "otlp/bad-container",
    .origin = PROFLINT_SPEC,
    .summary = "a faulty container of layout 1.3",
    .explanation =
        "Layout 1.3 wraps each profile in a container, which must hold the profile, a start time, "
        "and an end time that is no earlier.",
    .stage = PL_STAGE_INPUT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {
        [NO_PROFILE] = {
            .when = "it holds no profile",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
        },
        [BACKWARDS] = {
            .when = "it ends before it starts",
            .severity = PROFLINT_WARNING,
            .effect = "every rate worked out from its times is wrong",
        },
        [NO_TIME] = {
            .when = "it lacks a time",
            .severity = PROFLINT_NOTE,
            .effect = "a backend cannot file the profile by time",
        },
    },
};
