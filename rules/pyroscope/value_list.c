#include "rules/pyroscope_view.h"

enum {
    TIMED,
    TOO_MANY,
    UNTIMED,
};

static void flag(pl_check *check, unsigned kind, uint32_t sample, uint64_t hint)
{
    if (pl_flag_hint(check, kind, pl_at(PL_SAMPLE_VALUES, sample), hint))
        pl_say(check, "the sample has %" PRIu32 " values",
               check->data->samples.values[sample].count);
}

/* Whether a sample for each value would still be few enough. */
static bool can_split(const pl_check *check, pl_push push)
{
    const pl_samples *samples = &check->data->samples;
    uint64_t pieces = 0;
    for (uint32_t i = 0; i < push.count; i++)
        pieces += samples->timestamps[push.samples[i]].count > 0
                      ? PL_MAX(samples->values[push.samples[i]].count, 1)
                      : 1;
    return pieces <= pl_pyroscope_limit(check, "samples");
}

typedef struct totalling {
    uint32_t profile;
    bool is_done;
} totalling;

static void check_profile(pl_check *check, const pl_dataset *data, uint32_t profile,
                          bool is_crowded)
{
    totalling *all = PL_NEW(check->scratch, totalling, 1);
    all->profile = profile;
    PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
        if (data->samples.values[sample].count <= 1 || !pl_has_its_values(data, sample, 1))
            continue;
        bool is_timed = data->samples.timestamps[sample].count > 0;
        bool can_add = pl_sum_fits_int64(pl_observed_total(data, sample));
        if (is_timed)
            flag(check, is_crowded && can_add ? TOO_MANY : TIMED, sample, (uintptr_t)all);
        else if (can_add)
            flag(check, UNTIMED, sample, 0);
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    bool *is_crowded = PL_NEW(check->scratch, bool, data->profiles.count);
    if (data->values.count + (uint64_t)data->samples.count > pl_pyroscope_limit(check, "samples")) {
        pl_pushes pushes = pl_pyroscope_pushes(data, check->scratch);
        for (size_t i = 0; i < pushes.count; i++)
            is_crowded[pushes.items[i].profile] |= !can_split(check, pushes.items[i]);
    }
    PL_EACH_ROW (profile, data->profiles)
        if (pl_pyroscope_needs_one_value(check, profile))
            check_profile(check, data, profile, is_crowded[profile]);
}

static void split(pl_editor *edit, pl_hit hit)
{
    pl_split_sample(edit, hit.place.row);
}

static void total_all(pl_editor *edit, pl_hit hit)
{
    totalling *all = pl_hinted_object(hit);
    if (!all->is_done)
        pl_total_samples(edit, all->profile);
    all->is_done = true;
}

static void total(pl_editor *edit, pl_hit hit)
{
    pl_total_sample(edit, hit.place.row);
}

#define REFUSAL "Pyroscope refuses the request: \"sample values length mismatch\""

/* clang-format off */
const pl_rule pl_rule_pyroscope_value_list = {
    .id = "pyroscope/value-list",
    .origin = PROFLINT_CONSUMER,
    .summary = "an OTLP sample with several values, which Pyroscope refuses",
    .explanation =
        "OTLP lets a sample have a value for each of its timestamps, but Pyroscope takes them for "
        "the columns of a pprof. It adds them up only for off_cpu/nanoseconds without a period. "
        "Timestamps, which Pyroscope does not store, count for nothing against --max-loss.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_LIMITS,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {
        [TIMED] = {
            .when = "each has a timestamp",
            .severity = PROFLINT_ERROR,
            .effect = REFUSAL,
            .fix = PL_SAFE(split, "write one sample for each value and its timestamp"),
        },
        [TOO_MANY] = {
            .when = "each has a timestamp, and the values outnumber pyroscope.samples",
            .severity = PROFLINT_ERROR,
            .effect = REFUSAL,
            .fix = PL_LOSSY(total_all, "add up each sample's values, and drop their timestamps"),
        },
        [UNTIMED] = {
            .when = "they have no timestamps",
            .severity = PROFLINT_ERROR,
            .effect = REFUSAL,
            .fix = PL_INFERRED(total, "add them up"),
        },
    },
};
