/* A wrapping with a magic number is simply taken off. The others, and every guess at what text mode
 * has done, are tried: what comes out must be a profile, or the trial is taken back. The functions
 * here recurse once for each layer. */
#include "proto/peel.h"

#include "proto/foreign.h"
#include "proto/framing.h"
#include "proto/payload.h"
#include "proto/pprof/pprof.h"
#include "wrap/envelope.h"
#include "wrap/lines.h"
#include "wrap/mangling.h"

enum {
    MOST_GUESSES = 24, /* for one input, since each may cost as much as reading it */
    SHORTEST_TEXT = 24,
};

typedef struct peeler {
    const pl_reader *reader;
    pl_reader unbiased; /* which recognises formats, whatever the options name */
    pl_arena *arena;
    pl_pieces pieces;
    size_t room; /* that is left under the limit of size */
    size_t asides;
    unsigned guesses;
    bool is_over_limit; /* the last piece says so, and nothing more is done */
} peeler;

/* All that a trial can change. */
typedef struct mark {
    size_t count;
    size_t room;
    size_t asides;
} mark;

static mark mark_of(const peeler *p)
{
    return (mark){p->pieces.count, p->room, p->asides};
}

/* Takes a trial back unless it `holds`. Running into a limit always does. */
static bool settle(peeler *p, mark before, bool holds)
{
    if (holds || p->is_over_limit)
        return true;
    p->pieces.count = before.count;
    p->room = before.room;
    p->asides = before.asides;
    return false;
}

static void add_piece(peeler *p, const pl_document *document, const pl_parcel *parcel)
{
    pl_piece *piece = &PL_PUSH(p->arena, p->pieces);
    *piece = (pl_piece){*document, parcel->seams, parcel->origin, parcel->encoding, 0};
    piece->document.payload = parcel->bytes;
    p->room -= PL_MIN(p->room, parcel->bytes.size);
    p->is_over_limit |= pl_has_damage(document, PL_DAMAGE_OVER_LIMIT);
}

/* ---- Judging pieces ---- */

static bool is_profile(const peeler *p, const pl_piece *piece)
{
    pl_str payload = piece->document.payload;
    return payload.size > 0 && (pl_framing_of(payload) == PL_LENGTH_PREFIXED ||
                                pl_recognise_payload(&p->unbiased, payload) != PL_FOREIGN_PAYLOAD);
}

static bool is_damaged(const pl_piece *piece)
{
    return !pl_has_payload(&piece->document) || pl_is_stream_broken(&piece->document);
}

/* Whether the pieces since `before` show that they were rightly unwrapped to `layers` layers. */
static bool makes_sense(const peeler *p, mark before, size_t layers)
{
    for (size_t i = before.count; i < p->pieces.count; i++) {
        const pl_piece *piece = &p->pieces.items[i];
        pl_str payload = piece->document.payload;
        if (piece->document.layer_count > layers || is_profile(p, piece) ||
            (payload.size >= SHORTEST_TEXT && pl_looks_like_text(payload)))
            return true;
    }
    return false;
}

static bool decodes_soundly(const peeler *p, const pl_piece *piece)
{
    pl_document document = piece->document;
    if (pl_framing_of(document.payload) != PL_UNFRAMED)
        return pl_framing_of(document.payload) == PL_JSON_TEXTS || pl_records_fit(document.payload);
    pl_payload_kind kind = pl_recognise_payload(&p->unbiased, document.payload);
    document.payload.size = pl_size_without_padding(document.payload);
    pl_decode_payload(&p->unbiased, &document, kind);
    pl_arena_clear(p->unbiased.model);
    return !pl_has_wire_damage(&document);
}

/* Whether the pieces since `before` hold a profile, and pass every checksum and length. */
static bool checks_out(const peeler *p, mark before)
{
    bool has_profile = false;
    for (size_t i = before.count; i < p->pieces.count; i++) {
        const pl_piece *piece = &p->pieces.items[i];
        if (is_damaged(piece) || pl_has_damage(&piece->document, PL_DAMAGE_BAD_LENGTH))
            return false;
        if (!is_profile(p, piece))
            continue;
        if (!decodes_soundly(p, piece))
            return false;
        has_profile = true;
    }
    return has_profile;
}

/* ---- Layers ---- */

static void peel(peeler *p, const pl_document *outer, const pl_parcel *parcel);

/* Returns false, having ended the work, if there are too many. */
static bool add_layer(peeler *p, pl_document *document, const char *name)
{
    size_t limit = p->reader->limits.layers;
    if (document->layer_count < limit) {
        document->layers[document->layer_count++] = name;
        return true;
    }
    pl_note_fault(document, PL_DAMAGE_OVER_LIMIT,
                  pl_format(p->arena, "the input is wrapped in more than %zu layer%s", limit,
                            pl_plural(limit)));
    document->damage[PL_DAMAGE_OVER_LIMIT].advice = "if the input is sound, raise --max-layers";
    add_piece(p, document, &(pl_parcel){0});
    return false;
}

/* Whether what follows a compressed stream is another profile, rather than the tail of an older
 * file, or a line that a shell has added. If so it has been peeled. */
static bool peel_follower(peeler *p, const pl_document *outer, pl_str rest)
{
    mark before = mark_of(p);
    peel(p, outer, &(pl_parcel){.bytes = rest});
    bool holds = false;
    for (size_t i = before.count; i < p->pieces.count && !holds; i++) {
        const pl_piece *piece = &p->pieces.items[i];
        pl_str payload = piece->document.payload;
        holds = is_profile(p, piece) &&
                (pl_recognise_payload(&p->unbiased, payload) != PL_PPROF_PAYLOAD ||
                 pl_has_pprof_types(payload));
    }
    return settle(p, before, holds);
}

/* Peels one stream, and returns what follows it. */
static pl_decompressed peel_stream(peeler *p, const pl_document *outer, const pl_parcel *parcel,
                                   const pl_wrapper *wrapper)
{
    pl_document inner = *outer;
    if (!add_layer(p, &inner, wrapper->name))
        return (pl_decompressed){0};
    pl_decompressed stream =
        pl_unwrap(wrapper, p->reader->codecs, p->arena, parcel->bytes, p->room);
    if (stream.state == PL_STREAM_TRAILING_BYTES) /* what was cut off came after it */
        inner.damage[PL_DAMAGE_STREAM_CUT].count = 0;
    else
        pl_note_stream(p->reader, &inner, wrapper->name, stream, p->arena);

    pl_parcel content = {.bytes = stream.content,
                         .seams = stream.seams,
                         .origin = parcel->origin,
                         .is_sent = parcel->is_sent};
    if (stream.state == PL_STREAM_TOO_LARGE)
        add_piece(p, &inner, &content);
    else
        peel(p, &inner, &content);
    return stream;
}

/* Streams of different kinds may follow each other. Returns how the first one ended. */
static pl_stream_state peel_streams(peeler *p, const pl_document *outer, pl_parcel parcel,
                                    const pl_wrapper *wrapper)
{
    pl_decompressed stream = peel_stream(p, outer, &parcel, wrapper);
    pl_stream_state first = stream.state;
    while (stream.state == PL_STREAM_TRAILING_BYTES && !p->is_over_limit) {
        pl_str rest = pl_str_skip(parcel.bytes, (size_t)stream.consumed);
        const pl_wrapper *next = pl_wrapper_of(pl_skip_space(rest));
        if (next) {
            parcel.bytes = pl_skip_space(rest);
            stream = peel_stream(p, outer, &parcel, wrapper = next);
            continue;
        }
        size_t last = p->pieces.count;
        if (last > 0 && (pl_zlib.recognises(rest) || !peel_follower(p, outer, rest))) {
            pl_document *document = &p->pieces.items[last - 1].document;
            pl_note_stream(p->reader, document, wrapper->name, stream, p->arena);
            if (pl_has_damage(outer, PL_DAMAGE_STREAM_CUT))
                document->damage[PL_DAMAGE_STREAM_CUT] = outer->damage[PL_DAMAGE_STREAM_CUT];
        }
        break;
    }
    return first;
}

/* Deflate that no magic number announces. A checksum that passes is proof enough. */
static bool try_stream(peeler *p, const pl_document *outer, const pl_parcel *parcel,
                       const pl_wrapper *wrapper)
{
    mark before = mark_of(p);
    pl_stream_state state = peel_streams(p, outer, *parcel, wrapper);
    if (wrapper == &pl_zlib && state <= PL_STREAM_TRAILING_BYTES)
        return true;
    pl_piece as_it_is = pl_bare_piece(parcel->bytes);
    return settle(p, before,
                  makes_sense(p, before, outer->layer_count + 1) && !is_profile(p, &as_it_is));
}

static bool try_envelope(peeler *p, const pl_document *outer, const pl_parcel *parcel,
                         const pl_envelope *envelope)
{
    pl_parcels contents = envelope->open(parcel, p->arena);
    if (contents.count == 0)
        return false;
    mark before = mark_of(p);
    pl_document opened = *outer;
    bool goes_on = add_layer(p, &opened, envelope->name);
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
            peel(p, &inner, content);
    }
    return settle(p, before, !envelope->is_tentative || makes_sense(p, before, opened.layer_count));
}

/* Returns false if the parcel is in none. */
static bool peel_envelope(peeler *p, const pl_document *outer, const pl_parcel *parcel)
{
    static const pl_envelope *const envelopes[] = {
        &pl_http,   &pl_chunked,      &pl_multipart,         &pl_grpc,
        &pl_base64, &pl_push_request, &pl_write_raw_request,
    };
    if ((pl_zlib.recognises(parcel->bytes) && try_stream(p, outer, parcel, &pl_zlib)) ||
        (pl_starts_in_any_case(parcel->encoding, "deflate") &&
         try_stream(p, outer, parcel, &pl_raw_deflate)))
        return true;
    if (p->reader->is_in_record || pl_framing_of(parcel->bytes) != PL_UNFRAMED)
        return false;
    for (size_t i = 0; i < PL_COUNT_OF(envelopes); i++)
        if (try_envelope(p, outer, parcel, envelopes[i]))
            return true;
    return false;
}

static void peel_as_it_is(peeler *p, const pl_document *outer, const pl_parcel *parcel)
{
    const pl_wrapper *wrapper = pl_wrapper_of(parcel->bytes);
    if (wrapper)
        peel_streams(p, outer, *parcel, wrapper);
    else if (!peel_envelope(p, outer, parcel))
        add_piece(p, outer, parcel);
}

/* ---- Text mode ---- */

typedef struct trial {
    peeler *p;
    const pl_document *outer;
    const pl_parcel *parcel;
} trial;

static bool try_guess(void *context, pl_guess guess)
{
    const trial *t = context;
    peeler *p = t->p;
    if (p->guesses == MOST_GUESSES)
        return false;
    p->guesses++;
    mark before = mark_of(p);
    pl_document restored = *t->outer;
    pl_note_fault(&restored, PL_DAMAGE_TEXT_UNDONE, guess.cause);
    pl_parcel parcel = *t->parcel;
    parcel.bytes = guess.bytes;
    parcel.seams = (pl_seams){0};
    peel_as_it_is(p, &restored, &parcel);
    return settle(p, before, checks_out(p, before));
}

static void peel(peeler *p, const pl_document *outer, const pl_parcel *parcel)
{
    mark before = mark_of(p);
    peel_as_it_is(p, outer, parcel);
    if (p->is_over_limit || p->reader->is_in_record || p->guesses == MOST_GUESSES ||
        !pl_may_be_mangled(parcel->bytes) || checks_out(p, before))
        return;

    size_t count = p->pieces.count - before.count;
    const pl_piece *as_it_is =
        pl_alloc_copy(p->arena, p->pieces.items + before.count, count, count, sizeof(pl_piece));
    mark after = mark_of(p);
    settle(p, before, false);
    if (pl_guess_originals(parcel->bytes, p->arena, try_guess, &(trial){p, outer, parcel}))
        return;

    /* An envelope has CRLF of its own, and what is inside has spoken for itself. */
    const pl_document *first = &as_it_is->document;
    bool is_envelope = count > 0 && first->layer_count > outer->layer_count &&
                       !pl_wrapper_named(first->layers[outer->layer_count]);
    const char *cause = is_envelope ? NULL : pl_explain_mangling(parcel->bytes, p->arena);
    if (cause) {
        pl_document destroyed = *outer;
        pl_note_fault(&destroyed, PL_DAMAGE_TEXT_DESTROYED, cause);
        add_piece(p, &destroyed, parcel);
        return;
    }
    for (size_t i = 0; i < count; i++)
        PL_PUSH(p->arena, p->pieces) = as_it_is[i];
    settle(p, after, false);
}

/* ---- The input ---- */

/* Keeps the profiles and what may have been one; failing those, the last thing that was there. */
static void keep_profiles(peeler *p)
{
    pl_pieces *pieces = &p->pieces;
    size_t kept = 0;
    for (size_t i = 0; i < pieces->count && !p->is_over_limit; i++)
        if (is_damaged(&pieces->items[i]) || is_profile(p, &pieces->items[i]))
            pieces->items[kept++] = pieces->items[i];
    if (kept == 0)
        pieces->items[kept++] = pieces->items[p->is_over_limit ? pieces->count - 1 : 0];
    p->asides += pieces->count - kept;
    pieces->count = kept;
}

pl_pieces pl_peel(const pl_reader *reader, pl_piece outer)
{
    peeler p = {reader, *reader, reader->payload, .room = reader->limits.size};
    p.unbiased.format = PL_FORMAT_UNKNOWN;
    pl_parcel parcel = {.bytes = outer.document.payload};
    if (parcel.bytes.size > p.room) {
        pl_note_fault(
            &outer.document, PL_DAMAGE_OVER_LIMIT,
            pl_format(p.arena, "the input is larger than the limit of %zu bytes", p.room));
        add_piece(&p, &outer.document, &(pl_parcel){0});
    } else {
        peel(&p, &outer.document, &parcel);
    }

    if (p.pieces.count == 0)
        add_piece(&p, &outer.document, &parcel);
    if (p.pieces.count > 1)
        keep_profiles(&p);
    p.pieces.items[0].document.other_parts = p.asides;
    return p.pieces;
}
