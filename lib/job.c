#include "lib/job.h"

#include "proto/editable/editable.h"
#include "report/view/view.h"

static void note_layers(pl_result *result, const pl_document *document)
{
    for (size_t i = 0; i < document->layer_count; i++)
        result->layers[result->layer_count++] = document->layers[i];
    result->is_packed |= document->layer_count > 0;
}

static void note_form(pl_job *job, const pl_document *document)
{
    pl_result *result = job->result;
    result->format = document->format;
    result->is_json = document->text.data != NULL;
    if (document->import && document->import->form)
        result->form = pl_format(&job->space->result, "%s", document->import->form);
    result->layer_count = 0;
    if (result->is_editable)
        result->layers[result->layer_count++] = PL_EDITABLE_MARKER;
    note_layers(result, &job->records.outer);
    if (job->records.framing == PL_LENGTH_PREFIXED)
        result->layers[result->layer_count++] = "length-prefix";
    if (!job->record.is_about_input)
        note_layers(result, document);
}

void pl_open_input(pl_job *job, pl_source *source, size_t size_hint, const pl_layout *likely_layout)
{
    pl_workspace *space = job->space;
    pl_reader reader = space->reader;
    reader.layout = job->options->layout;
    reader.format = job->options->input_format;
    reader.likely_layout = likely_layout;
    reader.trace = job->options->trace;
    reader.sample_type = job->options->sample_type;
    reader.wants_timeline = job->result->job == PROFLINT_CONVERT && job->options->is_output_chrome;
    reader.wants_payload = job->result->job == PROFLINT_SHOW && job->options->view == &pl_dump_view;
    reader.is_uploaded = job->inspection != NULL;
    pl_open_records(&job->records, &reader, source, size_hint, &space->stream_codecs,
                    &space->input);
    if (job->result->format == PL_FORMAT_UNKNOWN)
        job->result->is_editable |= job->records.is_editable;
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
    if (result->format == PL_FORMAT_UNKNOWN &&
        !(job->record.is_about_input && job->records.framing == PL_PARTS))
        note_form(job, document);
    if (job->record.is_about_input)
        return true;
    if (document->layout && !result->layout)
        result->layout = document->layout->name;
    result->is_layout_guessed |= document->is_layout_guessed;
    result->record_count += document->format == PL_FORMAT_OTLP;
    for (size_t i = 0; i < document->dataset_count; i++) {
        result->profile_count += document->datasets[i].profiles.count;
        result->sample_count += document->datasets[i].samples.count;
    }
    pl_start_trail(job);
    return true;
}
