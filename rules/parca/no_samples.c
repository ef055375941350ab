#include "repair/edit.h"

enum {
    BESIDE_OTHERS,
    RECORD,
    OTHERWISE,
};

static bool has_original_payload(const pl_dataset *data)
{
    PL_EACH_ROW (profile, data->profiles)
        if (data->profiles.payload[profile].size > 0)
            return true;
    return false;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    /* A record that an earlier fix has emptied must stay, or its loss would not be reported. */
    bool can_go = check->document->has_siblings && data->samples.count == 0 &&
                  data->state[PL_SAMPLES].capacity == 0 && !has_original_payload(data);
    PL_EACH_ROW (profile, data->profiles) {
        if (data->profiles.samples[profile].count > 0)
            continue;
        bool is_idle = data->samples.count > 0 && !pl_has_lost_data(check) &&
                       data->profiles.payload[profile].size == 0;
        if (pl_flag(check,
                    is_idle  ? BESIDE_OTHERS
                    : can_go ? RECORD
                             : OTHERWISE,
                    pl_at_row(PL_PROFILES, profile)))
            pl_say(check, "the profile has no samples");
    }
}

static void leave_out(pl_editor *edit, pl_hit hit)
{
    pl_drop_empty_profile(edit, hit.place.row);
}

#define EFFECT "Parca refuses the request: \"sample is empty\""

/* clang-format off */
const pl_rule pl_rule_parca_no_samples = {
    .id = "parca/no-samples",
    .origin = PROFLINT_CONSUMER,
    .summary = "an OTLP profile without samples",
    .explanation =
        "It is legal, and Parca takes a pprof without samples, but in OTLP one such profile fails "
        "the whole request.",
    .target = PL_PARCA,
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_SAMPLES),
    .check_dataset = check_dataset,
    .cases = {
        [BESIDE_OTHERS] = {
            .when = "other profiles of the payload have samples",
            .severity = PROFLINT_ERROR,
            .effect = EFFECT,
            .fix = PL_SAFE(leave_out, "leave the profile out"),
        },
        [RECORD] = {
            .when = "its record has no sample at all, and is one of several",
            .severity = PROFLINT_ERROR,
            .traits = PL_DROPS_RECORD,
            .effect = EFFECT,
            .fix = PL_SAFE(NULL, "leave the record out"),
        },
        [OTHERWISE] = {
            .when = "otherwise",
            .severity = PROFLINT_ERROR,
            .effect = EFFECT,
            .fix = PL_BY_HAND("there is nothing in it for Parca to store, so do not send it"),
        },
    },
};
