/* Writes a protobuf message again in another legal wire form. */
#ifndef TESTS_SUPPORT_REWIRE_H
#define TESTS_SUPPORT_REWIRE_H

#include "support/bytes.h"
#include "support/random.h"

/* As much of a schema as the wire form needs. */
typedef struct shape {
    uint32_t last_field;              /* fields run from 1 to this, which is below 32 */
    uint32_t packable;                /* a bit for each repeated number */
    uint32_t texts;                   /* a bit for each string */
    const struct shape *messages[32]; /* by field */
} shape;

extern const shape pprof_shape;

/* Packs, unpacks and splits lists, pads varints and lengths, and reorders fields, each on some
 * calls and not on others. Unknown fields keep their bytes and their order. */
bytes rewire(dice *d, const shape *form, bytes message);

/* Adds unknown fields of each wire type, at every level. */
bytes add_unknown_fields(dice *d, const shape *form, bytes message);

/* Fails the test if a known field has the wrong wire type, which upb lets through. Returns the
 * message with its known fields alone, in the shortest form. */
bytes known_fields(const shape *form, bytes message);

enum {
    WIRE_VARINT = 0,
    WIRE_FIXED64 = 1,
    WIRE_BYTES = 2,
    WIRE_FIXED32 = 5,
};

typedef struct wire_field {
    uint64_t number;
    unsigned type;
    uint64_t value; /* of a varint */
    bytes content;  /* after the tag and any length */
    bytes whole;
} wire_field;

/* Takes a field, which must be sound, off the front of `rest`. */
wire_field take_field(bytes *rest);

#endif
