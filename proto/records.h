/* An input as a series of documents. Most inputs are one. The Collector's file exporter writes
 * many, as JSON lines or each after its length, and those are taken one at a time. */
#ifndef PL_PROTO_RECORDS_H
#define PL_PROTO_RECORDS_H

#include "proto/read.h"

typedef enum pl_framing {
    PL_UNFRAMED,
    PL_JSON_TEXTS,      /* one object after another, or just one */
    PL_LENGTH_PREFIXED, /* four bytes, big-endian */
} pl_framing;

enum {
    PL_PREFIX_SIZE = 4,
};

typedef struct pl_record {
    pl_document *document; /* NULL for a record of length 0, which is an empty message */
    int64_t number;        /* from 0; -1 if the input is this document alone */
    uint64_t offset;       /* of the document's payload or text, unless it is compressed itself */
    pl_str whole;          /* the record's bytes, with its length or the space around it */
    pl_str before;         /* what precedes and follows JSON text */
    pl_str after;
} pl_record;

typedef struct pl_records {
    pl_reader reader;
    pl_source *source;
    pl_framing framing;
    const pl_wrapper *wrapper; /* around all the records; an unframed document has its own */
    size_t size_hint;
    size_t last_size; /* of the record that is still in the source's window */
    int64_t count;
    bool has_ended;
    bool is_stream_judged;
} pl_records;

/* `codecs` are for the stream, and must not be the reader's. `size_hint` may be 0. */
pl_records pl_open_records(const pl_reader *reader, pl_source *source, size_t size_hint,
                           pl_codecs *codecs, pl_arena *arena);

/* Clears the reader's arenas, and with them the last record. Returns false at the end. Damage to
 * the framing or to the stream around it comes as a last record with nothing else. */
bool pl_next_record(pl_records *records, pl_record *record);

#endif
