/* Many threads run the same errands at once, on shared options and inputs, and all get one result.
 * `scripts/test --threads` runs this under ThreadSanitizer. */
#include <pthread.h>

#include "stress/support/examples.h"

enum {
    THREADS = 8,
#if defined(__SANITIZE_THREAD__)
    STRIDE = 1,
#else
    STRIDE = 32,
#endif
};

typedef struct worker {
    pthread_t thread;
    const errand_list *list;
    pthread_barrier_t *start;
    account *accounts;
} worker;

/* ThreadSanitizer forgets old accesses, so all threads begin each errand together. */
static void *work(void *context)
{
    worker *self = context;
    for (size_t i = 0; i < self->list->count; i++) {
        pthread_barrier_wait(self->start);
        self->list->items[i].run(&self->list->items[i], &self->accounts[i]);
    }
    return NULL;
}

/* The run to compare with comes last, so that threads meet whatever is set up on first use. */
static void run_in_threads(const errand_list *list)
{
    pthread_barrier_t start;
    assert_int_equal(pthread_barrier_init(&start, NULL, THREADS), 0);
    worker *workers = NEW(worker, THREADS);
    for (worker *w = workers; w < workers + THREADS; w++) {
        *w = (worker){.list = list, .start = &start, .accounts = NEW(account, list->count)};
        assert_int_equal(pthread_create(&w->thread, NULL, work, w), 0);
    }
    for (worker *w = workers; w < workers + THREADS; w++)
        pthread_join(w->thread, NULL);
    pthread_barrier_destroy(&start);

    for (size_t i = 0; i < list->count; i++) {
        account alone = {0};
        list->items[i].run(&list->items[i], &alone);
        for (worker *w = workers; w < workers + THREADS; w++)
            EXPECT(!w->accounts[i].offence && w->accounts[i].digest == alone.digest,
                   "%s has another result among threads", list->names[i]);
    }
}

TEST(every_job_and_view)
{
    run_in_threads(varied_errands());
}

TEST(every_format_wrapping_and_route)
{
    run_in_threads(basic_errands());
}

TEST(the_examples)
{
    run_in_threads(corpus_errands(STRIDE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(every_job_and_view),
        CASE(every_format_wrapping_and_route),
        CASE(the_examples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
