/* One connection of the pool, from its dial to its end. */
#include <stdlib.h>

#include "cli/console.h"
#include "gate/clock.h"
#include "gate/http/pool.h"
#include "gate/log/log.h"

enum {
    /* Less than servers and load balancers commonly allow, so that the gate is the one to close. */
    IDLE_TIME = 30000,
    MEMORY_TIME = 60000, /* that the upstream does not speak HTTP/2 */
};

/* An upstream that comes back may be another program, so what was learnt is forgotten. */
static void note_unreachable(upstream *pool, const char *cause)
{
    if (pool->counts.is_reachable)
        log_event(LOG_ERROR, "upstream_unreachable", "upstream", pool->url.authority, "cause",
                  cause, NULL);
    pool->counts.is_reachable = false;
    pool->counts.failed++;
    pool->lacks_http2_until = 0;
    pool->lacks_http1 = pool->doubts_http2 = false;
}

static void note_reachable(upstream *pool)
{
    if (!pool->counts.is_reachable)
        log_event(LOG_INFO, "upstream_reachable", "upstream", pool->url.authority, NULL);
    pool->counts.is_reachable = true;
}

static void note_only_version(upstream *pool, http_version spoken)
{
    pool->lacks_http2_until = spoken == HTTP_1 ? steady_milliseconds() + MEMORY_TIME : 0;
    pool->lacks_http1 = spoken == HTTP_2;
    pool->doubts_http2 = false;
}

static void stop_coming(member *self)
{
    self->pool->coming[self->version] -= self->is_coming;
    self->is_coming = false;
    match_soon(self->pool);
}

static void set_ready(member *self, bool is_ready)
{
    if (self->is_ready)
        LIST_REMOVE(self, ready_siblings);
    if (is_ready)
        LIST_INSERT_HEAD(&self->pool->ready[self->version], self, ready_siblings);
    self->is_ready = is_ready;
}

static void free_member(member *self)
{
    stop_coming(self);
    set_ready(self, false);
    LIST_REMOVE(self, siblings);
    if (self->dial)
        cancel_dial(self->dial);
    event_free(self->timer);
    free(self);
}

static void on_room(void *context)
{
    member *self = context;
    upstream *pool = self->pool;
    if (self->is_coming) {
        note_reachable(pool);
        set_timer(self->timer, IDLE_TIME);
    }
    if (self->is_coming && self->version == HTTP_2) {
        pool->lacks_http2_until = 0;
        pool->doubts_http2 = false;
    } else if (self->has_served && self->version == HTTP_1 && pool->doubts_http2) {
        note_only_version(pool, HTTP_1);
    }
    stop_coming(self);
    set_ready(self, true);
}

static void on_closed(void *context, const char *cause)
{
    member *self = context;
    upstream *pool = self->pool;
    pool->counts.open--;
    if (cause == SPEAKS_NO_HTTP_2) {
        note_reachable(pool);
        note_only_version(pool, HTTP_1);
        note_setback(self, SETBACK_NO_HTTP_2, cause);
    } else if (cause == SPEAKS_ONLY_HTTP_2) {
        note_only_version(pool, HTTP_2);
    } else if (self->is_coming && self->version == HTTP_2 && !pool->tls) {
        pool->doubts_http2 = true;
        pool->lacks_http1 = false;
        note_setback(self, SETBACK_HUNG_UP,
                     "it hung up when addressed in HTTP/2, and may speak only HTTP/1.1");
    } else if (!self->has_served) {
        note_setback(self, SETBACK_CLOSED, cause ? cause : "it closed the connection at once");
    }
    free_member(self);
}

static void start_speaking(member *self, net_link *link, http_version version)
{
    static const connection_events events = {.on_room = on_room, .on_closed = on_closed};
    upstream *pool = self->pool;
    pool->counts.open++;
    pool->counts.opened++;
    pool->coming[self->version]--;
    pool->coming[version]++;
    self->version = version;
    connection_setup setup = {pool->loop, link, pool->limits, &events, self};
    self->connection = version == HTTP_2 ? call_http2(&setup) : call_http1(&setup);
    if (version == HTTP_1)
        on_room(self);
}

static link_taker on_link;

static void start_dialling(member *self, bool offers_http2)
{
    upstream *pool = self->pool;
    self->offers_http2 = offers_http2;
    self->dial = start_dial(&(dial_setup){
        .loop = pool->loop,
        .names = pool->names,
        .destination = {.tls = pool->tls,
                        .host = pool->url.endpoint.host,
                        .offers_http2 = offers_http2},
        .take = on_link,
        .context = self,
    });
}

/* A server of HTTP/2 alone fails a handshake that offers only HTTP/1.1, or agrees on nothing. */
static bool should_offer_more(const member *self, const net_link *link)
{
    const upstream *pool = self->pool;
    if (!pool->tls || self->offers_http2)
        return false;
    return !link || (!link_chose_protocol(link) && !lacks_http2(pool));
}

static void on_link(void *context, net_link *link, const net_address *address, const char *cause)
{
    member *self = context;
    upstream *pool = self->pool;
    self->dial = NULL;
    if (should_offer_more(self, link)) {
        if (link)
            close_link(link);
        start_dialling(self, true);
        return;
    }
    if (!link) {
        note_unreachable(pool, cause);
        note_setback(self, SETBACK_UNREACHABLE, cause);
        free_member(self);
        return;
    }

    http_version version = self->version;
    if (pool->tls)
        version = link_chose_http2(link) ? HTTP_2 : HTTP_1;
    if (version != self->version || (pool->tls && self->offers_http2 && version == HTTP_1))
        note_only_version(pool, version);
    if (version != self->version && version == HTTP_1)
        note_setback(self, SETBACK_NO_HTTP_2, SPEAKS_NO_HTTP_2);
    self->address = *address;
    start_speaking(self, link, version);
}

/* The orders keep their own time. */
static void give_up_on(member *self)
{
    if (self->dial) {
        note_unreachable(self->pool, "connecting took too long");
        free_member(self);
        return;
    }
    if (!lacks_http2(self->pool))
        note_unreachable(self->pool, "it takes connections but does not answer");
    stop_coming(self);
    self->has_served = true; /* so that its end is held against no order */
    self->connection->methods->abort(self->connection);
}

static void on_timer(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    member *self = context;
    if (self->is_coming)
        give_up_on(self);
    else if (self->connection->methods->is_idle(self->connection))
        self->connection->methods->drain(self->connection);
    else
        set_timer(self->timer, IDLE_TIME);
}

void add_member(upstream *pool, http_version version)
{
    member *self = require(calloc(1, sizeof *self));
    self->pool = pool;
    self->version = version;
    self->last_order = pool->last_order;
    self->is_coming = true;
    pool->coming[version]++;
    LIST_INSERT_HEAD(&pool->members, self, siblings);
    self->timer = require(evtimer_new(pool->loop, on_timer, self));
    set_timer(self->timer, pool->limits->connect_timeout);
    start_dialling(self, version == HTTP_2);
}

stream *open_pooled_stream(upstream *pool, http_version version)
{
    while (!LIST_EMPTY(&pool->ready[version])) {
        member *latest = LIST_FIRST(&pool->ready[version]);
        stream *opened = latest->connection->methods->open_stream(latest->connection);
        if (opened) {
            latest->has_served = true;
            set_timer(latest->timer, IDLE_TIME);
            return opened;
        }
        set_ready(latest, false);
    }
    return NULL;
}

void follow_addresses(void *context)
{
    upstream *pool = context;
    member *each = NULL;
    LIST_FOREACH (each, &pool->members, siblings) {
        if (each->dial)
            resume_dial(each->dial);
        else if (!lists_address(known_addresses(pool->names), &each->address))
            each->connection->methods->drain(each->connection);
    }
}

void abort_members(upstream *pool)
{
    member *next = NULL;
    for (member *each = LIST_FIRST(&pool->members); each; each = next) {
        next = LIST_NEXT(each, siblings);
        if (each->dial)
            free_member(each);
        else
            each->connection->methods->abort(each->connection);
    }
}
