#include "wrap/form.h"

#include <inttypes.h>

#include "base/hash.h"
#include "wrap/lines.h"

enum {
    DASHES = 2,
    LONGEST_BOUNDARY = 70,
};

pl_str pl_apparent_boundary(pl_str text)
{
    pl_str line;
    text = pl_skip_space(text);
    if (!pl_str_starts_with(text, "--") || !pl_take_line(&text, &line) ||
        line.size > DASHES + LONGEST_BOUNDARY || !pl_starts_in_any_case(text, "content-"))
        return (pl_str){0};
    for (size_t i = 0; i < line.size; i++)
        if (line.data[i] < ' ' || line.data[i] > '~' || line.data[i] == '"' || line.data[i] == '\\')
            return (pl_str){0};
    return pl_str_skip(line, DASHES);
}

static bool starts_delimiter(pl_str text, pl_str boundary)
{
    if (!pl_str_starts_with(text, "--") ||
        !pl_str_equal(pl_str_head(pl_str_skip(text, DASHES), boundary.size), boundary))
        return false;
    pl_str after = pl_str_skip(text, DASHES + boundary.size);
    return after.size == 0 || pl_is_space(after.data[0]) || pl_str_starts_with(after, "--");
}

/* Where the first delimiter is that starts `text` or follows `newline`; else the size of `text`. */
static size_t find_delimiter(pl_str text, pl_str boundary, const char *newline)
{
    for (pl_str rest = text; rest.size > 0; pl_take_until(&rest, '\n')) {
        size_t at = text.size - rest.size;
        if (starts_delimiter(rest, boundary) &&
            (at == 0 || pl_str_ends_with(pl_str_head(text, at), newline)))
            return at;
    }
    return text.size;
}

static bool take_part(pl_form *form, pl_str *rest, const char *newline, pl_arena *arena)
{
    pl_form_part part = {0};
    if (!pl_take_headers(rest, &part.headers)) {
        form->fault = "the form ends within the headers of a part";
        return false;
    }
    size_t end = find_delimiter(*rest, form->boundary, newline);
    if (end == rest->size) {
        form->fault = "the form ends before its closing boundary";
        return false;
    }
    part.content = pl_str_head(*rest, end - PL_MIN(end, form->newline.size));
    if (!pl_read_part_headers(&part)) {
        form->fault = "a part of the form has a line that is no header";
        return false;
    }
    PL_PUSH(arena, form->parts) = part;
    *rest = pl_str_skip(*rest, end);
    return true;
}

/* Whether only blanks come before the next newline, or before the end. */
static bool ends_line(pl_str text, const char *newline)
{
    while (pl_str_starts_with(text, " ") || pl_str_starts_with(text, "\t"))
        text = pl_str_skip(text, 1);
    return text.size == 0 || pl_str_starts_with(text, newline);
}

/* Any line before it that only starts as a delimiter does is preamble. */
static size_t find_opening(pl_str text, pl_str boundary)
{
    for (pl_str rest = text; boundary.size > 0 && rest.size > 0; pl_take_until(&rest, '\n')) {
        pl_str after = pl_str_skip(rest, DASHES + boundary.size);
        after = pl_str_skip(after, pl_str_starts_with(after, "--") ? DASHES : 0);
        if (starts_delimiter(rest, boundary) &&
            (ends_line(after, "\r\n") || ends_line(after, "\n")))
            return text.size - rest.size;
    }
    return text.size;
}

pl_form pl_read_form(pl_str text, pl_str boundary, pl_arena *arena)
{
    size_t start = find_opening(text, boundary);
    if (start == text.size)
        return (pl_form){0};
    pl_str rest = pl_str_skip(text, start);
    pl_str after = rest;
    const char *newline = pl_str_ends_with(pl_take_until(&after, '\n'), "\r") ? "\r\n" : "\n";
    pl_form form = {boundary, pl_str_of(newline), .preamble = pl_str_head(text, start)};
    do {
        rest = pl_str_skip(rest, DASHES + boundary.size);
        bool is_last = pl_str_starts_with(rest, "--");
        rest = pl_str_skip(rest, is_last ? DASHES : 0);
        if (!ends_line(rest, newline))
            form.fault = "a boundary of the form is followed by more than its kind of newline";
        if (is_last || form.fault) {
            form.epilogue = rest;
            break;
        }
        pl_take_until(&rest, '\n');
        /* Go takes the end of the text for the end of the form, where a part would start. */
        if (rest.size == 0 && form.parts.count > 0 && pl_str_ends_with(text, "\n"))
            break;
    } while (take_part(&form, &rest, newline, arena));
    return form;
}

static bool holds_boundary(const pl_form *form)
{
    for (size_t i = 0; i < form->parts.count; i++)
        for (pl_str rest = form->parts.items[i].content; rest.size > 0; pl_take_until(&rest, '\n'))
            if (starts_delimiter(rest, form->boundary))
                return true;
    return false;
}

static void append_delimiter(pl_buffer *out, pl_str boundary)
{
    pl_append_text(out, "--");
    pl_append(out, boundary);
}

pl_str pl_write_form(pl_form *form, pl_arena *arena)
{
    for (uint64_t hash = 0; holds_boundary(form);) {
        for (size_t i = 0; i < form->parts.count; i++)
            hash = pl_hash_bytes(hash, form->parts.items[i].content);
        form->boundary = pl_str_of(pl_format(arena, "proflint-%016" PRIx64, hash));
    }
    pl_buffer out = {.arena = arena};
    pl_append(&out, form->preamble);
    for (size_t i = 0; i < form->parts.count; i++) {
        append_delimiter(&out, form->boundary);
        pl_append(&out, form->newline);
        pl_append(&out, form->parts.items[i].headers);
        pl_append(&out, form->parts.items[i].content);
        pl_append(&out, form->newline);
    }
    append_delimiter(&out, form->boundary);
    pl_append_text(&out, "--");
    pl_append(&out, form->epilogue);
    return pl_buffer_bytes(&out);
}
