/* nghttp2's callbacks, which note what frames have come and gone. It has checked their form. */
#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"
#include "gate/http/http2/session.h"

enum {
    FIELD_OVERHEAD = 32, /* as SETTINGS_MAX_HEADER_LIST_SIZE counts */
};

static lane *find_lane(nghttp2_session *engine, int32_t id)
{
    return nghttp2_session_get_stream_user_data(engine, id);
}

static bool ends_stream(const nghttp2_frame *frame)
{
    return (frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA) &&
           (frame->hd.flags & NGHTTP2_FLAG_END_STREAM);
}

static int on_begin_headers(nghttp2_session *engine, const nghttp2_frame *frame, void *context)
{
    lane *self = find_lane(engine, frame->hd.stream_id);
    if (frame->hd.type == NGHTTP2_HEADERS && frame->headers.cat == NGHTTP2_HCAT_REQUEST) {
        self = new_lane(context);
        self->id = frame->hd.stream_id;
        nghttp2_session_set_stream_user_data(engine, self->id, self);
    }
    if (self)
        self->block_size = 0;
    return 0;
}

static bool is_blank(uint8_t byte)
{
    return byte == ' ' || byte == '\t';
}

static pl_str trim(pl_str text)
{
    while (text.size > 0 && is_blank(text.data[0]))
        text = pl_str_skip(text, 1);
    while (text.size > 0 && is_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

/* nghttp2 ends `value` with NUL, and lets no pseudo-field come twice. */
static void note_pseudo_field(http_head *head, pl_str name, const char *value)
{
    if (pl_str_is(name, ":method"))
        head->method = copy_text(value);
    else if (pl_str_is(name, ":path"))
        head->target = copy_text(value);
    else if (pl_str_is(name, ":authority"))
        head->authority = copy_text(value);
    else if (pl_str_is(name, ":status"))
        head->status = (unsigned)strtoul(value, NULL, 10);
}

static int on_header(nghttp2_session *engine, const nghttp2_frame *frame, const uint8_t *name,
                     size_t name_size, const uint8_t *value, size_t value_size, uint8_t flags,
                     void *context)
{
    (void)flags;
    (void)context;
    lane *self = find_lane(engine, frame->hd.stream_id);
    if (!self || self->is_oversized || frame->hd.type != NGHTTP2_HEADERS)
        return 0;
    http_fields *fields = self->received == BEFORE_HEAD ? &self->head.fields : &self->trailers;
    self->block_size += name_size + value_size + FIELD_OVERHEAD;
    if (self->block_size > MAX_HEAD_SIZE || fields->count == MAX_FIELDS)
        self->is_oversized = true;
    else if (name[0] == ':')
        note_pseudo_field(&self->head, (pl_str){name, name_size}, (const char *)value);
    else
        add_field(fields, (pl_str){name, name_size}, trim((pl_str){value, value_size}));
    return 0;
}

static void end_field_block(session *parent, lane *self, bool is_last)
{
    bool is_head = self->received == BEFORE_HEAD;
    /* A request's head gets a proper answer instead. */
    if (self->is_oversized && !(is_head && parent->role->is_server)) {
        parent->malformed++;
        self->fault = (stream_fault){FAULT_BROKEN, NGHTTP2_ENHANCE_YOUR_CALM,
                                     .cause = "the header fields are too large"};
        reset_lane(self, self->fault.code);
    } else if (!is_head) {
        drop_connection_fields(&self->trailers);
    } else if (self->head.status / 100 == 1) {
        free_head(&self->head);
    } else {
        const char *length = find_field(&self->head.fields, "content-length");
        self->head.length = length ? strtoll(length, NULL, 10) : UNKNOWN_LENGTH;
        self->received = IN_BODY;
        self->is_head_last = is_last;
    }
}

static void note_connection_frame(session *self, const nghttp2_frame *frame)
{
    if (frame->hd.type == NGHTTP2_SETTINGS)
        self->is_greeted = true;
    else if (frame->hd.type == NGHTTP2_PING && (frame->hd.flags & NGHTTP2_FLAG_ACK))
        self->has_ping_returned = true;
    else if (frame->hd.type == NGHTTP2_GOAWAY && frame->goaway.error_code != NGHTTP2_NO_ERROR)
        self->cause = "the peer ended the connection with an HTTP/2 error";
}

static int on_frame_received(nghttp2_session *engine, const nghttp2_frame *frame, void *context)
{
    lane *self = find_lane(engine, frame->hd.stream_id);
    if (frame->hd.stream_id == 0)
        note_connection_frame(context, frame);
    if (!self || self->is_reset)
        return 0;
    if (frame->hd.type == NGHTTP2_HEADERS)
        end_field_block(context, self, ends_stream(frame));
    if (frame->hd.type == NGHTTP2_RST_STREAM)
        self->fault.kind = FAULT_RESET;
    if (ends_stream(frame) && !self->is_reset)
        self->received = ENDED;
    return 0;
}

static int on_data(nghttp2_session *engine, uint8_t flags, int32_t id, const uint8_t *bytes,
                   size_t size, void *context)
{
    (void)flags;
    (void)context;
    check_memory(nghttp2_session_consume_connection(engine, size));
    lane *self = find_lane(engine, id);
    if (self && !self->is_released && !self->is_reset &&
        evbuffer_add(self->incoming, bytes, size) != 0)
        run_out_of_memory();
    return 0;
}

static int on_invalid_frame(nghttp2_session *engine, const nghttp2_frame *frame, int error,
                            void *context)
{
    (void)engine;
    (void)frame;
    session *parent = context;
    parent->malformed += error == NGHTTP2_ERR_HTTP_HEADER || error == NGHTTP2_ERR_HTTP_MESSAGING;
    return 0;
}

static void note_goaway_sent(session *self, uint32_t code)
{
    self->has_sent_goaway = true;
    if (code != NGHTTP2_NO_ERROR && !self->cause) {
        self->cause = "the peer broke the rules of HTTP/2";
        self->malformed++;
    }
    wake_session(self);
}

static int on_frame_sent(nghttp2_session *engine, const nghttp2_frame *frame, void *context)
{
    if (frame->hd.type == NGHTTP2_GOAWAY)
        note_goaway_sent(context, frame->goaway.error_code);
    lane *self = find_lane(engine, frame->hd.stream_id);
    if (self && ends_stream(frame)) {
        self->sent = ENDED;
        self->since = steady_milliseconds();
        wake_session(context);
    } else if (self && frame->hd.type == NGHTTP2_HEADERS) {
        self->sent = IN_BODY;
    }
    return 0;
}

/* nghttp2 closes the stream of a request that it cannot send, but would leave others open. */
static int on_frame_not_sent(nghttp2_session *engine, const nghttp2_frame *frame, int error,
                             void *context)
{
    lane *self = find_lane(engine, frame->hd.stream_id);
    if (self && frame->hd.type == NGHTTP2_HEADERS && frame->headers.cat != NGHTTP2_HCAT_REQUEST &&
        error == NGHTTP2_ERR_FRAME_SIZE_ERROR) {
        self->fault = (stream_fault){FAULT_BROKEN, NGHTTP2_INTERNAL_ERROR,
                                     .cause = "the header fields are too large to send"};
        wake_session(context);
    }
    return 0;
}

static int on_stream_closed(nghttp2_session *engine, int32_t id, uint32_t code, void *context)
{
    lane *self = find_lane(engine, id);
    if (!self)
        return 0;
    const char *cause = "the peer broke the rules of HTTP/2";
    if (code == NGHTTP2_REFUSED_STREAM)
        cause = "the peer refused the stream";
    else if (self->fault.kind == FAULT_RESET)
        cause = "the peer reset the stream";
    close_lane(self, code, cause);
    wake_session(context);
    return 0;
}

void set_frame_callbacks(nghttp2_session_callbacks *callbacks)
{
    nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, on_begin_headers);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame_received);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_invalid_frame_recv_callback(callbacks, on_invalid_frame);
    nghttp2_session_callbacks_set_on_frame_send_callback(callbacks, on_frame_sent);
    nghttp2_session_callbacks_set_on_frame_not_send_callback(callbacks, on_frame_not_sent);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_closed);
    nghttp2_session_callbacks_set_send_data_callback(callbacks, write_data_frame);
}
