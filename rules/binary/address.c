#include "rules/binary/evidence/fit.h"

enum {
    OUTSIDE,
    UNPLACED,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_misfit misfits[] = {
        [OUTSIDE] = PL_OUTSIDE_CODE,
        [UNPLACED] = PL_NO_LOAD_ADDRESS,
    };
    pl_flag_misfits(check, data, misfits, PL_COUNT_OF(misfits));
}

/* clang-format off */
const pl_rule pl_rule_binary_address = {
    .id = "binary/address",
    .origin = PROFLINT_SPEC,
    .summary = "an address outside the binary's code",
    .explanation =
        "With --binary, an address must lead into an executable segment. It may be a run-time "
        "address, or one that the producer has made relative to the file. A nameless caller that "
        "points to data is left alone: unwinders without frame pointers make those.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_BINARY_NEEDS,
    .check_dataset = check_dataset,
    .cases = {
        [OUTSIDE] = {
            .when = "it is in no executable segment",
            .severity = PROFLINT_ERROR,
            .effect = "the frame cannot be symbolized",
            .fix = PL_BY_HAND("give the build that was profiled, or mend the producer's addresses"),
        },
        [UNPLACED] = {
            .when = "its mapping has no range to place it by",
            .severity = PROFLINT_WARNING,
            .effect = "the frame can be neither checked nor symbolized",
            .fix = PL_BY_HAND("have the producer write the mapping's range and offset"),
        },
    },
};
