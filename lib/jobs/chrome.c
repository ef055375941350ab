/* Conversion to Chrome's trace format. It holds events in time, so the input must have those. */
#include "proto/chrome/chrome.h"

#include "lib/mend.h"
#include "transform/to_timeline.h"

static void write_timeline(pl_job *job, const pl_timeline *timeline)
{
    if (timeline->events.count == 0)
        pl_refuse(job, "no sample has a timestamp; a Chrome trace takes the CPU samples of a "
                       "Perfetto trace, or OTLP samples with timestamps");
    if (!job->result->refusal)
        pl_write_chrome_json(&job->output, timeline, job->options->strips_args,
                             &job->space->record);
}

static void write_gathered(pl_job *job, pl_timeline_builder *builder)
{
    const char *types = pl_buffer_text(&builder->types);
    if (builder->value && builder->type_count > 0 && builder->timeline.events.count == 0)
        pl_refuse(job, "no sample of the type that --value names has a timestamp; those of %s do",
                  types);
    else if (!builder->value && builder->type_count > 1)
        pl_refuse(job,
                  "samples of several types have timestamps (%s); choose one with --value NAME",
                  types);
    for (size_t i = 0; i < builder->omissions.list.count; i++) {
        proflint_omission omission = builder->omissions.list.items[i];
        pl_omit(&job->result->omissions, omission.what, omission.count);
    }
    write_timeline(job, &builder->timeline);
}

static bool has_heap(const pl_dataset *data)
{
    PL_EACH_ROW (type, data->sample_types)
        if (pl_str_is(pl_text(data, data->sample_types.name[type]), "unreleased_size"))
            return true;
    return false;
}

/* A timeline is made of what these labels say. */
static bool drops_task_label(const proflint_options *options)
{
    static const char *const keys[] = {"pid", "process", "tid", "thread", NULL};
    for (size_t i = 0; i < options->dropped_label_count; i++)
        if (pl_str_is_one_of(pl_str_of(options->dropped_labels[i]), keys))
            return true;
    return false;
}

/* A trace is the input's only document, and brings its timeline with it. */
static void write_trace(pl_job *job, const pl_timeline *timeline, const pl_document *mended)
{
    if (job->options->value)
        pl_refuse(job, "--value applies only to OTLP");
    if (drops_task_label(job->options))
        pl_refuse(job, "--drop-label cannot take a process or thread out of a trace's timeline");
    pl_omit(&job->result->omissions, "heap profiles", has_heap(mended->datasets));
    write_timeline(job, timeline);
}

static bool has_lost_values(const pl_result *result)
{
    for (size_t i = 0; i < result->totals.count; i++)
        if (strcmp(result->totals.items[i].lost, "0") != 0)
            return true;
    return false;
}

void pl_convert_to_chrome(pl_job *job)
{
    pl_workspace *space = job->space;
    pl_result *result = job->result;
    result->changed = result->is_output_chrome = true;
    result->omissions.arena = &space->result;
    pl_start_output(job, pl_choose_wrapper(job, &(pl_document){0}, NULL));

    /* Whether there are several types is known only at the end. The CPU's is then the one meant. */
    const char *value = job->options->value;
    pl_timeline_builder asked = pl_start_timeline(value, &space->product);
    pl_timeline_builder cpu = pl_start_timeline("samples", &space->product);
    bool is_written = false;
    while (pl_advance(job)) {
        pl_mending m = {.document = job->record.document, .is_input = true};
        const pl_import *import = m.document ? m.document->import : NULL;
        if (!m.document || !pl_mend(job, &m) || !pl_has_content(&m))
            continue;
        pl_add_totals(&job->totals, &m.ledger, m.document, value);
        if (import && import->timeline) {
            write_trace(job, import->timeline, m.document);
            is_written = true;
        } else if (m.document->format == PL_FORMAT_OTLP) {
            pl_add_to_timeline(&asked, m.document, &space->scratch);
            if (!value)
                pl_add_to_timeline(&cpu, m.document, &space->scratch);
        }
    }
    if (!is_written)
        write_gathered(job, asked.type_count > 1 && cpu.timeline.events.count > 0 ? &cpu : &asked);
    pl_finish(job);

    /* The output has no values, and no target reads it. */
    if (!has_lost_values(result))
        result->totals.count = 0;
    result->verdicts.count = 0;
}
