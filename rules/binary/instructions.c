#include "rules/binary/evidence/fit.h"

enum {
    CALLS,
    PADDING,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_misfit misfits[] = {
        [CALLS] = PL_FOLLOWS_NO_CALL,
        [PADDING] = PL_BETWEEN_FUNCTIONS,
    };
    pl_flag_misfits(check, data, misfits, PL_COUNT_OF(misfits));
}

/* clang-format off */
const pl_rule pl_rule_binary_instructions = {
    .id = "binary/instructions",
    .origin = PROFLINT_HEURISTIC,
    .summary = "addresses that do not suit the binary's instructions",
    .explanation =
        "Where a profile has neither build ids nor names, as from gperftools, only its addresses "
        "can tell another build or a shifted mapping. On x86-64 a caller's address follows a call "
        "instruction, and on any machine nothing runs in the padding between functions. A few "
        "stray frames are put down to the unwinder.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_BINARY_NEEDS,
    .check_dataset = check_dataset,
    .cases = {
        [CALLS] = {
            .when = "callers follow no call",
            .severity = PROFLINT_ERROR,
            .effect = "it is of another build, or its mapping is shifted: names will be wrong",
            .fix = PL_BY_HAND("give the build that was profiled"),
        },
        [PADDING] = {
            .when = "sampled addresses lie in no function",
            .severity = PROFLINT_ERROR,
            .effect = "it is of another build, or its mapping is shifted: names will be wrong",
            .fix = PL_BY_HAND("give the build that was profiled"),
        },
    },
};
