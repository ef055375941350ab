/* What every step of reading works with. */
#ifndef PL_PROTO_READER_H
#define PL_PROTO_READER_H

#include "base/cpu.h"
#include "proto/cache.h"
#include "wrap/codec.h"

enum {
    PL_USUAL_LAYERS = 8,
    PL_USUAL_NESTING = 64,
};

typedef struct pl_limits {
    size_t size; /* of a document, before and after unwrapping */
    size_t layers;
    size_t nesting; /* of a value */
} pl_limits;

/* Which part of a trace to take. All zeros is the last dump of every process. */
typedef struct pl_trace_choice {
    bool has_pid;
    uint64_t pid;
    const char *heap; /* or NULL */
    bool has_time;
    int64_t time; /* in nanoseconds on the trace's clock: nothing later counts */
} pl_trace_choice;

typedef struct pl_reader {
    pl_arena *arena;   /* for the document */
    pl_arena *payload; /* for what it unwraps */
    pl_arena *model;   /* for its datasets, and nothing else */
    pl_arena *scratch; /* may be cleared once a call returns */
    pl_codecs *codecs;
    pl_cache *cache;
    pl_code_path path;
    pl_limits limits;

    pl_file_format format;          /* PL_FORMAT_UNKNOWN to recognise it */
    const pl_layout *layout;        /* of OTLP; NULL to recognise it */
    const pl_layout *likely_layout; /* that of an earlier record, which settles a tie */
    bool is_in_record;              /* where there can be no pprof, and no envelope */
    pl_trace_choice trace;
    const char *sample_type; /* of folded text, as "name/unit"; or NULL */
    bool wants_timeline;
    bool wants_payload; /* so no input may be read as a stream */
    bool is_uploaded;   /* the same, and the limit of size holds for all its records together */
} pl_reader;

/* Clears all its arenas. */
void pl_forget_document(const pl_reader *reader);

/* Notes damage that has no offset, unless an outer layer has had the same. */
void pl_note_fault(pl_document *document, pl_damage_kind kind, const char *description);

/* Notes how a compressed stream ended, unless it ended well. */
void pl_note_stream(const pl_reader *reader, pl_document *document, const char *name,
                    pl_decompressed stream, pl_arena *arena);

/* Whether unwrapping gave anything to read. */
static inline bool pl_has_payload(const pl_document *document)
{
    return !pl_has_damage(document, PL_DAMAGE_OVER_LIMIT) &&
           !pl_has_damage(document, PL_DAMAGE_TEXT_DESTROYED);
}

/* Whether what it gave may be only a part. */
static inline bool pl_is_stream_broken(const pl_document *document)
{
    return pl_has_damage(document, PL_DAMAGE_STREAM_CUT) ||
           pl_has_damage(document, PL_DAMAGE_STREAM_CORRUPT);
}

#endif
