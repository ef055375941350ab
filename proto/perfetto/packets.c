/* The framing of a trace. */
#include "proto/perfetto/perfetto.h"
#include "wrap/lines.h"

enum {
    LONGEST_HEADER = 2 * PL_LONGEST_VARINT,
};

static size_t count_blanks(pl_str bytes)
{
    size_t count = 0;
    while (count < bytes.size && (bytes.data[count] == 0 || pl_is_space(bytes.data[count])))
        count++;
    return count;
}

/* Passes over white space and zeros. */
static bool is_rest_blank(pl_source *source, size_t limit)
{
    uint64_t start = source->position;
    while (pl_fill(source, 1) && source->position - start <= limit) {
        size_t blanks = count_blanks(source->window);
        if (blanks < source->window.size)
            return false;
        pl_consume(source, blanks);
    }
    return source->window.size == 0;
}

static pl_packet_status stop(pl_packets *packets, pl_packet_status cause)
{
    return is_rest_blank(packets->source, packets->limit) ? PL_AT_PADDING : cause;
}

static pl_packet_status take_field(pl_packets *packets, pl_wire_field *field)
{
    pl_source *source = packets->source;
    if (source->window.size < LONGEST_HEADER)
        pl_fill(source, LONGEST_HEADER);
    if (source->window.size == 0)
        return PL_AT_END;

    const uint8_t *at = source->window.data;
    pl_wire_status status = pl_read_field(&at, at + source->window.size, field);
    if (status > PL_WIRE_CUT || (field->number == 0 && at > source->window.data) ||
        field->number > PL_GREATEST_FIELD)
        return stop(packets, status == PL_WIRE_CUT ? PL_AT_CUT : PL_AT_GARBAGE);
    bool is_packet = field->number == PL_TRACE_PACKET && field->type == PL_WIRE_BYTES;
    /* No producer writes anything else here, so it is more likely damage than a long field. */
    if (!is_packet && (status == PL_WIRE_CUT || count_blanks(source->window) > 0))
        return stop(packets, PL_AT_GARBAGE);
    if (field->value > packets->limit && is_packet)
        return PL_AT_OVERSIZE;

    packets->size = (size_t)(at - source->window.data);
    if (status == PL_WIRE_CUT) {
        packets->size += (size_t)field->value;
        if (field->value == 0 || !pl_fill(source, packets->size))
            return stop(packets, PL_AT_CUT);
        field->content = source->window.data + packets->size - field->value;
    }
    bool is_blank = is_packet && field->value > 0 &&
                    count_blanks(pl_str_head(source->window, packets->size)) == packets->size;
    return is_blank ? stop(packets, PL_AT_GARBAGE) : PL_AT_PACKET;
}

pl_packet_status pl_next_packet(pl_packets *packets)
{
    pl_wire_field field;
    do {
        pl_consume(packets->source, packets->size);
        packets->size = 0;
        packets->offset = packets->source->position;
        pl_packet_status status = take_field(packets, &field);
        if (status != PL_AT_PACKET)
            return status;
    } while (field.number != PL_TRACE_PACKET || field.type != PL_WIRE_BYTES);
    packets->bytes = pl_field_bytes(&field);
    packets->count++;
    return PL_AT_PACKET;
}

pl_source *pl_unpack_packets(pl_unpacker *unpacker, const pl_wire_field *field)
{
    pl_str bytes = pl_field_bytes(field);
    const pl_wrapper *deflate = pl_gzip.recognises(bytes) ? &pl_gzip : &pl_zlib;
    const pl_wrapper *wrapper = field->number == PL_PACKET_ZSTD ? &pl_zstd : deflate;
    unpacker->packed = pl_memory_source(bytes);
    if (unpacker->source) {
        pl_consume(unpacker->source, unpacker->source->window.size);
        unpacker->source->position = 0;
        pl_reopen_unwrapped(unpacker->source, wrapper, unpacker->codecs);
    } else {
        unpacker->source =
            pl_open_unwrapped(wrapper, unpacker->codecs, &unpacker->packed, unpacker->arena);
        pl_fill(unpacker->source, 0);
    }
    return unpacker->source;
}
