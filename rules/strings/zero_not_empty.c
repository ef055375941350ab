#include "model/flamegraph.h"
#include "rules/references.h"
#include "rules/strings/evidence/string_zero.h"
#include "rules/strings/evidence/tree_strings.h"
#include "rules/units.h"

enum {
    IN_USE,
    LEFT_OUT,
    UNDECIDED,
};

static unsigned reading_of(pl_count_from from)
{
    return from == PL_FROM_EITHER ? UNDECIDED : from == PL_FROM_ZERO ? IN_USE : LEFT_OUT;
}

static unsigned choose_reading(const pl_dataset *data, pl_count_from given)
{
    if (pl_is_call_tree(data)) {
        pl_count_from shown = pl_how_tree_counts_strings(data);
        return reading_of(shown == PL_FROM_EITHER ? given : shown);
    }
    uint32_t units_as_written = pl_count_known_units(data, 0);
    uint32_t units_if_shifted = pl_count_known_units(data, 1);
    if (units_as_written != units_if_shifted)
        return units_as_written > units_if_shifted ? IN_USE : LEFT_OUT;

    bool overruns = pl_is_referred_to_as(data, PL_STRINGS, data->strings.count);
    bool needs_zero = pl_needs_string_zero(data);
    if (overruns != needs_zero)
        return overruns ? LEFT_OUT : IN_USE;
    if (!overruns && pl_is_referred_to_as(data, PL_STRINGS, data->strings.count - 1))
        return IN_USE;
    return reading_of(given);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (pl_is_blank(data, 0))
        return;
    unsigned reading = choose_reading(data, check->settings->count_from);
    if (pl_flag(check, reading, pl_at(PL_STRING_TEXT, 0))) {
        pl_say(check, "string 0 is \"%s\", and must be empty", pl_quote(check, 0));
        const char *users = pl_name_string_zero_users(data, check->scratch);
        if (reading == IN_USE && *users)
            pl_suggest(check, "move the string to the end, where it serves as %s", users);
        else if (reading == IN_USE)
            pl_suggest(
                check,
                "move the string to the end; no field clearly means it, so every 0 stays unset");
    }
    pl_doubt_unless_fixed(check, PL_TABLE_BIT(PL_STRINGS));
}

static void move_string_zero(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    pl_dataset *data = edit->data;
    pl_ref moved = pl_append_row(data, PL_STRINGS);
    pl_move_rows(data, PL_STRINGS, moved, 0, 1);
    pl_redirect_string_zero_users(data, moved);
    pl_clear_row(data, PL_STRINGS, 0);
}

static void insert_empty_string(pl_editor *edit, pl_hit hit)
{
    (void)hit;
    if (pl_is_call_tree(edit->data))
        pl_insert_tree_string_zero(edit->data);
    else
        pl_insert_null_row(edit, PL_STRINGS);
}

/* clang-format off */
const pl_rule pl_rule_strings_zero_not_empty = {
    .id = "strings/zero-not-empty",
    .origin = PROFLINT_SPEC,
    .summary = "a string table that does not start with the empty string",
    .explanation =
        "A field that is not set reads as index 0, so string 0 must be empty. Either the producer "
        "really uses index 0, or it counted the empty string and did not write it, which makes "
        "every index one too high. The sample types' units tell which; failing that, an index "
        "just past the table does, or a required name that is 0.\n\n"
        "Where index 0 is in use, the string goes to the fields that cannot be blank: half of a "
        "sample type, a label key, a comment. If there are none, it goes to the one kind of field "
        "that it looks like and that lacks a value, and the report says which. Every other 0 "
        "stays unset, so that drop_frames, say, does not come to name it.",
    .stage = PL_STAGE_STRINGS,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {
        [IN_USE] = {
            .when = "index 0 is in use",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .fix = PL_INFERRED(move_string_zero,
                               "move the string to the end, with the fields that mean it"),
        },
        [LEFT_OUT] = {
            .when = "the empty string was left out",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED | PL_ROOT_CAUSE,
            .fix = PL_INFERRED(insert_empty_string,
                               "insert the empty string, which the indices already count"),
        },
        [UNDECIDED] = {
            .when = "both readings fit",
            .severity = PROFLINT_ERROR,
            .traits = PL_REFUSED,
            .fix = PL_ASK("--count-from",
                          "say what the producer calls its first string, with --count-from 0 or "
                          "--count-from 1"),
        },
    },
};
