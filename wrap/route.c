#include "wrap/route.h"

#include "wrap/lines.h"
#include "wrap/query.h"

#define PUSH "/push.v1.PusherService/Push"
#define OTLP "/v1development/profiles"
#define EXPORT "/opentelemetry.proto.collector.profiles.v1development.ProfilesService/Export"
#define WRITE_RAW "/parca.profilestore.v1alpha1.ProfileStoreService/WriteRaw"

/* Any prefix may come before a path. */
static const struct {
    const char *path;
    const char *type;
    pl_routing routing;
} routes[] = {
    {PUSH, "application/proto", {.route = PROFLINT_ROUTE_PUSH}},
    {PUSH, "application/json", {PROFLINT_ROUTE_PUSH, .is_json = true}},
    {PUSH, "application/grpc", {PROFLINT_ROUTE_PUSH, .is_grpc = true}},
    {OTLP, "application/x-protobuf", {.route = PROFLINT_ROUTE_OTLP}},
    {OTLP, "application/protobuf", {.route = PROFLINT_ROUTE_OTLP}},
    {OTLP, "application/json", {PROFLINT_ROUTE_OTLP, .is_json = true}},
    {EXPORT, "application/grpc", {PROFLINT_ROUTE_OTLP, .is_grpc = true}},
    {WRITE_RAW, "application/grpc", {PROFLINT_ROUTE_WRITE_RAW, .is_grpc = true}},
};

static pl_str media_type(pl_str content_type)
{
    pl_str type = pl_trim(pl_take_until(&content_type, ';'));
    return pl_is_in_any_case(type, "application/grpc+proto") ? pl_str_of("application/grpc") : type;
}

/* Pyroscope goes by these alone, and takes all else for a pprof, a form or folded text. */
static bool names_other_format(pl_request_head head)
{
    static const char *const formats[] = {"trie", "tree", "lines", "jfr", "speedscope", NULL};
    static const char *const types[] = {"binary/octet-stream+trie", "binary/octet-stream+tree",
                                        NULL};
    pl_str format = pl_query_value(head.target, "format");
    for (size_t i = 0; formats[i]; i++)
        if (pl_unescapes_to(format, formats[i]))
            return true;
    return pl_str_is_one_of(head.content_type, types);
}

static pl_routing find_route(pl_request_head head)
{
    pl_str type = media_type(head.content_type);
    bool is_call = pl_starts_in_any_case(type, "application/grpc");
    if (!is_call && pl_path_ends_with(head.target, "/ingest") && !names_other_format(head))
        return (pl_routing){.route = PROFLINT_ROUTE_INGEST};
    /* Parca reads JSON here whatever the type. */
    if (!is_call && pl_path_ends_with(head.target, "/api/profiles/writeraw"))
        return (pl_routing){PROFLINT_ROUTE_WRITE_RAW, .is_json = true};
    for (size_t i = 0; i < PL_COUNT_OF(routes); i++)
        if (pl_path_ends_with(head.target, routes[i].path) &&
            pl_is_in_any_case(type, routes[i].type))
            return routes[i].routing;
    return (pl_routing){0};
}

pl_routing pl_routing_of(pl_request_head head)
{
    pl_routing routing = find_route(head);
    pl_str encoding = pl_trim(head.encoding);
    if (pl_is_in_any_case(encoding, pl_gzip.name))
        routing.compression = &pl_gzip;
    else if (pl_is_in_any_case(encoding, pl_zstd.name))
        routing.compression = &pl_zstd;
    else if (encoding.size > 0 && !pl_is_in_any_case(encoding, "identity"))
        return (pl_routing){0};
    return routing;
}

pl_request_head pl_saved_head(pl_str headers)
{
    pl_str line;
    if (!pl_take_line(&headers, &line) || !pl_str_is(pl_take_until(&line, ' '), "POST"))
        return (pl_request_head){0};
    pl_str type = pl_header_value(headers, "content-type");
    bool is_grpc = pl_starts_in_any_case(type, "application/grpc");
    return (pl_request_head){
        pl_take_until(&line, ' '), type,
        pl_header_value(headers, is_grpc ? "grpc-encoding" : "content-encoding")};
}
