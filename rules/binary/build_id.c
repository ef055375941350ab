#include "rules/binary/evidence/fit.h"

enum {
    LINKER,
    HASH,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_misfit misfits[] = {
        [LINKER] = PL_ID_DIFFERS,
        [HASH] = PL_HASH_DIFFERS,
    };
    pl_flag_misfits(check, data, misfits, PL_COUNT_OF(misfits));
}

/* clang-format off */
const pl_rule pl_rule_binary_build_id = {
    .id = "binary/build-id",
    .origin = PROFLINT_SPEC,
    .summary = "a build id that is not the binary's",
    .explanation =
        "With --binary, a mapping has the name of a binary, and the id of another build. GNU's "
        "and Go's ids are compared, in any spelling that producers use.\n\n"
        "OpenTelemetry's htlhash is of the file's bytes, so it also differs between a binary and "
        "its stripped copy. That is only a warning, and the addresses are still checked.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_BINARY_NEEDS,
    .check_dataset = check_dataset,
    .cases = {
        [LINKER] = {
            .when = "it is a linker's id",
            .severity = PROFLINT_ERROR,
            .effect = "the profile is of another build, and this one gives wrong names",
            .fix = PL_BY_HAND("give the build that was profiled"),
        },
        [HASH] = {
            .when = "it may be a hash of the file",
            .severity = PROFLINT_WARNING,
            .effect = "a symbol server will not find this file by it",
            .fix = PL_BY_HAND("give the very file that ran, stripped or not"),
        },
    },
};
