/* Multipart forms (RFC 7578). The boundary is read off the body, which is often saved alone. */
#include "base/utf8.h"
#include "wrap/envelope.h"
#include "wrap/lines.h"

enum {
    LONGEST_PREAMBLE = 1024,
    LONGEST_DELIMITER = 2 + 70,
};

/* Takes all up to the first part off `rest`. Returns the delimiter; empty if there is none. */
static pl_str take_opening(pl_str *rest)
{
    pl_str head = pl_str_head(pl_skip_space(*rest), LONGEST_PREAMBLE);
    for (pl_str line; pl_take_line(&head, &line);) {
        for (size_t i = 0; i < line.size; i++)
            if (line.data[i] < ' ')
                return (pl_str){0};
        if (line.size > 2 && line.size <= LONGEST_DELIMITER && pl_str_starts_with(line, "--") &&
            pl_starts_in_any_case(head, "content-")) {
            *rest = pl_str_skip(*rest, (size_t)(head.data - rest->data));
            return line;
        }
    }
    return (pl_str){0};
}

/* Where the next line that is a delimiter starts; the size of `rest` if none does. */
static size_t find_delimiter(pl_str rest, pl_str delimiter)
{
    for (pl_str line = rest; line.size > 0;) {
        if (pl_str_equal(pl_str_head(line, delimiter.size), delimiter)) {
            pl_str after = pl_str_skip(line, delimiter.size);
            if (after.size == 0 || after.data[0] == '-' || pl_is_space(after.data[0]))
                return rest.size - line.size;
        }
        const uint8_t *end = memchr(line.data, '\n', line.size);
        line = pl_str_skip(line, end ? (size_t)(end - line.data) + 1 : line.size);
    }
    return rest.size;
}

static pl_str name_of_part(pl_str headers)
{
    pl_str value = pl_header_value(headers, "content-disposition");
    for (; value.size > 0; value = pl_str_skip(value, 1)) {
        pl_str name = value.data[0] == ';' ? pl_skip_space(pl_str_skip(value, 1)) : (pl_str){0};
        if (!pl_starts_in_any_case(name, "name="))
            continue;
        name = pl_str_skip(name, strlen("name=") + pl_starts_in_any_case(name, "name=\""));
        size_t size = 0;
        while (size < name.size && name.data[size] != '"' && name.data[size] != ';')
            size++;
        return pl_str_head(name, size);
    }
    return (pl_str){0};
}

static pl_parcel read_part(pl_str part, pl_arena *arena)
{
    pl_str headers;
    if (!pl_take_headers(&part, &headers))
        part.size = 0;
    pl_str name = name_of_part(headers);
    return (pl_parcel){
        .bytes = part,
        .origin = pl_format(arena, "the form's part \"%s\"", pl_excerpt(arena, name)),
        /* Pyroscope's old clients send the last upload again, for the server to subtract. */
        .is_aside = pl_str_is(name, "prev_profile"),
    };
}

/* Takes a form's parts, and its closing delimiter, off `rest`. */
static void take_parts(pl_str *rest, pl_str delimiter, pl_parcels *parts, pl_arena *arena)
{
    /* The newline before a delimiter belongs to it, and is like the one after the first. */
    size_t newline = rest->data[-2] == '\r' ? 2 : 1;
    for (bool is_last = false; !is_last;) {
        size_t end = find_delimiter(*rest, delimiter);
        bool is_cut = end == rest->size;
        pl_parcel part =
            read_part(pl_str_head(*rest, end - (is_cut ? 0 : PL_MIN(end, newline))), arena);
        part.cut = is_cut ? "the form ends before its closing boundary" : NULL;
        PL_PUSH(arena, *parts) = part;

        *rest = pl_str_skip(*rest, end + delimiter.size);
        pl_str ignored;
        is_last = is_cut || pl_str_starts_with(*rest, "-") || !pl_take_line(rest, &ignored);
    }
    *rest = pl_skip_space(pl_str_skip(*rest, strlen("--")));
}

static pl_parcels open_forms(const pl_parcel *outer, pl_arena *arena)
{
    pl_parcels parts = {0};
    pl_str rest = outer->bytes;
    for (pl_str delimiter; (delimiter = take_opening(&rest)).size > 0;)
        take_parts(&rest, delimiter, &parts, arena);
    if (parts.count > 0 && rest.size > 0)
        PL_PUSH(arena, parts) = (pl_parcel){.bytes = rest, .origin = "what follows the form"};
    return parts;
}

const pl_envelope pl_multipart = {"multipart", false, open_forms};
