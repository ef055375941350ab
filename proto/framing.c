#include "proto/framing.h"

#include "proto/foreign.h"
#include "proto/json/json.h"
#include "wrap/codec.h"
#include "wrap/lines.h"

static const char bom[] = "\xef\xbb\xbf";

/* ---- Lengths ---- */

/* Whether a record of that size is a run of messages, as far as `content` shows it. */
static bool holds_messages(pl_str content, size_t size)
{
    pl_str rest = pl_str_head(content, size);
    for (pl_wire_field field; rest.size > 0;) {
        bool is_whole = pl_take_field(&rest, &field);
        if (field.type != PL_WIRE_BYTES || field.number == 0)
            return false;
        if (!is_whole)
            return content.size < size && field.value < size;
    }
    return true;
}

/* A gRPC frame has a flag before its length, so its last byte of length can pass for a tag. */
static bool is_like_grpc(pl_str head)
{
    pl_str message = pl_str_skip(head, 1 + PL_PREFIX_SIZE);
    pl_str record = pl_str_skip(head, PL_PREFIX_SIZE);
    if (head.data[0] > 1 || message.size == 0 || pl_wrapper_of(record) || pl_records_fit(head))
        return false;
    if (record.data[0] == '{')
        return !pl_is_otlp_json(record);
    return pl_read_big_endian32(head.data + 1) == message.size || pl_wrapper_of(message) ||
           (message.data[0] < 0x80 && !holds_messages(record, pl_read_big_endian32(head.data)));
}

/* A length under 128 MiB starts like field 0, so it cannot be taken for protobuf. */
pl_framing pl_framing_of(pl_str head)
{
    /* Protobuf can start with a newline and a brace too: field 1, of 123 bytes. */
    if (pl_starts_like_json(head) && (head.data[0] != '\n' || pl_looks_like_text(head)))
        return PL_JSON_TEXTS;
    if (head.size <= PL_PREFIX_SIZE || head.data[0] >= 8 || pl_read_big_endian32(head.data) == 0)
        return PL_UNFRAMED;
    pl_str content = pl_str_skip(head, PL_PREFIX_SIZE);
    bool starts_like_otlp =
        content.data[0] == 0x0a || content.data[0] == 0x12 || content.data[0] == '{';
    return (starts_like_otlp || pl_wrapper_of(content)) && !is_like_grpc(head) ? PL_LENGTH_PREFIXED
                                                                               : PL_UNFRAMED;
}

bool pl_records_fit(pl_str bytes)
{
    while (bytes.size >= PL_PREFIX_SIZE &&
           pl_read_big_endian32(bytes.data) <= bytes.size - PL_PREFIX_SIZE)
        bytes = pl_str_skip(bytes, PL_PREFIX_SIZE + pl_read_big_endian32(bytes.data));
    return bytes.size == 0;
}

/* ---- JSON texts ---- */

enum {
    NO_BYTE = -1,
};

typedef struct finder {
    pl_source *source;
    size_t limit;
    bool is_over_limit;
} finder;

/* The byte at `index` of the record; NO_BYTE past the input's end or the limit. */
static inline int byte_at(finder *f, size_t index)
{
    pl_source *source = f->source;
    if (PL_UNLIKELY(index >= source->window.size)) {
        f->is_over_limit |= index > f->limit;
        if (index > f->limit || !pl_fill(source, index + 1))
            return NO_BYTE;
    }
    return source->window.data[index];
}

static size_t skip_space(finder *f, size_t index)
{
    while (pl_is_space(byte_at(f, index)))
        index++;
    return index;
}

static size_t find_line_end(finder *f, size_t index)
{
    while (byte_at(f, index) != NO_BYTE) {
        pl_str window = f->source->window;
        const uint8_t *found = memchr(window.data + index, '\n', window.size - index);
        if (found)
            return (size_t)(found - window.data);
        index = window.size;
    }
    return index;
}

static size_t skip_string(finder *f, size_t index)
{
    for (int c; (c = byte_at(f, index)) != NO_BYTE && c != '\n'; index++) {
        if (c == '"')
            return index + 1;
        index += c == '\\' && byte_at(f, index + 1) != NO_BYTE;
    }
    return index;
}

/* Follows the braces. A text that breaks off ends where a line opens another, so that one bad
 * record does not take the rest with it. */
static size_t find_closing_brace(finder *f, size_t index)
{
    size_t depth = 0;
    bool awaits_value = true;
    for (int c; (c = byte_at(f, index)) != NO_BYTE;) {
        if (c == '\n' && !awaits_value && byte_at(f, index + 1) == '{')
            break;
        index++;
        if (c == '"')
            index = skip_string(f, index);
        depth += c == '{';
        if (c == '}' && --depth == 0)
            break;
        if (!pl_is_space(c))
            awaits_value = c == '[' || c == ',' || c == ':';
    }
    return index;
}

static size_t find_text_end(finder *f, size_t start)
{
    size_t line_end = find_line_end(f, start);
    if (f->is_over_limit)
        return line_end;
    size_t end = line_end;
    while (end > start && pl_is_space(byte_at(f, end - 1)))
        end--;
    if (byte_at(f, start) != '{')
        return end;
    int next = byte_at(f, skip_space(f, line_end));
    bool is_one_line =
        byte_at(f, end - 1) == '}' && (next == '{' || next == NO_BYTE || next == (uint8_t)bom[0]);
    if (f->is_over_limit)
        return end;
    return is_one_line ? end : find_closing_brace(f, start);
}

pl_text_extent pl_find_text(pl_source *source, size_t limit, bool follows_braces)
{
    finder *f = &(finder){source, limit, false};
    pl_fill(source, strlen(bom));
    size_t start = skip_space(f, pl_str_starts_with(source->window, bom) ? strlen(bom) : 0);
    size_t end = follows_braces && byte_at(f, start) == '{' ? find_closing_brace(f, start)
                                                            : find_text_end(f, start);
    size_t stop = f->is_over_limit ? source->window.size : skip_space(f, end);
    return (pl_text_extent){start, end, stop, byte_at(f, stop) == NO_BYTE};
}
