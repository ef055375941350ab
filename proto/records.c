#include "proto/records.h"

#include "base/buffer.h"
#include "proto/foreign.h"
#include "proto/json/json.h"

enum {
    READ_AT_ONCE = 8 << 20, /* an input this small is not worth reading in steps */
    HEAD_SIZE = 160 << 10,  /* holds the first block of any zstd frame */
    PEEK_SIZE = 64,
};

static const char bom[] = "\xef\xbb\xbf";

static size_t prefix_at(const uint8_t *at)
{
    return (size_t)at[0] << 24 | (size_t)at[1] << 16 | (size_t)at[2] << 8 | at[3];
}

/* A length under 128 MiB starts like field 0, so it cannot be taken for protobuf. */
static pl_framing framing_of(pl_str head)
{
    /* Protobuf can start with a newline and a brace too: field 1, of 123 bytes. */
    if (pl_starts_like_json(head) && (head.data[0] != '\n' || pl_looks_like_text(head)))
        return PL_JSON_TEXTS;
    if (head.size <= PL_PREFIX_SIZE || head.data[0] >= 8 || prefix_at(head.data) == 0)
        return PL_UNFRAMED;
    pl_str content = {head.data + PL_PREFIX_SIZE, head.size - PL_PREFIX_SIZE};
    bool starts_like_otlp =
        content.data[0] == 0x0a || content.data[0] == 0x12 || content.data[0] == '{';
    return starts_like_otlp || pl_wrapper_of(content) ? PL_LENGTH_PREFIXED : PL_UNFRAMED;
}

static pl_str peek_inside(const pl_wrapper *wrapper, pl_str head, pl_codecs *codecs,
                          pl_arena *arena)
{
    pl_source packed = pl_memory_source(head);
    pl_source *source = pl_open_unwrapped(wrapper, codecs, &packed, arena);
    pl_reserve_window(source, PEEK_SIZE);
    pl_fill(source, PEEK_SIZE);
    return source->window;
}

pl_records pl_open_records(const pl_reader *reader, pl_source *source, size_t size_hint,
                           pl_codecs *codecs, pl_arena *arena)
{
    pl_records records = {.reader = *reader, .source = source, .size_hint = size_hint};
    if (size_hint > 0 && size_hint <= READ_AT_ONCE)
        pl_reserve_window(source, size_hint + 1);
    pl_fill(source, HEAD_SIZE);
    if (reader->format == PL_FORMAT_PPROF)
        return records;

    const pl_wrapper *wrapper = pl_wrapper_of(source->window);
    records.framing = framing_of(
        wrapper ? peek_inside(wrapper, source->window, codecs, reader->scratch) : source->window);
    records.reader.is_in_record = records.framing != PL_UNFRAMED;
    if (wrapper && records.framing != PL_UNFRAMED) {
        records.wrapper = wrapper;
        records.source = pl_open_unwrapped(wrapper, codecs, source, arena);
    }
    return records;
}

/* ---- JSON texts ---- */

enum {
    NO_BYTE = -1,
};

/* The byte at `index` of the record; NO_BYTE past the input's end or the limit. */
static inline int byte_at(pl_records *records, size_t index)
{
    pl_source *source = records->source;
    if (PL_UNLIKELY(index >= source->window.size) &&
        (index > records->reader.limits.size || !pl_fill(source, index + 1)))
        return NO_BYTE;
    return source->window.data[index];
}

static bool is_space(int c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static size_t skip_space(pl_records *records, size_t index)
{
    while (is_space(byte_at(records, index)))
        index++;
    return index;
}

static size_t find_line_end(pl_records *records, size_t index)
{
    while (byte_at(records, index) != NO_BYTE) {
        pl_str window = records->source->window;
        const uint8_t *found = memchr(window.data + index, '\n', window.size - index);
        if (found)
            return (size_t)(found - window.data);
        index = window.size;
    }
    return index;
}

static size_t skip_string(pl_records *records, size_t index)
{
    for (int c; (c = byte_at(records, index)) != NO_BYTE && c != '\n'; index++) {
        if (c == '"')
            return index + 1;
        index += c == '\\' && byte_at(records, index + 1) != NO_BYTE;
    }
    return index;
}

/* Follows the braces. A text that breaks off ends where a line opens another, so that one bad
 * record does not take the rest with it. */
static size_t find_closing_brace(pl_records *records, size_t index)
{
    size_t depth = 0;
    bool awaits_value = true;
    for (int c; (c = byte_at(records, index)) != NO_BYTE;) {
        if (c == '\n' && !awaits_value && byte_at(records, index + 1) == '{')
            break;
        index++;
        if (c == '"')
            index = skip_string(records, index);
        depth += c == '{';
        if (c == '}' && --depth == 0)
            break;
        if (!is_space(c))
            awaits_value = c == '[' || c == ',' || c == ':';
    }
    return index;
}

static size_t find_text_end(pl_records *records, size_t start)
{
    size_t line_end = find_line_end(records, start);
    size_t end = line_end;
    while (end > start && is_space(byte_at(records, end - 1)))
        end--;
    if (byte_at(records, start) != '{')
        return end;
    int next = byte_at(records, skip_space(records, line_end));
    bool is_one_line = byte_at(records, end - 1) == '}' &&
                       (next == '{' || next == NO_BYTE || next == (uint8_t)bom[0]);
    return is_one_line ? end : find_closing_brace(records, start);
}

static pl_str take_text(pl_records *records, pl_record *record)
{
    pl_fill(records->source, strlen(bom));
    size_t start =
        skip_space(records, pl_str_starts_with(records->source->window, bom) ? strlen(bom) : 0);
    size_t end = find_text_end(records, start);
    size_t stop = skip_space(records, end);
    if (records->count == 0 && byte_at(records, stop) == NO_BYTE)
        record->number = -1;

    const uint8_t *data = records->source->window.data;
    record->whole = (pl_str){data, stop};
    record->before = (pl_str){data, start};
    record->after = pl_str_between(data + end, data + stop);
    return pl_str_between(data + start, data + end);
}

/* ---- Records ---- */

static void end_with(pl_records *records, pl_record *record, pl_damage_kind kind,
                     const char *description)
{
    records->has_ended = true;
    record->whole = (pl_str){0};
    record->document = pl_damaged_document(&records->reader, kind, description);
}

static void end_over_limit(pl_records *records, pl_record *record)
{
    end_with(records, record, PL_DAMAGE_OVER_LIMIT,
             pl_format(records->reader.arena, "the record is larger than the limit of %zu bytes",
                       records->reader.limits.size));
    records->is_stream_judged = true;
}

static void read_text(pl_records *records, pl_record *record)
{
    pl_str text = take_text(records, record);
    record->offset += record->before.size;
    if (record->whole.size > records->reader.limits.size)
        end_over_limit(records, record);
    else if (text.size > 0)
        record->document = pl_read(&records->reader, text);
}

static void read_prefixed(pl_records *records, pl_record *record)
{
    pl_source *source = records->source;
    size_t size = pl_fill(source, PL_PREFIX_SIZE) ? prefix_at(source->window.data) : 0;
    if (size > records->reader.limits.size) {
        end_over_limit(records, record);
    } else if (!pl_fill(source, PL_PREFIX_SIZE + size)) {
        end_with(records, record, PL_DAMAGE_PAYLOAD_CUT,
                 pl_format(records->reader.arena, "the input ends %zu byte%s into a record",
                           source->window.size, pl_plural(source->window.size)));
    } else {
        record->whole = pl_str_head(source->window, PL_PREFIX_SIZE + size);
        record->offset += PL_PREFIX_SIZE;
        if (size > 0)
            record->document =
                pl_read(&records->reader, (pl_str){source->window.data + PL_PREFIX_SIZE, size});
    }
}

static void read_whole(pl_records *records, pl_record *record)
{
    size_t beyond = records->reader.limits.size + 1;
    if (records->size_hint > 0)
        pl_reserve_window(records->source, PL_MIN(records->size_hint + 1, beyond));
    pl_fill(records->source, beyond);
    records->has_ended = true;
    record->number = -1;
    record->whole = records->source->window;
    record->document = pl_read(&records->reader, record->whole);
}

/* Makes a record of the way that the stream ended, if it ended badly. */
static bool judge_stream(pl_records *records, pl_record *record)
{
    pl_source *source = records->source;
    if (!records->wrapper || records->is_stream_judged || source->state == PL_STREAM_WHOLE)
        return false;
    records->is_stream_judged = records->has_ended = true;
    *record = (pl_record){.number = -1, .document = PL_NEW(records->reader.arena, pl_document, 1)};
    pl_note_stream(&records->reader, record->document, records->wrapper->name,
                   pl_close_unwrapped(source));
    return true;
}

bool pl_next_record(pl_records *records, pl_record *record)
{
    pl_reader *reader = &records->reader;
    pl_source *source = records->source;
    if (records->has_ended && records->framing == PL_UNFRAMED)
        return false;
    pl_arena_clear(reader->arena);
    pl_arena_clear(reader->payload);
    pl_arena_clear(reader->model);
    pl_arena_clear(reader->scratch);

    if (records->last_size > 0)
        pl_consume(source, records->last_size);
    records->last_size = 0;
    *record = (pl_record){.number = records->count, .offset = source->position};
    if (records->framing == PL_UNFRAMED)
        read_whole(records, record);
    else if (records->has_ended || !pl_fill(source, 1))
        return judge_stream(records, record);
    else if (records->framing == PL_JSON_TEXTS)
        read_text(records, record);
    else
        read_prefixed(records, record);

    records->last_size = record->whole.size;
    pl_document *document = record->document;
    /* A record that a broken stream cuts short is only an echo of that. */
    bool is_last = records->has_ended || record->whole.size == source->window.size;
    if (is_last && !pl_is_whole(source->state) && judge_stream(records, record))
        return true;
    if (records->count++ == 0 && document && document->damage[PL_DAMAGE_FOREIGN].count > 0)
        records->has_ended = records->is_stream_judged = true;
    if (document && document->layout && !document->is_layout_guessed)
        reader->likely_layout = document->layout;
    if (document && document->layer_count > 0)
        record->offset = 0;
    return true;
}
