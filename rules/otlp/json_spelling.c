#include "rules/json_ids.h"
#include "validate/check.h"

enum {
    BASE64_ID,
    KEY_OR_ENUM,
};

static void check_document(pl_check *check, const pl_document *document)
{
    static const char *const ids[] = {"traceId", "spanId", "trace_id", "span_id", NULL};
    if (pl_has_damage(document, PL_DAMAGE_JSON_SPELLING))
        pl_flag_damage(check, pl_count_base64_ids(document->text, ids) ? BASE64_ID : KEY_OR_ENUM,
                       PL_DAMAGE_JSON_SPELLING);
}

#define REMEDY "write it as the specification has it"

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
    .cases = {
        [BASE64_ID] = {
            .when = "a trace or span id is in base64",
            .severity = PROFLINT_WARNING,
            .effect = "receivers that keep to the specification refuse or misread the ids",
            .fix = PL_SAFE(NULL, REMEDY),
        },
        [KEY_OR_ENUM] = {
            .when = "only keys or enums are misspelt",
            .severity = PROFLINT_WARNING,
            .effect = "receivers ignore keys that they do not know",
            .fix = PL_SAFE(NULL, REMEDY),
        },
    },
};
