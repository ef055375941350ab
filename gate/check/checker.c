/* The line of uploads that wait for a worker. */
#include "gate/check/checker.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "cli/console.h"
#include "gate/check/work.h"
#include "gate/check/worker.h"
#include "gate/clock.h"

/* How long an upload may wait for its check to start, in milliseconds. */
enum {
    AWAITED_PATIENCE = 250,
    /* For a small one, while workers keep answering or one is getting ready: neither a burst nor a
     * reload is saturation. */
    BURST_PATIENCE = 1000,
    OBSERVED_PATIENCE = 2000,
};

enum {
    SMALL_UPLOAD = 64 << 10,
    /* Observed uploads have gone on already. Waiting, they may tie up no more than this part of the
     * requests and of the bytes that the gate can hold, nor any of the last such part. */
    OBSERVED_SHARE = 4,
};

typedef struct line {
    TAILQ_HEAD(, check_order) orders;
    size_t count;
    size_t bytes;
} line;

struct check_order {
    checker *pool;
    line *line; /* that it waits in, or NULL */
    TAILQ_ENTRY(check_order) place;
    uint64_t ordered_at;
    struct event *timer; /* until it is a worker's job */
    bool is_assigned;
    parcel start;
    letter task;
    blob *body;
    decision_taker *take; /* NULL once it is cancelled */
    void *context;
};

struct checker {
    crew crew; /* first, for on_idle() */
    worker **workers;
    size_t worker_count;
    struct event *child_ended;
    const gate_policy *rules;
    budget briefings; /* which are no uploads */
    line awaited;
    line observed;
    uint64_t last_idle; /* when a worker last became so */
    bool is_retired;
};

static void join_line(check_order *order, line *queue)
{
    order->line = queue;
    TAILQ_INSERT_TAIL(&queue->orders, order, place);
    queue->count++;
    queue->bytes += order->body->capacity;
    order->pool->crew.counts.queued++;
}

static void leave_line(check_order *order)
{
    line *queue = order->line;
    if (!queue)
        return;
    order->line = NULL;
    TAILQ_REMOVE(&queue->orders, order, place);
    queue->count--;
    queue->bytes -= order->body->capacity;
    order->pool->crew.counts.queued--;
}

static void close_order(check_order *order, const decision *made, blob *storage, lapse why)
{
    leave_line(order);
    if (order->take)
        order->take(order->context, made, storage, why);
    if (order->timer)
        event_free(order->timer);
    drop_blob(order->body);
    free(order->start.data);
    free(order);
}

static void on_answer(void *job, const decision *made, blob *storage, lapse why)
{
    close_order(job, made, storage, why);
}

/* Whether a worker has taken it. */
static bool hand_out(checker *pool, check_order *order)
{
    for (size_t i = 0; i < pool->worker_count && !order->is_assigned; i++)
        order->is_assigned = state_of(pool->workers[i]) == WORKER_IDLE &&
                             assign(pool->workers[i], order->task, order);
    return order->is_assigned;
}

static check_order *first_in_line(const checker *pool)
{
    return TAILQ_FIRST(pool->awaited.count > 0 ? &pool->awaited.orders : &pool->observed.orders);
}

static void on_idle(crew *all)
{
    checker *pool = (checker *)all;
    pool->last_idle = steady_milliseconds();
    for (check_order *order; (order = first_in_line(pool)) && hand_out(pool, order);) {
        leave_line(order);
        event_del(order->timer);
    }
}

static bool is_any_briefing(const checker *pool)
{
    for (size_t i = 0; i < pool->worker_count; i++)
        if (state_of(pool->workers[i]) == WORKER_BRIEFING)
            return true;
    return false;
}

static uint64_t deadline_of(const check_order *order)
{
    const checker *pool = order->pool;
    if (!order->line || pool->is_retired)
        return 0;
    if (order->line == &pool->observed)
        return order->ordered_at + OBSERVED_PATIENCE;
    if (order->task.body.size > SMALL_UPLOAD)
        return order->ordered_at + AWAITED_PATIENCE;
    uint64_t last_hope = is_any_briefing(pool) ? steady_milliseconds() : pool->last_idle;
    return PL_MIN(order->ordered_at + BURST_PATIENCE,
                  PL_MAX(order->ordered_at, last_hope) + AWAITED_PATIENCE);
}

static void on_patience_tried(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    check_order *order = context;
    uint64_t now = steady_milliseconds();
    uint64_t deadline = deadline_of(order);
    if (deadline > now)
        set_timer(order->timer, deadline - now);
    else
        close_order(order, NULL, NULL, LAPSE_BUSY);
}

static bool has_room_to_observe(const checker *pool, const blob *body)
{
    const budget *buffered = pool->crew.buffered;
    size_t share = buffered->limit / OBSERVED_SHARE;
    return pool->observed.count < pool->crew.limits->max_requests / OBSERVED_SHARE &&
           pool->observed.bytes + body->capacity <= share &&
           buffered->used <= buffered->limit - share;
}

/* The limit on requests bounds the line of awaited uploads. One that finds no place gets its answer
 * from the loop too. */
static void make_wait(checker *pool, check_order *order, const check_request *request)
{
    if (request->is_awaited)
        join_line(order, &pool->awaited);
    else if (has_room_to_observe(pool, order->body))
        join_line(order, &pool->observed);
    order->ordered_at = steady_milliseconds();
    order->timer = require(evtimer_new(pool->crew.loop, on_patience_tried, order));
    if (request->is_patient && !pool->is_retired)
        return;
    uint64_t deadline = deadline_of(order);
    set_timer(order->timer, deadline > 0 ? deadline - order->ordered_at : 0);
}

check_order *order_check(checker *pool, const check_request *request, decision_taker *take,
                         void *context)
{
    check_order *order = require(malloc(sizeof *order));
    *order = (check_order){
        .pool = pool,
        .body = hold_blob(request->body),
        .take = take,
        .context = context,
    };
    assignment task = {request->upload, request->tenant, nanoseconds_on(CLOCK_REALTIME),
                       request->is_awaited};
    order->task = write_assignment(&order->start, &task);
    if (first_in_line(pool) || !hand_out(pool, order))
        make_wait(pool, order, request);
    return order;
}

void cancel_check(check_order *order)
{
    order->take = NULL;
    if (!order->is_assigned)
        close_order(order, NULL, NULL, LAPSE_NONE);
}

admission admit(const checker *pool, const char *tenant)
{
    return admission_for(pool->rules, tenant);
}

const checker_counts *count_checks(const checker *pool)
{
    return &pool->crew.counts;
}

void set_checker_policy(checker *pool, const gate_policy *rules, const quarantine_setup *quarantine)
{
    parcel out = {0};
    pl_str bytes = write_briefing(&out, rules, quarantine).start;
    blob *briefing = new_blob(&pool->briefings);
    if (!reserve_blob(briefing, bytes.size))
        run_out_of_memory();
    memcpy(briefing->data, bytes.data, bytes.size);
    briefing->size = bytes.size;
    free(out.data);

    pool->rules = rules;
    drop_blob(pool->crew.briefing);
    pool->crew.briefing = briefing;
    for (size_t i = 0; i < pool->worker_count; i++)
        update_briefing(pool->workers[i]);
}

static void on_child_ended(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    checker *pool = context;
    for (size_t i = 0; i < pool->worker_count; i++)
        reap_worker(pool->workers[i]);
}

checker *new_checker(const checker_setup *setup)
{
    checker *pool = require(malloc(sizeof *pool));
    *pool = (checker){
        .crew = {setup->loop, setup->limits, setup->buffered, .on_answer = on_answer,
                 .on_idle = on_idle},
        .workers = require(calloc(setup->limits->workers, sizeof *pool->workers)),
        .child_ended = require(evsignal_new(setup->loop, SIGCHLD, on_child_ended, pool)),
        .briefings = {.limit = SIZE_MAX},
    };
    TAILQ_INIT(&pool->awaited.orders);
    TAILQ_INIT(&pool->observed.orders);
    event_add(pool->child_ended, NULL);
    set_checker_policy(pool, setup->rules, setup->quarantine);
    while (pool->worker_count < setup->limits->workers)
        pool->workers[pool->worker_count++] = new_worker(&pool->crew);
    return pool;
}

bool is_checker_busy(const checker *pool)
{
    for (size_t i = 0; i < pool->worker_count; i++) {
        worker_state state = state_of(pool->workers[i]);
        if (state != WORKER_IDLE && state != WORKER_VACANT)
            return true;
    }
    return pool->crew.counts.queued > 0;
}

void retire_checker(checker *pool)
{
    pool->is_retired = true;
    for (size_t i = 0; i < pool->worker_count; i++)
        retire_worker(pool->workers[i]);
    for (check_order *order; (order = first_in_line(pool));) {
        leave_line(order);
        set_timer(order->timer, 0);
    }
}

void free_checker(checker *pool)
{
    if (!pool)
        return;
    for (size_t i = 0; i < pool->worker_count; i++)
        free_worker(pool->workers[i]);
    free((void *)pool->workers);
    event_free(pool->child_ended);
    drop_blob(pool->crew.briefing);
    free(pool);
}
