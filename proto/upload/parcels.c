#include "proto/upload/parcels.h"

#include "proto/upload/request.h"

static pl_parcels open_batch(const pl_parcel *outer, proflint_route route, pl_arena *arena)
{
    pl_parcels profiles = {0};
    pl_routing routing = pl_routing_of(outer->head);
    if (routing.route != route)
        return profiles;
    pl_request request = {.routing = routing, .arena = arena, .message = outer->bytes};
    pl_read_batch(&request);
    if (request.faults[PL_REQUEST_NO_PROFILE] && outer->bytes.size > 0 && !outer->is_chunked)
        return pl_one_parcel((pl_parcel){.origin = "the request's list of profiles"}, arena);
    for (size_t i = 0; i < request.items.count; i++)
        PL_PUSH(arena, profiles) = (pl_parcel){.bytes = request.items.items[i].upload.profile,
                                               .origin = "the request's raw_profile"};
    return profiles;
}

static pl_parcels open_push(const pl_parcel *outer, pl_arena *arena)
{
    return open_batch(outer, PROFLINT_ROUTE_PUSH, arena);
}

static pl_parcels open_write_raw(const pl_parcel *outer, pl_arena *arena)
{
    return open_batch(outer, PROFLINT_ROUTE_WRITE_RAW, arena);
}

const pl_envelope pl_routed_push = {"push-request", false, open_push};
const pl_envelope pl_routed_write_raw = {"write-raw-request", false, open_write_raw};
