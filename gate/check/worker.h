/* One place in the checker's crew, and whichever process fills it. A process that dies, overruns
 * its time or talks nonsense is killed, reaped, logged and replaced. */
#ifndef GATE_CHECK_WORKER_H
#define GATE_CHECK_WORKER_H

#include "gate/check/checker.h"
#include "gate/check/letters.h"

typedef struct worker worker;

/* What all workers share. The two functions are called only from the loop. */
typedef struct crew {
    struct event_base *loop;
    const gate_limits *limits;
    budget *buffered;
    blob *briefing; /* the letter with the policy in force */
    checker_counts counts;
    decision_taker *on_answer; /* its context is the job */
    void (*on_idle)(struct crew *all);
} crew;

typedef enum worker_state {
    WORKER_VACANT, /* there is no process */
    WORKER_BRIEFING,
    WORKER_IDLE,
    WORKER_CHECKING,
    WORKER_KEEPING, /* an upload in quarantine, having answered */
    WORKER_ENDING,  /* until the process is reaped */
} worker_state;

worker *new_worker(crew *all);

worker_state state_of(const worker *self);

/* To an idle worker. The letter must last until on_answer, which comes once. False if the process
 * turns out to have died before it could see any of it. */
bool assign(worker *self, letter task, void *job);

/* Sends an idle worker the crew's briefing if that is new to it. Others get it when they are done.
 */
void update_briefing(worker *self);

/* For after SIGCHLD. */
void reap_worker(worker *self);

/* Ends the process, and starts no other. A job in hand gets LAPSE_FAILED. */
void retire_worker(worker *self);

/* No job may be in hand. */
void free_worker(worker *self);

#endif
