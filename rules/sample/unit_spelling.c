#include "repair/edit.h"
#include "rules/units.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_column units[] = {PL_SAMPLE_TYPE_UNIT, PL_PERIOD_TYPE_UNIT};
    for (size_t i = 0; i < PL_COUNT_OF(units); i++) {
        for (uint32_t row = 0; row < pl_cell_count(data, units[i]); row++) {
            pl_ref unit = pl_refs(data, units[i])[row];
            const char *usual = pl_usual_unit(pl_text(data, unit));
            if (usual && !pl_str_is(pl_text(data, unit), usual) &&
                pl_flag(check, 0, pl_at(units[i], row)))
                pl_say(check, "the unit \"%s\" is usually written \"%s\"", pl_quote(check, unit),
                       usual);
        }
    }
}

static void respell(pl_editor *edit, pl_hit hit)
{
    pl_ref unit = pl_refs(edit->data, hit.place.column)[hit.place.row];
    pl_set_text(edit, hit.place, pl_str_of(pl_usual_unit(pl_text(edit->data, unit))));
}

/* clang-format off */
const pl_rule pl_rule_sample_unit_spelling = {
    .id = "sample/unit-spelling",
    .origin = PROFLINT_CONSUMER,
    .summary = "a unit in an unusual spelling",
    .explanation =
        "pprof knows ns, nanosecond and nanoseconds for one unit, but other viewers know only the "
        "long plural. A backend that files profiles by type and unit also keeps the spellings "
        "apart.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "some viewers show raw numbers instead of scaling them",
        .fix = PL_SAFE(respell, "use the usual spelling"),
    }},
};
