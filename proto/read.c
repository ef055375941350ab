#include "proto/read.h"

#include "base/buffer.h"
#include "proto/decode.h"
#include "proto/foreign.h"
#include "proto/pprof/pprof.h"

typedef struct wrapper {
    const char *name;
    bool (*recognises)(pl_str bytes);
    pl_decompressed (*unwrap)(pl_codecs *codecs, pl_arena *arena, pl_str input, size_t limit);
} wrapper;

static const wrapper wrappers[] = {
    {"gzip", pl_is_gzip, pl_gunzip},
    {"zstd", pl_is_zstd, pl_unzstd},
};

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

static void note_stream(const pl_reader *reader, pl_document *document, const char *name,
                        pl_decompressed stream)
{
    pl_arena *arena = reader->arena;
    size_t rest = document->payload.size - stream.consumed;
    switch (stream.state) {
    case PL_STREAM_WHOLE:
        break;
    case PL_STREAM_TRAILING_BYTES:
        note(document, PL_DAMAGE_TRAILING_BYTES,
             pl_format(arena, "the %s stream is followed by %zu more byte%s", name, rest,
                       pl_plural(rest)),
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
                       "the %s stream is cut short after %zu bytes, which hold %zu of the content",
                       name, stream.consumed, stream.produced),
             NULL);
        break;
    case PL_STREAM_CORRUPT:
        note(document, PL_DAMAGE_STREAM_CORRUPT,
             pl_format(arena, "the %s stream does not decode beyond its byte %zu", name,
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
                       reader->max_size),
             raise_limit);
        break;
    }
}

static const wrapper *wrapper_of(pl_str bytes)
{
    for (size_t i = 0; i < PL_COUNT_OF(wrappers); i++)
        if (wrappers[i].recognises(bytes))
            return &wrappers[i];
    return NULL;
}

/* Peels the wrapping off document->payload. Returns false if no whole payload is inside. */
static bool unwrap(const pl_reader *reader, pl_document *document)
{
    if (document->payload.size > reader->max_size) {
        note(document, PL_DAMAGE_OVER_LIMIT,
             pl_format(reader->arena, "the input is larger than the limit of %zu bytes",
                       reader->max_size),
             raise_limit);
        return false;
    }

    for (const wrapper *layer; (layer = wrapper_of(document->payload));) {
        if (document->layer_count == PL_MAX_LAYERS) {
            note(document, PL_DAMAGE_OVER_LIMIT,
                 pl_format(reader->arena, "the input is wrapped in more than %d layers",
                           PL_MAX_LAYERS),
                 "unpack it first");
            return false;
        }
        document->layers[document->layer_count++] = layer->name;
        pl_decompressed stream =
            layer->unwrap(reader->codecs, reader->payload, document->payload, reader->max_size);
        note_stream(reader, document, layer->name, stream);
        if (!pl_is_whole(stream.state))
            return false;
        document->payload = stream.content;
    }
    return true;
}

static void decode(const pl_reader *reader, pl_document *document, pl_file_format format)
{
    document->format = format;
    pl_decode(document, pl_layout_of(format), reader->path, reader->model, reader->scratch);
}

pl_document *pl_read(const pl_reader *reader, pl_str input)
{
    pl_document *document = new_document(reader, input);
    if (!unwrap(reader, document))
        return document;

    if (document->payload.size == 0)
        note(document, PL_DAMAGE_EMPTY,
             document->layer_count > 0 ? "the compressed stream holds nothing"
                                       : "the input is empty",
             NULL);
    else if (!pl_looks_like_text(document->payload) && pl_is_pprof(document->payload))
        decode(reader, document, PL_FORMAT_PPROF);
    else
        pl_describe_foreign(document->payload,
                            pl_note_damage(document, PL_DAMAGE_FOREIGN, PL_NO_OFFSET),
                            reader->arena);
    return document;
}

pl_document *pl_read_payload(const pl_reader *reader, pl_file_format format, pl_str payload)
{
    pl_document *document = new_document(reader, payload);
    decode(reader, document, format);
    return document;
}

pl_document *pl_document_over_budget(const pl_reader *reader)
{
    pl_document *document = new_document(reader, (pl_str){0});
    note(document, PL_DAMAGE_OVER_LIMIT,
         pl_format(reader->arena, "the profile needs more than the limit of %zu bytes of memory",
                   reader->arena->pool->budget),
         raise_limit);
    return document;
}

const pl_layout *pl_layout_of(pl_file_format format)
{
    return format == PL_FORMAT_PPROF ? &pl_pprof_layout : NULL;
}
