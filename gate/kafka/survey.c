#include "gate/kafka/survey.h"

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <time.h>

#include "base/base.h"

enum {
    PAUSE_SECONDS = 2,
    WAKING_TIMEOUT = 200, /* milliseconds */
};

struct survey {
    rd_kafka_t *handles[TOPIC_ROLE_COUNT];
    rd_kafka_topic_t *topics[TOPIC_ROLE_COUNT];
    int timeout;
    int bell;
    pthread_t thread;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t is_needed;
    bool is_stopping;
    bool must_wake;
    bool has_ended;
    cluster_state state;
};

static void ask_about(const survey *self, topic_role role, cluster_state *state)
{
    const rd_kafka_metadata_t *answer = NULL;
    state->culprit = role;
    state->error =
        rd_kafka_metadata(self->handles[role], false, self->topics[role], &answer, self->timeout);
    state->is_unanswered = state->error != RD_KAFKA_RESP_ERR_NO_ERROR;
    if (state->is_unanswered)
        return;
    const rd_kafka_metadata_topic_t *found = answer->topic_cnt > 0 ? answer->topics : NULL;
    if (found && found->err)
        state->error = found->err;
    else if (found && found->partition_cnt > 0)
        state->partitions[role] = (size_t)found->partition_cnt;
    else
        state->error = RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
    rd_kafka_metadata_destroy(answer);
}

/* Any request wakes the thread that talks to a broker, and this one goes to each leader. */
static void ask_for_ends(const survey *self)
{
    rd_kafka_t *consumer = self->handles[TOPIC_FROM];
    rd_kafka_topic_partition_list_t *owned = NULL;
    if (rd_kafka_assignment(consumer, &owned) != RD_KAFKA_RESP_ERR_NO_ERROR)
        return;
    for (int i = 0; i < owned->cnt; i++)
        owned->elems[i].offset = RD_KAFKA_OFFSET_END;
    if (owned->cnt > 0)
        rd_kafka_offsets_for_times(consumer, owned, WAKING_TIMEOUT);
    rd_kafka_topic_partition_list_destroy(owned);
}

/* Publishes the state, and pauses. Returns whether to go on. */
static bool end_round(survey *self, cluster_state state)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += PAUSE_SECONDS;
    pthread_mutex_lock(&self->lock);
    self->state = state;
    eventfd_write(self->bell, 1);
    while (!self->is_stopping &&
           pthread_cond_timedwait(&self->is_needed, &self->lock, &until) == 0) {
        if (!self->must_wake)
            continue;
        pthread_mutex_unlock(&self->lock);
        ask_for_ends(self);
        pthread_mutex_lock(&self->lock);
        self->must_wake = false;
    }
    bool goes_on = !self->is_stopping;
    self->has_ended = !goes_on;
    pthread_mutex_unlock(&self->lock);
    return goes_on;
}

static void *keep_asking(void *context)
{
    survey *self = context;
    cluster_state state;
    do {
        state = (cluster_state){.is_known = true};
        for (topic_role role = 0; role < TOPIC_ROLE_COUNT && !state.error; role++)
            ask_about(self, role, &state);
    } while (end_round(self, state));
    eventfd_write(self->bell, 1);
    return NULL;
}

/* Signals are for the loop's thread. */
static void start_thread(survey *self)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&self->thread, NULL, keep_asking, self) != 0)
        run_out_of_memory();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

survey *start_survey(const kafka_client *consumer, const kafka_client *producer, uint64_t timeout)
{
    survey *self = require(calloc(1, sizeof *self));
    self->timeout = (int)PL_MIN(timeout, INT_MAX);
    self->bell = consumer->bell;
    for (topic_role role = 0; role < TOPIC_ROLE_COUNT; role++) {
        self->handles[role] = (role == TOPIC_FROM ? consumer : producer)->handle;
        self->topics[role] =
            require(rd_kafka_topic_new(self->handles[role], consumer->setup->topics[role], NULL));
    }
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&self->is_needed, &steady);
    pthread_condattr_destroy(&steady);
    pthread_mutex_init(&self->lock, NULL);
    start_thread(self);
    return self;
}

cluster_state latest_state(survey *self)
{
    pthread_mutex_lock(&self->lock);
    cluster_state state = self->state;
    pthread_mutex_unlock(&self->lock);
    return state;
}

void wake_fetchers(survey *self)
{
    pthread_mutex_lock(&self->lock);
    self->must_wake = true;
    pthread_cond_signal(&self->is_needed);
    pthread_mutex_unlock(&self->lock);
}

char *describe_trouble(const cluster_state *state, const kafka_client *asker)
{
    const kafka_setup *setup = asker->setup;
    const char *flag = row_of(option_of_topic(state->culprit))->name;
    const char *name = setup->topics[state->culprit];
    const char *cause = rd_kafka_err2str(state->error);
    if (!state->is_known)
        return format_text("no broker of %s has answered yet", setup->brokers);
    if (state->is_unanswered)
        return format_text("no broker of %s can be reached: %s", setup->brokers,
                           asker->last_error ? asker->last_error : cause);
    if (state->error == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART)
        return format_text("the topic %s (--%s) does not exist", name, flag);
    return state->error ? format_text("the topic %s (--%s) cannot be used: %s", name, flag, cause)
                        : NULL;
}

void stop_survey(survey *self)
{
    pthread_mutex_lock(&self->lock);
    self->is_stopping = true;
    pthread_cond_signal(&self->is_needed);
    pthread_mutex_unlock(&self->lock);
}

bool has_survey_ended(survey *self)
{
    pthread_mutex_lock(&self->lock);
    bool has_ended = self->has_ended;
    pthread_mutex_unlock(&self->lock);
    return has_ended;
}

void free_survey(survey *self)
{
    if (!self)
        return;
    stop_survey(self);
    pthread_join(self->thread, NULL);
    for (size_t i = 0; i < TOPIC_ROLE_COUNT; i++)
        rd_kafka_topic_destroy(self->topics[i]);
    pthread_cond_destroy(&self->is_needed);
    pthread_mutex_destroy(&self->lock);
    free(self);
}
