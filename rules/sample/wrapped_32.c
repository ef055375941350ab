#include "model/attribute.h"
#include "repair/edit.h"
#include "rules/negatives.h"
#include "rules/units.h"

/* A smaller negative is more likely a real decrease than a number just short of 2^32. */
#define MILDEST_WRAP (-(INT64_C(1) << 28))

static bool is_count_or_size(const pl_dataset *data, uint32_t type)
{
    const char *unit = pl_usual_unit(pl_text(data, data->sample_types.unit[type]));
    return unit && (strcmp(unit, "count") == 0 || strcmp(unit, "bytes") == 0);
}

/* Whether wrapping explains every negative value of the profile. A delta has other negatives, or
 * values that a 32-bit producer could not write. */
static bool has_only_wrapped_negatives(pl_check *check, uint32_t profile)
{
    const pl_dataset *data = check->data;
    pl_span types = data->profiles.sample_types[profile];
    bool *is_negative = PL_NEW(check->scratch, bool, types.count);
    bool *is_wide = PL_NEW(check->scratch, bool, types.count);
    PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
        pl_entries entries = pl_entries_of(data, sample, types.count);
        for (uint32_t i = 0; i < entries.count && i * entries.stride < types.count; i++) {
            size_t type = i * entries.stride;
            int64_t value = pl_entry(&entries, i);
            if (value < 0 && (value > MILDEST_WRAP || value < INT32_MIN))
                return false;
            is_negative[type] |= value < 0;
            is_wide[type] |= value > INT32_MAX;
        }
    }
    for (uint32_t type = 0; type < types.count; type++)
        if (is_negative[type] && (is_wide[type] || !is_count_or_size(data, types.start + type)))
            return false;
    return true;
}

static bool is_diff(const pl_dataset *data)
{
    PL_EACH_ENTRY (row, data->attributes)
        if (pl_str_is(pl_attribute_key(data, row), "pprof::base"))
            return true;
    return false;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (!pl_has_negative_value(data) || is_diff(data))
        return;
    PL_EACH_ROW (profile, data->profiles) {
        if (!has_only_wrapped_negatives(check, profile))
            continue;
        uint32_t types = data->profiles.sample_types[profile].count;
        PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
            pl_span values = data->samples.values[sample];
            uint32_t count =
                pl_is_series(data, sample, types) ? values.count : PL_MIN(types, values.count);
            for (uint32_t i = 0; i < count; i++) {
                int64_t value = data->values.value[values.start + i];
                if (value < 0 && pl_flag_hint(check, 0, pl_at(PL_VALUE, values.start + i), sample))
                    pl_say(check,
                           "%" PRId64 " looks like %" PRIu32
                           " passed through a signed 32-bit integer",
                           value, (uint32_t)value);
            }
        }
    }
}

static void unwrap(pl_editor *edit, pl_hit hit)
{
    uint32_t sample = (uint32_t)hit.hint;
    uint32_t index = hit.place.row - edit->data->samples.values[sample].start;
    pl_correct_value(edit, sample, index, (uint32_t)edit->data->values.value[hit.place.row]);
}

/* clang-format off */
const pl_rule pl_rule_sample_wrapped_32 = {
    .id = "sample/wrapped-32",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a count or size that is negative only as a wrapped 32-bit number",
    .explanation =
        "Negative values are legal in a delta, so this is reported only where wrapping explains "
        "them all: each is a count or a size between -2^31 and -2^28, in a column with no value "
        "beyond 32 bits, and no sample is marked as a diff's base. The fix changes the totals, "
        "and cannot know of a value that wrapped twice.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_SAMPLE_TYPES) | PL_TABLE_BIT(PL_SAMPLES) | PL_TABLE_BIT(PL_STRINGS),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .traits = PL_ON_REQUEST,
        .effect = "the heaviest stacks show as negative, and Pyroscope drops their samples",
        .fix = PL_INFERRED(unwrap, "read the value as unsigned"),
    }},
};
