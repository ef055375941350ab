#include "repair/edit.h"
#include "rules/negatives.h"

enum {
    MOST_NAMED_GAUGES = 8,
};

enum {
    BESIDE_COUNTERS,
    ALONE,
};

/* From OTLP 1.8 each type is a profile of its own, so the whole dataset counts. */
static bool has_counter(const pl_dataset *data)
{
    PL_EACH_ROW (type, data->sample_types)
        if (pl_kind_of_values(pl_text(data, data->sample_types.name[type])) == PL_COUNTER)
            return true;
    return false;
}

/* Such as "inuse_objects,inuse_space". */
static const char *name_gauges(pl_check *check, const pl_dataset *data)
{
    pl_buffer list = {.arena = check->scratch};
    pl_str named[MOST_NAMED_GAUGES];
    size_t count = 0;
    for (uint32_t type = 0; type < data->sample_types.count && count < MOST_NAMED_GAUGES; type++) {
        pl_str name = pl_text(data, data->sample_types.name[type]);
        bool is_new = pl_kind_of_values(name) == PL_GAUGE;
        for (size_t i = 0; i < count; i++)
            is_new &= !pl_str_equal(named[i], name);
        if (!is_new)
            continue;
        pl_append_format(&list, "%s%s", count > 0 ? "," : "",
                         pl_quote(check, data->sample_types.name[type]));
        named[count++] = name;
    }
    return pl_buffer_text(&list);
}

static void check_profile(pl_check *check, const pl_negatives *negatives, uint32_t profile,
                          unsigned kind)
{
    const pl_dataset *data = negatives->data;
    pl_span types = data->profiles.sample_types[profile];
    const pl_value_kind *kinds = pl_kinds_of_profile(data, profile, check->scratch);
    PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
        pl_negative found = pl_first_negative(negatives, sample, types, kinds, PL_GAUGE);
        if (found.row == PL_NO_ROW ||
            pl_first_negative(negatives, sample, types, kinds, PL_COUNTER).row != PL_NO_ROW ||
            !pl_flag(check, kind, pl_at_row(PL_SAMPLES, sample)))
            continue;
        const char *name = pl_quote(check, data->sample_types.name[found.type]);
        int64_t value = data->values.value[found.row];
        if (kind == ALONE)
            pl_say(check, "%s is %" PRId64 ": the gauge was subtracted", name, value);
        else
            pl_say(check,
                   "%s is %" PRId64 ": the gauge was subtracted along with the counters, which "
                   "--drop-type %s keeps whole",
                   name, value, name_gauges(check, data));
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    pl_negatives negatives = pl_find_negatives(data, check->scratch);
    if (!negatives.exist)
        return;
    unsigned kind = has_counter(data) ? BESIDE_COUNTERS : ALONE;
    PL_EACH_ROW (profile, data->profiles)
        check_profile(check, &negatives, profile, kind);
}

/* clang-format off */
const pl_rule pl_rule_delta_subtracted_gauge = {
    .id = "delta/subtracted-gauge",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a gauge below zero",
    .explanation =
        "inuse_* and goroutine* describe one moment. Go's ?seconds= subtracts them like the "
        "counters, so a stack that freed memory has a negative value. That is a true account of "
        "the change, but a backend that takes it for the state shows only the stacks that grew.\n\n"
        "Removing the gauges with --drop-type keeps every counter. To keep both, take two "
        "snapshots and run proflint delta, which gives gauges their later value.",
    .needs_sure_layout = true,
    .stage = PL_STAGE_WASTE,
    .needs = PL_ALL_TABLES,
    .check_dataset = check_dataset,
    .cases = {
        [BESIDE_COUNTERS] = {
            .when = "there are counters too",
            .severity = PROFLINT_NOTE,
            .effect = "a backend that drops these samples loses their counters, and overstates the "
                      "gauge",
            .fix = {PROFLINT_FIX_LOSSY, NULL, "remove the gauges' columns", "--drop-type"},
        },
        [ALONE] = {
            .when = "there is no counter",
            .severity = PROFLINT_NOTE,
            .effect = "a backend that drops these samples overstates the gauge",
            .fix = PL_BY_HAND("send a snapshot instead, taken without ?seconds="),
        },
    },
};
