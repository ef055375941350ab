#include "repair/edit.h"
#include "rules/negatives.h"

typedef struct columns {
    const pl_value_kind *kinds;
    pl_span types;
} columns;

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    pl_negatives negatives = pl_find_negatives(data, check->scratch);
    for (uint32_t profile = 0; negatives.exist && profile < data->profiles.count; profile++) {
        columns *own = PL_NEW(check->scratch, columns, 1);
        *own = (columns){pl_kinds_of_profile(data, profile, check->scratch),
                         data->profiles.sample_types[profile]};
        PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
            pl_negative found =
                pl_first_negative(&negatives, sample, own->types, own->kinds, PL_COUNTER);
            if (found.row != PL_NO_ROW &&
                pl_flag_hint(check, 0, pl_at_row(PL_SAMPLES, sample), (uintptr_t)own))
                pl_say(check, "%s is %" PRId64 ", but a counter only grows",
                       pl_quote(check, data->sample_types.name[found.type]),
                       data->values.value[found.row]);
        }
    }
}

static void clamp(pl_editor *edit, pl_hit hit)
{
    const columns *own = pl_hinted_object(hit);
    pl_entries entries = pl_entries_of(edit->data, hit.place.row, own->types.count);
    for (uint32_t i = 0; i < entries.count && i * entries.stride < own->types.count; i++)
        if (pl_entry(&entries, i) < 0 && own->kinds[i * entries.stride] == PL_COUNTER)
            pl_overwrite_value(edit, hit.place.row, i, 0);
}

/* clang-format off */
const pl_rule pl_rule_delta_negative_counter = {
    .id = "delta/negative-counter",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a counter below zero",
    .explanation =
        "alloc_*, contentions, delay and threadcreate only grow while a process lives, so their "
        "change over an interval cannot be negative. If it is, the process restarted, the "
        "snapshots were swapped, or a stack was written in two ways. In a comparison of two runs "
        "it is as it should be, so the fix waits until the rule is selected or a target drops "
        "negative values.",
    .needs_sure_layout = true,
    .stage = PL_STAGE_WASTE,
    .needs = PL_ALL_TABLES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "right in a diff, but some backends drop the whole sample",
        .fix = PL_LOSSY(clamp, "set the negative counters to 0"),
    }},
};
