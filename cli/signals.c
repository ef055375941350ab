#include "cli/signals.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/progress.h"

/* Or else the number of a signal that came while it was DEFERRING. */
enum {
    RUNNING = 0,
    DEFERRING = -1,
    ENDING = -2,
};

static atomic_int state;

static bool change_state(int from, int to)
{
    return atomic_compare_exchange_strong(&state, &from, to);
}

/* The parent then sees which signal it was, as a shell must to stop its loop. */
static _Noreturn void end_by(int number)
{
    abandon_progress();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
    _exit(128 + number); /* the first process of a container survives that */
}

static void on_interruption(int number)
{
    while (state == RUNNING || state == DEFERRING) {
        if (change_state(RUNNING, ENDING))
            end_by(number);
        change_state(DEFERRING, number);
    }
}

void handle_signals(void)
{
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = on_interruption, .sa_flags = SA_RESTART | SA_NODEFER};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
        struct sigaction inherited;
        if (sigaction(interruptions[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(interruptions[i], &action, NULL);
    }
}

void defer_ending(void)
{
    while (!change_state(RUNNING, DEFERRING))
        pause(); /* another thread is ending the program */
}

void allow_ending(void)
{
    if (!change_state(DEFERRING, RUNNING))
        end_by(state);
}

bool is_ending_due(void)
{
    return state > 0;
}

void end_program(int code)
{
    while (!change_state(RUNNING, ENDING))
        sched_yield();
    abandon_progress();
    _exit(code);
}
