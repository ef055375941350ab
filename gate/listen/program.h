/* The command that listen runs, with all that it starts: one process group. */
#ifndef GATE_LISTEN_PROGRAM_H
#define GATE_LISTEN_PROGRAM_H

#include <stdbool.h>
#include <sys/types.h>

/* All zeros is none. */
typedef struct program {
    pid_t leader;
    bool is_running;  /* the command itself */
    bool has_members; /* it, or anything else in its group */
    bool was_stopped; /* it was sent a signal while it ran */
    int status;       /* as from wait(), once it has ended */
} program;

/* Runs `words` without a shell, with variables that lead to `address`, which is HOST:PORT. With
 * `spares_output` its standard output is our standard error. Returns an errno, or 0. */
int start_program(program *self, char **words, const char *address, bool spares_output);

/* Takes note of the processes that have ended. It never waits. */
void reap_program(program *self);

/* Signals what is left of the group. */
void signal_program(program *self, int number);

/* How the command failed by itself, for the caller to free; NULL if it did not. */
char *describe_failure(const program *self);

#endif
