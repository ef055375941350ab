/* What others may know of the importer of traces: how packets are framed and unpacked. */
#ifndef PL_PROTO_PERFETTO_PERFETTO_H
#define PL_PROTO_PERFETTO_PERFETTO_H

#include "proto/perfetto/schema.h"
#include "proto/reader.h"

bool pl_is_trace(pl_str head);

typedef enum pl_packet_status {
    PL_AT_PACKET,
    PL_AT_END,
    PL_AT_PADDING, /* only white space or zeros are left */
    PL_AT_CUT,
    PL_AT_GARBAGE,
    PL_AT_OVERSIZE,
} pl_packet_status;

/* All zeros, with a source and a limit, is at the start. */
typedef struct pl_packets {
    pl_source *source;
    size_t limit;    /* of one packet */
    uint64_t count;  /* so far, with the one in hand */
    uint64_t offset; /* of the one in hand, or of what ended them */
    pl_str bytes;    /* of its content, until the next call */
    size_t size;     /* with its tag and length */
} pl_packets;

/* Fields of the trace that are no packets are passed over, as Perfetto does. */
pl_packet_status pl_next_packet(pl_packets *packets);

/* Unpacks one compressed field after another in the same memory. All zeros, with the first two
 * members, is ready. */
typedef struct pl_unpacker {
    pl_arena *arena;
    pl_codecs *codecs;
    pl_source packed;
    pl_source *source;
} pl_unpacker;

/* `field` is one of the two that hold compressed packets. */
pl_source *pl_unpack_packets(pl_unpacker *unpacker, const pl_wire_field *field);

/* Where in a trace something is written. */
typedef struct pl_trace_place {
    uint64_t packet;
    uint64_t offset;    /* of the thing itself, or of the compressed field that holds it */
    const char *list;   /* the repeated field of the payload that it is an item of, or NULL */
    uint32_t item;      /* its position there */
    uint32_t inner;     /* its packet's position in the compressed field */
    uint8_t compressed; /* the number of that field, or 0 */
    uint8_t payload;    /* the number of the packet's field, or 0 */
} pl_trace_place;

/* The state of a trace's pl_import. */
typedef struct pl_trace_state {
    pl_codecs *codecs;
    size_t limit;
    PL_VECTOR(pl_trace_place) places[PL_TABLE_COUNT]; /* by row, for the tables that have them */
} pl_trace_state;

#endif
