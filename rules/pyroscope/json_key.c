#include "repair/edit.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    (void)data;
    if (check->document->text.data)
        pl_flag_damage(check, 0, PL_DAMAGE_UNKNOWN_FIELD);
}

static void drop_keys(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        edit->data->state[table].unknown = NULL;
}

/* clang-format off */
const pl_rule pl_rule_pyroscope_json_key = {
    .id = "pyroscope/json-key",
    .origin = PROFLINT_CONSUMER,
    .summary = "a key in OTLP/JSON that Pyroscope does not know",
    .explanation =
        "OTLP tells receivers to ignore such keys, but Pyroscope uses protobuf's strict JSON "
        "parser. In binary it does ignore unknown fields.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "Pyroscope refuses the request: \"Failed to parse JSON request\"",
        .fix = PL_SAFE(drop_keys, "drop the unknown keys"),
    }},
};
