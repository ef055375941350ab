/* A request to a backend, taken apart into items and put together again. What is read points into
 * the request's own bytes wherever it can. */
#ifndef PL_PROTO_UPLOAD_REQUEST_H
#define PL_PROTO_UPLOAD_REQUEST_H

#include "model/upload.h"
#include "proto/reader.h"
#include "proto/upload/message.h"
#include "wrap/form.h"
#include "wrap/route.h"

typedef struct pl_item {
    pl_upload upload;
    const char *service; /* printable */
    pl_str source;       /* the RawSample that it was read from */
    pl_strs infos;       /* its executable_info, each as written */
    pl_str config;       /* its sample_type_config, if that is sound */
    bool is_opaque;      /* there is nothing to check: folded text, or OTLP without content */
    bool is_changed;     /* its profile is, and with that its infos and config may be */
    bool is_left_out;
    const pl_layout *layout; /* of a part of an OTLP request, which might not show it; or NULL */
    size_t room;             /* for its profile to unpack to; 0 until it is first checked */
} pl_item;

typedef struct pl_request {
    pl_request_head head;
    pl_routing routing;
    pl_str body;
    pl_limits limits;
    pl_codecs *codecs;
    pl_arena *arena;
    pl_arena *scratch;

    /* As read. */
    pl_str message; /* the body, without its frame and the transport's compression */
    bool is_json;
    bool is_compressed;
    const char *faults[PL_REQUEST_FAULT_COUNT];
    const char *excess;       /* if it is over a limit, a sentence that says so */
    PL_VECTOR(pl_item) items; /* at least one */
    pl_form form;
    pl_form_part *profile_part; /* these two may be NULL */
    pl_form_part *config_part;

    pl_fault_set mended; /* by the repair of any item */
    size_t unpacked;     /* by the items' profiles so far */
    size_t wasted;       /* on those that unpack to more than their room */
} pl_request;

typedef struct pl_written_request {
    pl_request_head head;
    pl_str body;
} pl_written_request;

/* Of a record, which has no head to say what it is. */
pl_routing pl_routing_of_record(pl_str value);

/* Takes apart a request that has a route, and of which the first group of members is filled in. */
void pl_read_request(pl_request *request);

pl_written_request pl_write_request(const pl_request *request, pl_arena *arena);

/* ---- For the routes ---- */

/* Adds an item that has only what all of them share. */
pl_item *pl_add_item(pl_request *request);

/* Takes off `bytes` every compression that has a magic number. The result is that of the first
 * stream that is not whole, or else of the last. `outermost`, unless there are none, and `count`
 * tell of the layers. */
pl_decompressed pl_unpack_all(const pl_request *request, pl_str bytes, const pl_wrapper **outermost,
                              size_t *count);

const char *pl_printable_service(pl_str name, pl_arena *arena);

static inline bool pl_is_mended(const pl_request *request, pl_request_fault fault)
{
    return request->mended & PL_FAULT_BIT(fault);
}

void pl_read_ingest(pl_request *request);
pl_written_request pl_write_ingest(const pl_request *request, pl_arena *arena);

/* Push and WriteRaw. The writer returns the request's own message if nothing in it has changed. */
void pl_read_batch(pl_request *request);
pl_str pl_write_batch(const pl_request *request, pl_arena *arena);

void pl_read_export(pl_request *request);

/* Whether it is an object with nothing in it, as OTLP without profiles is in JSON. */
bool pl_is_empty_export(pl_str message);

/* That of the first resource of an OTLP message in the request's encoding. */
const char *pl_service_of_export(const pl_request *request, pl_str message);

#endif
