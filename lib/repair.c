/* Repair: each record is mended, and written in the form that it came in. */
#include "lib/mend.h"

static const pl_wrapper *own_wrapper(const pl_document *document)
{
    if (document->layer_count == 0)
        return NULL;
    return strcmp(document->layers[0], pl_zstd.name) == 0 ? &pl_zstd : &pl_gzip;
}

/* Returns false if the job is refused. */
static bool mend_record(pl_job *job, pl_mending *m)
{
    if (!pl_mend(job, m))
        return false;
    pl_add_totals(&job->totals, &m->ledger, m->document, NULL);
    return true;
}

static void repair_whole(pl_job *job)
{
    pl_document *document = job->record.document;
    bool is_pprof = document->format == PL_FORMAT_PPROF;
    const pl_wrapper *own = own_wrapper(document);
    pl_mending m = {.document = document, .is_input = true, .is_output = true};
    if (!mend_record(job, &m))
        return;

    const pl_wrapper *wrapper =
        pl_chosen_wrapper(job, is_pprof && job->must_rewrap ? &pl_gzip : own);
    if (is_pprof && wrapper == &pl_zstd) {
        pl_refuse(job, PL_NO_ZSTD_FOR_PPROF);
        return;
    }
    job->result->is_output_packed = wrapper != NULL;
    job->result->changed = m.is_rewritten || wrapper != own || (job->must_rewrap && own);
    if (!job->result->changed)
        return;
    pl_workspace *space = job->space;
    pl_str bytes = pl_bytes_of(m.document);
    pl_arena_clear(&space->model);
    pl_deliver(job, NULL, wrapper ? wrapper->wrap(&space->codecs, &space->result, bytes) : bytes);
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
    job->result->changed |= m.is_rewritten || job->must_rewrap;
    if (!m.is_rewritten && !(job->must_rewrap && own)) {
        pl_write(output, record->whole);
    } else if (job->records.framing == PL_LENGTH_PREFIXED) {
        pl_write_prefixed(output, pl_bytes_of(m.document), own);
    } else {
        pl_write(output, record->before);
        pl_write(output, pl_bytes_of(m.document));
        pl_write(output, record->after);
    }
}

void pl_repair(pl_job *job)
{
    if (job->records.framing == PL_UNFRAMED) {
        pl_advance(job);
        repair_whole(job);
    } else {
        pl_start_output(job, pl_chosen_wrapper(job, job->records.wrapper));
        job->result->changed = job->output.wrapper != job->records.wrapper;
        while (pl_advance(job))
            repair_record(job);
    }
    pl_finish(job);
}
