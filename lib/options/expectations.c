/* Loading the expectations. */
#include <stdlib.h>

#include "lib/expect/expectations.h"
#include "lib/options/refusal.h"

enum {
    LARGEST_FILE = 1 << 20,
    MEMORY_BUDGET = 256 << 20,
};

static void free_all(pl_expectations *all)
{
    if (!all)
        return;
    pl_arena_clear(&all->arena);
    pl_pool_release(&all->pool);
    free(all);
}

void pl_free_expectations(proflint_options *options)
{
    free_all(options->expectations);
}

typedef struct loading {
    pl_expectations *all;
    pl_str text;
    const char *error;
} loading;

static void load(void *context)
{
    loading *job = context;
    pl_read_expectations(job->all, job->text, &job->error);
}

proflint_status proflint_options_set_expectations(proflint_options *options, const void *data,
                                                  size_t size)
{
    if (!data && size > 0)
        return pl_refuse_option(options, "the expectations are NULL");
    if (size > LARGEST_FILE)
        return pl_refuse_option(options, "the file is larger than 1 MiB");
    loading job = {calloc(1, sizeof *job.all), data ? (pl_str){data, size} : pl_str_of(""),
                   "the file needs too much memory"};
    if (!job.all)
        return PROFLINT_NO_MEMORY;
    job.all->pool.budget = MEMORY_BUDGET;
    job.all->arena.pool = &job.all->pool;

    pl_outcome outcome = pl_pool_try(&job.all->pool, load, &job);
    if (outcome != PL_COMPLETED) {
        proflint_status status = outcome == PL_OUT_OF_MEMORY
                                     ? PROFLINT_NO_MEMORY
                                     : pl_refuse_option(options, "%s", job.error);
        free_all(job.all);
        return status;
    }
    free_all(options->expectations);
    options->settings.expectations = options->expectations = job.all;
    return PROFLINT_OK;
}
