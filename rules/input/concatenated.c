#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    if (pl_flag_damage(check, 0, PL_DAMAGE_RESTARTED))
        pl_doubt(check, PL_ALL_TABLES);
}

/* clang-format off */
const pl_rule pl_rule_input_concatenated = {
    .id = "input/concatenated",
    .origin = PROFLINT_SPEC,
    .summary = "several profiles written end to end",
    .explanation =
        "Protobuf reads two messages end to end as one, so the second profile's indices lead into "
        "the first one's tables. It happens when a file is opened for appending, or when profiles "
        "are joined with cat. Nothing else is checked, since it would all look wrong.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .traits = PL_REFUSED,
        .fix = PL_BY_HAND("write each profile to a file of its own; `go tool pprof -proto A B` "
                          "merges them"),
    }},
};
