#include "base/sum.h"
#include "validate/check.h"

enum {
    DOUBLE_DIGITS = 53,
};

static bool fits_a_double(int64_t value)
{
    uint64_t magnitude = pl_magnitude(value);
    if (PL_LIKELY(magnitude >> DOUBLE_DIGITS == 0))
        return true;
    uint64_t lowest_bit = magnitude & (0 - magnitude);
    return (magnitude / lowest_bit) >> DOUBLE_DIGITS == 0;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (row, data->values)
        if (!fits_a_double(data->values.value[row]) && pl_flag(check, 0, pl_at(PL_VALUE, row)))
            pl_say(check, "%" PRId64 " has more digits than a double holds",
                   data->values.value[row]);
}

/* clang-format off */
const pl_rule pl_rule_perfetto_rounded_value = {
    .id = "perfetto/rounded-value",
    .origin = PROFLINT_CONSUMER,
    .summary = "a value that Perfetto cannot store exactly",
    .explanation =
        "Perfetto stores values as doubles, which hold every integer only up to 2^53: 104 days in "
        "nanoseconds, or 8 PiB. The error is at most one part in 10^15, but a value that large is "
        "often a mistake of its own.",
    .target = PL_PERFETTO,
    .stage = PL_STAGE_LIMITS,
    .needs = PL_TABLE_BIT(PL_SAMPLES),
    .is_pprof_only = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "Perfetto rounds the value",
        .fix = PL_BY_HAND("use a coarser unit, if the value is right"),
    }},
};
