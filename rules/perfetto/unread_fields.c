#include "validate/check.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const struct {
        const char *name;
        bool is_there;
    } fields[] = {
        {"labels", data->labels.count > 0},
        {"time", data->profiles.time[0] != 0},
        {"duration", data->profiles.duration[0] != 0},
        {"period", data->profiles.period[0] != 0},
        {"comments", data->comments.count > 0},
    };
    pl_buffer names = {.arena = check->scratch};
    for (size_t i = 0; i < PL_COUNT_OF(fields); i++)
        if (fields[i].is_there)
            pl_append_format(&names, "%s%s", names.size > 0 ? ", " : "", fields[i].name);
    if (names.size > 0 && pl_flag(check, 0, PL_NOWHERE))
        pl_say(check, "the profile has fields that Perfetto never reads: %s",
               pl_buffer_text(&names));
}

/* clang-format off */
const pl_rule pl_rule_perfetto_unread_fields = {
    .id = "perfetto/unread-fields",
    .origin = PROFLINT_CONSUMER,
    .summary = "labels, times, a period or comments, which Perfetto never reads",
    .explanation =
        "Perfetto imports stacks and values alone. It does so with every profile, so this leaves "
        "the verdict as it is.",
    .target = PL_PERFETTO,
    .stage = PL_STAGE_LIMITS,
    .is_pprof_only = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "Perfetto shows the profile without them",
    }},
};
