#include "base/hash.h"
#include "repair/edit.h"
#include "validate/call_graph.h"

enum {
    NONE_RESTORABLE,
    NONE,
    SOME_RESTORABLE,
    SOME,
    NO_FUNCTION,
};

enum {
    LONGEST_NAME = 1024, /* that is looked for in the reference */
};

/* ---- The reference ---- */

/* 0 for a function that cannot be matched. */
static uint64_t key_of(const pl_dataset *data, uint32_t function, uint64_t seed)
{
    pl_str name = pl_text(data, data->functions.name[function]);
    return name.size > 0 && name.size <= LONGEST_NAME ? pl_hash_bytes(seed, name) : 0;
}

/* For each function, the least line number that it is seen at; 0 if it has none. */
static const int64_t *find_least_lines(const pl_dataset *data, pl_arena *scratch)
{
    int64_t *least = PL_NEW(scratch, int64_t, data->functions.count);
    PL_EACH_ROW (line, data->lines) {
        int64_t *seen = &least[pl_row_of(data->lines.function[line])];
        int64_t number = data->lines.line[line];
        if (number > 0 && (*seen == 0 || number < *seen))
            *seen = number;
    }
    return least;
}

/* For each function, the start line that the reference has for its name, or 0. All are 0 if the
 * reference is of other source: it has another start line, or one after a line of the function. */
static const int64_t *find_start_lines(const pl_dataset *data, const pl_dataset *reference,
                                       pl_arena *scratch)
{
    int64_t *starts = PL_NEW(scratch, int64_t, data->functions.count);
    if (!reference)
        return starts;
    const int64_t *theirs = reference->functions.start_line;
    pl_map rows = pl_map_new(scratch, reference->functions.count);
    bool *is_ambiguous = PL_NEW(scratch, bool, reference->functions.count);
    PL_EACH_ENTRY (row, reference->functions) {
        uint64_t key = key_of(reference, row, rows.seed);
        uint32_t first = key != 0 && theirs[row] > 0 ? pl_map_add(&rows, key, row) : row;
        is_ambiguous[first] |= theirs[first] != theirs[row];
    }

    const int64_t *least = find_least_lines(data, scratch);
    PL_EACH_ENTRY (row, data->functions) {
        uint32_t twin = pl_map_get(&rows, key_of(data, row, rows.seed));
        if (twin == PL_UNSET || is_ambiguous[twin])
            continue;
        int64_t own = data->functions.start_line[row];
        if (own != 0 ? own != theirs[twin] : least[row] != 0 && least[row] < theirs[twin])
            return PL_NEW(scratch, int64_t, data->functions.count);
        starts[row] = own == 0 ? theirs[twin] : 0;
    }
    return starts;
}

/* ---- The check ---- */

static bool may_be_in_need(const pl_dataset *data)
{
    bool has_go_file = pl_has_go_file(data);
    PL_EACH_ENTRY (function, data->functions)
        if (data->functions.start_line[function] == 0 &&
            pl_is_compiled(data, function, has_go_file))
            return true;
    return false;
}

/* For each function, whether the compiler needs its start line and there is none. */
static const bool *find_callers_in_need(const pl_dataset *data, uint32_t column, pl_arena *scratch)
{
    const bool *calls = pl_graph_call_sites(data, column, scratch);
    const bool *is_compiled = pl_compiled_functions(data, scratch);
    bool *is_in_need = PL_NEW(scratch, bool, data->functions.count);
    PL_EACH_ROW (line, data->lines) {
        uint32_t function = pl_row_of(data->lines.function[line]);
        is_in_need[function] |=
            calls[line] && is_compiled[function] && data->functions.start_line[function] == 0;
    }
    return is_in_need;
}

static void flag_function(pl_check *check, unsigned kind, uint32_t function, int64_t start)
{
    const char *sequel = kind == NONE || kind == NONE_RESTORABLE
                             ? "nor has any other function with weight"
                             : "so its calls cannot be placed";
    if (pl_flag_hint(check, kind, pl_at(PL_FUNCTION_START_LINE, function), (uint64_t)start))
        pl_say(check, "%s has no start line, %s",
               pl_quote(check, check->data->functions.name[function]), sequel);
}

/* A function with weight and no start line, for which `starts`, if given, has one; or PL_UNSET. */
static uint32_t find_example(const pl_dataset *data, uint32_t column, const int64_t *starts)
{
    PL_EACH_ROW (sample, data->samples) {
        pl_span frames = pl_graph_frames(data, sample, column);
        PL_EACH_ITEM (frame, frames) {
            uint32_t function = pl_leaf_function(data, data->frames.location[frame]);
            if (function != PL_UNSET && data->functions.start_line[function] == 0 &&
                (!starts || starts[function] != 0))
                return function;
        }
    }
    return PL_UNSET;
}

static void flag_refusal(pl_check *check, uint32_t column, const int64_t *starts)
{
    const pl_dataset *data = check->data;
    uint32_t example = check->settings->reference ? find_example(data, column, starts) : PL_UNSET;
    if (example != PL_UNSET) {
        flag_function(check, NONE_RESTORABLE, example, starts[example]);
        PL_EACH_ENTRY (function, data->functions)
            if (starts[function] != 0 && function != example)
                flag_function(check, NONE_RESTORABLE, function, starts[function]);
        return;
    }
    example = find_example(data, column, NULL);
    if (example != PL_UNSET)
        flag_function(check, NONE, example, 0);
    else if (pl_flag(check, NO_FUNCTION, pl_at_row(PL_SAMPLES, 0)))
        pl_say(check,
               "in the two innermost locations of the stacks, no function has any weight of %s",
               pl_quote(check, data->sample_types.name[column]));
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    uint32_t column = pl_graph_column(data);
    if (column == PL_NO_ROW || data->samples.count == 0)
        return;
    const int64_t *starts = find_start_lines(data, check->settings->reference, check->scratch);
    if (!pl_graph_has_start_line(data, column, check->scratch)) {
        flag_refusal(check, column, starts);
        return;
    }
    if (!may_be_in_need(data))
        return;
    const bool *is_in_need = find_callers_in_need(data, column, check->scratch);
    PL_EACH_ENTRY (function, data->functions)
        if (is_in_need[function])
            flag_function(check, starts[function] != 0 ? SOME_RESTORABLE : SOME, function,
                          starts[function]);
}

#define FAILS "go build -pgo fails the build: \"profile missing Function.start_line data\""
#define MISSES "go build -pgo does not find these calls, and leaves them as they are"
#define RESTORE PL_INFERRED(pl_fix_by_hint, "take the start lines from the reference")
#define ASK                                   \
    PL_ASK(                                   \
        "a --reference with its start lines", \
        "profile with Go 1.20 or later, or give such a profile of the same source as --reference")

/* clang-format off */
const pl_rule pl_rule_pgo_no_start_line = {
    .id = "pgo/no-start-line",
    .origin = PROFLINT_CONSUMER,
    .summary = "functions without the start lines that Go's compiler places calls by",
    .explanation =
        "The compiler knows a call by its line less the start line of its caller, so that a "
        "profile outlives edits elsewhere in the file. It refuses a profile in which no function "
        "with weight has a start line, and reads only the two innermost locations of a stack. Go "
        "writes start lines from 1.20 on; most other profilers do not. Callers in assembly or C "
        "need none.\n\n"
        "The fix matches functions with those of --reference by name. It takes nothing from a "
        "reference that shows itself to be of other source, by a different start line or by one "
        "that comes after a line of the function.",
    .target = PL_PGO,
    .stage = PL_STAGE_LIMITS,
    .needs = PL_GRAPH_TABLES,
    .check_dataset = check_dataset,
    .cases = {
        [NONE_RESTORABLE] = {
            .when = "no function with weight has one, and --reference has",
            .severity = PROFLINT_ERROR,
            .effect = FAILS,
            .fix = RESTORE,
        },
        [NONE] = {
            .when = "no function with weight has one",
            .severity = PROFLINT_ERROR,
            .effect = FAILS,
            .fix = ASK,
        },
        [SOME_RESTORABLE] = {
            .when = "a caller lacks one, and --reference has it",
            .severity = PROFLINT_WARNING,
            .effect = MISSES,
            .fix = RESTORE,
        },
        [SOME] = {
            .when = "a caller lacks one",
            .severity = PROFLINT_WARNING,
            .effect = MISSES,
            .fix = ASK,
        },
        [NO_FUNCTION] = {
            .when = "no function has weight: values are 0 or cancel, or stacks empty or unsymbolized",
            .severity = PROFLINT_ERROR,
            .effect = FAILS,
            .fix = PL_BY_HAND("use a symbolized CPU profile of the program at work"),
        },
    },
};
