/* Envelopes, and the choice of what to take off next. */
#include "proto/framing.h"
#include "proto/importer.h"
#include "proto/peel/peeler.h"
#include "proto/pprof/pprof.h"
#include "proto/upload/parcels.h"
#include "wrap/lines.h"

/* A frame's first byte is also the tag of field 0, and opens a legacy CPU profile, whole or not,
 * and a legacy text in big-endian UTF-16. */
static bool is_no_frame(pl_str bytes)
{
    if ((bytes.size > 4 && pl_str_is_zeros(pl_str_head(bytes, 5))) ||
        pl_legacy_importer.recognises(bytes))
        return true;
    pl_str rest = bytes;
    for (pl_wire_field field; pl_take_field(&rest, &field);)
        continue;
    return rest.size == 0 && pl_is_pprof(bytes) &&
           pl_read_big_endian32(bytes.data + 1) != bytes.size - 5;
}

static bool is_lookalike(const pl_envelope *envelope, pl_str bytes)
{
    /* The tag and length of the pprof in a Parca response pass for text before its gzip. */
    if (envelope == &pl_preamble)
        return pl_parca_importer.recognises(bytes);
    return envelope == &pl_grpc && is_no_frame(bytes);
}

static bool try_envelope(pl_peeler *p, const pl_document *outer, const pl_parcel *parcel,
                         const pl_envelope *envelope)
{
    pl_parcels contents = envelope->open(parcel, p->arena);
    if (contents.count == 0 || is_lookalike(envelope, parcel->bytes))
        return false;
    pl_peel_mark before = pl_mark_of(p);
    pl_document opened = *outer;
    bool goes_on = pl_add_layer(p, &opened, envelope->name);
    for (size_t i = 0; goes_on && i < contents.count && !p->is_over_limit; i++) {
        pl_parcel *content = &contents.items[i];
        pl_document inner = opened;
        if (i + 1 < contents.count)
            inner.damage[PL_DAMAGE_STREAM_CUT].count = 0;
        if (content->cut)
            pl_note_fault(&inner, PL_DAMAGE_STREAM_CUT, content->cut);
        content->origin = content->origin ? content->origin : parcel->origin;
        content->is_sent |= parcel->is_sent;
        if (content->is_aside && contents.count > 1 && !content->cut)
            p->asides++;
        else
            pl_peel_parcel(p, &inner, content);
    }
    return pl_settle(p, before,
                     !envelope->is_tentative || pl_makes_sense(p, before, opened.layer_count));
}

/* Returns false if the parcel is in none. */
static bool peel_envelope(pl_peeler *p, const pl_document *outer, const pl_parcel *parcel)
{
    static const pl_envelope *const envelopes[] = {
        &pl_http,   &pl_chunked,      &pl_multipart,         &pl_grpc,
        &pl_base64, &pl_push_request, &pl_write_raw_request, &pl_preamble,
    };
    if ((pl_zlib.recognises(parcel->bytes) && pl_try_stream(p, outer, parcel, &pl_zlib)) ||
        (pl_starts_in_any_case(parcel->encoding, "deflate") &&
         pl_try_stream(p, outer, parcel, &pl_raw_deflate)))
        return true;
    if (try_envelope(p, outer, parcel, &pl_routed_push) ||
        try_envelope(p, outer, parcel, &pl_routed_write_raw))
        return true;
    if (p->reader->is_in_record || pl_framing_of(parcel->bytes) != PL_UNFRAMED)
        return false;
    for (size_t i = 0; i < PL_COUNT_OF(envelopes); i++)
        if (try_envelope(p, outer, parcel, envelopes[i]))
            return true;
    return false;
}

void pl_peel_as_it_is(pl_peeler *p, const pl_document *outer, const pl_parcel *parcel)
{
    const pl_wrapper *wrapper = pl_wrapper_of(parcel->bytes);
    if (wrapper)
        pl_peel_streams(p, outer, *parcel, wrapper);
    else if (pl_is_folded(p, parcel) || !peel_envelope(p, outer, parcel))
        pl_add_piece(p, outer, parcel);
}

/* Keeps the profiles and what may have been one; failing those, the first thing that was there. */
static void keep_profiles(pl_peeler *p)
{
    pl_pieces *pieces = &p->pieces;
    size_t kept = 0;
    for (size_t i = 0; i < pieces->count && !p->is_over_limit; i++)
        if (pieces->items[i].is_kept || pl_is_damaged(&pieces->items[i]) ||
            pl_is_profile(p, &pieces->items[i]))
            pieces->items[kept++] = pieces->items[i];
    if (kept == 0)
        pieces->items[kept++] = pieces->items[p->is_over_limit ? pieces->count - 1 : 0];
    p->asides += pieces->count - kept;
    pieces->count = kept;
}

pl_pieces pl_peel(const pl_reader *reader, pl_piece outer)
{
    pl_peeler p = {reader, *reader, reader->payload, .room = reader->limits.size};
    p.unbiased.format = PL_FORMAT_UNKNOWN;
    pl_parcel parcel = {.bytes = outer.document.payload};
    if (parcel.bytes.size > p.room) {
        pl_note_fault(
            &outer.document, PL_DAMAGE_OVER_LIMIT,
            pl_format(p.arena, "the input is larger than the limit of %zu bytes", p.room));
        pl_add_piece(&p, &outer.document, &(pl_parcel){0});
    } else {
        pl_peel_parcel(&p, &outer.document, &parcel);
    }

    if (p.pieces.count == 0)
        pl_add_piece(&p, &outer.document, &parcel);
    if (p.pieces.count > 1)
        keep_profiles(&p);
    p.pieces.items[0].document.other_parts = p.asides;
    return p.pieces;
}
