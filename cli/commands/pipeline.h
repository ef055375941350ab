/* Working on tasks in parallel, and finishing them in the order in which they were made.
 *
 * Every thread does all three steps, the caller's included, so none sleeps while there is work and
 * no task is handed from one to another. A thread starts only once a task is waiting for it. */
#ifndef CLI_COMMANDS_PIPELINE_H
#define CLI_COMMANDS_PIPELINE_H

#include "proflint.h"

typedef struct pipeline_steps {
    void *context;

    /* The next task, or NULL at the end. One call at a time. */
    void *(*make)(void *context);

    /* Any number of calls at once. The report is the calling thread's own. */
    void (*work)(void *context, void *task, proflint_report *report);

    /* One call at a time, in order, but possibly during a call of make(). */
    void (*finish)(void *context, void *task);
} pipeline_steps;

/* Returns when every task is finished. `threads` is the most to use, or 0 for one for each core.
 * No more than `tasks_per_thread` for each are ever begun and not finished. */
void run_pipeline(pipeline_steps steps, size_t threads, size_t tasks_per_thread);

#endif
