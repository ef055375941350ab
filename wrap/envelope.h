/* Wrappings other than compression: what a transport, or a person, puts around a profile. Each is
 * taken off in memory, and may hold several things. */
#ifndef PL_WRAP_ENVELOPE_H
#define PL_WRAP_ENVELOPE_H

#include "base/buffer.h"
#include "wrap/route.h"

/* Bytes, with what the envelopes around them have said. */
typedef struct pl_parcel {
    pl_str bytes;
    pl_seams seams;
    const char *origin;   /* such as "the body of an HTTP 500 reply"; printable, or NULL */
    const char *cut;      /* if the envelope ends early, a sentence that says so */
    pl_str encoding;      /* that is declared; a saved body may have been decoded since */
    bool is_chunked;      /* the same */
    bool is_sent;         /* it is the content of a request or reply */
    bool is_aside;        /* not the upload's profile, whatever it holds */
    pl_request_head head; /* of the POST whose body or message it is; otherwise all zeros */
} pl_parcel;

typedef PL_VECTOR(pl_parcel) pl_parcels;

typedef struct pl_envelope {
    const char *name;
    /* Other bytes can look like one, so it counts only if its content makes sense. */
    bool is_tentative;
    /* What is inside; no parcel if `outer` is no such envelope. */
    pl_parcels (*open)(const pl_parcel *outer, pl_arena *arena);
} pl_envelope;

extern const pl_envelope pl_http;
extern const pl_envelope pl_chunked;
extern const pl_envelope pl_multipart;
extern const pl_envelope pl_grpc;
extern const pl_envelope pl_base64;
extern const pl_envelope pl_preamble;
extern const pl_envelope pl_push_request;
extern const pl_envelope pl_write_raw_request;

/* A message in a gRPC frame. */
pl_str pl_grpc_frame(pl_str message, bool is_compressed, pl_arena *arena);

/* The size of the chunked body that starts `bytes`; 0 unless it is all there. */
size_t pl_chunked_size(pl_str bytes);

static inline pl_parcels pl_one_parcel(pl_parcel parcel, pl_arena *arena)
{
    return (pl_parcels){pl_alloc_copy(arena, &parcel, 1, 1, sizeof parcel), 1, 1};
}

#endif
