/* The transport: gRPC's frame, and the compression that the headers declare. */
#include "proto/upload/request.h"

#include "base/utf8.h"
#include "base/wire.h"
#include "proto/foreign.h"
#include "proto/json/json.h"
#include "proto/otlp/otlp.h"
#include "wrap/envelope.h"

enum {
    FRAME_HEADER_SIZE = 5,
    LONGEST_SERVICE = 2048,
};

pl_item *pl_add_item(pl_request *request)
{
    pl_item *item = &PL_PUSH(request->arena, request->items);
    *item = (pl_item){
        .upload = {request->routing.route, request->routing.is_grpc, request->is_json,
                   .faults = request->faults},
        .service = "",
    };
    return item;
}

const char *pl_printable_service(pl_str name, pl_arena *arena)
{
    return pl_printable(arena, pl_str_head(name, LONGEST_SERVICE));
}

pl_decompressed pl_unpack_all(const pl_request *request, pl_str bytes, const pl_wrapper **outermost,
                              size_t *count)
{
    pl_decompressed result = {.content = bytes};
    *outermost = pl_wrapper_of(bytes);
    *count = 0;
    size_t room = request->limits.size;
    for (const pl_wrapper *wrapper;
         result.state == PL_STREAM_WHOLE && (wrapper = pl_wrapper_of(result.content)); ++*count) {
        if (*count == request->limits.layers)
            return (pl_decompressed){.state = PL_STREAM_TOO_LARGE};
        result = pl_unwrap(wrapper, request->codecs, result.content, room, request->arena,
                           request->scratch);
        room -= PL_MIN(room, result.content.size);
    }
    return result;
}

/* Returns NULL, or what is wrong with the frame. */
static const char *open_frame(pl_request *request)
{
    pl_str body = request->body;
    if (body.size < FRAME_HEADER_SIZE)
        return body.size == 0 ? "the call has no message" : "the body ends inside a gRPC frame";
    if (body.data[0] > 1)
        return pl_format(request->arena, "the body is no gRPC frame: its flag is %d", body.data[0]);
    size_t size = pl_read_big_endian32(body.data + 1);
    request->is_compressed = body.data[0] == 1;
    request->message = pl_str_skip(body, FRAME_HEADER_SIZE);
    if (size == request->message.size)
        return NULL;
    return pl_format(request->arena, "the gRPC frame states %zu bytes, and %zu follow", size,
                     request->message.size);
}

static const char *describe_misencoding(const pl_request *request, const pl_wrapper *outermost,
                                        size_t count, pl_stream_state state)
{
    const pl_wrapper *declared = request->is_compressed ? request->routing.compression : NULL;
    if (request->is_compressed && !declared)
        return "the frame's flag says compressed, and there is no grpc-encoding";
    if (outermost != declared)
        return pl_format(request->arena, "the message is declared as %s, and is %s",
                         declared ? declared->name : "not compressed",
                         outermost ? outermost->name : "not compressed");
    if (count > 1)
        return "the message is compressed more than once";
    if (state == PL_STREAM_TRAILING_BYTES)
        return "stray bytes follow the compressed message";
    return state != PL_STREAM_WHOLE ? "the compressed message does not end as it should" : NULL;
}

/* Returns whether there is a message to read. */
static bool open_transport(pl_request *request)
{
    const char **faults = request->faults;
    request->is_compressed = request->routing.compression != NULL;
    if (request->routing.is_grpc && (faults[PL_REQUEST_MALFORMED] = open_frame(request)))
        return false;
    if (request->message.size == 0)
        return true;

    const pl_wrapper *outermost;
    size_t count;
    pl_decompressed stream = pl_unpack_all(request, request->message, &outermost, &count);
    if (stream.state == PL_STREAM_TOO_LARGE) {
        request->excess =
            pl_format(request->arena, "the request unpacks to more than the limit of %zu bytes",
                      request->limits.size);
        return false;
    }
    if (!pl_is_whole(stream.state)) {
        faults[PL_REQUEST_MALFORMED] =
            pl_format(request->arena, "the request's %s stream is %s", outermost->name,
                      stream.state == PL_STREAM_CUT ? "cut short" : "corrupt");
        return false;
    }
    faults[PL_REQUEST_MISENCODED] = describe_misencoding(request, outermost, count, stream.state);
    if (request->routing.compression == &pl_zstd)
        faults[PL_REQUEST_IN_ZSTD] = "the request is declared as zstd";
    request->message = stream.content;
    return true;
}

/* No more than resources and a dictionary that are empty. That is sound OTLP, and no pprof. */
static bool holds_nothing(pl_str value)
{
    for (pl_wire_field field; pl_take_field(&value, &field);)
        if (field.type != PL_WIRE_BYTES || field.number == 0 || field.number > 2 || field.value > 0)
            return false;
    return value.size == 0;
}

pl_routing pl_routing_of_record(pl_str value)
{
    bool is_text = value.size > 0 && pl_looks_like_text(value);
    if (is_text && pl_starts_like_json(value) &&
        (pl_is_otlp_json(value) || pl_is_empty_export(value)))
        return (pl_routing){PROFLINT_ROUTE_OTLP, .is_json = true};
    bool is_otlp = holds_nothing(value) || (!is_text && !pl_wrapper_of(value) && pl_is_otlp(value));
    return (pl_routing){.route = is_otlp ? PROFLINT_ROUTE_OTLP : PROFLINT_ROUTE_RECORD};
}

void pl_read_request(pl_request *request)
{
    proflint_route route = request->routing.route;
    request->message = request->body;
    request->is_json = request->routing.is_json;
    if (request->body.size > request->limits.size)
        request->excess =
            pl_format(request->arena, "the request is larger than the limit of %zu bytes",
                      request->limits.size);
    else if (route == PROFLINT_ROUTE_INGEST)
        pl_read_ingest(request);
    else if (route == PROFLINT_ROUTE_RECORD)
        pl_add_item(request)->upload.profile = request->body;
    else if (open_transport(request))
        (route == PROFLINT_ROUTE_OTLP ? pl_read_export : pl_read_batch)(request);
    if (request->items.count == 0)
        pl_add_item(request);
}

static pl_str written_type(const pl_request *request)
{
    if (!pl_is_mended(request, PL_REQUEST_WRONG_TYPE) &&
        !pl_is_mended(request, PL_REQUEST_ODD_TYPE))
        return request->head.content_type;
    if (request->is_json)
        return pl_str_of("application/json");
    return pl_str_of(request->routing.route == PROFLINT_ROUTE_PUSH ? "application/proto"
                                                                   : "application/x-protobuf");
}

static pl_str written_message(const pl_request *request, pl_arena *arena)
{
    const pl_item *first = request->items.items;
    if (request->routing.route != PROFLINT_ROUTE_OTLP && first->upload.is_labelled)
        return pl_write_batch(request, arena);
    if (first->is_left_out)
        return pl_str_of(request->is_json ? "{}" : "");
    return first->is_changed ? first->upload.profile : request->message;
}

pl_written_request pl_write_request(const pl_request *request, pl_arena *arena)
{
    if (request->routing.route == PROFLINT_ROUTE_INGEST)
        return pl_write_ingest(request, arena);

    pl_written_request out = {request->head, request->body};
    out.head.content_type = written_type(request);
    pl_str message = written_message(request, arena);
    const pl_wrapper *compression = request->routing.compression;
    if (pl_is_mended(request, PL_REQUEST_IN_ZSTD)) {
        compression = &pl_gzip;
        out.head.encoding = pl_str_of(pl_gzip.name);
    } else if (message.data == request->message.data && message.size == request->message.size &&
               !pl_is_mended(request, PL_REQUEST_MISENCODED)) {
        return out;
    }

    bool is_compressed = compression && request->is_compressed;
    out.body = is_compressed ? compression->wrap(request->codecs, arena, message) : message;
    if (request->routing.is_grpc)
        out.body = pl_grpc_frame(out.body, is_compressed, arena);
    return out;
}
