/* The output of a repair or conversion, and the decision whether it stands. */
#include "lib/job.h"

static void sink(void *context, pl_str bytes)
{
    pl_job *job = context;
    if (job->result->refusal)
        return;
    if (job->write) {
        pl_deliver(job, NULL, bytes);
    } else {
        pl_append(&job->kept_output, bytes);
        job->result->output = pl_buffer_bytes(&job->kept_output);
    }
}

void pl_start_output(pl_job *job, const pl_wrapper *wrapper)
{
    pl_workspace *space = job->space;
    job->result->is_output_packed = wrapper != NULL;
    job->kept_output.arena = &space->result;
    job->output = (pl_output){
        .sink = sink,
        .context = job,
        .wrapper = wrapper,
        .codecs = &space->codecs,
        .scratch = &space->scratch,
        .pending = {.arena = &space->result},
    };
}

void pl_deliver(pl_job *job, const char *name, pl_str bytes)
{
    if (!job->write)
        job->result->output = bytes;
    else if (!job->write(job->context, name, bytes.data, bytes.size))
        pl_pool_fail(&job->space->pool, PL_WRITE_FAILED);
}

void pl_refuse(pl_job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!job->result->refusal)
        job->result->refusal = pl_vformat(&job->space->result, format, arguments);
    va_end(arguments);
}

const pl_wrapper *pl_chosen_wrapper(const pl_job *job, const pl_wrapper *otherwise)
{
    switch (job->options->compression) {
    case PROFLINT_COMPRESS_NONE:
        return NULL;
    case PROFLINT_COMPRESS_GZIP:
        return &pl_gzip;
    case PROFLINT_COMPRESS_ZSTD:
        return &pl_zstd;
    default:
        return otherwise;
    }
}

static void weigh_losses(pl_job *job)
{
    for (size_t i = 0; i < job->totals.list.count && !job->result->refusal; i++) {
        proflint_total total = pl_show_total(&job->totals.list.items[i], &job->space->result);
        PL_PUSH(&job->space->result, job->result->totals) = total;
        if (total.lost_percent <= job->options->max_loss)
            continue;
        pl_refuse(job, "the lossy fixes would touch %.4g%% of %s/%s, and --max-loss allows %g%%",
                  total.lost_percent, total.type, total.unit, job->options->max_loss);
        for (size_t k = 0; k < job->of_input.count; k++) {
            pl_finding *finding = job->of_input.items[k];
            finding->shown.blocks = finding->is_fixed && finding->shown.fix == PROFLINT_FIX_LOSSY;
        }
    }
}

void pl_finish(pl_job *job)
{
    pl_result *result = job->result;
    weigh_losses(job);
    result->ok = !result->refusal;
    if (result->ok) {
        if (result->changed)
            pl_flush(&job->output);
        pl_list_findings(job, job->remaining);
        return;
    }
    result->changed = false;
    result->output = (pl_str){0};
    result->fixes.count = result->totals.count = result->omissions.list.count = 0;
    pl_list_findings(job, job->of_input);
}
