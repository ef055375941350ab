#include "rules/binary/evidence/fit.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_misfit misfits[] = {
        PL_WRONG_NAMES,
    };
    pl_flag_misfits(check, data, misfits, PL_COUNT_OF(misfits));
}

/* clang-format off */
const pl_rule pl_rule_binary_function_name = {
    .id = "binary/function-name",
    .origin = PROFLINT_SPEC,
    .summary = "a function name that the binary's symbols contradict",
    .explanation =
        "With --binary, the last line of a location names the function that its address is in; "
        "those before it are inlined. It is compared with every symbol there in .symtab, or else "
        ".dynsym, without mangling, parameters and the compiler's suffixes. A return address may "
        "be one past its function. Where there is no symbol, nothing is said.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_BINARY_NEEDS,
    .check_dataset = check_dataset,
    .cases = {
        {
            .severity = PROFLINT_ERROR,
            .effect = "weight is put down to the wrong function",
            .fix = PL_BY_HAND("give the build that was profiled, or mend the symbolizer"),
        },
    },
};
