#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    if (pl_flag_damage(check, 0, PL_DAMAGE_NO_LAYOUT))
        pl_doubt(check, PL_ALL_TABLES);
}

/* clang-format off */
const pl_rule pl_rule_otlp_no_layout = {
    .id = "otlp/no-layout",
    .origin = PROFLINT_SPEC,
    .summary = "a payload that fits no layout, or not the one that was named",
    .explanation =
        "Its fields have the wrong types for every layout, or belong to several: a build from "
        "between two releases can mix them. Any reading would take some values for something "
        "else, so nothing more is checked. A field number or key that no layout defines counts "
        "against none.",
    .stage = PL_STAGE_INPUT,
    .is_otlp_only = true,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .effect = "every backend misreads some fields, or drops them",
        .fix = PL_BY_HAND("build the producer against a release of opentelemetry-proto, or check "
                          "--layout"),
    }},
};
