#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_damage(check, 0, PL_DAMAGE_JSON_SPELLING);
}

/* clang-format off */
const pl_rule pl_rule_otlp_json_spelling = {
    .id = "otlp/json-spelling",
    .origin = PROFLINT_SPEC,
    .summary = "JSON that is not spelt as OTLP has it",
    .explanation =
        "OTLP/JSON departs from protobuf's usual JSON: keys are lowerCamelCase only, trace and "
        "span ids are hex rather than base64, and enums are numbers. General protobuf libraries "
        "write the other forms.",
    .stage = PL_STAGE_INPUT,
    .is_otlp_only = true,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "receivers ignore keys that they do not know, and refuse or misread the ids",
        .fix = PL_SAFE(NULL, "write it as the specification has it"),
    }},
};
