#include "gate/check/parcel.h"

#include <stdlib.h>

#include "cli/console.h"

enum {
    FIRST_CAPACITY = 256,
};

uint8_t *make_parcel_room(parcel *out, size_t more)
{
    if (!out->data || more > out->capacity - out->size) {
        out->capacity = PL_MAX(out->size + more, 2 * out->capacity + FIRST_CAPACITY);
        out->data = require(realloc(out->data, out->capacity));
    }
    return out->data + out->size;
}

void pack_bytes(parcel *out, const void *data, size_t size)
{
    if (size > 0)
        memcpy(make_parcel_room(out, size), data, size);
    out->size += size;
}

void pack_number(parcel *out, uint64_t number)
{
    pack_bytes(out, &number, sizeof number);
}

void pack_text(parcel *out, const char *text)
{
    text = text ? text : "";
    pack_bytes(out, text, strlen(text) + 1);
}

pl_str unpack_bytes(unpacker *in, uint64_t size)
{
    in->is_broken |= size > in->rest.size;
    pl_str bytes = pl_str_head(in->rest, in->is_broken ? 0 : (size_t)size);
    in->rest = pl_str_skip(in->rest, bytes.size);
    return bytes;
}

uint64_t unpack_number(unpacker *in, uint64_t greatest)
{
    uint64_t number = 0;
    pl_str bytes = unpack_bytes(in, sizeof number);
    if (bytes.size == sizeof number)
        memcpy(&number, bytes.data, sizeof number);
    in->is_broken |= number > greatest;
    return in->is_broken ? 0 : number;
}

const char *unpack_text(unpacker *in)
{
    size_t length = in->rest.size > 0 ? strnlen((const char *)in->rest.data, in->rest.size) : 0;
    pl_str text = unpack_bytes(in, length + 1);
    return in->is_broken ? "" : (const char *)text.data;
}
