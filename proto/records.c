#include "proto/records.h"

#include "base/buffer.h"
#include "proto/payload.h"
#include "wrap/mangling.h"

enum {
    READ_AT_ONCE = 8 << 20, /* an input this small is not worth reading in steps */
    HEAD_SIZE = 160 << 10,  /* holds the first block of any zstd frame */
    GLANCE_SIZE = 64,
    PEEK_SIZE = 4 << 10,
    MAGIC_SIZE = 4,
};

/* ---- Opening ---- */

static pl_framing framing_inside(const pl_wrapper *wrapper, pl_str head, pl_codecs *codecs,
                                 pl_arena *arena)
{
    pl_source packed = pl_memory_source(head);
    pl_source *source = pl_open_unwrapped(wrapper, codecs, &packed, arena);
    pl_reserve_window(source, GLANCE_SIZE);
    pl_fill(source, GLANCE_SIZE);
    if (pl_framing_of(source->window) == PL_UNFRAMED)
        return PL_UNFRAMED;
    pl_fill(source, PEEK_SIZE);
    return pl_framing_of(source->window);
}

static void unpack_stream(pl_records *records, const pl_wrapper *wrapper, pl_source *packed)
{
    records->stream = wrapper;
    records->source = pl_open_unwrapped(wrapper, records->codecs, packed, records->arena);
    if (records->outer.layer_count < PL_MOST_LAYERS)
        records->outer.layers[records->outer.layer_count++] = wrapper->name;
}

/* Records that are plain, or in one layer of compression, need never be in memory together. */
static bool open_stream(pl_records *records)
{
    pl_str head = records->source->window;
    const pl_wrapper *wrapper = pl_wrapper_of(head);
    pl_framing framing =
        wrapper ? framing_inside(wrapper, head, records->codecs, records->reader.scratch)
                : pl_framing_of(head);
    if (framing == PL_UNFRAMED || pl_may_be_mangled(pl_str_head(head, PEEK_SIZE)))
        return false;
    records->framing = framing;
    if (wrapper)
        unpack_stream(records, wrapper, records->source);
    return true;
}

static void open_in_memory(pl_records *records, size_t size_hint)
{
    const pl_reader *reader = &records->reader;
    size_t beyond = reader->limits.size + 1;
    if (size_hint > 0)
        pl_reserve_window(records->source, PL_MIN(size_hint + 1, beyond));
    pl_fill(records->source, beyond);

    pl_pieces pieces = pl_peel(reader, pl_bare_piece(records->source->window));
    const pl_document *first = &pieces.items[0].document;
    if (pieces.count == 1 && reader->format != PL_FORMAT_PPROF && pl_has_payload(first))
        records->framing = pl_framing_of(first->payload);
    /* Other JSON, such as a server's error, is described as a whole. */
    if (records->framing == PL_JSON_TEXTS &&
        pl_recognise_payload(reader, first->payload) == PL_FOREIGN_PAYLOAD)
        records->framing = PL_UNFRAMED;
    if (records->framing == PL_UNFRAMED) {
        records->parts = pl_find_parts(reader, pieces, records->arena);
        records->framing = records->parts.only ? PL_UNFRAMED : PL_PARTS;
        records->outer = records->parts.note;
        return;
    }
    pl_arena_absorb(records->arena, reader->payload);
    records->source = PL_NEW(records->arena, pl_source, 1);
    *records->source = pl_memory_source(first->payload);
    records->outer = *first;
    records->outer.payload = (pl_str){0};
}

void pl_open_records(pl_records *records, const pl_reader *reader, pl_source *source,
                     size_t size_hint, pl_codecs *codecs, pl_arena *arena)
{
    *records = (pl_records){.reader = *reader, .arena = arena, .source = source, .codecs = codecs};
    if (size_hint > 0 && size_hint <= READ_AT_ONCE)
        pl_reserve_window(source, size_hint + 1);
    pl_fill(source, HEAD_SIZE);
    if (reader->format == PL_FORMAT_PPROF || !open_stream(records))
        open_in_memory(records, size_hint);
    records->reader.is_in_record =
        records->framing == PL_JSON_TEXTS || records->framing == PL_LENGTH_PREFIXED;
}

/* ---- Records ---- */

static void end_over_limit(pl_records *records, pl_record *record)
{
    records->has_ended = records->is_input_judged = true;
    record->whole = (pl_str){0};
    record->document = pl_damaged_document(
        &records->reader, PL_DAMAGE_OVER_LIMIT,
        pl_format(records->reader.arena, "the record is larger than the limit of %zu bytes",
                  records->reader.limits.size));
}

static void read_text(pl_records *records, pl_record *record)
{
    pl_text_extent text = pl_find_text(records->source, records->reader.limits.size);
    const uint8_t *data = records->source->window.data;
    if (records->count == 0 && text.is_last)
        record->number = -1;
    record->whole = (pl_str){data, text.stop};
    record->before = (pl_str){data, text.start};
    record->after = pl_str_between(data + text.end, data + text.stop);
    record->offset += text.start;
    if (text.stop > records->reader.limits.size)
        end_over_limit(records, record);
    else if (text.end > text.start)
        record->document =
            pl_read(&records->reader, pl_str_between(data + text.start, data + text.end));
}

static void read_prefixed(pl_records *records, pl_record *record)
{
    pl_source *source = records->source;
    size_t size = pl_fill(source, PL_PREFIX_SIZE) ? pl_read_big_endian32(source->window.data) : 0;
    if (size > records->reader.limits.size) {
        end_over_limit(records, record);
        return;
    }

    bool is_whole = pl_fill(source, PL_PREFIX_SIZE + size);
    record->whole = pl_str_head(source->window, PL_PREFIX_SIZE + size);
    record->offset += PL_PREFIX_SIZE;
    pl_str content = pl_str_skip(record->whole, PL_PREFIX_SIZE);
    if (is_whole) {
        record->document = size > 0 ? pl_read(&records->reader, content) : NULL;
        return;
    }
    pl_piece cut = pl_bare_piece(content);
    pl_note_fault(&cut.document, PL_DAMAGE_STREAM_CUT,
                  pl_format(records->reader.arena, "the input ends %zu byte%s into a record",
                            record->whole.size, pl_plural(record->whole.size)));
    record->document = pl_read_piece(&records->reader, pl_peel(&records->reader, cut).items);
}

/* Notes how the stream has ended, once it has. */
static void close_stream(pl_records *records)
{
    if (records->stream)
        pl_note_stream(&records->reader, &records->outer, records->stream->name,
                       pl_close_unwrapped(records->source), records->arena);
    records->stream = NULL;
}

/* Whether there is another record. A stream of another kind may follow the first. */
static bool has_more(pl_records *records)
{
    while (!records->has_ended && !pl_fill(records->source, 1)) {
        pl_source *packed = records->source->inner;
        bool goes_on = records->stream && records->source->state == PL_STREAM_TRAILING_BYTES;
        const pl_wrapper *next =
            goes_on && pl_fill(packed, MAGIC_SIZE) ? pl_wrapper_of(packed->window) : NULL;
        if (next) {
            unpack_stream(records, next, packed);
        } else if (goes_on && pl_framing_of(packed->window) == records->framing) {
            records->stream = NULL;
            records->source = packed;
            pl_note_fault(&records->outer, PL_DAMAGE_TRAILING_BYTES,
                          "the compressed records are followed by plain ones");
        } else {
            records->has_ended = true;
        }
    }
    return !records->has_ended;
}

/* Makes a record of what is wrong with the input as a whole. */
static bool judge_input(pl_records *records, pl_record *record)
{
    if (records->is_input_judged)
        return false;
    records->is_input_judged = true;
    close_stream(records);
    pl_document *outer = &records->outer;
    outer->has_siblings = records->count > 0;
    if (records->reader.likely_layout)
        outer->format = PL_FORMAT_OTLP;
    if (records->framing == PL_JSON_TEXTS)
        outer->text = pl_str_of("");
    *record = (pl_record){.number = -1, .document = outer, .is_about_input = true};
    return true;
}

static bool is_cut(const pl_document *document)
{
    return pl_has_damage(document, PL_DAMAGE_STREAM_CUT) ||
           pl_has_damage(document, PL_DAMAGE_JSON_CUT);
}

/* Whether the last record is only an echo of a broken stream. If some of it can be saved, it is the
 * stream's fault that goes instead. */
static bool is_echo(pl_records *records, pl_document *document)
{
    close_stream(records);
    pl_damage *cut = &records->outer.damage[PL_DAMAGE_STREAM_CUT];
    if (!pl_is_stream_broken(&records->outer) || (document->dataset_count > 0 && !is_cut(document)))
        return false;
    if (cut->count == 0 || document->dataset_count == 0)
        return true;
    document->damage[PL_DAMAGE_STREAM_CUT] = *cut;
    cut->count = 0;
    return false;
}

static bool next_framed(pl_records *records, pl_record *record)
{
    pl_consume(records->source, records->last_size);
    records->last_size = 0;
    if (!has_more(records))
        return judge_input(records, record);

    pl_source *source = records->source;
    *record = (pl_record){.number = records->count, .offset = source->position};
    if (records->framing == PL_JSON_TEXTS)
        read_text(records, record);
    else
        read_prefixed(records, record);
    records->last_size = record->whole.size;
    pl_document *document = record->document;
    if (!document) {
        records->count++;
        return true;
    }

    bool is_last = source->has_ended && record->whole.size == source->window.size;
    if (is_last && source->state != PL_STREAM_TRAILING_BYTES && is_echo(records, document))
        return judge_input(records, record);
    document->has_siblings = records->count > 0 || !is_last;
    if (records->count++ == 0 && pl_has_damage(document, PL_DAMAGE_FOREIGN))
        records->has_ended = records->is_input_judged = true;
    if (document->layout && !document->is_layout_guessed)
        records->reader.likely_layout = document->layout;
    if (document->layer_count > 0)
        record->offset = 0;
    return true;
}

static bool next_part(pl_records *records, pl_record *record)
{
    if (judge_input(records, record))
        return true;
    if ((size_t)records->count == records->parts.list.count)
        return false;
    const pl_piece *part = &records->parts.list.items[records->count];
    *record = (pl_record){.document = pl_read_piece(&records->reader, part),
                          .number = records->count++,
                          .offset = part->offset};
    return true;
}

bool pl_next_record(pl_records *records, pl_record *record)
{
    if (records->framing == PL_UNFRAMED) {
        if (!records->has_ended)
            *record = (pl_record){.document = records->parts.only, .number = -1};
        bool is_new = !records->has_ended;
        records->has_ended = true;
        return is_new;
    }
    pl_forget_document(&records->reader);
    return records->framing == PL_PARTS ? next_part(records, record) : next_framed(records, record);
}
