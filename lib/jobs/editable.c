/* Conversion to editable JSON and back. Neither way mends or judges anything. */
#include "proto/editable/editable.h"

#include "lib/choice.h"
#include "lib/mend.h"
#include "model/folded.h"
#include "proto/importer.h"
#include "proto/otlp/otlp.h"
#include "proto/pprof/pprof.h"

typedef struct transcription {
    pl_job *job;
    pl_arena *arena;
    pl_editable editable;
    bool is_recast; /* a record is not in the input's own format or encoding */
    bool is_closed; /* the last is OTLP that was cut, and the reader has closed its messages */
} transcription;

/* ---- The records ---- */

static pl_wrapping wrapping_of(const pl_wrapper *wrapper, pl_arena *arena)
{
    pl_wrapping wrapping = {0};
    if (wrapper)
        PL_PUSH(arena, wrapping) = wrapper;
    return wrapping;
}

/* The pprof that an import becomes; its data is NULL if there is none. A call tree can become one
 * only once it is mended, which is no part of this job's result. */
static pl_str as_pprof(pl_job *job, pl_document *document)
{
    if (pl_is_read_only(document))
        return pl_serialise(document->datasets, 1, document->layout, NULL, 0, &job->space->record);
    pl_job aside = *job;
    pl_result result = *job->result;
    aside.result = &result;
    pl_mending m = {.document = document, .is_input = true};
    return pl_mend(&aside, &m) && pl_has_content(&m) ? m.document->payload : (pl_str){0};
}

static void add_record(transcription *t, pl_document *document)
{
    pl_job *job = t->job;
    pl_editable_record record = {
        .layout = &pl_otlp_layouts[PL_OTLP_NEWEST],
        .has_length = job->records.framing != PL_PARTS && job->record.number >= 0,
    };
    pl_buffer payload = {.arena = t->arena};
    if (document) {
        t->is_recast |= document->import || document->text.data;
        t->is_closed =
            document->format == PL_FORMAT_OTLP && pl_has_damage(document, PL_DAMAGE_PAYLOAD_CUT);
        record.layout = document->layout ? document->layout : record.layout;
        record.wrapping =
            wrapping_of(document->import ? &pl_gzip : pl_usual_wrapper(document), t->arena);
        pl_str padding = document->padding;
        pl_str bytes = document->import ? as_pprof(job, document) : document->payload;
        if (!bytes.data)
            return;
        pl_append(&payload, bytes);
        pl_append(&payload, padding);
    }
    record.payload = pl_buffer_bytes(&payload);
    PL_PUSH(t->arena, t->editable.records) = record;
}

static bool is_no_profile(const pl_record *record)
{
    const pl_document *document = record->document;
    return pl_has_damage(document, PL_DAMAGE_OVER_LIMIT) ||
           pl_has_damage(document, PL_DAMAGE_BAD_EDIT) ||
           (record->number <= 0 && (pl_has_damage(document, PL_DAMAGE_FOREIGN) ||
                                    pl_has_damage(document, PL_DAMAGE_EMPTY)));
}

static void gather_records(transcription *t)
{
    pl_job *job = t->job;
    while (!job->result->refusal && pl_advance(job)) {
        pl_document *document = job->record.document;
        if (document && is_no_profile(&job->record)) {
            pl_mend(job, &(pl_mending){.document = document, .is_input = true});
            pl_refuse(job, "the input holds no profile");
        } else if (!document || document->dataset_count > 0) {
            if (document && document->format == PL_FORMAT_FOLDED)
                pl_omit(&job->result->omissions, "rows that cannot be read",
                        document->import->notes[PL_FOLDED_BAD_ROW].count +
                            document->import->notes[PL_FOLDED_FRACTION].count);
            add_record(t, document);
        }
    }
}

/* ---- Whether they make up the input ---- */

/* What is in a sound stream that says nothing more than another of its kind would. */
static bool unwrap(const transcription *t, const pl_wrapper *wrapper, pl_str *bytes,
                   pl_seams *seams)
{
    pl_workspace *space = t->job->space;
    if (!wrapper || !wrapper->recognises(*bytes) ||
        (wrapper == &pl_gzip && pl_longest_gzip_text(*bytes) > UINT8_MAX))
        return false;
    pl_decompressed stream = pl_unwrap(wrapper, &space->codecs, *bytes,
                                       t->job->options->limits.size, t->arena, &space->scratch);
    *bytes = stream.content;
    *seams = stream.seams;
    return stream.state == PL_STREAM_WHOLE;
}

/* Takes a record off `rest`, if that starts with it. */
static bool take_record(const transcription *t, const pl_editable_record *record, pl_str *rest)
{
    size_t size = record->payload.size;
    if (record->has_length) {
        if (rest->size < PL_PREFIX_SIZE)
            return false;
        size = pl_read_big_endian32(rest->data);
        *rest = pl_str_skip(*rest, PL_PREFIX_SIZE);
    }
    pl_str bytes = pl_str_head(*rest, size);
    pl_seams seams = {0};
    *rest = pl_str_skip(*rest, size);
    return bytes.size == size &&
           (!record->has_length || record->wrapping.count == 0 ||
            (unwrap(t, record->wrapping.items[0], &bytes, &seams) && seams.count == 0)) &&
           pl_str_equal(bytes, record->payload);
}

/* Whether `content` is the records and nothing else. Where it has seams, there is one between each
 * two of them. */
static bool is_made_of_records(const transcription *t, pl_str content, pl_seams seams)
{
    size_t count = t->editable.records.count;
    pl_str rest = content;
    if (seams.count > 0 && seams.count != count - 1)
        return false;
    for (size_t i = 0; i < count; i++) {
        const pl_editable_record *record = &t->editable.records.items[i];
        if (!take_record(t, record, &rest) || (seams.count > 0 && record->has_length) ||
            (i < seams.count && seams.items[i] != content.size - rest.size))
            return false;
    }
    return rest.size == 0;
}

/* Gives the records the input's wrapping, if it is one that can be named. */
static bool name_wrapping(transcription *t, pl_str input)
{
    const pl_result *result = t->job->result;
    pl_editable *editable = &t->editable;
    pl_wrapping around = {0};
    const pl_wrapper *of_each = NULL;
    pl_seams seams = {0};
    for (size_t i = result->is_editable; i < result->layer_count; i++) {
        if (strcmp(result->layers[i], "length-prefix") == 0)
            break;
        const pl_wrapper *wrapper = pl_wrapper_named(result->layers[i]);
        if (of_each || !unwrap(t, wrapper, &input, &seams))
            return false;
        if (seams.count > 0)
            of_each = wrapper;
        else
            PL_PUSH(t->arena, around) = wrapper;
    }

    pl_editable_record *first = editable->records.items;
    if (!first)
        return false;
    if (t->is_closed && editable->records.count == 1 && !first->has_length &&
        !pl_has_damage(t->job->record.document, PL_DAMAGE_TEXT_UNDONE))
        first->payload = input;
    if (!is_made_of_records(t, input, seams))
        return false;
    editable->wrapping = around;
    for (size_t i = 0; i < editable->records.count; i++)
        if (!first[i].has_length)
            first[i].wrapping = wrapping_of(of_each, t->arena);
    return true;
}

/* Whether reading the input again would take options that the JSON cannot hold. */
static bool is_read_by_options(const pl_job *job)
{
    const pl_trace_choice *trace = &job->options->trace;
    return job->result->format == PL_FORMAT_FOLDED ||
           (job->result->format == PL_FORMAT_PERFETTO &&
            (trace->has_pid || trace->heap || trace->has_time));
}

static void describe_wrapping(transcription *t, pl_str input)
{
    pl_editable *editable = &t->editable;
    pl_editable_record *first = editable->records.items;
    t->is_closed &= t->job->records.framing == PL_UNFRAMED;
    if (!t->is_recast && name_wrapping(t, input))
        return;
    if (!is_read_by_options(t->job))
        editable->original = input;
    if (editable->records.count == 1 && !first->has_length) {
        editable->wrapping = first->wrapping;
        first->wrapping = (pl_wrapping){0};
    }
}

/* ---- The jobs ---- */

typedef enum change {
    NO_CHANGE,
    MENDING, /* which the way to JSON never does */
    FEWER_TYPES,
    FEWER_LABELS,
} change;

static bool selects_rules(const pl_plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->steps[i].stance.choice == PL_SELECTED)
            return true;
    return false;
}

/* What the options ask to have done to a profile. Every option that changes one belongs here. */
static change change_asked_for(const pl_job *job)
{
    const proflint_options *options = job->options;
    const pl_settings *settings = &options->settings;
    if (options->value || pl_chooses_types(job))
        return FEWER_TYPES;
    if (options->dropped_label_count > 0)
        return FEWER_LABELS;
    bool mends = settings->compact || settings->lossy || options->annotates ||
                 selects_rules(&job->plan) || pl_possible_targets(&settings->audience) != 0;
    return mends ? MENDING : NO_CHANGE;
}

static void deliver(pl_job *job, const pl_wrapper *wrapper, pl_str bytes)
{
    pl_start_output(job, wrapper);
    pl_write(&job->output, bytes);
    job->result->changed = true;
    pl_finish(job);
    job->result->verdicts.count = 0;
}

void pl_convert_to_editable(pl_job *job, pl_source *source, size_t size_hint)
{
    pl_workspace *space = job->space;
    size_t limit = job->options->limits.size;
    job->result->is_output_editable = true;
    job->result->omissions.arena = &space->result;
    pl_str input = {0};
    if (!job->stand_in) {
        source->limit = limit;
        pl_reserve_window(source, PL_MIN(size_hint, limit) + 1);
        if (pl_fill(source, limit + 1))
            job->stand_in = pl_damaged_document(
                &space->reader, PL_DAMAGE_OVER_LIMIT,
                pl_format(&space->record, "the input is larger than the limit of %zu bytes",
                          limit));
        input = source->window;
    }
    if (!job->stand_in)
        pl_open_input(job, source, 0, NULL);
    change asked = change_asked_for(job);
    if (asked > MENDING)
        pl_refuse(job, "editable JSON has all of the input, so no %s",
                  asked == FEWER_TYPES ? "sample type can be chosen" : "label can be dropped");

    transcription t = {.job = job, .arena = &space->held};
    pl_buffer text = {.arena = &space->product};
    gather_records(&t);
    if (!job->result->refusal) {
        describe_wrapping(&t, job->records.editable ? job->records.stood_for : input);
        pl_write_editable(&text, &t.editable, &space->scratch);
    }
    job->result->keeps_faults = !is_read_by_options(job);
    deliver(job, pl_choose_wrapper(job, &(pl_document){0}, NULL), pl_buffer_bytes(&text));
}

static bool is_json(const pl_records *records)
{
    return records->framing == PL_JSON_TEXTS ||
           (records->parts.only && records->parts.only->text.data);
}

/* Whether the options ask for just what the JSON stands for. */
static bool is_way_back(const pl_job *job)
{
    const proflint_options *options = job->options;
    const pl_editable *editable = job->records.editable;
    const pl_document *only = job->records.parts.only;
    if (!editable || (only && only->import) || is_json(&job->records) != options->is_output_json ||
        change_asked_for(job) != NO_CHANGE ||
        (job->plan.settings->may_split && editable->records.count > 1))
        return false;
    for (size_t i = 0; i < editable->records.count; i++) {
        const pl_editable_record *record = &editable->records.items[i];
        if (record->layout->format != options->output_format ||
            (options->output_layout && record->layout != options->output_layout))
            return false;
    }
    return true;
}

bool pl_convert_back(pl_job *job)
{
    if (!is_way_back(job))
        return false;
    const pl_editable *editable = job->records.editable;
    pl_result *result = job->result;
    pl_str bytes = job->records.stood_for;
    if (job->options->compression != PROFLINT_COMPRESS_KEEP && editable->records.count > 0 &&
        !is_json(&job->records))
        bytes = pl_editable_content(editable, &job->space->held);
    result->keeps_faults = true;
    result->output_format = job->options->output_format;
    if (result->output_format == PL_FORMAT_OTLP)
        result->output_layout =
            editable->records.count > 0 ? editable->records.items->layout->name : "";
    while (pl_advance(job))
        continue;
    deliver(job, pl_choose_wrapper(job, &(pl_document){0}, NULL), bytes);
    return true;
}
