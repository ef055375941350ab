#include "rules/binary/evidence/fit.h"

enum {
    NAMES,
    ADDRESSES,
    MAPPING,
    RELATIVE,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_misfit misfits[] = {
        [NAMES] = PL_NAMED_BY_OFFSET,
        [ADDRESSES] = PL_PLACED_BY_OFFSET,
        [MAPPING] = PL_ADDRESS_FOR_OFFSET,
        [RELATIVE] = PL_OFFSETS_FOR_ADDRESSES,
    };
    pl_flag_misfits(check, data, misfits, PL_COUNT_OF(misfits));
}

/* clang-format off */
const pl_rule pl_rule_binary_file_offset = {
    .id = "binary/file-offset",
    .origin = PROFLINT_SPEC,
    .summary = "a file offset used as a virtual address",
    .explanation =
        "A symbol table is by virtual address, and a mapping leads to a file offset. In a "
        "position-independent file from GNU ld the two are equal, so a profiler that confuses "
        "them works there, and fails on one from lld or mold and on any that is not "
        "position-independent. With --binary it shows as names that are wrong where they are, and "
        "right at the distance between a segment's address and its offset.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_BINARY_NEEDS,
    .check_dataset = check_dataset,
    .cases = {
        [NAMES] = {
            .when = "names were looked up by offset",
            .severity = PROFLINT_ERROR,
            .effect = "frames have the names of other functions",
            .fix = PL_BY_HAND("add the segment's p_vaddr - p_offset before looking up a symbol"),
        },
        [ADDRESSES] = {
            .when = "addresses were made from offsets",
            .severity = PROFLINT_ERROR,
            .effect = "symbolizing it again gives wrong names",
            .fix = PL_BY_HAND("add the segment's p_vaddr - p_offset to each address"),
        },
        [MAPPING] = {
            .when = "a mapping's offset is a virtual address",
            .severity = PROFLINT_ERROR,
            .effect = "its frames get wrong names, or none",
            .fix = PL_BY_HAND("write the segment's p_offset, not its p_vaddr"),
        },
        [RELATIVE] = {
            .when = "addresses are plain offsets, outside their mapping",
            .severity = PROFLINT_WARNING,
            .effect = "only a backend that expects offsets can symbolize it",
            .fix = PL_BY_HAND("write run-time addresses, or the file's virtual ones"),
        },
    },
};
