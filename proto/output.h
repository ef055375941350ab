/* Writing records the way that they were read. */
#ifndef PL_PROTO_OUTPUT_H
#define PL_PROTO_OUTPUT_H

#include "base/buffer.h"
#include "proto/records.h"

typedef struct pl_output {
    /* Takes the finished bytes, which last only for the call. */
    void (*sink)(void *context, pl_str bytes);
    void *context;
    const pl_wrapper *wrapper; /* or NULL */
    pl_codecs *codecs;
    pl_arena *scratch;
    pl_buffer pending; /* gathered, so that a small record does not get a member to itself */
    uint64_t position; /* before wrapping */
} pl_output;

void pl_write(pl_output *output, pl_str bytes);

/* Writes `content` after its length, compressed first if there is a wrapper. */
void pl_write_prefixed(pl_output *output, pl_str content, const pl_wrapper *wrapper);

void pl_flush(pl_output *output);

#endif
