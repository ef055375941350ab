/* The content type of a form, and the headers of its parts. */
#include "wrap/form.h"
#include "wrap/lines.h"

#define DISPOSITION "content-disposition:"
#define NOT_IN_TOKENS "()<>@,;:\\\"/[]?= "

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

static bool is_value(pl_str written)
{
    return unquoted(written).size < written.size || is_token(written);
}

pl_str pl_declared_boundary(pl_str content_type)
{
    pl_str value = find_parameter(content_type, "boundary");
    return is_value(value) ? unquoted(value) : (pl_str){0};
}

pl_str pl_type_of_form(pl_str boundary, pl_arena *arena)
{
    const char *quote = is_token(boundary) ? "" : "\"";
    return pl_str_of(pl_format(arena, "multipart/form-data; boundary=%s%.*s%s", quote,
                               (int)boundary.size, (const char *)boundary.data, quote));
}

/* A line of nothing but blanks ends the headers. */
static bool continues_header(pl_str rest)
{
    return (pl_str_starts_with(rest, " ") || pl_str_starts_with(rest, "\t")) &&
           pl_trim(rest).size > 0;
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
    while (continues_header(rest));
    return pl_str_between(start, rest.data);
}

static bool has_sound_parameters(pl_str header)
{
    for (take_parameter(&header); pl_trim(header).size > 0;) {
        pl_str value = take_parameter(&header);
        pl_str name = pl_trim(pl_take_until(&value, '='));
        value = pl_trim(value);
        if (name.size == 0 || !is_token(name) || value.size == 0 || !is_value(value))
            return false;
    }
    return true;
}

/* Go lets a name have spaces, but not the first line start with one. */
static bool are_headers(pl_str headers)
{
    if (continues_header(headers))
        return false;
    for (pl_str line; pl_take_line(&headers, &line) && line.size > 0;) {
        bool is_continued = line.data[0] == ' ' || line.data[0] == '\t';
        pl_str rest = line;
        pl_str name = pl_take_until(&rest, ':');
        if (!is_continued && name.size == line.size)
            return false;
        while (!is_continued && name.size > 0)
            if (!is_token(pl_take_until(&name, ' ')))
                return false;
    }
    return true;
}

bool pl_read_part_headers(pl_form_part *part)
{
    pl_str value = pl_trim(pl_str_skip(find_disposition(part->headers), strlen(DISPOSITION)));
    pl_str rest = value;
    if (pl_is_in_any_case(pl_trim(take_parameter(&rest)), "form-data") &&
        has_sound_parameters(value))
        part->name = unquoted(find_parameter(value, "name"));
    part->is_file = unquoted(find_parameter(value, "filename")).size > 0 ||
                    find_parameter(value, "filename*").size > 0;
    return are_headers(part->headers);
}

void pl_make_file_part(pl_form_part *part, const char *name, pl_str newline, pl_arena *arena)
{
    pl_str old = find_disposition(part->headers);
    pl_str file = part->name.size > 0 ? find_parameter(old, "filename") : (pl_str){0};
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
