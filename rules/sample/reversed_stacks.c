#include "repair/edit.h"

enum {
    KNOWN_ROOTS,
    FEW_LEAVES,
};

enum {
    LEAST_ROOTS = 20,
    ROOTS_PER_LEAF = 10,
};

static const char *const known_roots[] = {
    "main",
    "main.main",
    "runtime.main",
    "runtime.goexit",
    "runtime.mstart",
    "_start",
    "start",
    "__libc_start_main",
    "start_thread",
    "thread_start",
    "clone",
    "__clone",
    "clone3",
    "__clone3",
    "java.lang.Thread.run",
    "java/lang/Thread.run",
    "<module>",
    "<main>",
    "{main}",
    "(root)",
    NULL,
};

/* What one end of the stacks holds. */
typedef struct stack_end {
    bool *has_function;
    uint32_t functions;   /* distinct ones */
    uint32_t known_roots; /* stacks that end in one */
} stack_end;

static void add_end(stack_end *end, const bool *is_root, uint32_t function)
{
    end->functions += function != PL_UNSET && !end->has_function[function];
    end->has_function[function] = true;
    end->known_roots += is_root[function];
}

static uint32_t outermost_function(const pl_dataset *data, pl_ref location)
{
    pl_span lines = data->locations.lines[pl_row_of(location)];
    return lines.count > 0 ? pl_row_of(data->lines.function[lines.start + lines.count - 1])
                           : PL_UNSET;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    bool *is_root = PL_NEW(check->scratch, bool, data->functions.count);
    PL_EACH_ENTRY (row, data->functions)
        is_root[row] = pl_str_is_one_of(pl_text(data, data->functions.name[row]), known_roots);

    stack_end leaves = {.has_function = PL_NEW(check->scratch, bool, data->functions.count)};
    stack_end roots = {.has_function = PL_NEW(check->scratch, bool, data->functions.count)};
    uint32_t first = 0;
    uint32_t stacks = 0;
    PL_EACH_ENTRY (stack, data->stacks) {
        pl_span frames = data->stacks.frames[stack];
        if (frames.count < 2)
            continue;
        first = stacks++ == 0 ? stack : first;
        add_end(&leaves, is_root, outermost_function(data, data->frames.location[frames.start]));
        add_end(&roots, is_root,
                outermost_function(data, data->frames.location[frames.start + frames.count - 1]));
    }

    pl_place place = pl_at(PL_STACK_FRAMES, first);
    if (leaves.known_roots > stacks / 2 && roots.known_roots < leaves.known_roots / 4 + 1) {
        if (pl_flag(check, KNOWN_ROOTS, place))
            pl_say(check,
                   "most stacks (%" PRIu32 " of %" PRIu32
                   ") have a well-known root at their leaf end",
                   leaves.known_roots, stacks);
    } else if (roots.known_roots == 0 && leaves.functions > 0 && roots.functions >= LEAST_ROOTS &&
               roots.functions / ROOTS_PER_LEAF >= leaves.functions) {
        if (pl_flag(check, FEW_LEAVES, place))
            pl_say(check,
                   "the stacks have %" PRIu32 " distinct roots, but only %" PRIu32
                   " at their leaf end",
                   roots.functions, leaves.functions);
    }
}

static void reverse_all(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    const pl_dataset *data = edit->data;
    PL_EACH_ENTRY (stack, data->stacks) {
        /* Into new rows, since stacks may share theirs. */
        pl_span old = data->stacks.frames[stack];
        pl_span reversed = pl_replace_list(edit, pl_at(PL_STACK_FRAMES, stack), old.count);
        for (uint32_t i = 0; i < old.count; i++)
            data->frames.location[reversed.start + i] =
                data->frames.location[old.start + old.count - 1 - i];
    }
}

#define EFFECT "if they are reversed, flame graphs hang upside down and self time goes to the roots"

/* clang-format off */
const pl_rule pl_rule_sample_reversed_stacks = {
    .id = "sample/reversed-stacks",
    .origin = PROFLINT_HEURISTIC,
    .summary = "stacks that seem to run from the root instead of the leaf",
    .explanation =
        "A stack lists its leaf first. Most programs have a few roots, such as main or "
        "start_thread, and many leaves, so the opposite suggests that the order is wrong. It is "
        "no proof: an allocation profile with cut stacks also has few leaves and many roots. Look "
        "at a stack before you select the fix.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_ALL_TABLES,
    .check_dataset = check_dataset,
    .cases = {
        [KNOWN_ROOTS] = {
            .when = "most stacks have a well-known root at the leaf end",
            .severity = PROFLINT_NOTE,
            .effect = EFFECT,
            .fix = PL_INFERRED(reverse_all, "reverse every stack"),
        },
        [FEW_LEAVES] = {
            .when = "there are at least 20 distinct roots, and ten for each distinct leaf",
            .severity = PROFLINT_NOTE,
            .effect = EFFECT,
            .fix = PL_INFERRED(reverse_all, "reverse every stack"),
        },
    },
};
