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
