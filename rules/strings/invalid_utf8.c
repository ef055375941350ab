#include "base/utf8.h"
#include "model/any_value.h"
#include "repair/edit.h"

static bool is_value(pl_column column)
{
    return column == PL_PAIR_VALUE || column == PL_ATTRIBUTE_VALUE;
}

static pl_str keep_first_invalid(void *first, pl_str text)
{
    if (!((pl_str *)first)->data && pl_utf8_valid_prefix(text) < text.size)
        *(pl_str *)first = text;
    return text;
}

/* The first invalid string in a cell; its data is NULL if there is none. */
static pl_str find_invalid(pl_column column, pl_str cell)
{
    pl_str first = {0};
    if (!is_value(column) && PL_LIKELY(pl_utf8_valid_prefix(cell) == cell.size))
        return first;
    if (is_value(column))
        pl_walk_any(cell, &(pl_any_visitor){.text = keep_first_invalid, .context = &first}, NULL);
    return is_value(column) ? first : cell;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_column columns[] = {
        PL_STRING_TEXT,
        PL_ATTRIBUTE_INLINE_KEY,
        PL_ATTRIBUTE_VALUE,
        PL_PAIR_INLINE_KEY,
        PL_PAIR_VALUE,
        PL_SCOPE_NAME,
        PL_SCOPE_VERSION,
        PL_SCOPE_GROUP_SCHEMA_URL,
        PL_RESOURCE_GROUP_SCHEMA_URL,
        PL_PROFILE_PAYLOAD_FORMAT,
    };
    for (const pl_column *column = columns; column < columns + PL_COUNT_OF(columns); column++) {
        const pl_str *cells = pl_cells(data, *column);
        uint32_t count = pl_has(data, *column) ? pl_cell_count(data, *column) : 0;
        for (uint32_t row = 0; (row = pl_next_non_ascii(cells, row, count)) < count; row++) {
            pl_str text = find_invalid(*column, cells[row]);
            if (text.data && pl_flag(check, 0, pl_at(*column, row)))
                pl_say(check, "\"%s\" is not valid UTF-8 at its byte %zu",
                       pl_excerpt(check->scratch, text), pl_utf8_valid_prefix(text));
        }
    }
}

static pl_str escape_text(void *arena, pl_str text)
{
    if (pl_utf8_valid_prefix(text) == text.size)
        return text;
    pl_buffer escaped = {.arena = arena};
    pl_append_reversible(&escaped, text);
    return pl_buffer_bytes(&escaped);
}

static void escape(pl_editor *edit, pl_hit hit)
{
    pl_str cell = ((const pl_str *)pl_cells(edit->data, hit.place.column))[hit.place.row];
    pl_buffer value = {.arena = edit->scratch};
    if (is_value(hit.place.column))
        pl_walk_any(cell, &(pl_any_visitor){.text = escape_text, .context = edit->scratch}, &value);
    pl_set_text(edit, hit.place,
                is_value(hit.place.column) ? pl_buffer_bytes(&value)
                                           : escape_text(edit->scratch, cell));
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
        .effect = "Pyroscope and most protobuf libraries refuse the file",
        .fix = PL_SAFE(escape, "escape the invalid bytes"),
    }},
};
