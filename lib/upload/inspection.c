#include "lib/upload/inspection.h"

#include "lib/upload/dotnet.h"
#include "proto/json/json.h"
#include "proto/otlp/otlp.h"
#include "proto/payload.h"

enum {
    USUAL_GROWTH = 32, /* that no real profile exceeds when it is unpacked */
};

/* The limit of size holds for all the items together. One that runs into it does not use it up for
 * the others, unless such items have together cost more than it. */
static size_t room_for(const pl_request *request, const pl_item *item)
{
    size_t limit = request->limits.size;
    size_t room = limit - PL_MIN(limit, request->unpacked);
    if (request->wasted > limit && item->upload.profile.size < room / USUAL_GROWTH)
        room = USUAL_GROWTH * item->upload.profile.size;
    return PL_MAX(room, 1);
}

pl_inspection pl_plan_inspection(pl_request *request, pl_item *item,
                                 const proflint_options *options)
{
    pl_inspection inspection = {request, item, *options, .is_first = item->room == 0};
    bool is_otlp = request->routing.route == PROFLINT_ROUTE_OTLP;
    if (inspection.is_first)
        item->room = room_for(request, item);

    proflint_options *fitted = &inspection.options;
    fitted->limits.size = PL_MIN(fitted->limits.size, item->room);
    fitted->input_format = PL_FORMAT_UNKNOWN;
    fitted->compression = is_otlp ? PROFLINT_COMPRESS_NONE : PROFLINT_COMPRESS_KEEP;
    fitted->is_split = false;
    fitted->layout = item->layout ? item->layout : fitted->layout;
    /* For a profile that has to be converted. */
    fitted->output_format = is_otlp ? PL_FORMAT_OTLP : PL_FORMAT_PPROF;
    fitted->output_layout = NULL;
    fitted->is_output_json = is_otlp && request->is_json;
    fitted->value = NULL;
    if (item->is_opaque)
        fitted->settings.expectations = NULL;
    return inspection;
}

/* OTLP may hold too little to be known by, as a request with only a dictionary does. */
static bool is_bare_otlp(const pl_job *job, const pl_upload *upload)
{
    pl_str rest = upload->profile;
    if (upload->route != PROFLINT_ROUTE_OTLP || upload->is_json)
        return upload->route == PROFLINT_ROUTE_OTLP && pl_starts_like_json(rest);
    for (pl_wire_field field; pl_take_field(&rest, &field);)
        if (field.type != PL_WIRE_BYTES || field.number > 2)
            return false;
    return rest.size == 0 &&
           pl_recognise_payload(&job->space->reader, upload->profile) != PL_IMPORTED_PAYLOAD;
}

static void charge(pl_request *request, const pl_records *records, size_t room)
{
    const pl_document *only = records->parts.only;
    if (only && pl_has_damage(only, PL_DAMAGE_OVER_LIMIT))
        request->wasted += room;
    else if (only)
        request->unpacked += only->payload.size;
    else if (records->framing != PL_PARTS)
        request->unpacked += records->source->window.size;
    for (size_t i = 0; i < records->parts.list.count; i++)
        request->unpacked += records->parts.list.items[i].document.payload.size;
}

static pl_upload_content survey(const pl_records *records, proflint_route route)
{
    const pl_document *only = records->parts.only;
    bool has_records = !only && records->framing != PL_PARTS;
    const pl_document *first = only          ? only
                               : has_records ? &records->outer
                                             : &records->parts.list.items[0].document;
    pl_upload_content content = {
        .format = only          ? only->format
                  : has_records ? PL_FORMAT_OTLP
                                : records->parts.note.format,
        .mapping_count = PL_UNKNOWN_COUNT,
    };
    bool wants_otlp = route == PROFLINT_ROUTE_OTLP ||
                      (route == PROFLINT_ROUTE_RECORD && content.format == PL_FORMAT_OTLP);
    content.is_convertible = only || records->parts.are_alike || !wants_otlp;
    if (wants_otlp)
        content.is_misplaced = content.format != PL_FORMAT_OTLP || first->layer_count > 0 ||
                               records->framing == PL_LENGTH_PREFIXED;
    else
        content.is_misplaced = content.format != PL_FORMAT_PPROF;
    content.is_misplaced &= content.format != PL_FORMAT_UNKNOWN;

    if (only && only->format == PL_FORMAT_PPROF && only->dataset_count > 0 &&
        !pl_has_wire_damage(only) && !pl_is_stream_broken(only))
        content.mapping_count = only->datasets->mappings.count - 1;
    return content;
}

bool pl_open_item(pl_job *job)
{
    pl_inspection *inspection = job->inspection;
    pl_upload *upload = &inspection->draft.upload;
    inspection->draft = *inspection->item;
    inspection->lineage = (pl_lineage){0};
    inspection->is_mended = false;
    upload->content = (pl_upload_content){.mapping_count = PL_UNKNOWN_COUNT};
    if (inspection->request->excess)
        job->stand_in = pl_damaged_document(&job->space->reader, PL_DAMAGE_OVER_LIMIT,
                                            inspection->request->excess);
    if (job->stand_in || inspection->draft.is_opaque || upload->faults[PL_REQUEST_MALFORMED])
        return job->stand_in != NULL;
    upload->content.is_empty = upload->profile.size == 0;
    if (upload->content.is_empty)
        return false;

    inspection->options.input_format =
        is_bare_otlp(job, upload) ? PL_FORMAT_OTLP : PL_FORMAT_UNKNOWN;
    inspection->source = pl_memory_source(upload->profile);
    pl_open_input(job, &inspection->source, 0, NULL);
    upload->content = survey(&job->records, upload->route);
    /* That a record wraps OTLP is known only now. */
    if (upload->route == PROFLINT_ROUTE_RECORD && upload->content.format == PL_FORMAT_OTLP) {
        inspection->options.compression = PROFLINT_COMPRESS_NONE;
        inspection->options.output_format = PL_FORMAT_OTLP;
    }
    if (inspection->is_first)
        charge(inspection->request, &job->records, inspection->item->room);
    inspection->is_first = false;

    pl_document *only = job->records.parts.only;
    if (!only || only->format != PL_FORMAT_PPROF || only->dataset_count == 0)
        return true;
    if (upload->is_from_dotnet)
        pl_number_dotnet_functions(only->datasets, &job->space->scratch);
    if (job->result->job == PROFLINT_REPAIR &&
        (inspection->draft.config.size > 0 || inspection->draft.infos.count > 0))
        inspection->lineage = pl_start_lineage(only->datasets, &job->space->result);
    return true;
}

void pl_inspect_item(pl_job *job)
{
    pl_inspection *inspection = job->inspection;
    pl_result *result = job->result;
    bool has_profile = pl_open_item(job);
    if (!has_profile) {
        job->records.has_ended = true;
        job->input_verdicts.judged = job->output_verdicts.judged =
            job->plan.settings->audience.named;
    }
    if (result->job == PROFLINT_VALIDATE) {
        pl_validate(job);
        return;
    }

    const pl_upload_content *content = &inspection->draft.upload.content;
    if (!has_profile)
        pl_finish(job);
    else if (content->is_misplaced && content->is_convertible)
        pl_convert(job);
    else
        pl_repair(job);
    if (!result->ok)
        return;
    if (result->changed)
        inspection->draft.upload.profile = result->output;
    result->output = inspection->draft.upload.profile;
    result->changed |= inspection->is_mended;
}
