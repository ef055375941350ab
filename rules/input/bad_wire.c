#include "validate/check.h"

enum {
    FIELD,
    FRAMING,
    FIELD_ZERO,
};

static void check_document(pl_check *check, const pl_document *document)
{
    if (pl_flag_damage(check, FIELD, PL_DAMAGE_BAD_FIELD))
        pl_doubt(check, document->damaged_tables);
    if (pl_flag_damage(check, FRAMING, PL_DAMAGE_BAD_FRAMING))
        pl_doubt(check, PL_ALL_TABLES);
    pl_flag_damage(check, FIELD_ZERO, PL_DAMAGE_FIELD_ZERO);
}

/* clang-format off */
const pl_rule pl_rule_input_bad_wire = {
    .id = "input/bad-wire",
    .origin = PROFLINT_SPEC,
    .summary = "bytes that break protobuf's encoding or the schema",
    .explanation =
        "A field has the wrong wire type, a length runs past its message, or a varint is "
        "malformed. Reading goes on with the next field or record, so other faults are still "
        "found, except in the tables that were hit.",
    .stage = PL_STAGE_INPUT,
    .check_document = check_document,
    .cases = {
        [FIELD] = {
            .when = "the damage stays within a record",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_BY_HAND("compare the producer's encoder with the schema at this field"),
        },
        [FRAMING] = {
            .when = "the next record cannot be found",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_BY_HAND("fetch the profile again, as binary data"),
        },
        [FIELD_ZERO] = {
            .when = "a field has the number 0, as zero padding does",
            .severity = PROFLINT_ERROR,
            .effect = "pprof skips the field, and protobuf libraries refuse the file",
            .fix = PL_BY_HAND("check that the producer writes only the bytes that it has filled"),
        },
    },
};
