#include "wrap/route.h"

#include "wrap/lines.h"
#include "wrap/query.h"

/* Any prefix may come before a path, and the first that matches counts. */
static const struct {
    const char *path;
    pl_endpoint endpoint;
} paths[] = {
    {"/ingest", PL_AT_INGEST},
    {"/push.v1.PusherService/Push", PL_AT_PUSH},
    {"/v1development/profiles", PL_AT_OTLP},
    {"/opentelemetry.proto.collector.profiles.v1development.ProfilesService/Export", PL_AT_EXPORT},
    {".ProfilesService/Export", PL_AT_OTHER_CALL},
    {"/parca.profilestore.v1alpha1.ProfileStoreService/WriteRaw", PL_AT_WRITE_RAW},
    {".ProfileStoreService/WriteRaw", PL_AT_OTHER_CALL},
    {".ProfileStoreService/WriteArrow", PL_AT_OTHER_CALL},
    {"/api/profiles/writeraw", PL_AT_PARCA_RAW},
    {"/profiles/writeraw", PL_AT_PARCA_OTHER},
    {"/profiles/writearrow", PL_AT_PARCA_OTHER},
    {"/api/profiles/write", PL_AT_PARCA_STREAM},
};

static const struct {
    pl_endpoint endpoint;
    const char *type;
    pl_routing routing;
} routes[] = {
    {PL_AT_PUSH, "application/proto", {.route = PROFLINT_ROUTE_PUSH}},
    {PL_AT_PUSH, "application/json", {PROFLINT_ROUTE_PUSH, .is_json = true}},
    {PL_AT_PUSH, "application/grpc", {PROFLINT_ROUTE_PUSH, .is_grpc = true}},
    {PL_AT_OTLP, "application/x-protobuf", {.route = PROFLINT_ROUTE_OTLP}},
    {PL_AT_OTLP, "application/protobuf", {.route = PROFLINT_ROUTE_OTLP}},
    {PL_AT_OTLP, "application/json", {PROFLINT_ROUTE_OTLP, .is_json = true}},
    {PL_AT_EXPORT, "application/grpc", {PROFLINT_ROUTE_OTLP, .is_grpc = true}},
    {PL_AT_WRITE_RAW, "application/grpc", {PROFLINT_ROUTE_WRITE_RAW, .is_grpc = true}},
};

pl_endpoint pl_endpoint_of(pl_str target)
{
    for (size_t i = 0; i < PL_COUNT_OF(paths); i++)
        if (pl_path_ends_with(target, paths[i].path))
            return paths[i].endpoint;
    return PL_NO_ENDPOINT;
}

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

static pl_routing find_route(pl_endpoint endpoint, pl_request_head head)
{
    pl_str type = media_type(head.content_type);
    bool is_call = pl_starts_in_any_case(type, "application/grpc");
    if (!is_call && endpoint == PL_AT_INGEST && !names_other_format(head))
        return (pl_routing){.route = PROFLINT_ROUTE_INGEST};
    /* Parca reads JSON here whatever the type. */
    if (!is_call && endpoint == PL_AT_PARCA_RAW)
        return (pl_routing){PROFLINT_ROUTE_WRITE_RAW, .is_json = true};
    for (size_t i = 0; i < PL_COUNT_OF(routes); i++)
        if (endpoint == routes[i].endpoint && pl_is_in_any_case(type, routes[i].type))
            return routes[i].routing;
    return (pl_routing){0};
}

pl_routing pl_routing_at(pl_endpoint endpoint, pl_request_head head)
{
    pl_routing routing = find_route(endpoint, head);
    pl_str encoding = pl_trim(head.encoding);
    if (pl_is_in_any_case(encoding, pl_gzip.name))
        routing.compression = &pl_gzip;
    else if (pl_is_in_any_case(encoding, pl_zstd.name))
        routing.compression = &pl_zstd;
    else if (encoding.size > 0 && !pl_is_in_any_case(encoding, "identity"))
        return (pl_routing){0};
    return routing;
}

pl_routing pl_routing_of(pl_request_head head)
{
    return pl_routing_at(pl_endpoint_of(head.target), head);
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
