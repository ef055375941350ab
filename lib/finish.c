/* The output of a repair or conversion, and the decision whether it stands. */
#include "lib/annotation.h"
#include "lib/choice.h"
#include "lib/labels.h"
#include "lib/upload/inspection.h"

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

/* The title of a reader that could not unpack the output; NULL if all could. */
static const char *find_stumbler(const pl_job *job, const pl_document *document,
                                 const pl_wrapper *wrapper)
{
    const pl_audience *audience = &job->plan.settings->audience;
    pl_target_set targets = pl_readership_of(audience, document).addressed;
    if (targets == 0 && document->format == PL_FORMAT_PPROF)
        targets = PL_TARGET_BIT(PL_PPROF_TOOL);
    if (!wrapper || document->format == PL_FORMAT_UNKNOWN)
        return NULL;
    PL_EACH_TARGET (
        id, targets & ~pl_targets_unpacking(audience, targets, document->format, wrapper->name))
        return audience->catalogue[id]->title;
    return NULL;
}

const pl_wrapper *pl_readable_wrapper(const pl_job *job, const pl_document *document,
                                      const pl_wrapper *usual)
{
    const pl_wrapper *wrapper = find_stumbler(job, document, usual) ? &pl_gzip : usual;
    return find_stumbler(job, document, wrapper) ? NULL : wrapper;
}

const pl_wrapper *pl_choose_wrapper(pl_job *job, const pl_document *document,
                                    const pl_wrapper *usual)
{
    static const pl_wrapper *const asked[] = {
        [PROFLINT_COMPRESS_GZIP] = &pl_gzip, [PROFLINT_COMPRESS_ZSTD] = &pl_zstd};
    const pl_wrapper *wrapper = job->options->compression == PROFLINT_COMPRESS_KEEP
                                    ? pl_readable_wrapper(job, document, usual)
                                    : asked[job->options->compression];
    const char *stumbler = find_stumbler(job, document, wrapper);
    if (stumbler)
        pl_refuse(job, "%s cannot open %s in %s; choose %s for --compress", stumbler,
                  document->format == PL_FORMAT_PPROF ? "a pprof" : "OTLP", wrapper->name,
                  find_stumbler(job, document, &pl_gzip) ? "none" : "gzip or none");
    job->result->is_output_packed = wrapper != NULL;
    return wrapper;
}

void pl_weigh_losses(pl_job *job)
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
            if (finding->shown.blocks && job->trail.is_overspent)
                finding->shown.profiles = job->trail.is_overspent;
        }
    }
}

void pl_finish(pl_job *job)
{
    pl_result *result = job->result;
    pl_conclude_annotation(job);
    pl_conclude_choice(job);
    pl_conclude_labels(job);
    if (job->inspection)
        pl_mend_envelope(job);
    pl_weigh_losses(job);
    for (size_t i = 0; i < job->dropped.list.count; i++) {
        proflint_total total = pl_show_dropped(&job->dropped.list.items[i], &job->space->result);
        PL_PUSH(&job->space->result, result->totals) = total;
    }
    result->ok = !result->refusal;
    if (result->ok) {
        if (result->changed)
            pl_flush(&job->output);
        pl_list_findings(job, job->remaining, &job->output_verdicts);
        return;
    }
    result->changed = false;
    result->output = (pl_str){0};
    result->fixes.count = result->totals.count = result->omissions.list.count = 0;
    pl_list_findings(job, job->of_input, &job->input_verdicts);
    /* A delta that was never made, or an input that lost every type, was shown to no target. */
    bool is_emptied = job->dropped.list.count > 0 && !job->survey.keeps_some;
    if (job->input_verdicts.judged == 0 && (result->job == PROFLINT_DELTA || is_emptied))
        result->verdicts.count = 0;
}
