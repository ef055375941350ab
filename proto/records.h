/* An input as a series of documents. Most inputs are one. The Collector's file exporter writes
 * many, as JSON lines or each after its length, and those are taken one at a time. */
#ifndef PL_PROTO_RECORDS_H
#define PL_PROTO_RECORDS_H

#include "proto/framing.h"
#include "proto/parts.h"

enum {
    PL_PEEK_SIZE = 4 << 10, /* of a stream, which is enough to tell what comes next */
};

typedef struct pl_record {
    pl_document *document; /* NULL for a record of length 0, which is an empty message */
    int64_t number;        /* from 0; -1 if the input is this document alone */
    uint64_t offset;       /* of the document's payload or text, unless it is compressed itself */
    bool is_about_input;   /* the document has no content, but what is wrong with them all */
    pl_str whole;          /* the record's bytes, with its length or the space around it */
    pl_str before;         /* what precedes and follows JSON text */
    pl_str after;
} pl_record;

typedef struct pl_records {
    pl_reader reader;
    pl_arena *arena;
    pl_framing framing;
    pl_parts parts;    /* unless the input has records */
    pl_document outer; /* if it has: the layers around them all, and the damage to those */

    const struct pl_editable *editable; /* if the input is editable JSON that could be read */
    pl_str stood_for;                   /* the bytes that are then read in its place */
    bool is_editable;                   /* whether it could be read or not */

    pl_source *source;
    const pl_wrapper *stream; /* that the source unpacks as it goes, or NULL */
    pl_codecs *codecs;
    size_t last_size; /* of the record that is still in the source's window */
    int64_t count;
    uint64_t padding;  /* bytes of it so far */
    bool shares_lines; /* a line has had several texts */
    bool has_ended;
    bool is_input_judged;
} pl_records;

/* `codecs` are for the stream, and must not be the reader's. `size_hint` may be 0. */
void pl_open_records(pl_records *records, const pl_reader *reader, pl_source *source,
                     size_t size_hint, pl_codecs *codecs, pl_arena *arena);

/* Goes on inside `wrapper`: at the start of the input, or where its last stream has ended. */
void pl_unpack_stream(pl_records *records, const pl_wrapper *wrapper);

/* Clears the reader's arenas, and with them the last record. Returns false at the end. What is
 * wrong with the input as a whole comes as a record of its own: before parts, and after records. */
bool pl_next_record(pl_records *records, pl_record *record);

#endif
