#include "validate/check.h"

static void check_document(pl_check *check, const pl_document *document)
{
    (void)document;
    pl_flag_damage(check, 0, PL_DAMAGE_AMBIGUOUS_LAYOUT);
}

/* clang-format off */
const pl_rule pl_rule_otlp_ambiguous_layout = {
    .id = "otlp/ambiguous-layout",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a payload that two layouts read differently",
    .explanation =
        "A payload does not name its layout. Where samples have only a stack, timestamps and as "
        "many small numbers, those are values up to 1.9 and attributes in 1.10. The reading that "
        "leaves fewer attributes unused is taken, and else the newer. In a file of several "
        "records, an earlier one settles it.",
    .stage = PL_STAGE_INPUT,
    .is_otlp_only = true,
    .check_document = check_document,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .traits = PL_LINGERS,
        .effect = "a backend of the other layout reads values as attributes, or the reverse, "
                  "without any error",
        .fix = PL_ASK("--layout", "name the producer's layout with --layout"),
    }},
};
