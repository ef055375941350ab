/* gRPC's frames: a flag, a big-endian length of four bytes, and the message. */
#include "base/wire.h"
#include "wrap/envelope.h"
#include "wrap/lines.h"

enum {
    HEADER_SIZE = 5,
    COMPRESSED = 1,
    WEB_TRAILERS = 0x80, /* gRPC-Web ends a reply with its trailers, in a frame */
};

static pl_parcels open_frames(const pl_parcel *outer, pl_arena *arena)
{
    pl_parcels messages = {0};
    pl_str rest = outer->bytes;
    if (rest.size <= HEADER_SIZE || rest.data[0] > COMPRESSED)
        return messages;

    while (pl_skip_space(rest).size > 0) {
        if (rest.data[0] > COMPRESSED && rest.data[0] != WEB_TRAILERS)
            return (pl_parcels){0};
        size_t size = rest.size >= HEADER_SIZE ? pl_read_big_endian32(rest.data + 1) : SIZE_MAX;
        pl_parcel message = {.bytes = pl_str_head(pl_str_skip(rest, HEADER_SIZE), size),
                             .origin = "the gRPC message",
                             .is_sent = true,
                             .head = outer->head};
        if (message.bytes.size < size)
            message.cut = "the input ends inside a gRPC frame";
        if (rest.data[0] != WEB_TRAILERS && size > 0)
            PL_PUSH(arena, messages) = message;
        rest = pl_str_skip(rest, HEADER_SIZE + message.bytes.size);
    }
    return messages;
}

pl_str pl_grpc_frame(pl_str message, bool is_compressed, pl_arena *arena)
{
    if (message.size > UINT32_MAX)
        pl_pool_fail(arena->pool, PL_OVER_BUDGET);
    uint8_t header[HEADER_SIZE] = {is_compressed ? COMPRESSED : 0};
    for (size_t i = 1; i < HEADER_SIZE; i++)
        header[i] = (uint8_t)(message.size >> 8 * (HEADER_SIZE - 1 - i));
    pl_buffer frame = {.arena = arena};
    pl_append(&frame, (pl_str){header, sizeof header});
    pl_append(&frame, message);
    return pl_buffer_bytes(&frame);
}

const pl_envelope pl_grpc = {"grpc", true, open_frames};
