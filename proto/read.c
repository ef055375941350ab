#include "proto/read.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "proto/decode.h"
#include "proto/foreign.h"
#include "proto/json/json.h"
#include "proto/otlp/detect.h"
#include "proto/otlp/otlp.h"
#include "proto/pprof/pprof.h"

static const char raise_limit[] = "if the input is sound, raise --max-size";

static pl_document *new_document(const pl_reader *reader, pl_str payload)
{
    pl_document *document = PL_NEW(reader->arena, pl_document, 1);
    document->payload = payload;
    document->last_table = PL_NO_TABLE;
    return document;
}

static void note(pl_document *document, pl_damage_kind kind, const char *description,
                 const char *advice)
{
    pl_damage *damage = pl_note_damage(document, kind, PL_NO_OFFSET);
    if (damage) {
        damage->description = description;
        damage->advice = advice;
    }
}

void pl_note_stream(const pl_reader *reader, pl_document *document, const char *name,
                    pl_decompressed stream)
{
    pl_arena *arena = reader->arena;
    switch (stream.state) {
    case PL_STREAM_WHOLE:
        break;
    case PL_STREAM_TRAILING_BYTES:
        note(document, PL_DAMAGE_TRAILING_BYTES,
             pl_format(arena, "the %s stream is followed by %" PRIu64 " more byte%s", name,
                       stream.rest, pl_plural(stream.rest)),
             NULL);
        break;
    case PL_STREAM_NO_TRAILER:
        note(document, PL_DAMAGE_TRAILER_CUT,
             pl_format(arena, "the %s stream has all its data, but ends before its checksum does",
                       name),
             NULL);
        break;
    case PL_STREAM_CUT:
        note(document, PL_DAMAGE_STREAM_CUT,
             pl_format(arena,
                       "the %s stream is cut short after %" PRIu64 " bytes, which hold %" PRIu64
                       " of the content",
                       name, stream.consumed, stream.produced),
             NULL);
        break;
    case PL_STREAM_CORRUPT:
        note(document, PL_DAMAGE_STREAM_CORRUPT,
             pl_format(arena, "the %s stream does not decode beyond its byte %" PRIu64, name,
                       stream.consumed),
             NULL);
        break;
    case PL_STREAM_BAD_CHECKSUM:
        note(document, PL_DAMAGE_STREAM_CORRUPT,
             pl_format(arena, "the content of the %s stream does not match its checksum", name),
             NULL);
        break;
    case PL_STREAM_TOO_LARGE:
        note(document, PL_DAMAGE_OVER_LIMIT,
             pl_format(arena, "the %s stream unpacks to more than the limit of %zu bytes", name,
                       reader->limits.size),
             raise_limit);
        break;
    }
}

/* Peels the wrapping off document->payload. Returns false if no whole payload is inside. */
static bool unwrap(const pl_reader *reader, pl_document *document)
{
    if (document->payload.size > reader->limits.size) {
        note(document, PL_DAMAGE_OVER_LIMIT,
             pl_format(reader->arena, "the input is larger than the limit of %zu bytes",
                       reader->limits.size),
             raise_limit);
        return false;
    }

    for (const pl_wrapper *layer; (layer = pl_wrapper_of(document->payload));) {
        if (document->layer_count == reader->limits.layers) {
            note(document, PL_DAMAGE_OVER_LIMIT,
                 pl_format(reader->arena, "the input is wrapped in more than %zu layers",
                           reader->limits.layers),
                 "unpack it first");
            return false;
        }
        document->layers[document->layer_count++] = layer->name;
        pl_decompressed stream = pl_unwrap(layer, reader->codecs, reader->payload,
                                           document->payload, reader->limits.size);
        pl_note_stream(reader, document, layer->name, stream);
        if (!pl_is_whole(stream.state))
            return false;
        document->payload = stream.content;
    }
    return true;
}

static void decode_json(const pl_reader *reader, pl_document *document)
{
    document->format = PL_FORMAT_OTLP;
    document->text = document->payload;
    document->payload = (pl_str){0};
    pl_json_to_wire(document, reader->layout, &reader->cache->json_places, reader->payload,
                    reader->arena);
    const pl_damage *damage = document->damage;
    if (damage[PL_DAMAGE_JSON_CUT].count + damage[PL_DAMAGE_JSON_SYNTAX].count +
            damage[PL_DAMAGE_OVER_LIMIT].count >
        0)
        return;
    if (!document->payload.data)
        document->payload = pl_str_of("");
    pl_decode(reader, document, document->layout);
}

static void recognise_and_decode(const pl_reader *reader, pl_document *document)
{
    pl_str bytes = document->payload;
    bool is_given = reader->format != PL_FORMAT_UNKNOWN;
    bool may_be_otlp = reader->format != PL_FORMAT_PPROF;
    bool is_binary = !pl_looks_like_text(bytes);
    if (may_be_otlp && pl_starts_like_json(bytes) && (!is_binary || bytes.data[0] != '\n') &&
        (is_given || reader->likely_layout || pl_is_otlp_json(bytes)))
        decode_json(reader, document);
    else if (may_be_otlp && (is_given || (is_binary && pl_is_otlp(bytes))))
        pl_decode_otlp(reader, document);
    else if (is_given || (is_binary && !reader->is_in_record && pl_is_pprof(bytes)))
        pl_decode(reader, document, &pl_pprof_layout);
    else
        pl_describe_foreign(bytes, pl_note_damage(document, PL_DAMAGE_FOREIGN, PL_NO_OFFSET),
                            reader->arena);

    const pl_layout *newest = &pl_otlp_layouts[PL_OTLP_NEWEST];
    if (document->format == PL_FORMAT_OTLP && document->layout && document->layout != newest)
        document->newer_layout = newest->name;
}

pl_document *pl_read(const pl_reader *reader, pl_str input)
{
    pl_document *document = new_document(reader, input);
    if (!unwrap(reader, document))
        return document;
    if (document->payload.size > 0)
        recognise_and_decode(reader, document);
    else
        note(document, PL_DAMAGE_EMPTY,
             document->layer_count > 0 ? "the compressed stream holds nothing"
                                       : "the input is empty",
             NULL);
    return document;
}

pl_document *pl_read_back(const pl_reader *reader, const pl_layout *layout, pl_str bytes)
{
    pl_reader exact = *reader;
    exact.format = layout->format;
    exact.layout = layout;
    pl_document *document = new_document(reader, bytes);
    recognise_and_decode(&exact, document);
    return document;
}

pl_document *pl_damaged_document(const pl_reader *reader, pl_damage_kind kind,
                                 const char *description)
{
    pl_document *document = new_document(reader, (pl_str){0});
    note(document, kind, description, kind == PL_DAMAGE_OVER_LIMIT ? raise_limit : NULL);
    return document;
}
