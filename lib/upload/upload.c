/* The entry points for uploads. */
#include "lib/upload/upload.h"

#include <stdlib.h>

#include "lib/report.h"
#include "lib/upload/division.h"
#include "lib/upload/inspection.h"
#include "proto/otlp/otlp.h"

static pl_request_head head_of(const char *target, const char *content_type, const char *encoding)
{
    return (pl_request_head){pl_str_of(target ? target : ""),
                             pl_str_of(content_type ? content_type : ""),
                             pl_str_of(encoding ? encoding : "")};
}

proflint_route proflint_route_of(const char *target, const char *content_type, const char *encoding)
{
    return pl_routing_of(head_of(target, content_type, encoding)).route;
}

const char *proflint_route_name(proflint_route route)
{
    static const char *const names[] = {"none", "ingest", "push", "otlp", "write_raw", "record"};
    return names[(size_t)route < PL_COUNT_OF(names) ? route : PROFLINT_ROUTE_NONE];
}

proflint_upload *proflint_upload_new(void)
{
    proflint_upload *upload = calloc(1, sizeof *upload);
    if (upload)
        upload->parts.pool = upload->output.pool = upload->scratch.pool = &upload->pool;
    return upload;
}

static void forget(proflint_upload *upload)
{
    pl_arena_clear(&upload->parts);
    pl_arena_clear(&upload->output);
    pl_arena_clear(&upload->scratch);
    pl_forget_division(upload->division);
    upload->request = (pl_request){0};
}

void proflint_upload_free(proflint_upload *upload)
{
    if (!upload)
        return;
    forget(upload);
    pl_free_division(upload->division);
    pl_pool_release(&upload->pool);
    pl_codecs_release(&upload->codecs);
    free(upload);
}

static void read_request(void *request)
{
    pl_read_request(request);
}

static void stand_in_for_request(void *context)
{
    pl_request *request = context;
    request->excess = "the request needs more memory than the limit of size allows";
    pl_add_item(request);
}

static proflint_status open_request(proflint_upload *upload, const proflint_options *options,
                                    pl_request_head head, pl_routing routing, pl_str body)
{
    if (!upload)
        return PROFLINT_BAD_ARGUMENT;
    forget(upload);
    pl_pool_trim(&upload->pool);
    pl_request unread = {
        .head = head,
        .routing = routing,
        .body = body,
        .limits = (options ? options : &pl_default_options)->limits,
        .codecs = &upload->codecs,
        .arena = &upload->parts,
        .scratch = &upload->scratch,
    };
    if (routing.route == PROFLINT_ROUTE_NONE || (!body.data && body.size > 0))
        return PROFLINT_BAD_ARGUMENT;

    upload->layout = options ? options->layout : NULL;
    upload->pool.budget = pl_memory_budget(unread.limits);
    upload->request = unread;
    pl_outcome outcome = pl_pool_try(&upload->pool, read_request, &upload->request);
    if (outcome == PL_OVER_BUDGET) {
        forget(upload);
        upload->request = unread;
        outcome = pl_pool_try(&upload->pool, stand_in_for_request, &upload->request);
    }
    if (outcome == PL_COMPLETED)
        return PROFLINT_OK;
    forget(upload);
    return PROFLINT_NO_MEMORY;
}

proflint_status proflint_upload_open(proflint_upload *upload, const proflint_options *options,
                                     const char *target, const char *content_type,
                                     const char *encoding, const void *body, size_t size)
{
    pl_request_head head = head_of(target, content_type, encoding);
    return open_request(upload, options, head, pl_routing_of(head), (pl_str){body, size});
}

proflint_status proflint_upload_open_record(proflint_upload *upload,
                                            const proflint_options *options, const void *value,
                                            size_t size)
{
    pl_str body = {value, size};
    pl_routing routing = value || size == 0 ? pl_routing_of_record(body) : (pl_routing){0};
    const char *type = routing.is_json ? "application/json" : "application/x-protobuf";
    return open_request(upload, options, head_of("", type, ""), routing, body);
}

proflint_route proflint_upload_route(const proflint_upload *upload)
{
    return upload ? upload->request.routing.route : PROFLINT_ROUTE_NONE;
}

size_t proflint_upload_item_count(const proflint_upload *upload)
{
    return upload ? upload->request.items.count : 0;
}

/* NULL if there is no such. */
static pl_item *item_at(const proflint_upload *upload, size_t item)
{
    return item < proflint_upload_item_count(upload) ? &upload->request.items.items[item] : NULL;
}

const char *proflint_upload_service(const proflint_upload *upload, size_t item)
{
    return item_at(upload, item) ? item_at(upload, item)->service : "";
}

const void *proflint_upload_profile(const proflint_upload *upload, size_t item, size_t *size)
{
    const pl_item *found = item_at(upload, item);
    pl_str profile = found && !found->is_opaque ? found->upload.profile : (pl_str){0};
    if (size)
        *size = profile.size;
    return profile.size > 0 ? profile.data : NULL;
}

static pl_upload_labels lasting_labels(pl_upload_labels labels, pl_arena *arena)
{
    labels.capacity = labels.count;
    labels.items =
        pl_alloc_copy(arena, labels.items, labels.count, labels.count, sizeof *labels.items);
    for (size_t i = 0; i < labels.count; i++) {
        pl_upload_label *label = &labels.items[i];
        if (label->is_changed) {
            label->name = pl_copy_str(arena, label->name);
            label->value = pl_copy_str(arena, label->value);
        }
    }
    return labels;
}

/* Copies a repaired item out of the report. The upload changes only once that has succeeded. */
static void commit(void *context)
{
    pl_inspection *inspection = context;
    pl_arena *arena = inspection->request->arena;
    pl_item item = inspection->draft;
    if (item.upload.profile.data != inspection->item->upload.profile.data)
        item.upload.profile = pl_copy_str(arena, item.upload.profile);
    if (item.config.data != inspection->item->config.data)
        item.config = pl_copy_str(arena, item.config);
    if (item.infos.items != inspection->item->infos.items)
        item.infos.items = pl_alloc_copy(arena, item.infos.items, item.infos.count,
                                         item.infos.count, sizeof *item.infos.items);
    item.upload.application = pl_copy_str(arena, item.upload.application);
    item.upload.labels = item.upload.are_labels_changed ? lasting_labels(item.upload.labels, arena)
                                                        : inspection->item->upload.labels;
    *inspection->item = item;
    inspection->request->mended |= item.upload.mended;
}

static proflint_status run(proflint_upload *upload, size_t item, proflint_report *report,
                           const proflint_options *options, proflint_job kind)
{
    if (!item_at(upload, item))
        return pl_run_inspection(report, kind, NULL);
    pl_inspection inspection = pl_plan_inspection(&upload->request, item_at(upload, item),
                                                  options ? options : &pl_default_options);
    proflint_status status = pl_run_inspection(report, kind, &inspection);
    if (inspection.draft.layout && report->result.output_layout)
        inspection.draft.layout = pl_otlp_layout_named(report->result.output_layout);
    if (status != PROFLINT_OK || !report->result.changed ||
        pl_pool_try(&upload->pool, commit, &inspection) == PL_COMPLETED)
        return status;
    report->result = (pl_result){0};
    return PROFLINT_NO_MEMORY;
}

proflint_status proflint_upload_validate(proflint_upload *upload, size_t item,
                                         proflint_report *report, const proflint_options *options)
{
    return run(upload, item, report, options, PROFLINT_VALIDATE);
}

proflint_status proflint_upload_repair(proflint_upload *upload, size_t item,
                                       proflint_report *report, const proflint_options *options)
{
    return run(upload, item, report, options, PROFLINT_REPAIR);
}

proflint_status proflint_upload_leave_out(proflint_upload *upload, size_t item)
{
    if (!item_at(upload, item))
        return PROFLINT_BAD_ARGUMENT;
    item_at(upload, item)->is_left_out = true;
    return PROFLINT_OK;
}

static const char *c_string(pl_str text, pl_arena *arena)
{
    pl_buffer copy = {.arena = arena};
    pl_append(&copy, text);
    return pl_buffer_text(&copy);
}

typedef struct rebuilding {
    proflint_upload *upload;
    pl_request request;
    pl_item whole; /* of one that was divided */
} rebuilding;

static void rebuild(void *context)
{
    rebuilding *task = context;
    proflint_upload *upload = task->upload;
    pl_arena *arena = &upload->output;
    pl_written_request out = pl_write_request(&task->request, arena);
    upload->rebuilt =
        (proflint_request){c_string(out.head.target, arena), c_string(out.head.content_type, arena),
                           c_string(out.head.encoding, arena),
                           out.body.data ? out.body.data : (const void *)"", out.body.size};
}

proflint_status proflint_upload_rebuild(proflint_upload *upload, const proflint_request **request)
{
    if (!request)
        return PROFLINT_BAD_ARGUMENT;
    *request = NULL;
    if (!item_at(upload, 0))
        return PROFLINT_BAD_ARGUMENT;
    pl_arena_clear(&upload->output);
    rebuilding task = {upload, .request = upload->request};
    bool is_divided = task.request.routing.route == PROFLINT_ROUTE_OTLP && item_at(upload, 1);
    proflint_status status =
        is_divided ? pl_reunite(upload->division, &task.request, &task.whole) : PROFLINT_OK;
    if (status != PROFLINT_OK)
        return status;
    if (pl_pool_try(&upload->pool, rebuild, &task) != PL_COMPLETED)
        return PROFLINT_NO_MEMORY;
    *request = &upload->rebuilt;
    return PROFLINT_OK;
}
