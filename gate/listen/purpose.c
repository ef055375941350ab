#include "gate/listen/purpose.h"

#include "wrap/query.h"

static bool ends_with_any(const http_head *head, const char *const *ends)
{
    for (; *ends; ends++)
        if (pl_path_ends_with(pl_str_of(head->target), *ends))
            return true;
    return false;
}

static bool is_arrow(const http_head *head)
{
    static const char *const ends[] = {
        ".ProfileStoreService/Write",
        ".ProfileStoreService/WriteArrow",
        "/api/profiles/write",
        "/profiles/writearrow",
        NULL,
    };
    return ends_with_any(head, ends);
}

/* Whether it would have a route, but for its compression. */
static bool has_other_encoding(const http_head *head)
{
    return proflint_route_of(head->target, find_field(&head->fields, "content-type"), NULL) !=
           PROFLINT_ROUTE_NONE;
}

static purpose purpose_of_post(const http_head *head, const request_kind *kind)
{
    static const char *const dropped[] = {
        "/v1/traces",
        "/v1/metrics",
        "/v1/logs",
        ".TraceService/Export",
        ".MetricsService/Export",
        ".LogsService/Export",
        ".DebuginfoService/ShouldInitiateUpload",
        NULL,
    };
    if (kind->route != PROFLINT_ROUTE_NONE)
        return FOR_CHECKING;
    if (is_arrow(head))
        return kind->may_pause && kind->protocol == PROTOCOL_GRPC ? FOR_STREAMING : FOR_STORING;
    if (kind->is_upload)
        return kind->protocol == PROTOCOL_INGEST || kind->protocol == PROTOCOL_GRPC_WEB ||
                       has_other_encoding(head)
                   ? FOR_STORING
                   : FOR_REFUSING;
    if (ends_with_any(head, dropped))
        return FOR_DROPPING;
    return pl_path_ends_with(pl_str_of(head->target), "/grpc.health.v1.Health/Check") ? FOR_HEALTH
                                                                                      : FOR_NOTHING;
}

purpose purpose_of(const http_head *head, const request_kind *kind)
{
    static const char *const probes[] = {"/ready",   "/readyz",  "/health",
                                         "/healthz", "/healthy", NULL};
    if (strcmp(head->method, "POST") == 0)
        return purpose_of_post(head, kind);
    bool only_reads = strcmp(head->method, "GET") == 0 || strcmp(head->method, "HEAD") == 0;
    return only_reads && (strcmp(head->target, "/") == 0 || ends_with_any(head, probes))
               ? FOR_HEALTH
               : FOR_NOTHING;
}

const char *name_unchecked(const http_head *head, const request_kind *kind)
{
    if (is_arrow(head))
        return "Arrow";
    if (kind->protocol == PROTOCOL_GRPC_WEB)
        return "gRPC-Web";
    if (has_other_encoding(head))
        return "compressed with something other than one gzip or zstd";
    pl_str format = pl_query_value(pl_str_of(head->target), "format");
    return pl_unescapes_to(format, "jfr")          ? "JFR"
           : pl_unescapes_to(format, "speedscope") ? "in speedscope's format"
           : pl_unescapes_to(format, "lines")      ? "text with one stack a line"
                                                   : "a Pyroscope trie or tree";
}
