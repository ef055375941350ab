/* Taking the records of an open input, one at a time. */
#include "proto/records.h"

#include "base/buffer.h"
#include "wrap/lines.h"

enum {
    FEW_ZEROS = 16,
};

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
    pl_fill(packed, PL_PEEK_SIZE);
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
        goes_on = pl_fill(packed, PL_PEEK_SIZE);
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
        pl_unpack_stream(records, next);
    return next != NULL;
}

/* How many bytes at the start of the window are padding. A few zeros are records of length 0. */
static size_t count_padding(const pl_records *records)
{
    pl_source *source = records->source;
    bool is_all_there = !pl_fill(source, PL_PEEK_SIZE);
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
