/* How an input is to be read: as a stream of records, by an importer as it streams, or in memory.
 */
#include "base/buffer.h"
#include "proto/editable/editable.h"
#include "proto/editable/open.h"
#include "proto/importer.h"
#include "proto/payload.h"
#include "proto/records.h"
#include "wrap/mangling.h"

enum {
    READ_AT_ONCE = 8 << 20, /* an input this small is not worth reading in steps */
    HEAD_SIZE = 160 << 10,  /* holds the first block of any zstd frame */
    GLANCE_SIZE = 64,
};

/* The start of what is inside any compression, or a glance at it where that shows enough. */
static pl_str head_inside(const pl_records *records)
{
    pl_str head = records->source->window;
    const pl_wrapper *wrapper = pl_wrapper_of(head);
    if (!wrapper)
        return head;
    pl_source packed = pl_memory_source(head);
    pl_source *source =
        pl_open_unwrapped(wrapper, records->codecs, &packed, records->reader.scratch);
    pl_reserve_window(source, GLANCE_SIZE);
    pl_fill(source, GLANCE_SIZE);
    if (head.size >= HEAD_SIZE || pl_framing_of(source->window) != PL_UNFRAMED)
        pl_fill(source, PL_PEEK_SIZE);
    return source->window;
}

void pl_unpack_stream(pl_records *records, const pl_wrapper *wrapper)
{
    pl_document *outer = &records->outer;
    if (records->stream)
        pl_reopen_unwrapped(records->source, wrapper, records->codecs);
    else
        records->source =
            pl_open_unwrapped(wrapper, records->codecs, records->source, records->arena);
    records->source->limit = records->reader.limits.size;
    if (wrapper != records->stream && outer->layer_count < records->reader.limits.layers)
        outer->layers[outer->layer_count++] = wrapper->name;
    records->stream = wrapper;
}

/* What an importer reads of a compressed input: its first stream, and whatever was appended. */
typedef struct sequel {
    pl_records *records;
    const pl_importer *importer;
    pl_document *document;
} sequel;

static bool find_sequel(const sequel *s)
{
    pl_records *records = s->records;
    if (!records->stream || records->source->state != PL_STREAM_TRAILING_BYTES)
        return false;
    pl_source *packed = records->source->inner;
    pl_fill(packed, PL_PEEK_SIZE);
    const pl_wrapper *next = pl_wrapper_of(packed->window);
    if (next) {
        pl_unpack_stream(records, next);
        return true;
    }
    if (!s->importer->recognises(packed->window))
        return false;
    pl_note_fault(s->document, PL_DAMAGE_TRAILING_BYTES,
                  "the compressed packets are followed by plain ones, which are read too");
    s->document->damage[PL_DAMAGE_TRAILING_BYTES].advice = "write them all in one way";
    records->stream = NULL;
    records->source = packed;
    return true;
}

static size_t pull_sequel(pl_source *whole, uint8_t *out, size_t room)
{
    const sequel *s = whole->context;
    pl_source *part = s->records->source;
    if (!pl_fill(part, 1)) {
        if (!find_sequel(s))
            pl_end_source(whole, part->state);
        return 0;
    }
    size_t size = PL_MIN(room, part->window.size);
    memcpy(out, part->window.data, size);
    pl_consume(part, size);
    return size;
}

static void import_packed(sequel *s)
{
    pl_records *records = s->records;
    const pl_reader *reader = &records->reader;
    pl_source whole = {
        .pull = pull_sequel, .context = s, .arena = records->arena, .limit = reader->limits.size};
    pl_fill(&whole, 1);
    pl_import_document(reader, s->importer, s->document, &whole);
    if (pl_has_damage(s->document, PL_DAMAGE_OVER_LIMIT))
        return;

    /* Only its end tells whether the stream is to blame for what the importer stopped at. */
    uint64_t start = whole.position;
    while (whole.position - start <= reader->limits.size && pl_fill(&whole, 1))
        pl_consume(&whole, whole.window.size);
    if (records->stream && whole.has_ended)
        pl_note_stream(reader, s->document, records->stream->name,
                       pl_close_unwrapped(records->source), records->arena);
}

static void import_stream(pl_records *records, const pl_importer *importer)
{
    pl_document *document = PL_NEW(records->reader.arena, pl_document, 1);
    *document = records->outer;
    document->last_table = PL_NO_TABLE;
    records->outer = (pl_document){0};
    if (records->stream)
        import_packed(&(sequel){records, importer, document});
    else
        pl_import_document(&records->reader, importer, document, records->source);
    records->parts.only = document;
}

/* Records and long traces that are plain, or in one layer of compression, need never be in memory
 * together. */
static bool open_stream(pl_records *records, pl_str inside)
{
    const pl_reader *reader = &records->reader;
    pl_str head = records->source->window;
    const pl_wrapper *wrapper = pl_wrapper_of(head);
    const pl_importer *importer = pl_importer_for(reader, inside);
    pl_framing framing = importer ? PL_UNFRAMED : pl_framing_of(inside);
    bool may_be_long = wrapper || head.size >= HEAD_SIZE || head.size > reader->limits.size;
    /* An importer that --input-format has forced may have further layers before it. */
    bool is_long_import = importer && importer->read_stream && !reader->wants_payload &&
                          may_be_long && importer->recognises(inside);
    if ((framing == PL_UNFRAMED && !is_long_import) ||
        pl_may_be_mangled(pl_str_head(head, PL_PEEK_SIZE)))
        return false;
    records->framing = framing;
    if (wrapper)
        pl_unpack_stream(records, wrapper);
    if (importer)
        import_stream(records, importer);
    return true;
}

/* The framing of records that all the pieces have, if only the last may be cut short. */
static pl_framing common_framing(const pl_reader *reader, pl_pieces pieces)
{
    pl_framing framing = pl_framing_of(pieces.items[0].document.payload);
    for (size_t i = 0; i < pieces.count && framing != PL_UNFRAMED; i++) {
        const pl_document *piece = &pieces.items[i].document;
        /* Other JSON, such as a server's error, is described as a whole. */
        if (!pl_has_payload(piece) || pl_framing_of(piece->payload) != framing ||
            pl_importer_for(reader, piece->payload) ||
            (i + 1 < pieces.count && pl_is_stream_broken(piece)) ||
            (framing == PL_JSON_TEXTS &&
             pl_recognise_payload(reader, piece->payload) == PL_FOREIGN_PAYLOAD))
            framing = PL_UNFRAMED;
    }
    return reader->format == PL_FORMAT_PPROF ? PL_UNFRAMED : framing;
}

/* Makes one source of the records of all the pieces, with the first's layers and all their damage.
 */
static void join_pieces(pl_records *records, pl_pieces pieces)
{
    pl_document *outer = &records->outer;
    *outer = pieces.items[0].document;
    pl_buffer joined = {.arena = records->arena};
    for (size_t i = 0; pieces.count > 1 && i < pieces.count; i++) {
        const pl_document *piece = &pieces.items[i].document;
        pl_append(&joined, piece->payload);
        if (records->framing == PL_JSON_TEXTS && !pl_str_ends_with(piece->payload, "\n") &&
            !pl_is_stream_broken(piece))
            pl_append_text(&joined, "\n");
        for (pl_damage_kind kind = 0; kind < PL_DAMAGE_KIND_COUNT; kind++)
            if (!pl_has_damage(outer, kind))
                outer->damage[kind] = piece->damage[kind];
    }
    records->source = PL_NEW(records->arena, pl_source, 1);
    *records->source =
        pl_memory_source(pieces.count > 1 ? pl_buffer_bytes(&joined) : outer->payload);
    outer->payload = (pl_str){0};
}

static void open_in_memory(pl_records *records, size_t size_hint)
{
    const pl_reader *reader = &records->reader;
    size_t beyond = reader->limits.size + 1;
    if (size_hint > 0)
        pl_reserve_window(records->source, PL_MIN(size_hint + 1, beyond));
    pl_fill(records->source, beyond);

    pl_pieces pieces = pl_peel(reader, pl_bare_piece(records->source->window));
    records->framing = common_framing(reader, pieces);
    if (records->framing != PL_UNFRAMED) {
        pl_arena_absorb(records->arena, reader->payload);
        join_pieces(records, pieces);
        return;
    }
    records->parts = pl_find_parts(reader, pieces, records->arena);
    records->framing = records->parts.only ? PL_UNFRAMED : PL_PARTS;
    records->outer = records->parts.note;
}

void pl_open_records(pl_records *records, const pl_reader *reader, pl_source *source,
                     size_t size_hint, pl_codecs *codecs, pl_arena *arena)
{
    *records = (pl_records){.reader = *reader, .arena = arena, .source = source, .codecs = codecs};
    source->limit = reader->limits.size;
    if (size_hint > 0 && size_hint <= READ_AT_ONCE)
        pl_reserve_window(source, size_hint + 1);
    pl_fill(source, HEAD_SIZE);
    pl_str inside = reader->is_uploaded ? (pl_str){0} : head_inside(records);
    records->is_editable = pl_is_editable(inside, reader->scratch);
    if (records->is_editable) {
        records->parts.only = pl_open_editable(records, pl_wrapper_of(source->window));
        if (records->parts.only)
            return;
        inside = head_inside(records);
        size_hint = 0;
    }
    if (records->reader.format == PL_FORMAT_PPROF || reader->is_uploaded ||
        !open_stream(records, inside))
        open_in_memory(records, size_hint);
    records->reader.is_in_record =
        records->framing == PL_JSON_TEXTS || records->framing == PL_LENGTH_PREFIXED;
}
