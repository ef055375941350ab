#include "repair/edit.h"
#include "validate/call_graph.h"

enum {
    MISSPELT,
    ABSENT,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (data->samples.count == 0 || data->sample_types.count == 0 ||
        pl_graph_column(data) != PL_NO_ROW)
        return;
    uint32_t row = pl_find_sample_type(data, "cpu", "ns");
    unsigned kind = row != PL_NO_ROW ? MISSPELT : ABSENT;
    row = row != PL_NO_ROW ? row : 0;
    if (pl_flag(check, kind, pl_at(PL_SAMPLE_TYPE_UNIT, row)))
        pl_say(check, "there is %s/%s, but neither samples/count nor cpu/nanoseconds",
               pl_quote(check, data->sample_types.name[row]),
               pl_quote(check, data->sample_types.unit[row]));
}

static void spell_out(pl_editor *edit, pl_hit hit)
{
    pl_set_text(edit, hit.place, pl_str_of("nanoseconds"));
}

#define EFFECT "go build -pgo fails the build"

/* clang-format off */
const pl_rule pl_rule_pgo_no_cpu_type = {
    .id = "pgo/no-cpu-type",
    .origin = PROFLINT_CONSUMER,
    .summary = "samples without a type that Go's compiler can weigh them by",
    .explanation =
        "The compiler takes the first sample type that is samples/count or cpu/nanoseconds, spelt "
        "just so. Other columns are not renamed, since a heap or a wall profile would have it "
        "optimise the wrong code.",
    .target = PL_PGO,
    .stage = PL_STAGE_WASTE,
    .needs = PL_TABLE_BIT(PL_SAMPLE_TYPES) | PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {
        [MISSPELT] = {
            .when = "it has cpu/ns",
            .severity = PROFLINT_ERROR,
            .effect = EFFECT,
            .fix = PL_SAFE(spell_out, "spell the unit \"nanoseconds\""),
        },
        [ABSENT] = {
            .when = "otherwise",
            .severity = PROFLINT_ERROR,
            .effect = EFFECT,
            .fix = PL_BY_HAND("use a CPU profile, such as /debug/pprof/profile serves"),
        },
    },
};
