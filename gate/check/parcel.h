/* Values in a row, as one process of this program sends them to another. */
#ifndef GATE_CHECK_PARCEL_H
#define GATE_CHECK_PARCEL_H

#include "base/base.h"

/* All zeros is empty. Its owner frees `data`. */
typedef struct parcel {
    uint8_t *data;
    size_t size;
    size_t capacity;
} parcel;

/* Makes room for that many more bytes, and returns where they go. */
uint8_t *make_parcel_room(parcel *out, size_t more);

void pack_bytes(parcel *out, const void *data, size_t size);
void pack_number(parcel *out, uint64_t number);

/* NULL is packed as "". */
void pack_text(parcel *out, const char *text);

/* What is taken points into the bytes. Past a fault it is 0 or empty, so check once, at the end. */
typedef struct unpacker {
    pl_str rest;
    bool is_broken;
} unpacker;

pl_str unpack_bytes(unpacker *in, uint64_t size);
uint64_t unpack_number(unpacker *in, uint64_t greatest);
const char *unpack_text(unpacker *in);

#endif
