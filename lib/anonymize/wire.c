/* Protobuf, however damaged. Tags and numbers are copied, and lengths stay as they were written
 * unless their content has changed in size. */
#include "lib/anonymize/rewriter.h"

enum {
    DEEPEST = 1024, /* messages, which is more than any limit on values allows */
    SHORTEST_TEXT = 6,
};

typedef struct walk {
    pl_rewriter *r;
    pl_buffer *out;
    size_t depth;
    bool is_doubtful;
} walk;

static void rewrite_message(walk w, const pl_message *message, pl_str bytes, bool is_cut);

/* ---- Text where numbers should be ---- */

static bool is_of_a_name(uint8_t byte)
{
    uint8_t lower = byte | 0x20;
    return (lower >= 'a' && lower <= 'z') || (byte >= '-' && byte <= ':') || byte == '_' ||
           byte == ' ';
}

/* Indices in that range mostly rise or fall by one, as they were handed out. */
static bool reads_as_text(pl_str run)
{
    size_t steps = 0;
    for (size_t i = 1; i < run.size; i++)
        steps += run.data[i] + 1 >= run.data[i - 1] && run.data[i] <= run.data[i - 1] + 1;
    return run.size >= SHORTEST_TEXT && 2 * steps < run.size;
}

/* Each such run becomes its first number, over and over. */
static void flatten_text(pl_rewriter *r, uint8_t *numbers, size_t size)
{
    for (size_t start = 0, end = 0; start < size; start = ++end) {
        while (end < size && is_of_a_name(numbers[end]))
            end++;
        if (reads_as_text((pl_str){numbers + start, end - start})) {
            memset(numbers + start, numbers[start], end - start);
            r->done.blanked_bytes += end - start;
        }
    }
}

static void put_numbers(walk w, pl_str numbers, bool is_suspect)
{
    pl_append(w.out, numbers);
    if (is_suspect && numbers.size > 0)
        flatten_text(w.r, w.out->data + w.out->size - numbers.size, numbers.size);
}

/* ---- Fields ---- */

/* It is as long as it was, and as unfinished. */
static void put_blank_varint(walk w, pl_str varint)
{
    for (size_t i = 0; i < varint.size; i++) {
        uint8_t byte = (varint.data[i] & 0x80) | (i == 0 && varint.data[i] != 0);
        pl_append(w.out, (pl_str){&byte, 1});
    }
    w.r->done.blanked_bytes += varint.size;
}

/* It is padded to the size that it had, so that the ends of compressed members still fit. */
static void put_label_number(walk w, const pl_wire_field *wire, size_t size)
{
    uint8_t bytes[PL_LONGEST_VARINT] = {0};
    if (wire->type == PL_WIRE_FIXED64) {
        uint64_t bits = pl_read_fixed64(wire->content);
        uint64_t stand_in = pl_number_for(w.r, bits);
        if (stand_in != bits)
            memcpy(&bits, &(double){(double)stand_in}, sizeof bits);
        pl_write_fixed64(bytes, bits);
    } else {
        const uint8_t *end = pl_write_varint(bytes, pl_number_for(w.r, wire->value));
        size = PL_MAX(size, (size_t)(end - bytes));
        for (size_t i = 0; i + 1 < PL_MIN(size, sizeof bytes); i++)
            bytes[i] |= 0x80;
    }
    pl_append(w.out, (pl_str){bytes, size});
}

/* `field` is NULL if the message has none of that number and type. */
static void put_content(walk w, const pl_field *field, pl_str content, bool is_cut, bool is_suspect)
{
    if (!field || w.depth == DEEPEST) {
        pl_put_filler(w.r, w.out, content.size);
    } else if (field->message) {
        w.depth++;
        rewrite_message(w, field->message, content, is_cut);
    } else if (pl_is_run(field)) {
        put_numbers(w, content, is_suspect || field->column == PL_COMMENT_TEXT);
    } else {
        pl_put_field_text(w.r, w.out, field, content);
    }
}

/* Puts `length` in place of the `size` bytes at `start`. */
static void replace_length(pl_buffer *out, size_t start, size_t size, uint64_t length)
{
    uint8_t varint[PL_LONGEST_VARINT];
    size_t new_size = (size_t)(pl_write_varint(varint, length) - varint);
    uint8_t *end = pl_buffer_reserve(out, new_size);
    uint8_t *at = out->data + start;
    memmove(at + new_size, at + size, (size_t)(end - at) - size);
    memcpy(at, varint, new_size);
    out->size = out->size + new_size - size;
}

/* `value` is all after the tag. */
static void put_delimited(walk w, const pl_field *field, pl_str value, bool is_suspect)
{
    const uint8_t *at = value.data;
    const uint8_t *end = at + value.size;
    uint64_t length = 0;
    if (pl_read_varint(&at, end, &length) != PL_WIRE_OK) {
        put_blank_varint(w, pl_str_between(value.data, at));
        pl_put_blanked(w.r, w.out, pl_str_between(at, end));
        return;
    }
    pl_str content = pl_str_between(at, end);
    size_t start = w.out->size;
    size_t length_size = value.size - content.size;
    pl_append(w.out, pl_str_head(value, length_size));
    bool is_cut = length > content.size;
    put_content(w, field, content, is_cut, is_suspect || is_cut);
    size_t size = w.out->size - start - length_size;
    if (size != content.size)
        replace_length(w.out, start, length_size, pl_adjusted(length, content.size, size));
}

static const pl_field *field_for(const pl_message *message, const pl_wire_field *wire)
{
    const pl_field *field = pl_field_of(message, wire->number);
    return field->kind != PL_FIELD_UNKNOWN && pl_field_takes(field, wire->type) ? field : NULL;
}

/* Takes a field off `rest`: all of that, if the field cannot be read. */
static void rewrite_field(walk w, const pl_message *message, pl_str *rest, bool is_suspect)
{
    const uint8_t *start = rest->data;
    const uint8_t *limit = start + rest->size;
    const uint8_t *end = start;
    pl_wire_field wire;
    pl_wire_status status = pl_read_field(&end, limit, &wire);
    const uint8_t *after_tag = start;
    uint64_t tag;
    bool has_tag = pl_read_varint(&after_tag, limit, &tag) == PL_WIRE_OK;
    pl_str value = pl_str_between(after_tag, status == PL_WIRE_OK ? end : limit);
    *rest = pl_str_between(value.data + value.size, limit);

    const pl_field *field = has_tag ? field_for(message, &wire) : NULL;
    if (field && status == PL_WIRE_OK && pl_drops_field(w.r, field))
        return;
    if (has_tag)
        pl_append(w.out, pl_str_between(start, after_tag));
    else
        put_blank_varint(w, pl_str_between(start, after_tag));

    if (has_tag && wire.type == PL_WIRE_BYTES) {
        put_delimited(w, field, value, is_suspect);
    } else if (field && status == PL_WIRE_OK && pl_is_label_number(field)) {
        put_label_number(w, &wire, value.size);
    } else if (field && status == PL_WIRE_OK) {
        put_numbers(w, value, is_suspect);
    } else if (has_tag && wire.type == PL_WIRE_VARINT) {
        put_blank_varint(w, pl_str_between(after_tag, end));
        pl_put_blanked(w.r, w.out, pl_str_skip(value, (size_t)(end - after_tag)));
    } else {
        pl_put_blanked(w.r, w.out, value);
    }
}

/* Whether it has only fields of the schema, so that it is unlikely to be a string whose tag or
 * length was damaged. */
static bool is_sound(const pl_message *message, pl_str bytes, bool is_cut)
{
    for (pl_wire_field wire; pl_take_field(&bytes, &wire);)
        if (!field_for(message, &wire))
            return false;
    return bytes.size == 0 || is_cut;
}

static void rewrite_message(walk w, const pl_message *message, pl_str bytes, bool is_cut)
{
    bool is_suspect = w.is_doubtful || !is_sound(message, bytes, is_cut);
    while (bytes.size > 0)
        rewrite_field(w, message, &bytes, is_suspect);
}

void pl_rewrite_wire(pl_rewriter *r, pl_buffer *out, const pl_message *message, pl_str bytes,
                     bool is_doubtful)
{
    rewrite_message((walk){r, out, 0, is_doubtful}, message, bytes, true);
}
