/* A worker as the system sees it. It is this program run anew, not a fork, so that its memory has
 * no key and no other upload in it. */
#ifndef GATE_CHECK_PROCESS_H
#define GATE_CHECK_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

enum {
    SOCKET_TO_GATE = 3, /* in a worker */
};

/* Starts one, with a non-blocking socket to it. Returns 0 or an errno. */
int spawn_worker(pid_t *pid, int *socket);

/* Whether this process was started so. */
bool is_worker(int count, char **words);

/* What such a process does first. */
void set_worker_apart(void);

#endif
