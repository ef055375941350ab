/* Bytes that several parts of the gate hold at once, within one budget. */
#ifndef GATE_BLOB_H
#define GATE_BLOB_H

#include <event2/buffer.h>

#include "base/base.h"

typedef struct budget {
    size_t limit;
    size_t used;
    bool is_soft; /* it refuses nothing, and its owner takes on less as it fills */
} budget;

/* Only a blob's sole holder may change it. */
typedef struct blob {
    uint8_t *data;
    size_t size;
    size_t capacity; /* what it costs the budget */
    budget *budget;
    size_t holders;
} blob;

/* An empty blob, held by the caller. */
blob *new_blob(budget *shared);

/* Makes the capacity at least that. False, with no change, if the budget or the system refuses. */
bool reserve_blob(blob *bytes, size_t capacity);

/* The same, even if that overdraws the budget. */
bool force_blob(blob *bytes, size_t capacity);

/* Appends a copy of `more`, with room to spare up to a capacity of `most`. False, with no change,
 * if there is no room. */
bool extend_blob(blob *bytes, struct evbuffer *more, size_t most);

blob *hold_blob(blob *bytes);

/* The last holder to let go frees it. NULL is allowed. */
void drop_blob(blob *bytes);

/* Appends `part` of the blob to `buffer` without a copy. The buffer holds the blob meanwhile. */
void lend_blob(blob *bytes, pl_str part, struct evbuffer *buffer);

static inline pl_str blob_bytes(const blob *bytes)
{
    return (pl_str){bytes->data, bytes->size};
}

#endif
