#include "lib/job.h"

static void note_form(pl_job *job, const pl_document *document)
{
    pl_result *result = job->result;
    result->format = document->format;
    result->is_json = document->text.data != NULL;
    result->layer_count = 0;
    if (job->records.wrapper)
        result->layers[result->layer_count++] = job->records.wrapper->name;
    if (job->records.framing == PL_LENGTH_PREFIXED)
        result->layers[result->layer_count++] = "length-prefix";
    for (size_t i = 0; i < document->layer_count; i++)
        result->layers[result->layer_count++] = document->layers[i];
    result->is_packed = job->records.wrapper || document->layer_count > 0;
}

bool pl_advance(pl_job *job)
{
    if (job->stand_in) {
        job->record = (pl_record){.document = job->stand_in, .number = -1};
        job->records.has_ended = true;
        job->stand_in = NULL;
    } else if (!pl_next_record(&job->records, &job->record)) {
        return false;
    }

    const pl_document *document = job->record.document;
    pl_result *result = job->result;
    if (!document)
        return true;
    if (result->format == PL_FORMAT_UNKNOWN)
        note_form(job, document);
    if (document->layout && !result->layout)
        result->layout = document->layout->name;
    result->is_layout_guessed |= document->is_layout_guessed;
    result->record_count += document->format == PL_FORMAT_OTLP;
    for (size_t i = 0; i < document->dataset_count; i++) {
        result->profile_count += document->datasets[i].profiles.count;
        result->sample_count += document->datasets[i].samples.count;
    }
    return true;
}

pl_finding *pl_keep_finding(pl_job *job, pl_findings *list, pl_finding *finding,
                            const pl_document *document, uint64_t offset)
{
    for (size_t i = 0; i < list->count; i++) {
        pl_finding *like = list->items[i];
        if (like->kind == finding->kind && like->is_fixed == finding->is_fixed &&
            (!finding->is_per_table || like->place.table == finding->place.table)) {
            like->shown.count += finding->shown.count;
            like->shown.blocks |= finding->shown.blocks;
            return NULL;
        }
    }

    pl_arena *arena = &job->space->result;
    if (document)
        pl_place_finding(finding, document, &job->space->record);
    pl_finding *copy = pl_copy_finding(finding, arena);
    copy->shown.record = job->record.number;
    copy->shown.offset += copy->has_offset ? offset : 0;
    if (job->record.number >= 0)
        copy->shown.path = pl_format(arena, "record[%" PRId64 "]%s%s", job->record.number,
                                     *copy->shown.path ? "." : "", copy->shown.path);
    PL_PUSH(arena, *list) = copy;
    return copy;
}

void pl_list_findings(pl_job *job, pl_findings list)
{
    for (proflint_severity severity = PROFLINT_ERROR + 1; severity-- > 0;)
        for (size_t i = 0; i < list.count; i++)
            if (list.items[i]->shown.severity == severity && !list.items[i]->is_hidden)
                PL_PUSH(&job->space->result, job->result->findings) = list.items[i];
}

void pl_validate(pl_job *job)
{
    while (pl_advance(job)) {
        pl_document *document = job->record.document;
        pl_findings findings = document ? pl_run_pass(document, &job->plan, NULL,
                                                      &job->space->record, &job->space->scratch)
                                        : (pl_findings){0};
        for (size_t i = 0; i < findings.count; i++)
            if (!findings.items[i]->is_hidden)
                pl_keep_finding(job, &job->of_input, findings.items[i], document,
                                job->record.offset);
    }

    pl_result *result = job->result;
    pl_list_findings(job, job->of_input);
    result->ok = result->findings.count == 0 ||
                 result->findings.items[0]->shown.severity < job->options->fail_on;
}
