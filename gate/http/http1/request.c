#include "gate/http/http1/request.h"

#include <stdlib.h>
#include <strings.h>

#include "cli/console.h"

/* The host that it names has no say in where the request goes. */
static bool split_absolute_target(http_head *head)
{
    char *url = head->target;
    if (strncasecmp(url, "http://", strlen("http://")) != 0 &&
        strncasecmp(url, "https://", strlen("https://")) != 0)
        return false;
    const char *authority = strchr(url, ':') + strlen("://");
    const char *rest = authority + strcspn(authority, "/?#");
    head->authority = format_text("%.*s", (int)(rest - authority), authority);
    head->target = format_text("%s%s", *rest == '/' ? "" : "/", rest);
    free(url);
    return true;
}

static bool has_other_expectation(const http_fields *fields)
{
    for (size_t i = 0; i < fields->count; i++)
        if (strcmp(fields->items[i].name, "expect") == 0 && fields->items[i].value[0] &&
            strcasecmp(fields->items[i].value, "100-continue") != 0)
            return true;
    return false;
}

refusal normalize_request(http_head *head, bool is_http_1_0)
{
    size_t hosts = count_fields(&head->fields, "host");
    bool is_for_server = strcmp(head->target, "*") == 0 && strcmp(head->method, "OPTIONS") == 0;
    if (strcmp(head->method, "CONNECT") == 0)
        return (refusal){501, "CONNECT is not supported"};
    if (hosts > 1)
        return (refusal){400, "there is more than one Host field"};
    if (hosts == 0 && !is_http_1_0)
        return (refusal){400, "the Host field is missing"};
    if (has_other_expectation(&head->fields))
        return (refusal){417, "no expectation but 100-continue is supported"};
    if (head->target[0] != '/' && !is_for_server && !split_absolute_target(head))
        return (refusal){400, "the target is neither a path nor an HTTP URL"};

    if (!head->authority && hosts > 0)
        head->authority = copy_text(find_field(&head->fields, "host"));
    drop_connection_fields(&head->fields);
    return (refusal){0};
}
