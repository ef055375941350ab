#include "validate/check.h"

enum {
    FIELD,
    FRAMING,
    BAD_NUMBER,
};

/* Damage there can hide whole tables. */
#define ENVELOPE (PL_TABLE_BIT(PL_PROFILES) - 1)

static void check_document(pl_check *check, const pl_document *document)
{
    if (document->damage[PL_DAMAGE_NO_LAYOUT].count > 0)
        return;
    if (pl_flag_damage(check, FIELD, PL_DAMAGE_BAD_FIELD))
        pl_doubt(check,
                 document->damaged_tables & ENVELOPE ? PL_ALL_TABLES : document->damaged_tables);
    if (pl_flag_damage(check, FRAMING, PL_DAMAGE_BAD_FRAMING))
        pl_doubt(check, PL_ALL_TABLES);
    pl_flag_damage(check, BAD_NUMBER, PL_DAMAGE_BAD_NUMBER);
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
        [BAD_NUMBER] = {
            .when = "a field's number is out of range, as the 0 of zero padding is",
            .severity = PROFLINT_ERROR,
            .effect = "pprof skips the field, and protobuf libraries refuse the file",
            .fix = PL_BY_HAND("check that the producer writes only the bytes that it has filled"),
        },
    },
};
