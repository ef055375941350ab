#include "base/utf8.h"
#include "repair/edit.h"

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (row, data->strings) {
        pl_str text = data->strings.text[row];
        size_t valid = pl_utf8_valid_prefix(text);
        if (valid < text.size && pl_flag(check, 0, pl_at(PL_STRING_TEXT, row)))
            pl_say(check, "\"%s\" is not valid UTF-8 at its byte %zu", pl_quote(check, row), valid);
    }
}

static void escape(pl_editor *edit, pl_hit hit)
{
    pl_str *text = &edit->data->strings.text[hit.place.row];
    pl_buffer escaped = {.arena = edit->data->arena};
    pl_append_reversible(&escaped, *text);
    *text = pl_buffer_bytes(&escaped);
}

/* clang-format off */
const pl_rule pl_rule_strings_invalid_utf8 = {
    .id = "strings/invalid-utf8",
    .origin = PROFLINT_SPEC,
    .summary = "a string that is not valid UTF-8",
    .explanation =
        "Protobuf strings are UTF-8. The usual causes are raw bytes in a label, and a name cut to "
        "a length in the middle of a character. The fix writes each invalid byte, and each "
        "backslash of that string, as `\\xNN`, so the original can be recovered.",
    .stage = PL_STAGE_REFERENCES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "Pyroscope and most protobuf libraries refuse the file; pprof does not check",
        .fix = PL_SAFE(escape, "escape the invalid bytes"),
    }},
};
