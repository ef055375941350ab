/* What an HTTP/1.1 connection is on either side: a link, one message in, one out, and the stream
 * that carries them. serve.c and call.c each add their role.
 *
 * A call from an owner only changes the state and asks for a turn. Every event comes from a turn,
 * and only a turn ends a channel. */
#ifndef GATE_HTTP_HTTP1_CHANNEL_H
#define GATE_HTTP_HTTP1_CHANNEL_H

#include "gate/http/connection.h"
#include "gate/http/http1/writer.h"

typedef struct channel channel;

typedef struct channel_role {
    connection_methods methods;
    llhttp_type_t reads;
    /* Does all that can be done now. Returns false if the connection is over. */
    bool (*advance)(channel *self);
    void (*send_head)(channel *self, const http_head *head, bool is_last);
    /* The owner has released the stream. */
    void (*finish)(channel *self);
    /* For a stream that is still open when the connection ends. */
    fault_kind (*kind_of_loss)(const channel *self);
} channel_role;

/* The first member of each role's own struct. */
struct channel {
    connection connection;
    const channel_role *role;
    connection_setup setup;
    http1_reader reader;
    http1_writer writer;
    struct event *turn;
    struct event *timer;

    stream *stream;   /* or NULL */
    bool is_paused;   /* the stream is */
    bool is_received; /* its incoming message is whole */
    bool is_late;     /* the timer has run out */
    bool has_eof;
    bool is_broken;    /* the link is, but its input is still to be read */
    bool is_misframed; /* the outgoing body disagrees with its length, and stops short */
    bool is_draining;
    bool is_aborted;
    const char *cause; /* of its end, or NULL */
    char cause_text[160];
};

/* Allocates `size` bytes, zeroed but for the channel at their start. */
void *new_channel(size_t size, const channel_role *role, const connection_setup *setup);

/* A role's drain and abort. */
void drain_channel(connection *self);
void abort_channel(connection *self);

/* After that time `is_late` is set. Each replaces the deadline before. */
void set_deadline(channel *self, uint64_t milliseconds);
void clear_deadline(channel *self);

/* Keeps the first cause of the connection's end. Returns false, as advance() then does. */
bool fail_channel(channel *self, const char *cause);

stream *attach_stream(channel *self);

/* Parts with the stream, if there is one, and gives it its fault. */
void fault_stream(channel *self, fault_kind kind, const char *cause);

/* Gives the stream what has come of the body, and its end. False if the reader refuses it. */
bool deliver_body(channel *self);

/* For a body that the peer has ended by closing. */
void deliver_end(channel *self);

/* Readies both directions for the next exchange. */
void restart_channel(channel *self);

static inline size_t unread_size(const channel *self)
{
    return evbuffer_get_length(link_input(self->setup.link));
}

static inline size_t unwritten_size(const channel *self)
{
    return evbuffer_get_length(link_output(self->setup.link));
}

/* Whether all has been read that will ever come. */
static inline bool is_input_over(const channel *self)
{
    return (self->has_eof || self->is_broken) && unread_size(self) == 0;
}

#endif
