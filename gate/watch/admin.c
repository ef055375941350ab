/* The admin port. Every page is made at once, from memory. */
#include "cli/console.h"
#include "gate/watch/metrics.h"
#include "gate/watch/status.h"
#include "gate/watch/tally.h"

static unsigned write_readiness(const watch *self, struct evbuffer *out)
{
    const char *why = why_unready(self);
    evbuffer_add_printf(out, "%s\n", why ? why : "ready");
    if (!seems_reachable(self->sources->upstream))
        evbuffer_add_printf(out, "the last attempt to reach the upstream failed\n");
    return why ? 503 : 200;
}

/* Returns the status. The page is plain text unless it sets another type. */
static unsigned write_page(const watch *self, pl_str path, http_fields *fields,
                           struct evbuffer *out)
{
    if (pl_str_is(path, "/")) {
        set_field(fields, "content-type", "text/html; charset=utf-8");
        write_status_page(self, out);
    } else if (pl_str_is(path, "/metrics")) {
        set_field(fields, "content-type", "text/plain; version=0.0.4; charset=utf-8");
        write_metrics(self, out);
    } else if (pl_str_is(path, "/healthz")) {
        evbuffer_add_printf(out, "ok\n");
    } else if (pl_str_is(path, "/readyz")) {
        return write_readiness(self, out);
    } else {
        evbuffer_add_printf(out, "This is the admin port. It has /, /metrics, /healthz and "
                                 "/readyz.\n");
        return 404;
    }
    return 200;
}

void serve_admin(void *context, stream *request, http_head *head, bool is_last, const char *peer)
{
    (void)is_last;
    (void)peer;
    http_head reply = {0};
    set_field(&reply.fields, "content-type", "text/plain; charset=utf-8");
    set_field(&reply.fields, "cache-control", "no-store");
    set_field(&reply.fields, "x-content-type-options", "nosniff");
    set_field(&reply.fields, "content-security-policy",
              "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; "
              "form-action 'none'; frame-ancestors 'none'");

    struct evbuffer *body = require(evbuffer_new());
    bool is_head = strcmp(head->method, "HEAD") == 0;
    if (is_head || strcmp(head->method, "GET") == 0) {
        pl_str path = pl_str_head(pl_str_of(head->target), strcspn(head->target, "?"));
        reply.status = write_page(context, path, &reply.fields, body);
    } else {
        reply.status = 405;
        set_field(&reply.fields, "allow", "GET, HEAD");
        evbuffer_add_printf(body, "This is the admin port. It takes only GET and HEAD.\n");
    }
    reply.length = (int64_t)evbuffer_get_length(body);

    request->methods->send_head(request, &reply, is_head);
    if (!is_head) {
        request->methods->send_body(request, body);
        request->methods->send_end(request, NULL);
    }
    request->methods->release(request, RESET_CANCEL);
    evbuffer_free(body);
    free_head(&reply);
    free_head(head);
}
