/* Undoing what text mode has done to a parcel. */
#include "proto/framing.h"
#include "proto/payload.h"
#include "proto/peel/peeler.h"
#include "wrap/mangling.h"

enum {
    MOST_GUESSES = 48, /* for one input, since each may cost as much as reading it */
};

typedef struct trial {
    pl_peeler *p;
    const pl_document *outer;
    const pl_parcel *parcel;
    bool allows_cut; /* of a compressed stream that is sound as far as it goes */
} trial;

static bool decodes_soundly(const pl_peeler *p, const pl_piece *piece)
{
    pl_document document = piece->document;
    bool is_cut = pl_has_damage(&document, PL_DAMAGE_STREAM_CUT);
    pl_framing framing = pl_framing_of(document.payload);
    if (framing != PL_UNFRAMED)
        return framing == PL_JSON_TEXTS || is_cut || pl_records_fit(document.payload);

    pl_payload_kind kind = pl_recognise_payload(&p->unbiased, document.payload);
    document.payload.size = pl_size_without_padding(document.payload);
    /* A few bytes may pass for a format only with their padding. */
    if (kind == PL_IMPORTED_PAYLOAD && pl_recognise_payload(&p->unbiased, document.payload) != kind)
        return false;
    pl_decode_payload(&p->unbiased, &document, kind);
    pl_arena_clear(p->unbiased.model);
    if (is_cut)
        document.damage[PL_DAMAGE_PAYLOAD_CUT].count = 0;
    return !pl_has_wire_damage(&document);
}

/* Whether the pieces hold a profile, and pass every checksum and length. */
static bool check_out(const trial *t, const pl_piece *pieces, size_t count)
{
    bool has_profile = false;
    for (const pl_piece *piece = pieces; piece < pieces + count; piece++) {
        const pl_document *document = &piece->document;
        if (!pl_has_payload(document) || pl_has_damage(document, PL_DAMAGE_STREAM_CORRUPT) ||
            pl_has_damage(document, PL_DAMAGE_BAD_LENGTH) ||
            (pl_has_damage(document, PL_DAMAGE_STREAM_CUT) && !t->allows_cut))
            return false;
        if (!pl_is_profile(t->p, piece))
            continue;
        if (!decodes_soundly(t->p, piece))
            return false;
        has_profile = true;
    }
    return has_profile;
}

static bool try_guess(void *context, pl_guess guess)
{
    const trial *t = context;
    pl_peeler *p = t->p;
    if (p->guesses == MOST_GUESSES)
        return false;
    p->guesses++;
    pl_peel_mark before = pl_mark_of(p);
    pl_document restored = *t->outer;
    pl_note_fault(&restored, PL_DAMAGE_TEXT_UNDONE, guess.cause);
    pl_parcel parcel = *t->parcel;
    parcel.bytes = guess.bytes;
    parcel.seams = (pl_seams){0};
    pl_peel_as_it_is(p, &restored, &parcel);
    size_t count = p->pieces.count - before.count;
    return pl_settle(p, before, count > 0 && check_out(t, p->pieces.items + before.count, count));
}

/* An envelope has CRLF of its own, and what is inside it has spoken for itself. */
static bool was_in_envelope(const pl_document *inner, const pl_document *outer)
{
    return inner->layer_count > outer->layer_count &&
           !pl_wrapper_named(inner->layers[outer->layer_count]);
}

void pl_peel_parcel(pl_peeler *p, const pl_document *outer, const pl_parcel *parcel)
{
    trial t = {p, outer, parcel, false};
    pl_peel_mark before = pl_mark_of(p);
    pl_peel_as_it_is(p, outer, parcel);
    size_t count = p->pieces.count - before.count;
    if (count == 0 || p->is_over_limit || p->reader->is_in_record || p->guesses == MOST_GUESSES ||
        pl_is_folded(p, parcel) || !pl_may_be_mangled(parcel->bytes) ||
        check_out(&t, p->pieces.items + before.count, count))
        return;

    const pl_piece *as_it_is =
        pl_alloc_copy(p->arena, p->pieces.items + before.count, count, count, sizeof(pl_piece));
    pl_peel_mark after = pl_mark_of(p);
    pl_settle(p, before, false);
    if (pl_guess_originals(parcel->bytes, p->arena, try_guess, &t))
        return;
    t.allows_cut = true;
    bool is_merely_cut = check_out(&t, as_it_is, count);
    if (!is_merely_cut && pl_guess_originals(parcel->bytes, p->arena, try_guess, &t))
        return;

    const char *cause = is_merely_cut || was_in_envelope(&as_it_is->document, outer)
                            ? NULL
                            : pl_explain_mangling(parcel->bytes, p->arena);
    if (cause) {
        pl_document destroyed = *outer;
        pl_note_fault(&destroyed, PL_DAMAGE_TEXT_DESTROYED, cause);
        pl_add_piece(p, &destroyed, parcel);
        return;
    }
    for (size_t i = 0; i < count; i++)
        PL_PUSH(p->arena, p->pieces) = as_it_is[i];
    pl_settle(p, after, false);
}
