/* Pyroscope's Push and Parca's WriteRaw, described as messages that are kept as bytes are. */
#include "lib/anonymize/rewriter.h"
#include "proto/framing.h"
#include "proto/upload/request.h"

/* clang-format off */
#define OPAQUE(name, array) {name, PL_NO_TABLE, .field_count = PL_COUNT_OF(array), .fields = (array)}
#define TEXT(name, type)    {name, PL_FIELD_TEXT, .scalar = (type)}
#define NUMBER(name)        {name, PL_FIELD_NUMBER, .scalar = PL_UINT64}
#define MESSAGES(name, of)  {name, PL_FIELD_TEXTS, .message = &(of)}
/* clang-format on */

enum {
    RAW_PROFILE = 1,
};

static const pl_field label_fields[] = {
    [1] = TEXT("name", PL_STRING),
    [2] = TEXT("value", PL_STRING),
};
static const pl_message label = OPAQUE("Label", label_fields);

static const pl_field annotation_fields[] = {
    [1] = TEXT("key", PL_STRING),
    [2] = TEXT("value", PL_STRING),
};
static const pl_message annotation = OPAQUE("ProfileAnnotation", annotation_fields);

static const pl_field push_sample_fields[] = {
    [RAW_PROFILE] = TEXT("raw_profile", PL_BYTES),
    [2] = TEXT("ID", PL_STRING),
};
static const pl_message push_sample = OPAQUE("RawSample", push_sample_fields);

static const pl_field push_series_fields[] = {
    [1] = MESSAGES("labels", label),
    [2] = MESSAGES("samples", push_sample),
    [3] = MESSAGES("annotations", annotation),
};
static const pl_message push_series = OPAQUE("RawProfileSeries", push_series_fields);

static const pl_field push_fields[] = {[1] = MESSAGES("series", push_series)};
const pl_message pl_push_message = OPAQUE("PushRequest", push_fields);

static const pl_field segment_fields[] = {[1] = NUMBER("offset"), [2] = NUMBER("vaddr")};
static const pl_message segment = OPAQUE("LoadSegment", segment_fields);

static const pl_field info_fields[] = {
    [1] = NUMBER("elf_type"),
    [2] = MESSAGES("load_segment", segment),
};
static const pl_message info = OPAQUE("ExecutableInfo", info_fields);

static const pl_field parca_sample_fields[] = {
    [RAW_PROFILE] = TEXT("raw_profile", PL_BYTES),
    [2] = MESSAGES("executable_info", info),
};
static const pl_message parca_sample = OPAQUE("RawSample", parca_sample_fields);

static const pl_field label_set_fields[] = {[1] = MESSAGES("labels", label)};
static const pl_message label_set = OPAQUE("LabelSet", label_set_fields);

static const pl_field parca_series_fields[] = {
    [1] = MESSAGES("labels", label_set),
    [2] = MESSAGES("samples", parca_sample),
};
static const pl_message parca_series = OPAQUE("RawProfileSeries", parca_series_fields);

static const pl_field write_raw_fields[] = {
    [1] = TEXT("tenant", PL_STRING),
    [2] = MESSAGES("series", parca_series),
    [3] = NUMBER("normalized"),
};
const pl_message pl_write_raw_message = OPAQUE("WriteRawRequest", write_raw_fields);

bool pl_is_raw_profile(const pl_field *field)
{
    return field == &push_sample_fields[RAW_PROFILE] || field == &parca_sample_fields[RAW_PROFILE];
}

static void note_labels(pl_rewriter *r, pl_routing routing, pl_str message)
{
    pl_request request = {.routing = routing, .arena = r->arena, .message = message};
    pl_read_batch(&request);
    for (size_t i = 0; i < request.items.count; i++) {
        const pl_upload *upload = &request.items.items[i].upload;
        for (size_t j = 0; j < upload->labels.count && upload->sample == 0; j++) {
            const pl_upload_label *one = &upload->labels.items[j];
            pl_stand_in(&r->stand_ins, one->name, PL_USE_WORD);
            pl_stand_in(&r->stand_ins, one->value, pl_use_of_value(one->name));
        }
    }
}

bool pl_rewrite_batch(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel)
{
    pl_routing routing = pl_routing_of(parcel->head);
    bool is_routed =
        routing.route == PROFLINT_ROUTE_PUSH || routing.route == PROFLINT_ROUTE_WRITE_RAW;
    if (!is_routed && pl_push_request.open(parcel, r->arena).count > 0)
        routing = (pl_routing){.route = PROFLINT_ROUTE_PUSH};
    else if (!is_routed && pl_write_raw_request.open(parcel, r->arena).count > 0)
        routing = (pl_routing){.route = PROFLINT_ROUTE_WRITE_RAW};
    else if (!is_routed)
        return false;

    note_labels(r, routing, parcel->bytes);
    const pl_message *message =
        routing.route == PROFLINT_ROUTE_PUSH ? &pl_push_message : &pl_write_raw_message;
    if (pl_framing_of(parcel->bytes) == PL_JSON_TEXTS)
        pl_rewrite_json(r, out, message, parcel->bytes);
    else
        pl_rewrite_wire(r, out, message, parcel->bytes, false);
    return true;
}
