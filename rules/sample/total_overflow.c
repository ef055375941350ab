#include "base/sum.h"
#include "validate/check.h"

/* Whether the values are too few and small for any sum of them to overflow. */
static bool is_plainly_safe(const pl_dataset *data)
{
    uint64_t bits = 0;
    PL_EACH_ROW (row, data->values)
        bits |= pl_magnitude(data->values.value[row]);
    return bits <= INT64_MAX / ((uint64_t)data->values.count + 1);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (is_plainly_safe(data))
        return;
    PL_EACH_ROW (profile, data->profiles) {
        pl_span types = data->profiles.sample_types[profile];
        pl_sum *totals = PL_NEW(check->scratch, pl_sum, types.count);
        PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
            pl_entries entries = pl_entries_of(data, sample, types.count);
            for (uint32_t i = 0; i < entries.count && i * entries.stride < types.count; i++)
                pl_sum_add(&totals[i * entries.stride], pl_entry(&entries, i));
        }

        for (uint32_t type = 0; type < types.count; type++)
            if (!pl_sum_fits_int64(totals[type]) &&
                pl_flag(check, 0, pl_at_row(PL_SAMPLE_TYPES, types.start + type)))
                pl_say(check,
                       "the total of \"%s\" is %s, which does not fit a signed 64-bit integer",
                       pl_quote(check, data->sample_types.name[types.start + type]),
                       pl_sum_text(check->scratch, totals[type]));
    }
}

/* clang-format off */
const pl_rule pl_rule_sample_total_overflow = {
    .id = "sample/total-overflow",
    .origin = PROFLINT_CONSUMER,
    .summary = "a column whose sum does not fit a signed 64-bit integer",
    .explanation =
        "Readers add values in 64 bits. No real measurement comes near that, so the values are "
        "probably not what their type says: timestamps, say, or an unsigned difference that went "
        "below zero.",
    .stage = PL_STAGE_CONTENT,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "the total wraps around, and every percentage is wrong",
    }},
};
