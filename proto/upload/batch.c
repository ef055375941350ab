/* Pyroscope's Push and Parca's WriteRaw: series of labels and raw profiles. */
#include "proto/json/walk.h"
#include "proto/upload/request.h"
#include "wrap/lines.h"

/* Each item is checked with all of its series' labels, so the work can grow faster than the request
 * does. It is weighed in bytes, against the limit of size. */
enum {
    WEIGHT_OF_ITEM = 1024,
    WEIGHT_OF_ENTRY = 64,
    LEAST_ALLOWANCE = 64 << 20,
};

static const pl_member push_series = {1, "series", .is_repeated = true};
static const pl_member write_raw_series = {2, "series", .is_repeated = true};
static const pl_member label_set = {1, "labels", .shape = PL_SHAPE_MESSAGE};
static const pl_member labels = {1, "labels", .is_repeated = true};
static const pl_member label_name = {1, "name", .shape = PL_SHAPE_TEXT};
static const pl_member label_value = {2, "value", .shape = PL_SHAPE_TEXT};
static const pl_member samples = {2, "samples", .is_repeated = true};
static const pl_member raw_profile = {1, "raw_profile", "rawProfile", .shape = PL_SHAPE_BYTES};
static const pl_member push_id = {2, "ID", .shape = PL_SHAPE_TEXT};
static const pl_member infos = {2, "executable_info", "executableInfo", .is_repeated = true};

static bool is_push(const pl_request *request)
{
    return request->routing.route == PROFLINT_ROUTE_PUSH;
}

static const pl_member *series_of(const pl_request *request)
{
    return is_push(request) ? &push_series : &write_raw_series;
}

static pl_str root_of(const pl_request *request)
{
    return request->is_json ? pl_skip_space(request->message) : request->message;
}

/* ---- Reading ---- */

typedef struct reading {
    pl_request *request;
    pl_syntax syntax;
    size_t allowance;
} reading;

static bool spend(reading *r, size_t weight)
{
    r->allowance -= PL_MIN(r->allowance, weight);
    return r->allowance > 0 && !r->syntax.fault;
}

/* Returns their weight. */
static size_t read_labels(reading *r, pl_str series, pl_upload_labels *list)
{
    pl_str holder = is_push(r->request) ? series : pl_value_of(&r->syntax, series, &label_set);
    pl_value_cursor cursor = pl_find_values(&r->syntax, holder, &labels);
    size_t weight = 0;
    for (pl_str label; pl_next_value(&cursor, &label) && spend(r, WEIGHT_OF_ENTRY);) {
        pl_upload_label read = {pl_value_of(&r->syntax, label, &label_name),
                                pl_value_of(&r->syntax, label, &label_value), .source = label};
        PL_PUSH(r->syntax.arena, *list) = read;
        weight += WEIGHT_OF_ENTRY + label.size;
    }
    return weight;
}

static void read_sample(reading *r, pl_item *item)
{
    item->upload.profile = pl_value_of(&r->syntax, item->source, &raw_profile);
    if (is_push(r->request)) {
        pl_value_of(&r->syntax, item->source, &push_id);
        return;
    }
    pl_value_cursor cursor = pl_find_values(&r->syntax, item->source, &infos);
    for (pl_str info; pl_next_value(&cursor, &info) && spend(r, WEIGHT_OF_ENTRY);)
        PL_PUSH(r->syntax.arena, item->infos) = info;
    item->upload.info_count = item->infos.count;
}

static const char *find_service(const pl_upload *upload, pl_arena *arena)
{
    static const char *const names[] = {PL_SERVICE_LABEL, "job", "comm"};
    size_t count = upload->route == PROFLINT_ROUTE_PUSH ? 1 : PL_COUNT_OF(names);
    for (size_t i = 0; i < count; i++)
        if (pl_label_value(upload, names[i]).size > 0)
            return pl_printable_service(pl_label_value(upload, names[i]), arena);
    return "";
}

static void read_series(reading *r, pl_str series, size_t number)
{
    pl_upload_labels list = {0};
    size_t weight = WEIGHT_OF_ITEM + read_labels(r, series, &list);
    const char *service = NULL;
    pl_value_cursor cursor = pl_find_values(&r->syntax, series, &samples);
    size_t count = 0;
    for (pl_str sample; pl_next_value(&cursor, &sample) && spend(r, weight);) {
        pl_item *item = pl_add_item(r->request);
        item->source = sample;
        item->upload.series = number;
        item->upload.sample = count++;
        item->upload.is_labelled = true;
        item->upload.labels = list;
        item->service = service = service ? service : find_service(&item->upload, r->syntax.arena);
        read_sample(r, item);
    }
}

/* Returns NULL, or why the message cannot be read in that form, and then leaves no item. */
static const char *read_as(pl_request *request, bool is_json)
{
    pl_arena *arena = request->arena;
    request->is_json = is_json;
    const char *fault = is_json ? pl_json_fault(request->message, arena) : NULL;
    if (fault)
        return pl_format(arena, "the request %s", fault);

    reading r = {request, {is_json, arena, NULL}, PL_MAX(request->limits.size, LEAST_ALLOWANCE)};
    pl_value_cursor cursor = pl_find_values(&r.syntax, root_of(request), series_of(request));
    size_t number = 0;
    for (pl_str series; pl_next_value(&cursor, &series) && spend(&r, WEIGHT_OF_ENTRY);)
        read_series(&r, series, number++);
    if (r.allowance == 0)
        request->excess = "the request has more profiles and labels than the limit of size allows";
    if (r.allowance == 0 || r.syntax.fault)
        request->items.count = 0;
    return r.syntax.fault;
}

void pl_read_batch(pl_request *request)
{
    bool is_json = request->routing.is_json;
    const char *fault = request->message.size > 0 ? read_as(request, is_json) : NULL;
    bool may_be_either = is_push(request) && !request->routing.is_grpc;
    if (fault && may_be_either && !read_as(request, !is_json) && request->items.count > 0) {
        request->faults[PL_REQUEST_WRONG_TYPE] =
            is_json ? "the request is declared as JSON, and is protobuf"
                    : "the request is declared as protobuf, and is JSON";
        return;
    }
    request->is_json = is_json;
    request->faults[PL_REQUEST_MALFORMED] = fault;
    if (!fault && !request->excess && request->items.count == 0)
        request->faults[PL_REQUEST_NO_PROFILE] = "the request holds no profile";
}

/* ---- Writing ---- */

static pl_str write_sample(const pl_syntax *syntax, const pl_item *item)
{
    if (!item->is_changed)
        return item->source;
    pl_str sample = pl_with_value(syntax, item->source, &raw_profile, item->upload.profile);
    return item->infos.items ? pl_with_values(syntax, sample, &infos, item->infos) : sample;
}

static pl_str write_labels(pl_syntax *syntax, pl_str series, const pl_upload *upload)
{
    pl_strs list = {0};
    for (size_t i = 0; i < upload->labels.count; i++) {
        const pl_upload_label *label = &upload->labels.items[i];
        pl_str written = label->source;
        if (label->is_dropped)
            continue;
        if (label->is_changed) {
            written = pl_with_value(syntax, written, &label_name, label->name);
            written = pl_with_value(syntax, written, &label_value, label->value);
        }
        PL_PUSH(syntax->arena, list) = written;
    }
    if (upload->route == PROFLINT_ROUTE_PUSH)
        return pl_with_values(syntax, series, &labels, list);
    pl_str set = pl_with_values(syntax, pl_value_of(syntax, series, &label_set), &labels, list);
    return pl_with_value(syntax, series, &label_set, set);
}

static bool is_touched(const pl_item *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (items[i].is_changed || items[i].is_left_out || items[i].upload.are_labels_changed)
            return true;
    return false;
}

/* Labels that the repair of one item has mended hold for all of its series. */
static void write_series(pl_syntax *syntax, pl_str series, const pl_item *items, size_t count,
                         pl_strs *all)
{
    pl_strs kept = {0};
    const pl_upload *relabelled = NULL;
    for (size_t i = 0; i < count; i++) {
        if (items[i].is_left_out)
            continue;
        pl_str sample = write_sample(syntax, &items[i]);
        PL_PUSH(syntax->arena, kept) = sample;
        relabelled = items[i].upload.are_labels_changed ? &items[i].upload : relabelled;
    }
    if (kept.count == 0)
        return;
    series = relabelled ? write_labels(syntax, series, relabelled) : series;
    series = pl_with_values(syntax, series, &samples, kept);
    PL_PUSH(syntax->arena, *all) = series;
}

pl_str pl_write_batch(const pl_request *request, pl_arena *arena)
{
    const pl_item *items = request->items.items;
    const pl_item *end = items + request->items.count;
    if (!is_touched(items, request->items.count))
        return request->message;

    pl_syntax syntax = {request->is_json, arena, NULL};
    pl_value_cursor cursor = pl_find_values(&syntax, root_of(request), series_of(request));
    pl_strs all = {0};
    size_t number = 0;
    for (pl_str series; pl_next_value(&cursor, &series); number++) {
        size_t count = 0;
        while (items + count < end && items[count].upload.series == number)
            count++;
        if (is_touched(items, count))
            write_series(&syntax, series, items, count, &all);
        else
            PL_PUSH(arena, all) = series;
        items += count;
    }
    return pl_with_values(&syntax, root_of(request), series_of(request), all);
}
