#include "cli/commands/pipeline.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/cores.h"

enum {
    MOST_THREADS = 256,
    STACK_SIZE = 8 << 20,  /* as the main thread's, on every system */
    FILES_PER_THREAD = 16, /* that its tasks may hold open */
};

/* A task that is begun and not finished. */
typedef struct ticket {
    struct ticket *next;
    void *task;
    bool is_worked;
} ticket;

typedef struct pipeline {
    pipeline_steps steps;
    size_t tasks_per_thread;

    pthread_mutex_t lock; /* over all the rest */
    pthread_cond_t has_room;
    void *upcoming; /* made one ahead, to tell whether another thread would have work */
    ticket *oldest;
    ticket **end;
    size_t begun;
    bool is_finishing;

    size_t wanted_threads;
    size_t most_threads; /* 0 until a second one is of use */
    size_t helper_count;
    pthread_t helpers[MOST_THREADS];
} pipeline;

static void *serve(void *context);

static size_t allowed_threads(size_t wanted)
{
    size_t count = wanted > 0 ? wanted : usable_cores();
    long open_files = sysconf(_SC_OPEN_MAX);
    if (open_files > 0 && count > (size_t)open_files / FILES_PER_THREAD)
        count = (size_t)open_files / FILES_PER_THREAD;
    return count > MOST_THREADS ? MOST_THREADS : count > 0 ? count : 1;
}

/* If the system refuses a thread, the others do its share. */
static void consider_helper(pipeline *line)
{
    if (line->most_threads == 0)
        line->most_threads = allowed_threads(line->wanted_threads);
    pthread_attr_t attributes;
    if (line->helper_count + 1 >= line->most_threads || pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (pthread_create(&line->helpers[line->helper_count], &attributes, serve, line) == 0)
        line->helper_count++;
    else
        line->most_threads = line->helper_count + 1;
    pthread_attr_destroy(&attributes);
}

/* NULL when no task is left. */
static ticket *begin_task(pipeline *line)
{
    while (line->upcoming && line->begun >= line->tasks_per_thread * (line->helper_count + 1))
        pthread_cond_wait(&line->has_room, &line->lock);
    if (!line->upcoming)
        return NULL;

    ticket *taken = require(malloc(sizeof *taken));
    *taken = (ticket){.task = line->upcoming};
    *line->end = taken;
    line->end = &taken->next;
    line->begun++;

    line->upcoming = line->steps.make(line->steps.context);
    if (line->upcoming)
        consider_helper(line);
    else
        pthread_cond_broadcast(&line->has_room);
    return taken;
}

/* A thread that finds another at this leaves its task to that one, and goes on working. */
static void finish_in_order(pipeline *line)
{
    if (line->is_finishing)
        return;
    line->is_finishing = true;
    while (line->oldest && line->oldest->is_worked) {
        ticket *done = line->oldest;
        line->oldest = done->next;
        if (!line->oldest)
            line->end = &line->oldest;

        pthread_mutex_unlock(&line->lock);
        line->steps.finish(line->steps.context, done->task);
        free(done);
        pthread_mutex_lock(&line->lock);

        line->begun--;
        pthread_cond_signal(&line->has_room);
    }
    line->is_finishing = false;
}

static void *serve(void *context)
{
    pipeline *line = context;
    proflint_report *report = require(proflint_report_new());
    pthread_mutex_lock(&line->lock);
    for (ticket *taken; (taken = begin_task(line));) {
        pthread_mutex_unlock(&line->lock);
        line->steps.work(line->steps.context, taken->task, report);
        pthread_mutex_lock(&line->lock);
        taken->is_worked = true;
        finish_in_order(line);
    }
    pthread_mutex_unlock(&line->lock);
    proflint_report_free(report);
    return NULL;
}

void run_pipeline(pipeline_steps steps, size_t threads, size_t tasks_per_thread)
{
    pipeline line = {
        .steps = steps,
        .tasks_per_thread = tasks_per_thread,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_room = PTHREAD_COND_INITIALIZER,
        .upcoming = steps.make(steps.context),
        .end = &line.oldest,
        .wanted_threads = threads,
    };
    serve(&line);

    /* No task is left, so no more helpers start. */
    for (size_t i = 0; i < line.helper_count; i++)
        pthread_join(line.helpers[i], NULL);
    pthread_cond_destroy(&line.has_room);
    pthread_mutex_destroy(&line.lock);
}
