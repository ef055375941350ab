#include "gate/listen/run.h"

#include <signal.h>
#include <stdlib.h>

#include "cli/help.h"
#include "gate/clock.h"
#include "gate/listen/desk.h"
#include "gate/listen/program.h"
#include "gate/run/system.h"

/* In milliseconds. */
enum {
    SECOND = 1000,
    TIME_TO_TAKE_REPLY = 250, /* for a command that ends by itself after its last upload */
    TIME_TO_DIE = 5 * SECOND,
    TIME_TO_CLOSE = SECOND,
};

static const int heeded_signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGTERM};

/* Signals and the alarm only leave a note here, which is acted on between turns of the loop. */
typedef struct session {
    const arguments *parsed;
    gate_limits limits;
    examiner examiner;
    desk desk;
    server *port;
    program program;

    struct event *signals[COUNT_OF(heeded_signals)];
    struct event *alarm;
    bool is_time_up;
    bool wants_stop;
    bool is_hurried;
} session;

static void on_signal(evutil_socket_t number, short what, void *context)
{
    (void)what;
    session *self = context;
    if (number == SIGCHLD) {
        reap_program(&self->program);
        return;
    }
    self->is_hurried |= number == SIGINT && self->wants_stop;
    self->wants_stop = true;
}

static void on_alarm(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    ((session *)context)->is_time_up = true;
}

static bool is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void heed_signals(session *self)
{
    for (size_t i = 0; i < COUNT_OF(heeded_signals); i++) {
        int number = heeded_signals[i];
        self->signals[i] = require(evsignal_new(self->desk.loop, number, on_signal, self));
        if (number != SIGHUP || !is_ignored(number)) /* as nohup leaves it */
            event_add(self->signals[i], NULL);
    }
    unblock_signals();
}

/* Serves while `holds` does, for at most that many milliseconds; with 0, for any time. */
static void serve_while(session *self, bool (*holds)(const session *), uint64_t milliseconds)
{
    self->is_time_up = false;
    if (milliseconds > 0)
        set_timer(self->alarm, milliseconds);
    while (holds(self) && !self->is_time_up)
        event_base_loop(self->desk.loop, EVLOOP_ONCE);
    event_del(self->alarm);
}

static bool wants_uploads(const session *self)
{
    return !self->wants_stop && !self->examiner.is_stopped && !has_enough(&self->examiner) &&
           (!self->parsed->program || self->program.is_running);
}

static bool is_command_running(const session *self)
{
    return self->program.is_running;
}

static bool is_group_alive(const session *self)
{
    return self->program.has_members;
}

static bool is_group_ending(const session *self)
{
    return is_group_alive(self) && !self->is_hurried;
}

static bool has_clients(const session *self)
{
    return count_clients(self->port)->open > 0 || self->desk.requests > 0;
}

static bool is_draining(const session *self)
{
    return has_clients(self) && !self->is_hurried;
}

/* The port stays open meanwhile, since many agents send what they have as they end. */
static void end_command(session *self)
{
    if (has_enough(&self->examiner))
        serve_while(self, is_command_running, TIME_TO_TAKE_REPLY);
    signal_program(&self->program, SIGTERM);
    serve_while(self, is_group_ending, self->limits.drain_timeout);
    if (is_group_ending(self))
        complain("the command is killed, since it has not ended within --drain-timeout");
    signal_program(&self->program, SIGKILL);
    serve_while(self, is_group_alive, TIME_TO_DIE);
}

static void close_port(session *self)
{
    drain_server(self->port);
    serve_while(self, is_draining, self->limits.drain_timeout);
    abort_server(self->port);
    serve_while(self, has_clients, TIME_TO_CLOSE);
}

/* HOST:PORT for a client on this machine, for the caller to free. */
static char *reachable_address(const server *port)
{
    const char *address = server_address(port);
    const char *colon = strrchr(address, ':');
    pl_str host = pl_str_head(pl_str_of(address), (size_t)(colon - address));
    return pl_str_is(host, "0.0.0.0") || pl_str_is(host, "[::]") ? format_text("127.0.0.1%s", colon)
                                                                 : copy_text(address);
}

static bool start_command(session *self)
{
    const arguments *parsed = self->parsed;
    bool is_output_for_programs = summary_stream(&self->examiner.reports) != stdout;
    char *address = reachable_address(self->port);
    int error = start_program(&self->program, parsed->program, address, is_output_for_programs);
    free(address);
    if (!error)
        return true;
    char *cause = format_text("cannot run %s: %s", parsed->program[0], strerror(error));
    fail_run(&self->examiner, NULL, cause, EXIT_TROUBLE);
    free(cause);
    return false;
}

static void take_uploads(session *self)
{
    const arguments *parsed = self->parsed;
    complain("listening on http://%s", server_address(self->port));
    if (!parsed->program || start_command(self)) {
        serve_while(self, wants_uploads, setting_number(&parsed->settings, TIMEOUT, 0));
        if (self->is_time_up)
            complain("ending, since --timeout has passed");
        end_command(self);
    }
    close_port(self);
    char *failure = parsed->program ? describe_failure(&self->program) : NULL;
    if (failure)
        fail_run(&self->examiner, parsed->program[0], failure, EXIT_FAULTS);
    free(failure);
}

static exit_code serve(session *self, const endpoint *where)
{
    struct event_base *loop = event_base_new();
    if (!loop)
        return complain("cannot make an event loop");
    self->desk = (desk){loop, &self->limits, &self->examiner, .held = {self->limits.max_buffered}};
    self->alarm = require(evtimer_new(loop, on_alarm, self));
    heed_signals(self);
    self->port = start_server(
        &(server_setup){loop, *where, NULL, &self->limits, receive_request, &self->desk});
    if (self->port)
        take_uploads(self);
    stop_heeding_signals(self->signals, COUNT_OF(self->signals));
    exit_code code = self->port ? conclude_examiner(&self->examiner) : EXIT_TROUBLE;

    if (self->port && has_clients(self)) /* what is still in use cannot be freed */
        return code;
    free_server(self->port);
    event_free(self->alarm);
    event_base_free(loop);
    libevent_global_shutdown();
    return code;
}

static gate_limits plan_limits(const settings *list)
{
    size_t max_body = setting_number(list, MAX_BODY, (size_t)64 << 20);
    return (gate_limits){
        .max_body = max_body,
        .max_buffered = PL_MAX(max_body, (size_t)256 << 20),
        .max_connections = 512,
        .max_requests = 2048,
        .idle_timeout = (size_t)120 * SECOND,
        .client_timeout = setting_number(list, CLIENT_TIMEOUT, (size_t)30 * SECOND),
        .drain_timeout = setting_number(list, DRAIN_TIMEOUT, (size_t)5 * SECOND),
    };
}

static exit_code listen_as_told(arguments *parsed)
{
    static const option_id positive[] = {UPLOAD_COUNT, TIMEOUT, MAX_BODY, CLIENT_TIMEOUT,
                                         DRAIN_TIMEOUT};
    for (size_t i = 0; i < COUNT_OF(positive); i++)
        if (setting_number(&parsed->settings, positive[i], 1) == 0)
            return complain("--%s must be more than 0", row_of(positive[i])->name);
    endpoint where;
    const char *fault = parse_endpoint(parsed->operands[0], &where);
    if (fault)
        return complain("cannot listen on \"%s\": %s", parsed->operands[0], fault);
    if (complete_arguments(parsed) != EXIT_CLEAN)
        return EXIT_TROUBLE;

    session self = {.parsed = parsed, .limits = plan_limits(&parsed->settings)};
    exit_code code = open_examiner(&self.examiner, parsed);
    if (code == EXIT_CLEAN)
        code = serve(&self, &where);
    close_examiner(&self.examiner);
    return code;
}

exit_code run_listen(int count, char **words)
{
    arguments parsed;
    exit_code code = parse_arguments(count, words, &parsed);
    if (code == EXIT_CLEAN && find_setting(&parsed.settings, HELP))
        print_help(stdout, parsed.command);
    else if (code == EXIT_CLEAN && find_setting(&parsed.settings, VERSION))
        print_version();
    else if (code == EXIT_CLEAN)
        code = listen_as_told(&parsed);
    free_arguments(&parsed);
    return code;
}
