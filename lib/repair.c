/* Repair: each record is mended, and written in the form that it came in. */
#include "lib/parts.h"

/* The innermost compression; NULL if there is none. */
static const pl_wrapper *own_wrapper(const pl_document *document)
{
    for (size_t i = document->layer_count; i-- > 0;)
        if (pl_wrapper_named(document->layers[i]))
            return pl_wrapper_named(document->layers[i]);
    return NULL;
}

/* What an output keeps of its input's wrapping, before the options have their say. */
static const pl_wrapper *usual_wrapper(const pl_document *document)
{
    if (document->format != PL_FORMAT_PPROF)
        return own_wrapper(document);
    return document->layer_count > 0 ? &pl_gzip : NULL;
}

/* Returns false if the job is refused. */
static bool mend_record(pl_job *job, pl_mending *m)
{
    if (!pl_mend(job, m))
        return false;
    if (pl_has_content(m))
        pl_add_totals(&job->totals, &m->ledger, m->document, NULL);
    return true;
}

/* Returns the compression of the output, having refused the job if that cannot be. */
static const pl_wrapper *choose_wrapper(pl_job *job, pl_file_format format, const pl_wrapper *usual)
{
    const pl_wrapper *wrapper = pl_chosen_wrapper(job, job->must_compress ? &pl_gzip : usual);
    if (format == PL_FORMAT_PPROF && wrapper == &pl_zstd)
        pl_refuse(job, PL_NO_ZSTD_FOR_PPROF);
    job->result->is_output_packed = wrapper != NULL;
    return wrapper;
}

static void deliver(pl_job *job, const char *name, const pl_document *document,
                    const pl_wrapper *wrapper)
{
    pl_workspace *space = job->space;
    pl_str bytes = pl_bytes_of(document);
    pl_arena_clear(&space->model);
    if (wrapper)
        bytes = wrapper->wrap(&space->codecs, name ? &space->record : &space->result, bytes);
    if (!job->result->refusal)
        pl_deliver(job, name, bytes);
}

static void repair_whole(pl_job *job)
{
    pl_advance(job);
    pl_mending m = {.document = job->record.document, .is_input = true, .is_output = true};
    const pl_wrapper *usual = usual_wrapper(m.document);
    if (!mend_record(job, &m))
        return;

    const pl_wrapper *wrapper = choose_wrapper(job, m.document->format, usual);
    job->result->changed = m.is_rewritten || wrapper != usual || job->must_rewrap;
    if (job->result->changed)
        deliver(job, NULL, m.document, wrapper);
}

static void repair_by_merging(pl_job *job)
{
    const pl_wrapper *compression = own_wrapper(&job->records.parts.list.items[0].document);
    pl_mending m = {.document = pl_merge_parts(job, NULL), .is_output = true};
    if (!m.document)
        return;
    bool is_pprof = m.document->format == PL_FORMAT_PPROF;
    const pl_wrapper *usual = is_pprof ? usual_wrapper(m.document) : compression;
    job->result->changed = true;
    if (pl_mend(job, &m))
        deliver(job, NULL, m.document, choose_wrapper(job, m.document->format, usual));
}

static void repair_by_splitting(pl_job *job)
{
    job->result->changed = true;
    while (pl_advance(job)) {
        pl_mending m = {.document = job->record.document, .is_input = true, .is_output = true};
        const pl_wrapper *usual = usual_wrapper(m.document);
        if (!mend_record(job, &m) || !pl_has_content(&m))
            continue;
        const pl_dataset *last = &m.document->datasets[m.document->dataset_count - 1];
        deliver(job, pl_name_part((uint64_t)job->record.number + 1, last, &job->space->record),
                m.document, choose_wrapper(job, m.document->format, usual));
    }
}

static void repair_record(pl_job *job)
{
    const pl_record *record = &job->record;
    pl_output *output = &job->output;
    const pl_wrapper *own = record->document ? own_wrapper(record->document) : NULL;
    size_t lead = job->records.framing == PL_LENGTH_PREFIXED ? PL_PREFIX_SIZE : record->before.size;
    pl_mending m = {.document = record->document,
                    .is_input = true,
                    .is_output = true,
                    .output_offset = own ? 0 : output->position + lead};

    job->must_rewrap = false;
    if (record->document && !mend_record(job, &m))
        return;
    job->result->changed |= m.is_rewritten || m.is_dropped || job->must_rewrap;
    if (m.is_dropped || record->is_about_input)
        return;
    if (!m.is_rewritten && !job->must_rewrap) {
        pl_write(output, record->whole);
    } else if (job->records.framing == PL_LENGTH_PREFIXED) {
        pl_write_prefixed(output, pl_bytes_of(m.document), own);
    } else {
        pl_write(output, record->before);
        pl_write(output, pl_bytes_of(m.document));
        pl_write(output, record->after);
    }
}

static void repair_records(pl_job *job)
{
    const pl_wrapper *own = own_wrapper(&job->records.outer);
    pl_start_output(job, pl_chosen_wrapper(job, own));
    job->result->changed = job->output.wrapper != own;
    while (pl_advance(job))
        repair_record(job);
    if (job->result->changed && job->output.position == 0)
        pl_refuse(job, "no record is left");
}

void pl_repair(pl_job *job)
{
    if (job->records.framing == PL_UNFRAMED)
        repair_whole(job);
    else if (job->records.framing != PL_PARTS)
        repair_records(job);
    else if (job->records.parts.are_alike)
        repair_by_merging(job);
    else
        repair_by_splitting(job);
    pl_finish(job);
}
