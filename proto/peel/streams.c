/* Compressed streams, and whatever follows them. */
#include "proto/foreign.h"
#include "proto/payload.h"
#include "proto/peel/peeler.h"
#include "proto/pprof/pprof.h"
#include "wrap/lines.h"

static pl_decompressed unpack(const pl_peeler *p, const pl_wrapper *wrapper, pl_str bytes)
{
    return pl_unwrap(wrapper, p->reader->codecs, bytes, p->room, p->arena, p->reader->scratch);
}

size_t pl_size_before_restart(const pl_peeler *p, pl_str bytes, pl_decompressed broken)
{
    /* The start of a stream inside this one is often stored as it is. */
    if (pl_is_whole(broken.state) || broken.state == PL_STREAM_TOO_LARGE ||
        pl_find_stream(broken.content) < broken.content.size)
        return 0;
    size_t restart = 0;
    for (size_t at = 1;
         (at += pl_find_stream(pl_str_skip(bytes, at))) <= broken.consumed && at < bytes.size; at++)
        restart = at;
    if (restart == 0)
        return 0;
    pl_str rest = pl_str_skip(bytes, restart);
    pl_decompressed next = unpack(p, pl_wrapper_of(rest), rest);
    return pl_is_whole(next.state) || next.seams.count > 0 ? restart : 0;
}

/* Go's gzip and zlib disagree on some headers. Returns the stream in a form that zlib takes. */
static pl_str check_gzip_header(const pl_peeler *p, pl_document *document, pl_str bytes)
{
    enum {
        LONGEST_TEXT_FOR_GO = 511,
    };
    if (pl_longest_gzip_text(bytes) > LONGEST_TEXT_FOR_GO)
        pl_note_fault(document, PL_DAMAGE_LONG_HEADER,
                      "the gzip header has a name or comment of more than 511 bytes");
    if (bytes.size <= PL_GZIP_FLAGS || !(bytes.data[PL_GZIP_FLAGS] & PL_GZIP_RESERVED_FLAGS))
        return bytes;
    pl_note_fault(document, PL_DAMAGE_RESERVED_FLAG, "the gzip header has a reserved flag set");
    uint8_t *copy = pl_alloc_copy(p->arena, bytes.data, bytes.size, bytes.size, 1);
    copy[PL_GZIP_FLAGS] &= (uint8_t)~PL_GZIP_RESERVED_FLAGS;
    return (pl_str){copy, bytes.size};
}

/* Peels the stream that starts the parcel, and leaves in `rest` what follows it. */
static pl_decompressed peel_stream(pl_peeler *p, const pl_document *outer, const pl_parcel *parcel,
                                   const pl_wrapper *wrapper, pl_str *rest)
{
    pl_document inner = *outer;
    *rest = (pl_str){0};
    if (!pl_add_layer(p, &inner, wrapper->name))
        return (pl_decompressed){0};
    bool opens_input = wrapper == &pl_gzip && outer->layer_count == 0 && p->pieces.count == 0;
    pl_str bytes = opens_input ? check_gzip_header(p, &inner, parcel->bytes) : parcel->bytes;
    pl_decompressed stream = unpack(p, wrapper, bytes);
    size_t size = pl_size_before_restart(p, bytes, stream);
    if (size > 0)
        stream = unpack(p, wrapper, pl_str_head(bytes, size));
    else if (stream.state == PL_STREAM_TRAILING_BYTES)
        size = (size_t)stream.consumed;
    if (size > 0) {
        *rest = pl_str_skip(parcel->bytes, size);
        inner.damage[PL_DAMAGE_STREAM_CUT].count = 0; /* what was cut off came later */
    }
    if (stream.state != PL_STREAM_TRAILING_BYTES)
        pl_note_stream(p->reader, &inner, wrapper->name, stream, p->arena);

    pl_parcel content = {.bytes = stream.content,
                         .seams = stream.seams,
                         .origin = parcel->origin,
                         .is_sent = parcel->is_sent,
                         .head = parcel->head};
    if (stream.state == PL_STREAM_TOO_LARGE)
        pl_add_piece(p, &inner, &content);
    else
        pl_peel_parcel(p, &inner, &content);
    return stream;
}

/* The compression that starts `rest` beyond doubt, or NULL. */
static const pl_wrapper *next_wrapper(const pl_peeler *p, pl_str rest)
{
    if (pl_wrapper_of(rest) || !pl_zlib.recognises(rest))
        return pl_wrapper_of(rest);
    pl_decompressed trial = unpack(p, &pl_zlib, rest);
    bool is_cut_profile = trial.state == PL_STREAM_CUT && pl_has_pprof_types(trial.content);
    return pl_is_whole(trial.state) || is_cut_profile ? &pl_zlib : NULL;
}

/* Whether `rest` is another profile, or an archive that could hold one, rather than the tail of an
 * older file or a line that a shell has added. If so it has been peeled. */
static bool peel_follower(pl_peeler *p, const pl_document *outer, pl_str rest)
{
    if (pl_is_closed_archive(pl_skip_space(rest))) {
        pl_add_piece(p, outer, &(pl_parcel){.bytes = pl_skip_space(rest)});
        p->pieces.items[p->pieces.count - 1].is_kept = true;
        return true;
    }
    pl_peel_mark before = pl_mark_of(p);
    pl_peel_parcel(p, outer, &(pl_parcel){.bytes = rest});
    bool holds = false;
    for (size_t i = before.count; i < p->pieces.count && !holds; i++) {
        const pl_piece *piece = &p->pieces.items[i];
        pl_str payload = piece->document.payload;
        holds = pl_is_profile(p, piece) &&
                (pl_recognise_payload(&p->unbiased, payload) != PL_PPROF_PAYLOAD ||
                 pl_has_pprof_types(payload));
    }
    return pl_settle(p, before, holds);
}

static void note_stray_bytes(pl_peeler *p, const pl_wrapper *wrapper, size_t count)
{
    if (p->pieces.count > 0)
        pl_note_stream(p->reader, &p->pieces.items[p->pieces.count - 1].document, wrapper->name,
                       (pl_decompressed){.state = PL_STREAM_TRAILING_BYTES, .rest = count},
                       p->arena);
}

pl_stream_state pl_peel_streams(pl_peeler *p, const pl_document *outer, pl_parcel parcel,
                                const pl_wrapper *wrapper)
{
    pl_str rest;
    pl_stream_state first = peel_stream(p, outer, &parcel, wrapper, &rest).state;
    while (rest.size > 0 && !p->is_over_limit) {
        const pl_wrapper *next = next_wrapper(p, pl_skip_space(rest));
        size_t gap = next ? rest.size - pl_skip_space(rest).size : pl_find_stream(rest);
        pl_str between = pl_str_head(rest, gap);
        pl_document here = *outer;
        if (gap < rest.size)
            here.damage[PL_DAMAGE_STREAM_CUT].count = 0;
        if (gap > 0 && !peel_follower(p, &here, between)) {
            note_stray_bytes(p, wrapper, gap);
            if (pl_has_damage(&here, PL_DAMAGE_STREAM_CUT) && p->pieces.count > 0)
                p->pieces.items[p->pieces.count - 1].document.damage[PL_DAMAGE_STREAM_CUT] =
                    here.damage[PL_DAMAGE_STREAM_CUT];
        }
        parcel.bytes = pl_str_skip(rest, gap);
        if (parcel.bytes.size == 0)
            break;
        wrapper = next ? next : pl_wrapper_of(parcel.bytes);
        peel_stream(p, outer, &parcel, wrapper, &rest);
    }
    return first;
}

/* A checksum that passes is proof enough. */
bool pl_try_stream(pl_peeler *p, const pl_document *outer, const pl_parcel *parcel,
                   const pl_wrapper *wrapper)
{
    pl_peel_mark before = pl_mark_of(p);
    pl_stream_state state = pl_peel_streams(p, outer, *parcel, wrapper);
    if (wrapper == &pl_zlib && state <= PL_STREAM_TRAILING_BYTES)
        return true;
    pl_piece as_it_is = pl_bare_piece(parcel->bytes);
    return pl_settle(p, before,
                     pl_makes_sense(p, before, outer->layer_count + 1) &&
                         !pl_is_profile(p, &as_it_is));
}
