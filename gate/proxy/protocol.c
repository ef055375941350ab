#include "gate/proxy/protocol.h"

#include <strings.h>

#include "wrap/query.h"

static const char *field_or_nothing(const http_fields *fields, const char *name)
{
    const char *value = find_field(fields, name);
    return value ? value : "";
}

static bool has_type(const char *content_type, const char *prefix)
{
    return strncasecmp(content_type, prefix, strlen(prefix)) == 0;
}

static protocol protocol_of(pl_str path, const char *type)
{
    if (has_type(type, "application/grpc-web"))
        return PROTOCOL_GRPC_WEB;
    if (has_type(type, "application/grpc"))
        return PROTOCOL_GRPC;
    if (pl_path_ends_with(path, "/ingest"))
        return PROTOCOL_INGEST;
    if (pl_path_ends_with(path, "/v1development/profiles"))
        return has_type(type, "application/json") ? PROTOCOL_STATUS_JSON : PROTOCOL_STATUS_PROTO;
    if (pl_str_contains(path, "/api/profiles/write") ||
        pl_path_ends_with(path, "/profiles/writeraw"))
        return PROTOCOL_STATUS_JSON;
    if (pl_str_contains(path, "Service/") || pl_path_ends_with(path, "Service/Push"))
        return PROTOCOL_CONNECT;
    return PROTOCOL_PLAIN;
}

static bool is_upload_path(pl_str path)
{
    static const char *const ends[] = {
        "/ingest",
        "/push.v1.PusherService/Push",
        "/v1development/profiles",
        ".ProfilesService/Export",
        ".ProfileStoreService/WriteRaw",
        ".ProfileStoreService/WriteArrow",
        "/profiles/writeraw",
        "/profiles/writearrow",
    };
    for (size_t i = 0; i < PL_COUNT_OF(ends); i++)
        if (pl_path_ends_with(path, ends[i]))
            return true;
    return false;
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

static proflint_route route_of(const http_head *head, protocol spoken)
{
    /* Several fields are several layers, and a backend may read any one of them. */
    if (count_fields(&head->fields, encoding_field(spoken)) > 1)
        return PROFLINT_ROUTE_NONE;
    upload sent = describe_upload(head, spoken);
    return proflint_route_of(sent.target, sent.content_type, sent.encoding);
}

request_kind classify_request(const http_head *head, http_version version)
{
    pl_str path = pl_str_head(pl_str_of(head->target), strcspn(head->target, "?"));
    const char *type = field_or_nothing(&head->fields, "content-type");
    request_kind kind = {.protocol = protocol_of(path, type)};
    if (strcmp(head->method, "POST") == 0) {
        kind.route = route_of(head, kind.protocol);
        kind.is_upload = kind.route != PROFLINT_ROUTE_NONE || is_upload_path(path);
    }
    bool is_grpc = kind.protocol == PROTOCOL_GRPC;
    kind.may_pause = !kind.is_upload && (is_grpc || has_type(type, "application/connect+") ||
                                         pl_path_ends_with(path, "/api/profiles/write"));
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
