#include "rules/binary/evidence/fit.h"

enum {
    SEGMENTS,
    SHIFTED,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_misfit misfits[] = {
        [SEGMENTS] = PL_BAD_RANGE,
        [SHIFTED] = PL_RANGE_MISSES_ADDRESSES,
    };
    pl_flag_misfits(check, data, misfits, PL_COUNT_OF(misfits));
}

/* clang-format off */
const pl_rule pl_rule_binary_range = {
    .id = "binary/range",
    .origin = PROFLINT_SPEC,
    .summary = "a mapping that is not where the binary's code is",
    .explanation =
        "With --binary, a mapping that holds code must be one that a loader could have made from "
        "the binary's segments. A symbolizer goes from an address to a file offset by the "
        "mapping, so every frame in a wrong one is wrong. Parts of a segment, merged neighbours "
        "and mappings of data are all accepted.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_BINARY_NEEDS,
    .check_dataset = check_dataset,
    .cases = {
        [SEGMENTS] = {
            .when = "its offset or size fits no executable segment",
            .severity = PROFLINT_ERROR,
            .effect = "its frames get wrong names, or none",
            .fix = PL_BY_HAND("give the build that was profiled, or mend the producer's mappings"),
        },
        [SHIFTED] = {
            .when = "it misses the addresses that it should hold",
            .severity = PROFLINT_ERROR,
            .effect = "the binary's frames cannot be symbolized",
            .fix = PL_BY_HAND("have the producer write the range at which the file was loaded"),
        },
    },
};
