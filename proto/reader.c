#include "proto/reader.h"

#include <inttypes.h>

#include "base/buffer.h"

void pl_note_fault(pl_document *document, pl_damage_kind kind, const char *description)
{
    if (pl_has_damage(document, kind))
        return;
    document->damage[kind] = (pl_damage){
        1, PL_NO_OFFSET, description,
        kind == PL_DAMAGE_OVER_LIMIT ? "if the input is sound, raise --max-size" : NULL};
}

void pl_note_stream(const pl_reader *reader, pl_document *document, const char *name,
                    pl_decompressed stream, pl_arena *arena)
{
    switch (stream.state) {
    case PL_STREAM_WHOLE:
        break;
    case PL_STREAM_TRAILING_BYTES:
        pl_note_fault(document, PL_DAMAGE_TRAILING_BYTES,
                      pl_format(arena, "the %s stream is followed by %" PRIu64 " more byte%s", name,
                                stream.rest, pl_plural(stream.rest)));
        break;
    case PL_STREAM_NO_TRAILER:
        pl_note_fault(document, PL_DAMAGE_TRAILER_CUT,
                      pl_format(arena,
                                "the %s stream has all its data, but ends before its checksum does",
                                name));
        break;
    case PL_STREAM_BAD_LENGTH:
        pl_note_fault(
            document, PL_DAMAGE_BAD_LENGTH,
            pl_format(arena, "the %s stream passes its checksum, but states a wrong length", name));
        break;
    case PL_STREAM_CUT:
        if (!pl_is_stream_broken(document))
            pl_note_fault(document, PL_DAMAGE_STREAM_CUT,
                          pl_format(arena,
                                    "the %s stream is cut short after %" PRIu64
                                    " bytes, which hold %" PRIu64 " of the content",
                                    name, stream.consumed, stream.produced));
        break;
    case PL_STREAM_CORRUPT:
        pl_note_fault(document, PL_DAMAGE_STREAM_CORRUPT,
                      pl_format(arena, "the %s stream does not decode beyond its byte %" PRIu64,
                                name, stream.consumed));
        break;
    case PL_STREAM_BAD_CHECKSUM:
        pl_note_fault(
            document, PL_DAMAGE_STREAM_CORRUPT,
            pl_format(arena, "the content of the %s stream does not match its checksum", name));
        break;
    case PL_STREAM_TOO_LARGE:
        pl_note_fault(document, PL_DAMAGE_OVER_LIMIT,
                      pl_format(arena, "the %s stream unpacks to more than the limit of %zu bytes",
                                name, reader->limits.size));
        break;
    }
}

void pl_forget_document(const pl_reader *reader)
{
    pl_arena_clear(reader->arena);
    pl_arena_clear(reader->payload);
    pl_arena_clear(reader->model);
    pl_arena_clear(reader->scratch);
}
