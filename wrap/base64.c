/* Base64 as people save it: in lines, in quotes with JSON's escapes, as a data URL, between PEM's
 * markers as certutil writes it, or several blocks in a row. */
#include "base/base64.h"

#include "wrap/envelope.h"
#include "wrap/lines.h"

enum {
    SHORTEST = 12,
    LONGEST_MEDIA_TYPE = 128,
};

static bool is_digit(int c)
{
    return pl_is_letter(c) || pl_is_digit(c) || c == '+' || c == '/' || c == '-' || c == '_';
}

/* How many bytes at the start of `text` stand between two blocks; 0 if none do. */
static size_t separator_size(pl_str text)
{
    pl_str rest = text;
    pl_str line;
    if (pl_str_starts_with(text, "-----BEGIN ") || pl_str_starts_with(text, "-----END "))
        return pl_take_line(&rest, &line) ? text.size - rest.size : text.size;
    if (pl_str_starts_with(text, "data:")) {
        const uint8_t *comma = memchr(text.data, ',', PL_MIN(text.size, LONGEST_MEDIA_TYPE));
        return comma ? (size_t)(comma - text.data) + 1 : 0;
    }
    if (pl_starts_in_any_case(text, "\\u003d"))
        return strlen("\\u003d");
    return text.data[0] == '=' || text.data[0] == '"' || text.data[0] == '\'';
}

/* The same for bytes that stand between two digits of one block. */
static size_t filler_size(pl_str text)
{
    if (pl_str_starts_with(text, "\\n") || pl_str_starts_with(text, "\\r"))
        return 2;
    return pl_is_space(text.data[0]) || pl_str_starts_with(text, "\\/");
}

typedef struct decoding {
    pl_buffer digits; /* of the block in hand */
    pl_buffer content;
    pl_parcel parcel;
} decoding;

static void end_block(decoding *d)
{
    if (d->digits.size == 0)
        return;
    if (d->digits.size % 4 == 1) {
        d->parcel.cut = "the base64 text ends inside a byte";
        d->digits.size--;
    }
    if (d->content.size > 0)
        PL_PUSH(d->content.arena, d->parcel.seams) = d->content.size;
    pl_decode_base64(&d->content, pl_buffer_bytes(&d->digits));
    d->digits.size = 0;
}

/* Returns false at a byte that has no place in base64. With `d` NULL it only looks. */
static bool scan(pl_str text, decoding *d)
{
    while (text.size > 0) {
        size_t size = separator_size(text);
        if (size > 0 && d)
            end_block(d);
        if (size == 0)
            size = filler_size(text);
        if (size == 0) {
            while (size < text.size && is_digit(text.data[size]))
                size++;
            if (size == 0)
                return false;
            if (d)
                pl_append(&d->digits, pl_str_head(text, size));
        }
        text = pl_str_skip(text, size);
    }
    return true;
}

static pl_parcels open_text(const pl_parcel *outer, pl_arena *arena)
{
    pl_str text = pl_skip_space(outer->bytes);
    if (text.size < SHORTEST || !scan(text, NULL))
        return (pl_parcels){0};

    decoding d = {.digits = {.arena = arena}, .content = {.arena = arena}};
    pl_buffer_reserve(&d.digits, text.size);
    scan(text, &d);
    end_block(&d);
    d.parcel.bytes = pl_buffer_bytes(&d.content);
    return pl_one_parcel(d.parcel, arena);
}

const pl_envelope pl_base64 = {"base64", true, open_text};
