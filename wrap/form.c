#include "wrap/form.h"

#include <inttypes.h>

#include "base/hash.h"
#include "wrap/lines.h"

#define DISPOSITION "content-disposition:"
#define NOT_IN_TOKENS "()<>@,;:\\\"/[]?= "

enum {
    DASHES = 2,
    LONGEST_BOUNDARY = 70,
};

/* ---- Headers ---- */

static bool is_token(pl_str text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] < ' ' || strchr(NOT_IN_TOKENS, text.data[i]))
            return false;
    return true;
}

/* Takes all up to a semicolon that is not in quotes. */
static pl_str take_parameter(pl_str *rest)
{
    size_t size = 0;
    for (bool is_quoted = false; size < rest->size && (is_quoted || rest->data[size] != ';');
         size++) {
        is_quoted ^= rest->data[size] == '"';
        size += is_quoted && rest->data[size] == '\\';
    }
    pl_str parameter = pl_str_head(*rest, size);
    *rest = pl_str_skip(*rest, size + 1);
    return parameter;
}

/* A parameter's value as it is written. */
static pl_str find_parameter(pl_str header, const char *name)
{
    for (take_parameter(&header); header.size > 0;) {
        pl_str parameter = take_parameter(&header);
        if (pl_is_in_any_case(pl_trim(pl_take_until(&parameter, '=')), name))
            return pl_trim(parameter);
    }
    return (pl_str){0};
}

static pl_str unquoted(pl_str value)
{
    bool is_quoted = value.size >= 2 && value.data[0] == '"' && pl_str_ends_with(value, "\"");
    return is_quoted ? (pl_str){value.data + 1, value.size - 2} : value;
}

pl_str pl_declared_boundary(pl_str content_type)
{
    pl_str value = find_parameter(content_type, "boundary");
    return unquoted(value).size < value.size || is_token(value) ? unquoted(value) : (pl_str){0};
}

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

pl_str pl_type_of_form(pl_str boundary, pl_arena *arena)
{
    const char *quote = is_token(boundary) ? "" : "\"";
    return pl_str_of(pl_format(arena, "multipart/form-data; boundary=%s%.*s%s", quote,
                               (int)boundary.size, (const char *)boundary.data, quote));
}

/* The whole header, with the lines that continue it and its newline; if there is none, the empty
 * text where the headers start. */
static pl_str find_disposition(pl_str headers)
{
    pl_str rest = headers;
    while (rest.size > 0 && !pl_starts_in_any_case(rest, DISPOSITION))
        pl_take_until(&rest, '\n');
    if (rest.size == 0)
        return pl_str_head(headers, 0);
    const uint8_t *start = rest.data;
    do
        pl_take_until(&rest, '\n');
    while (pl_str_starts_with(rest, " ") || pl_str_starts_with(rest, "\t"));
    return pl_str_between(start, rest.data);
}

static void read_disposition(pl_form_part *part)
{
    pl_str value = pl_trim(pl_str_skip(find_disposition(part->headers), strlen(DISPOSITION)));
    if (pl_starts_in_any_case(value, "form-data"))
        part->name = unquoted(find_parameter(value, "name"));
    part->is_file = unquoted(find_parameter(value, "filename")).size > 0 ||
                    find_parameter(value, "filename*").size > 0;
}

void pl_make_file_part(pl_form_part *part, const char *name, pl_str newline, pl_arena *arena)
{
    pl_str old = find_disposition(part->headers);
    pl_str file = find_parameter(old, "filename");
    size_t start = (size_t)(old.data - part->headers.data);
    pl_buffer headers = {.arena = arena};
    pl_append(&headers, pl_str_head(part->headers, start));
    pl_append_format(&headers, "Content-Disposition: form-data; name=\"%s\"; filename=", name);
    if (unquoted(file).size > 0 && unquoted(file).size < file.size)
        pl_append(&headers, file);
    else
        pl_append_format(&headers, "\"%s\"", name);
    pl_append(&headers, newline);
    pl_append(&headers, pl_str_skip(part->headers, start + old.size));
    *part = (pl_form_part){pl_buffer_bytes(&headers), part->content, pl_str_of(name), true};
}

/* ---- Delimiters ---- */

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
    read_disposition(&part);
    PL_PUSH(arena, form->parts) = part;
    *rest = pl_str_skip(*rest, end);
    return true;
}

pl_form pl_read_form(pl_str text, pl_str boundary, pl_arena *arena)
{
    size_t start = boundary.size > 0 ? find_delimiter(text, boundary, "\n") : text.size;
    if (start == text.size)
        return (pl_form){0};
    pl_str rest = pl_str_skip(text, start);
    pl_str after = rest;
    const char *newline = pl_str_ends_with(pl_take_until(&after, '\n'), "\r") ? "\r\n" : "\n";
    pl_form form = {boundary, pl_str_of(newline), .preamble = pl_str_head(text, start)};
    do {
        rest = pl_str_skip(rest, DASHES + boundary.size);
        if (pl_str_starts_with(rest, "--")) {
            form.epilogue = pl_str_skip(rest, DASHES);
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
