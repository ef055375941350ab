/* The message that an HTTP/2 stream sends. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/console.h"
#include "gate/http/http2/session.h"

enum {
    FRAME_HEAD_SIZE = 9,
    MAX_ADDED_FIELDS = 5, /* a request's pseudo-fields, and its length */
    SMALL_PIECE = 512,
    SLOWEST_READER = 8, /* bytes a millisecond */
};

/* It borrows its strings, which nghttp2 copies. */
typedef struct field_block {
    nghttp2_nv *items;
    size_t count;
} field_block;

static field_block new_block(size_t field_count)
{
    return (field_block){require(calloc(field_count + MAX_ADDED_FIELDS, sizeof(nghttp2_nv))), 0};
}

static void put_field(field_block *block, const char *name, const char *value)
{
    /* Clients share a connection's table, so one could guess another's entries by their size. */
    static const char *const secrets[] = {"authorization", "proxy-authorization", "cookie",
                                          "set-cookie", NULL};
    block->items[block->count++] = (nghttp2_nv){
        .name = (uint8_t *)name,
        .value = (uint8_t *)value,
        .namelen = strlen(name),
        .valuelen = strlen(value),
        .flags = pl_str_is_one_of(pl_str_of(name), secrets) ? NGHTTP2_NV_FLAG_NO_INDEX : 0,
    };
}

static void put_fields(field_block *block, const http_fields *fields)
{
    for (size_t i = 0; i < fields->count; i++)
        put_field(block, fields->items[i].name, fields->items[i].value);
}

static bool is_cut_off(const lane *self)
{
    return self->is_closed || self->is_reset;
}

void discard_outgoing(lane *self)
{
    evbuffer_drain(self->outgoing, evbuffer_get_length(self->outgoing));
}

/* Says how much the next DATA frame holds; write_data_frame() then moves it. */
static ssize_t measure_data(nghttp2_session *engine, int32_t id,
                            uint8_t *unused, /* NOLINT(readability-non-const-parameter) */
                            size_t most, uint32_t *flags, nghttp2_data_source *source,
                            void *context)
{
    (void)unused;
    (void)context;
    lane *self = source->ptr;
    size_t size = evbuffer_get_length(self->outgoing);
    if (self->is_reset || (size == 0 && self->queued != ENDED))
        return NGHTTP2_ERR_DEFERRED;
    *flags |= NGHTTP2_DATA_FLAG_NO_COPY;
    if (size > most || self->queued != ENDED)
        return (ssize_t)PL_MIN(size, most);

    *flags |= NGHTTP2_DATA_FLAG_EOF;
    if (self->outgoing_trailers.count > 0) {
        /* This is where nghttp2 wants them, so that they follow the data. */
        *flags |= NGHTTP2_DATA_FLAG_NO_END_STREAM;
        field_block block = new_block(self->outgoing_trailers.count);
        put_fields(&block, &self->outgoing_trailers);
        check_memory(nghttp2_submit_trailer(engine, id, block.items, block.count));
        free(block.items);
    }
    return (ssize_t)size;
}

int write_data_frame(nghttp2_session *engine, nghttp2_frame *frame, const uint8_t *frame_head,
                     size_t size, nghttp2_data_source *source, void *context)
{
    (void)engine;
    (void)frame;
    session *parent = context;
    lane *self = source->ptr;
    struct evbuffer *output = link_output(parent->setup.link);
    if (evbuffer_add(output, frame_head, FRAME_HEAD_SIZE) != 0 ||
        evbuffer_remove_buffer(self->outgoing, output, size) != (int)size)
        run_out_of_memory();
    self->since += size / SLOWEST_READER;
    self->has_sent_more = true;
    wake_session(parent);
    return evbuffer_get_length(output) < OUTPUT_LIMIT ? 0 : NGHTTP2_ERR_PAUSE;
}

static void submit_head(lane *self, const field_block *block)
{
    nghttp2_session *engine = self->session->engine;
    nghttp2_data_provider provider = {{.ptr = self}, measure_data};
    const nghttp2_data_provider *body = self->queued == ENDED ? NULL : &provider;
    if (self->session->role->is_server) {
        check_memory(nghttp2_submit_response(engine, self->id, block->items, block->count, body));
        return;
    }
    int32_t id = nghttp2_submit_request(engine, NULL, block->items, block->count, body, self);
    check_memory(id);
    if (id > 0)
        self->id = id;
    else
        close_lane(self, NGHTTP2_REFUSED_STREAM, nghttp2_strerror(id));
}

void send_lane_head(stream *base, const http_head *head, bool is_last)
{
    lane *self = (lane *)base;
    if (is_cut_off(self))
        return;
    field_block block = new_block(head->fields.count);
    char status[16];
    if (self->session->role->is_server) {
        snprintf(status, sizeof status, "%u", head->status);
        put_field(&block, ":status", status);
    } else {
        put_field(&block, ":method", head->method);
        put_field(&block, ":scheme",
                  link_chose_http2(self->session->setup.link) ? "https" : "http");
        put_field(&block, ":authority", head->authority);
        put_field(&block, ":path", head->target);
    }
    put_fields(&block, &head->fields);

    /* These two declare the length of a body that they do not have. */
    bool only_describes = self->answers_head || head->status == 304;
    char length[24];
    if (head->length != UNKNOWN_LENGTH && head->status != 204) {
        snprintf(length, sizeof length, "%" PRId64, is_last && !only_describes ? 0 : head->length);
        put_field(&block, "content-length", length);
    }
    self->queued = is_last || only_describes || head->status == 204 ? ENDED : IN_BODY;
    submit_head(self, &block);
    free(block.items);
    wake_session(self->session);
}

void send_continue(lane *self)
{
    nghttp2_nv status;
    field_block block = {&status, 0};
    put_field(&block, ":status", "100");
    check_memory(nghttp2_submit_headers(self->session->engine, 0, self->id, NULL, block.items,
                                        block.count, NULL));
}

static void resume(lane *self)
{
    check_memory(nghttp2_session_resume_data(self->session->engine, self->id));
    wake_session(self->session);
}

void send_lane_body(stream *base, struct evbuffer *bytes)
{
    lane *self = (lane *)base;
    size_t size = evbuffer_get_length(bytes);
    if (size > 0 && !is_cut_off(self) && self->queued == IN_BODY) {
        /* A small piece would bring a whole allocation along, which no count of bytes shows. */
        int failure = size < SMALL_PIECE
                          ? evbuffer_add(self->outgoing, require(evbuffer_pullup(bytes, -1)), size)
                          : evbuffer_add_buffer(self->outgoing, bytes);
        if (failure)
            run_out_of_memory();
        resume(self);
    }
    evbuffer_drain(bytes, size);
}

void send_lane_end(stream *base, const http_fields *trailers)
{
    lane *self = (lane *)base;
    if (is_cut_off(self) || self->queued != IN_BODY)
        return;
    self->queued = ENDED;
    if (trailers)
        copy_fields(&self->outgoing_trailers, trailers);
    resume(self);
}
