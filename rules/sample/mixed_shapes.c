#include "validate/check.h"

enum {
    MIXED,
    UNTIMED,
};

static const char *shape_of(const pl_dataset *data, uint32_t sample)
{
    static const char *const shapes[2][2] = {{NULL, "only timestamps"},
                                             {"a total", "a value for each timestamp"}};
    return shapes[data->samples.values[sample].count > 0]
                 [data->samples.timestamps[sample].count > 0];
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (!pl_follows(data, PL_EVENT_VALUES))
        return;
    PL_EACH_ROW (profile, data->profiles) {
        const char *first = NULL;
        PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
            const char *shape = pl_has_its_values(data, sample, 1) ? shape_of(data, sample) : NULL;
            first = first ? first : shape;
            if (shape && shape != first && pl_flag(check, MIXED, pl_at_row(PL_SAMPLES, sample)))
                pl_say(check, "the sample has %s, and the profile's first has %s", shape, first);

            uint32_t values = data->samples.values[sample].count;
            if (values > 1 && data->samples.timestamps[sample].count == 0 &&
                pl_flag(check, UNTIMED, pl_at(PL_SAMPLE_VALUES, sample)))
                pl_say(check, "the sample has %" PRIu32 " values, and no timestamps", values);
        }
    }
}

/* clang-format off */
const pl_rule pl_rule_sample_mixed_shapes = {
    .id = "sample/mixed-shapes",
    .origin = PROFLINT_SPEC,
    .summary = "OTLP samples of different shapes",
    .explanation =
        "From layout 1.8 a sample has only timestamps, one total, or a value for each timestamp, "
        "and a profile's samples should all have one of those shapes. Several values without "
        "timestamps are none of them: they are added up here, but may be the columns of an "
        "earlier layout.",
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_SAMPLES),
    .check_dataset = check_dataset,
    .cases = {
        [MIXED] = {
            .when = "a profile has more than one shape",
            .severity = PROFLINT_WARNING,
            .effect = "readers that go by the first sample miscount the others, and profcheck "
                      "refuses the payload",
        },
        [UNTIMED] = {
            .when = "a sample has several values and no timestamps",
            .severity = PROFLINT_WARNING,
            .effect = "Pyroscope and profcheck refuse the payload",
        },
    },
};
