/* The requests in which Pyroscope and Parca take pprof: series of labels and raw profiles. */
#include "base/wire.h"
#include "wrap/envelope.h"

enum {
    PUSH_SERIES = 1,
    WRITE_RAW_SERIES = 2,
    /* Both have these. */
    SERIES_SAMPLES = 2,
    RAW_PROFILE = 1,
};

/* Takes fields off `message` up to the next of that number, which must have a length. */
static bool take_next(pl_str *message, uint64_t number, pl_str *content)
{
    for (pl_wire_field field; pl_take_field(message, &field);) {
        if (field.number == number && field.type == PL_WIRE_BYTES) {
            *content = pl_field_bytes(&field);
            return true;
        }
    }
    return false;
}

/* Every such request has a label __name__, and OTLP, which nests alike, has none at its start. */
static bool has_name_label(pl_str series)
{
    pl_str labels;
    while (take_next(&series, 1, &labels))
        if (pl_str_contains(labels, "\n\x08__name__\x12"))
            return true;
    return false;
}

static pl_parcels open_series(const pl_parcel *outer, uint64_t number, pl_arena *arena)
{
    pl_parcels profiles = {0};
    pl_str request = outer->bytes;
    for (pl_str series; outer->is_sent && take_next(&request, number, &series);) {
        if (profiles.count == 0 && !has_name_label(series))
            break;
        for (pl_str sample, profile; take_next(&series, SERIES_SAMPLES, &sample);)
            if (take_next(&sample, RAW_PROFILE, &profile))
                PL_PUSH(arena, profiles) =
                    (pl_parcel){.bytes = profile, .origin = "the request's raw_profile"};
    }
    if (profiles.count > 0 && request.size > 0)
        PL_PUSH(arena, profiles) = (pl_parcel){.cut = "the request ends inside a series"};
    return profiles;
}

static pl_parcels open_push(const pl_parcel *outer, pl_arena *arena)
{
    return open_series(outer, PUSH_SERIES, arena);
}

static pl_parcels open_write_raw(const pl_parcel *outer, pl_arena *arena)
{
    return open_series(outer, WRITE_RAW_SERIES, arena);
}

const pl_envelope pl_push_request = {"push-request", true, open_push};
const pl_envelope pl_write_raw_request = {"write-raw-request", true, open_write_raw};
