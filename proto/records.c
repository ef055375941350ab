#include "proto/records.h"

#include "base/buffer.h"
#include "proto/editable/editable.h"
#include "proto/editable/open.h"
#include "proto/importer.h"
#include "proto/payload.h"
#include "wrap/lines.h"
#include "wrap/mangling.h"

enum {
    READ_AT_ONCE = 8 << 20, /* an input this small is not worth reading in steps */
    HEAD_SIZE = 160 << 10,  /* holds the first block of any zstd frame */
    GLANCE_SIZE = 64,
    PEEK_SIZE = 4 << 10,
    FEW_ZEROS = 16,
};

/* ---- Opening ---- */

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
        pl_fill(source, PEEK_SIZE);
    return source->window;
}

static void unpack_stream(pl_records *records, const pl_wrapper *wrapper)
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
    pl_fill(packed, PEEK_SIZE);
    const pl_wrapper *next = pl_wrapper_of(packed->window);
    if (next) {
        unpack_stream(records, next);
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
        pl_may_be_mangled(pl_str_head(head, PEEK_SIZE)))
        return false;
    records->framing = framing;
    if (wrapper)
        unpack_stream(records, wrapper);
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

static void take_text(pl_records *records, pl_record *record)
{
    pl_text_extent text =
        pl_find_text(records->source, records->reader.limits.size, records->shares_lines);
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

static void read_text(pl_records *records, pl_record *record)
{
    pl_record blank = *record;
    take_text(records, record);
    if (records->shares_lines || !record->document ||
        !pl_has_damage(record->document, PL_DAMAGE_JSON_SYNTAX))
        return;
    /* Texts without a newline at their end, once appended, share a line. */
    pl_text_extent first = pl_find_text(records->source, records->reader.limits.size, true);
    records->shares_lines =
        first.stop < record->whole.size && records->source->window.data[first.stop] == '{';
    if (records->shares_lines) {
        *record = blank;
        take_text(records, record);
    }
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

/* Passes over what follows a stream, up to any further stream. Returns whether records go on. */
static bool find_next_stream(pl_records *records)
{
    pl_source *packed = records->source->inner;
    pl_fill(packed, PEEK_SIZE);
    pl_str rest =
        records->framing == PL_JSON_TEXTS ? pl_skip_space(packed->window) : packed->window;
    if (!pl_wrapper_of(rest) && pl_framing_of(rest) == records->framing) {
        records->stream = NULL;
        records->source = packed;
        pl_note_fault(&records->outer, PL_DAMAGE_TRAILING_BYTES,
                      "the compressed records are followed by plain ones");
        records->outer.damage[PL_DAMAGE_TRAILING_BYTES].advice = "write them all in one way";
        return true;
    }

    uint64_t start = packed->position;
    for (bool goes_on = true; goes_on && !pl_wrapper_of(packed->window);) {
        goes_on = pl_fill(packed, PEEK_SIZE);
        size_t sure =
            goes_on ? packed->window.size - PL_LONGEST_STREAM_HEADER : packed->window.size;
        size_t found = pl_find_stream(packed->window);
        pl_consume(packed, PL_MIN(found, sure));
    }
    if (packed->position > start)
        pl_note_stream(
            &records->reader, &records->outer, records->stream->name,
            (pl_decompressed){.state = PL_STREAM_TRAILING_BYTES, .rest = packed->position - start},
            records->arena);
    const pl_wrapper *next = pl_wrapper_of(packed->window);
    if (next)
        unpack_stream(records, next);
    return next != NULL;
}

/* How many bytes at the start of the window are padding. A few zeros are records of length 0. */
static size_t count_padding(const pl_records *records)
{
    pl_source *source = records->source;
    bool is_all_there = !pl_fill(source, PEEK_SIZE);
    pl_str window = source->window;
    size_t zeros = 0;
    while (zeros < window.size && window.data[zeros] == 0)
        zeros++;
    bool is_blank_end = is_all_there && pl_skip_space(pl_str_skip(window, zeros)).size == 0;
    bool is_prefixed = records->framing == PL_LENGTH_PREFIXED;
    if (is_blank_end && (zeros > 0 || is_prefixed) &&
        (!is_prefixed || zeros < window.size || zeros > FEW_ZEROS || records->padding > 0))
        return window.size;
    if (!is_prefixed)
        return zeros;
    /* The length of the next record may start with three. */
    return zeros > FEW_ZEROS ? (zeros - 3) / PL_PREFIX_SIZE * PL_PREFIX_SIZE : 0;
}

static void skip_padding(pl_records *records)
{
    const pl_reader *reader = &records->reader;
    for (size_t size;
         records->count > 0 && !records->has_ended && (size = count_padding(records)) > 0;) {
        pl_consume(records->source, size);
        records->padding += size;
        pl_note_fault(&records->outer, PL_DAMAGE_PADDING,
                      "the records are padded with white space or zeros");
        records->has_ended = records->padding > reader->limits.size;
        if (records->has_ended)
            pl_note_fault(&records->outer, PL_DAMAGE_OVER_LIMIT,
                          pl_format(records->arena,
                                    "there are more zeros than the limit of %zu bytes",
                                    reader->limits.size));
    }
}

static bool has_more(pl_records *records)
{
    for (skip_padding(records); !records->has_ended && !pl_fill(records->source, 1);
         skip_padding(records))
        records->has_ended = !records->stream ||
                             records->source->state != PL_STREAM_TRAILING_BYTES ||
                             !find_next_stream(records);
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
    document->has_length = records->framing == PL_LENGTH_PREFIXED;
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
