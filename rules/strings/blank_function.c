#include "model/flamegraph.h"
#include "repair/edit.h"

enum {
    HAS_SYSTEM_NAME,
    MOST_WEIGHT,
    SOME,
};

static bool is_nameless(const pl_dataset *data, uint32_t function)
{
    return function != PL_UNSET && pl_is_blank(data, data->functions.name[function]) &&
           pl_text(data, data->functions.system_name[function]).size == 0;
}

/* Go fills a stack that it could not record with return address 0, less one. */
#define NO_CALLER UINT64_MAX

static bool ends_nameless(const pl_dataset *data, pl_span frames)
{
    uint32_t leaf = frames.count > 0 ? pl_row_of(data->frames.location[frames.start]) : PL_UNSET;
    return is_nameless(data, pl_leaf_function(data, leaf)) &&
           data->locations.address[leaf] != NO_CALLER;
}

/* The share of the last value column that is spent in nameless functions themselves. */
static double nameless_percent(const pl_dataset *data)
{
    pl_sum nameless = {0};
    pl_sum all = {0};
    PL_EACH_ROW (sample, data->samples) {
        pl_entries entries = pl_entries_of(data, sample, 0);
        int64_t value = entries.count > 0 ? pl_entry(&entries, entries.count - 1) : 0;
        pl_sum_add_magnitude(&all, value);
        if (ends_nameless(data, pl_sample_frames(data, sample)))
            pl_sum_add_magnitude(&nameless, value);
    }
    return pl_sum_percent(nameless, all);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const bool *is_used = NULL;
    double percent = 0;
    PL_EACH_ENTRY (row, data->functions) {
        if (!pl_is_blank(data, data->functions.name[row]) || pl_is_blanked(data, PL_FUNCTIONS, row))
            continue;
        if (!is_used) {
            is_used = pl_used_rows(data, check->scratch).rows[PL_FUNCTIONS];
            percent = nameless_percent(data);
        }
        if (!is_used[row])
            continue;

        pl_place place = pl_at(PL_FUNCTION_NAME, row);
        if (!is_nameless(data, row)) {
            if (pl_flag_hint(check, HAS_SYSTEM_NAME, place, data->functions.system_name[row]))
                pl_say(check, "a function has a system name, but no name");
        } else if (percent > 50) {
            if (pl_flag(check, MOST_WEIGHT, place))
                pl_say(check, "functions without a name hold %.0f%% of the weight", percent);
        } else if (pl_flag(check, SOME, place)) {
            pl_say(check, "a function has no name");
        }
    }
}

/* clang-format off */
const pl_rule pl_rule_strings_blank_function = {
    .id = "strings/blank-function",
    .origin = PROFLINT_CONSUMER,
    .summary = "a function in use that has no name",
    .explanation =
        "pprof shows such a frame as if it had no line at all, even where it has a system name. "
        "With only one name known, both fields should hold it. Healthy profiles have the odd "
        "nameless function, so that alone is a note.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_FUNCTIONS),
    .check_dataset = check_dataset,
    .cases = {
        [HAS_SYSTEM_NAME] = {
            .when = "its system name would serve",
            .severity = PROFLINT_WARNING,
            .effect = "viewers that do not demangle show the frame without a name",
            .fix = PL_SAFE(pl_fix_by_hint, "use the system name"),
        },
        [MOST_WEIGHT] = {
            .when = "most of the weight ends in nameless functions",
            .severity = PROFLINT_WARNING,
            .effect = "a flame graph is mostly blank",
            .fix = PL_BY_HAND("symbolize the profile again, with the binaries at hand"),
        },
        [SOME] = {
            .when = "otherwise",
            .severity = PROFLINT_NOTE,
            .effect = "the frame shows as its binary, or as unknown",
        },
    },
};
