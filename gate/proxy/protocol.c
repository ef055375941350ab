#include "gate/proxy/protocol.h"

#include <strings.h>

#include "wrap/route.h"

static bool has_type(const char *content_type, const char *prefix)
{
    return strncasecmp(content_type, prefix, strlen(prefix)) == 0;
}

static protocol protocol_of(pl_endpoint place, pl_str path, const char *type)
{
    if (has_type(type, "application/grpc-web"))
        return PROTOCOL_GRPC_WEB;
    if (has_type(type, "application/grpc"))
        return PROTOCOL_GRPC;
    switch (place) {
    case PL_AT_INGEST:
        return PROTOCOL_INGEST;
    case PL_AT_OTLP:
        return has_type(type, "application/json") ? PROTOCOL_STATUS_JSON : PROTOCOL_STATUS_PROTO;
    case PL_AT_PARCA_RAW:
    case PL_AT_PARCA_OTHER:
    case PL_AT_PARCA_STREAM:
        return PROTOCOL_STATUS_JSON;
    case PL_AT_PUSH:
    case PL_AT_EXPORT:
    case PL_AT_WRITE_RAW:
    case PL_AT_OTHER_CALL:
        return PROTOCOL_CONNECT;
    case PL_NO_ENDPOINT:
        break;
    }
    return pl_str_contains(path, "Service/") ? PROTOCOL_CONNECT : PROTOCOL_PLAIN;
}

const char *encoding_field(protocol spoken)
{
    return spoken == PROTOCOL_GRPC ? "grpc-encoding" : "content-encoding";
}

upload describe_upload(const http_head *head, protocol spoken)
{
    return (upload){
        .target = head->target,
        .content_type = field_or_nothing(&head->fields, "content-type"),
        .encoding = field_or_nothing(&head->fields, encoding_field(spoken)),
    };
}

static proflint_route route_of(const http_head *head, pl_endpoint place, protocol spoken)
{
    /* Several fields are several layers, and a backend may read any one of them. */
    if (count_fields(&head->fields, encoding_field(spoken)) > 1)
        return PROFLINT_ROUTE_NONE;
    upload sent = describe_upload(head, spoken);
    pl_request_head told = {pl_str_of(sent.target), pl_str_of(sent.content_type),
                            pl_str_of(sent.encoding)};
    return pl_routing_at(place, told).route;
}

request_kind classify_request(const http_head *head, http_version version)
{
    pl_str path = pl_str_head(pl_str_of(head->target), strcspn(head->target, "?"));
    const char *type = field_or_nothing(&head->fields, "content-type");
    pl_endpoint place = pl_endpoint_of(path);
    request_kind kind = {.protocol = protocol_of(place, path, type)};
    if (strcmp(head->method, "POST") == 0) {
        kind.route = route_of(head, place, kind.protocol);
        kind.is_upload = place != PL_NO_ENDPOINT && place != PL_AT_PARCA_STREAM;
    }
    bool is_grpc = kind.protocol == PROTOCOL_GRPC;
    kind.may_pause = !kind.is_upload && (is_grpc || has_type(type, "application/connect+") ||
                                         place == PL_AT_PARCA_STREAM);
    kind.version_wish = is_grpc ? NEED_HTTP_2 : version == HTTP_2 ? PREFER_HTTP_2 : PREFER_HTTP_1;
    return kind;
}

ending classify_reply(protocol spoken, unsigned status, const http_fields *last_fields)
{
    if (spoken == PROTOCOL_GRPC) {
        const char *code = status == 200 ? field_or_nothing(last_fields, "grpc-status") : "";
        return strcmp(code, "0") == 0   ? ENDING_ACCEPTED
               : strcmp(code, "3") == 0 ? ENDING_DECLINED
                                        : ENDING_OTHER_REPLY;
    }
    if (status / 100 == 2)
        return ENDING_ACCEPTED;
    return status == 400 || status == 422 ? ENDING_DECLINED : ENDING_OTHER_REPLY;
}
