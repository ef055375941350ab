/* What a text is, at a glance. It may be cut or malformed, so nothing here parses it. */
#include "proto/json/json.h"
#include "proto/json/keys.h"
#include "proto/json/text.h"

enum {
    LONGEST_INDENT = 16,
};

bool pl_starts_like_json(pl_str bytes)
{
    size_t start = pl_json_start(bytes);
    return start < bytes.size && bytes.data[start] == '{';
}

static const pl_field *field_named(const pl_message *message, pl_str key)
{
    return &message->fields[pl_json_field_number(message, key)];
}

/* The field of ProfilesData, in any layout, that a key names; or NULL. */
static const pl_field *top_field(pl_str key)
{
    for (size_t release = 0; release < PL_OTLP_LAYOUT_COUNT; release++) {
        const pl_field *field = field_named(pl_otlp_layouts[release].root, key);
        if (field->name)
            return field;
    }
    return NULL;
}

static bool is_dictionary_key(pl_str key)
{
    for (size_t release = 0; release < PL_OTLP_LAYOUT_COUNT; release++) {
        const pl_field *field = field_named(pl_otlp_layouts[release].root, pl_str_of("dictionary"));
        if (field->name && field_named(field->message, key)->name)
            return true;
    }
    return false;
}

/* The offset of the quote that closes the one at `start`, or text.size. */
static size_t closing_quote(pl_str text, size_t start)
{
    size_t at = start + 1;
    while (at < text.size && text.data[at] != text.data[start])
        at += text.data[at] == '\\' ? 2 : 1;
    return PL_MIN(at, text.size);
}

/* Any top-level key of OTLP decides, but for two that other formats have: Parca has a
 * `stringTable`, and a `dictionary` must have a table in it. Single quotes pass, to be reported as
 * the fault. */
bool pl_is_otlp_json(pl_str head)
{
    size_t depth = 1;
    bool in_dictionary = false;
    for (size_t at = pl_json_start(head) + 1; at < head.size && depth > 0; at++) {
        uint8_t character = head.data[at];
        depth += character == '{' || character == '[';
        depth -= character == '}' || character == ']';
        if (character != '"' && character != '\'')
            continue;

        size_t start = at + 1;
        at = closing_quote(head, at);
        pl_str key = {head.data + start, at - start};
        size_t next = pl_json_skip_space(head, at + 1);
        if (next < head.size && head.data[next] != ':')
            continue;
        if (depth == 2 && in_dictionary && is_dictionary_key(key))
            return true;
        if (depth == 1) {
            const pl_field *field = top_field(key);
            if (field && field->kind == PL_FIELD_MESSAGES)
                return true;
            in_dictionary = field && field->kind == PL_FIELD_MESSAGE;
        }
    }
    return false;
}

pl_json_style pl_json_style_of(pl_str text, pl_arena *arena)
{
    pl_json_style style = {.newline = "\n"};
    const uint8_t *newline = text.size > 0 ? memchr(text.data, '\n', text.size) : NULL;
    if (!newline)
        return style;
    if (newline > text.data && newline[-1] == '\r')
        style.newline = "\r\n";

    /* The indent is that of the first key, if it starts a line. */
    size_t inside = PL_MIN(pl_json_start(text) + 1, text.size);
    size_t key = pl_json_skip_space(text, inside);
    size_t line = key;
    while (line > inside && (text.data[line - 1] == ' ' || text.data[line - 1] == '\t'))
        line--;
    if (line > inside) {
        pl_buffer indent = {.arena = arena};
        pl_append(&indent, (pl_str){text.data + line, PL_MIN(key - line, LONGEST_INDENT)});
        style.indent = pl_buffer_text(&indent);
    }
    return style;
}
