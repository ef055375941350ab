#include "repair/edit.h"

enum {
    ONE_PROGRAM,
    SEVERAL_PROGRAMS,
};

enum {
    LONGEST_VERSION = 32, /* of a name's end, such as .so.6.0.30 */
};

/* A shared library, or one of the kernel's areas such as [vdso] and //anon. */
static bool is_no_program(pl_str path)
{
    size_t size = PL_MIN(path.size, LONGEST_VERSION);
    pl_str tail = {path.data + path.size - size, size};
    return pl_str_ends_with(tail, ".so") || pl_str_contains(tail, ".so.") ||
           pl_str_starts_with(path, "[") || pl_str_starts_with(path, "//");
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const pl_ref *paths = data->mappings.filename;
    if (pl_convention_of(data, PL_MAPPINGS) == PL_BY_INDEX || data->mappings.count < 3 ||
        pl_text(data, paths[1]).size == 0 || !is_no_program(pl_text(data, paths[1])))
        return;

    uint32_t program = PL_UNSET;
    bool has_rival = false;
    PL_EACH_ENTRY (row, data->mappings) {
        pl_str path = pl_text(data, paths[row]);
        if (path.size == 0 || is_no_program(path))
            continue;
        if (program == PL_UNSET)
            program = row;
        has_rival |= !pl_str_equal(path, pl_text(data, paths[program]));
    }
    if (program != PL_UNSET &&
        pl_flag(check, has_rival ? SEVERAL_PROGRAMS : ONE_PROGRAM, pl_at_row(PL_MAPPINGS, program)))
        pl_say(check, "the first mapping is \"%s\", not a program such as \"%s\"",
               pl_quote(check, paths[1]), pl_quote(check, paths[program]));
}

static void move_to_front(pl_editor *edit, pl_hit hit)
{
    pl_hoist_row(edit, PL_MAPPINGS, hit.place.row, 1);
}

#define EFFECT "pprof takes the wrong file for the main binary"

/* clang-format off */
const pl_rule pl_rule_mapping_main_binary_not_first = {
    .id = "mapping/main-binary-not-first",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a first mapping that is not the main binary",
    .explanation =
        "By convention the first mapping is the program. pprof names the profile after it, and "
        "applies a binary given on its command line to it. Programs are told from libraries and "
        "kernel areas by their file names.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_MAPPINGS) | PL_TABLE_BIT(PL_STRINGS),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [ONE_PROGRAM] = {
            .when = "one later mapping is a program",
            .severity = PROFLINT_NOTE,
            .traits = PL_WASTE,
            .effect = EFFECT,
            .fix = PL_SAFE(move_to_front, "move the program to the front"),
        },
        [SEVERAL_PROGRAMS] = {
            .when = "several are",
            .severity = PROFLINT_NOTE,
            .effect = EFFECT,
        },
    },
};
