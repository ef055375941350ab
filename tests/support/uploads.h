/* Requests on every route, written here without the library, and the upload API in a scope. */
#ifndef TESTS_SUPPORT_UPLOADS_H
#define TESTS_SUPPORT_UPLOADS_H

#include "support/run.h"
#include "support/wrappings.h"

#define PUSH_PATH "/push.v1.PusherService/Push"
#define OTLP_PATH "/v1development/profiles"
#define EXPORT_PATH "/opentelemetry.proto.collector.profiles.v1development.ProfilesService/Export"
#define WRITE_RAW_PATH "/parca.profilestore.v1alpha1.ProfileStoreService/WriteRaw"
#define FORM_TYPE "multipart/form-data; boundary=xYzZY"
#define GRPC_TYPE "application/grpc"

typedef struct request {
    const char *target;
    const char *type;
    const char *encoding; /* may be NULL */
    bytes body;
} request;

typedef enum channel {
    INGEST_RAW,
    INGEST_FORM,
    PUSH_PROTO,
    PUSH_JSON,
    PUSH_GRPC,
    WRITE_RAW_GRPC,
    WRITE_RAW_JSON,
    PPROF_CHANNEL_COUNT,
} channel;

typedef struct sent_profile {
    bytes profile;
    const char *labels; /* "name=value,..."; NULL to stay in the series before */
    const char *infos;  /* a digit for each executable_info: its elf_type, or 0 for a blank one */
} sent_profile;

#define SHOP "__name__=process_cpu,service_name=shop"

static inline bool is_batch(channel way)
{
    return way >= PUSH_PROTO;
}

/* It has ids, unknown fields and other parts for a rebuilding to keep. /ingest takes only the first
 * profile. `encoding` is for batches: NULL, "gzip" or "zstd". */
request request_of(channel way, const sent_profile *profiles, size_t count, const char *encoding);

/* The same for one profile. */
request request_with(channel way, const char *labels, bytes profile);

/* Frames and compresses a message as its headers declare, and the reverse. */
request transported(request plain);
bytes message_of(request sent);

/* As the gate's quarantine keeps it. */
bytes saved_request(request sent);

proflint_upload *open_upload(const proflint_options *options, request sent);
proflint_report *validate_item(proflint_upload *upload, size_t item,
                               const proflint_options *options);
proflint_report *repair_item(proflint_upload *upload, size_t item, const proflint_options *options);
request rebuilt(proflint_upload *upload);

/* They are equal but for the bytes that their compressors chose. */
void expect_same_request(request found, request expected);

/* No item has a finding, and a repair leaves the very same body. */
void expect_healthy(const proflint_options *options, request sent);

#endif
