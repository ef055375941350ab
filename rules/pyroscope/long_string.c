#include "rules/pyroscope/evidence/shorten.h"
#include "rules/pyroscope_view.h"

enum {
    CUT,
    SPLITS_CHARACTER,
};

/* The strings that name a function or mapping in use. */
static const bool *find_symbols(const pl_dataset *data, pl_arena *arena)
{
    pl_marks used = pl_used_rows(data, arena);
    bool *is_symbol = PL_NEW(arena, bool, data->strings.count);
    PL_EACH_REFERRER (column, data, PL_STRINGS) {
        pl_table table = pl_columns[column].table;
        if (table == PL_FUNCTIONS || table == PL_MAPPINGS)
            pl_mark_targets(data, column, used.rows[table], is_symbol);
    }
    return is_symbol;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    uint64_t most = pl_pyroscope_limit(check, "string-bytes");
    const bool *is_symbol = NULL;
    PL_EACH_ENTRY (row, data->strings) {
        pl_str text = data->strings.text[row];
        if (text.size <= most)
            continue;
        is_symbol = is_symbol ? is_symbol : find_symbols(data, check->scratch);
        bool splits = pl_is_inside_character(text, text.size - most);
        if ((is_symbol[row] || (splits && !pl_pyroscope_converts(data))) &&
            pl_flag_hint(check, splits ? SPLITS_CHARACTER : CUT, pl_at(PL_STRING_TEXT, row), most))
            pl_say(check, "\"%s\" has %zu bytes, and pyroscope.string-bytes is %" PRIu64,
                   pl_quote(check, row), text.size, most);
    }
}

static void shorten(pl_editor *edit, pl_hit hit)
{
    pl_set_text(edit, hit.place,
                pl_shorten(pl_text(edit->data, hit.place.row), hit.hint, edit->scratch));
}

/* clang-format off */
const pl_rule pl_rule_pyroscope_long_string = {
    .id = "pyroscope/long-string",
    .origin = PROFLINT_CONSUMER,
    .summary = "a name longer than Pyroscope keeps",
    .explanation =
        "Pyroscope keeps the last pyroscope.string-bytes of a string, 65,535, and checks for valid "
        "UTF-8 only afterwards. The fix puts a checksum in place of the middle, so names that "
        "differed still do, no weight moves and none counts against --max-loss.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_LIMITS,
    .check_dataset = check_dataset,
    .cases = {
        [CUT] = {
            .when = "the cut falls between two characters",
            .severity = PROFLINT_WARNING,
            .effect = "Pyroscope cuts off the start of the name",
            .fix = PL_LOSSY(shorten, "cut out the middle instead"),
        },
        [SPLITS_CHARACTER] = {
            .when = "it falls inside one",
            .severity = PROFLINT_ERROR,
            .effect = "Pyroscope cuts a character in two, and refuses the upload as invalid UTF-8",
            .fix = PL_LOSSY(shorten, "cut out the middle instead"),
        },
    },
};
