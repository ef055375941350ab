#include "gate/check/worker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/console.h"
#include "gate/check/inbox.h"
#include "gate/check/process.h"
#include "gate/clock.h"
#include "gate/log/log.h"

enum {
    PIECE_SIZE = 64 << 10,
    CHORE_TIMEOUT = 10000, /* to start, to take a policy, or to write to the quarantine */
    FIRST_BACKOFF = 50,
    LONGEST_BACKOFF = 5000,
};

struct worker {
    crew *crew;
    worker_state state;
    struct event *timer; /* for the end of any state but idleness */
    uint64_t backoff;    /* before the next start; 0 unless the last one failed */
    bool is_replacement;
    bool is_retired;

    /* Of the present process. */
    pid_t pid;
    int socket;
    struct event *readable;
    struct event *writable;
    bool has_been_ready;
    const char *complaint; /* why it was dismissed, unless it ended by itself */
    blob *briefing;        /* the last that it was sent */
    letter unsent;
    inbox mail;
    void *job;
};

static void log_worker(const worker *self, log_level level, const char *event, const char *cause)
{
    char pid[24];
    snprintf(pid, sizeof pid, "%ld", (long)self->pid);
    log_event(level, event, "pid", self->pid ? pid : NULL, "cause", cause, NULL);
}

static void enter(worker *self, worker_state state, uint64_t timeout)
{
    self->state = state;
    set_timer(self->timer, timeout);
}

static void vacate(worker *self, bool had_started)
{
    self->pid = 0;
    self->is_replacement = true;
    self->backoff =
        had_started ? 0 : PL_MIN(PL_MAX(2 * self->backoff, FIRST_BACKOFF), LONGEST_BACKOFF);
    enter(self, WORKER_VACANT, self->backoff);
}

void reap_worker(worker *self)
{
    int status = 0;
    if (self->state != WORKER_ENDING || waitpid(self->pid, &status, WNOHANG) == 0)
        return;
    char ending[96];
    if (WIFSIGNALED(status))
        snprintf(ending, sizeof ending, "it ended by signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    else
        snprintf(ending, sizeof ending, "it exited with %d", WEXITSTATUS(status));
    if (!self->is_retired)
        log_worker(self, LOG_ERROR, self->has_been_ready ? "worker_lost" : "worker_start_failed",
                   self->complaint ? self->complaint : ending);
    vacate(self, self->has_been_ready);
}

static void hang_up(worker *self)
{
    event_free(self->readable);
    event_free(self->writable);
    close(self->socket);
    empty_inbox(&self->mail);
    drop_blob(self->briefing);
    self->briefing = NULL;
    self->crew->counts.workers -= self->has_been_ready;
    self->crew->counts.quarantine_failures += self->state == WORKER_KEEPING;
    self->state = WORKER_ENDING;
    event_del(self->timer);
}

static void answer(worker *self, const decision *made, lapse why)
{
    void *job = self->job;
    self->job = NULL;
    if (job)
        self->crew->on_answer(job, made, made ? self->mail.storage : NULL, why);
}

static void dismiss(worker *self, const char *complaint, lapse why)
{
    kill(self->pid, SIGKILL);
    self->complaint = complaint;
    hang_up(self);
    reap_worker(self);
    answer(self, NULL, why);
}

static bool send_more(worker *self)
{
    if (send_some(self->socket, &self->unsent) != 0) {
        dismiss(self, NULL, LAPSE_FAILED);
        return false;
    }
    if (!is_sent(&self->unsent))
        event_add(self->writable, NULL);
    return true;
}

static void on_writable(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    send_more(context);
}

bool assign(worker *self, letter task, void *job)
{
    enter(self, WORKER_CHECKING, self->crew->limits->check_timeout);
    self->unsent = task;
    if (!send_more(self))
        return false;
    self->job = job;
    return true;
}

void update_briefing(worker *self)
{
    if (self->state != WORKER_IDLE || self->briefing == self->crew->briefing)
        return;
    drop_blob(self->briefing);
    self->briefing = hold_blob(self->crew->briefing);
    enter(self, WORKER_BRIEFING, CHORE_TIMEOUT);
    self->unsent = (letter){.start = blob_bytes(self->briefing)};
    send_more(self);
}

static void note_readiness(worker *self)
{
    if (self->has_been_ready)
        return;
    self->has_been_ready = true;
    self->crew->counts.workers++;
    self->crew->counts.restarts += self->is_replacement;
    if (self->is_replacement)
        log_worker(self, LOG_INFO, "worker_started", NULL);
}

/* Acts on a whole letter. False if it is not one that was due. */
static bool heed_letter(worker *self)
{
    const cover *front = &self->mail.front;
    if (self->state == WORKER_BRIEFING && front->kind == LETTER_READY) {
        note_readiness(self);
    } else if (self->state == WORKER_CHECKING && front->kind == LETTER_DECISION) {
        answer(self, self->mail.made, self->mail.made ? LAPSE_NONE : LAPSE_NO_ROOM);
    } else if (self->state == WORKER_CHECKING && front->kind == LETTER_LAPSE) {
        answer(self, NULL, front->number == LAPSE_TOO_LARGE ? LAPSE_TOO_LARGE : LAPSE_FAILED);
    } else if (self->state != WORKER_KEEPING || front->kind != LETTER_KEPT) {
        return false;
    } else if (front->number != 0) {
        self->crew->counts.quarantine_failures++;
        log_worker(self, LOG_WARNING, "quarantine_failed", strerror((int)front->number));
    }
    if (front->has_sequel) {
        enter(self, WORKER_KEEPING, CHORE_TIMEOUT);
    } else {
        self->state = WORKER_IDLE;
        event_del(self->timer);
    }
    empty_inbox(&self->mail);
    return true;
}

static bool take_in(worker *self, pl_str bytes)
{
    while (bytes.size > 0) {
        if (self->state == WORKER_IDLE || !is_sent(&self->unsent))
            return false;
        inbox_state state = fill_inbox(&self->mail, &bytes, self->crew->buffered);
        if (state == INBOX_CORRUPT || (state == INBOX_WHOLE && !heed_letter(self)))
            return false;
    }
    return true;
}

static void on_readable(evutil_socket_t socket, short what, void *context)
{
    (void)what;
    worker *self = context;
    uint8_t piece[PIECE_SIZE];
    ssize_t count = read(socket, piece, sizeof piece);
    if (count < 0 && (errno == EAGAIN || errno == EINTR))
        return;
    if (count <= 0)
        dismiss(self, NULL, LAPSE_FAILED);
    else if (!take_in(self, (pl_str){piece, (size_t)count}))
        dismiss(self, "its answer was corrupt", LAPSE_FAILED);
    update_briefing(self);
    if (self->state == WORKER_IDLE)
        self->crew->on_idle(self->crew);
}

static void start_process(worker *self)
{
    int cause = spawn_worker(&self->pid, &self->socket);
    if (cause != 0) {
        vacate(self, false);
        log_worker(self, LOG_ERROR, "worker_start_failed", strerror(cause));
        return;
    }
    struct event_base *loop = self->crew->loop;
    self->readable =
        require(event_new(loop, self->socket, EV_READ | EV_PERSIST, on_readable, self));
    self->writable = require(event_new(loop, self->socket, EV_WRITE, on_writable, self));
    event_add(self->readable, NULL);
    self->has_been_ready = false;
    self->state = WORKER_IDLE;
    update_briefing(self);
}

static void on_timeout(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    worker *self = context;
    if (self->state == WORKER_CHECKING)
        dismiss(self, "a check overran --check-timeout", LAPSE_TIMEOUT);
    else if (self->state == WORKER_KEEPING)
        dismiss(self, "writing to the quarantine took too long", LAPSE_TIMEOUT);
    else if (self->state == WORKER_BRIEFING)
        dismiss(self, "it took too long to get ready", LAPSE_TIMEOUT);
    else if (!self->is_retired)
        start_process(self);
}

worker *new_worker(crew *all)
{
    worker *self = require(calloc(1, sizeof *self));
    self->crew = all;
    self->timer = require(evtimer_new(all->loop, on_timeout, self));
    start_process(self);
    return self;
}

worker_state state_of(const worker *self)
{
    return self->state;
}

void retire_worker(worker *self)
{
    self->is_retired = true;
    if (self->state == WORKER_IDLE)
        hang_up(self);
    else if (self->state != WORKER_VACANT && self->state != WORKER_ENDING)
        dismiss(self, NULL, LAPSE_FAILED);
    reap_worker(self);
}

void free_worker(worker *self)
{
    retire_worker(self);
    if (self->state == WORKER_ENDING)
        kill(self->pid, SIGKILL);
    event_free(self->timer);
    free(self);
}
