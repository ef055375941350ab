#include "proto/peel/peeler.h"

#include "proto/foreign.h"
#include "proto/framing.h"
#include "proto/importer.h"
#include "proto/payload.h"

enum {
    SHORTEST_TEXT = 24,
};

bool pl_settle(pl_peeler *p, pl_peel_mark before, bool holds)
{
    if (holds || p->is_over_limit)
        return true;
    p->pieces.count = before.count;
    p->room = before.room;
    p->asides = before.asides;
    return false;
}

void pl_add_piece(pl_peeler *p, const pl_document *document, const pl_parcel *parcel)
{
    pl_piece *piece = &PL_PUSH(p->arena, p->pieces);
    *piece = (pl_piece){*document, parcel->seams, parcel->origin, parcel->encoding, false, 0};
    piece->document.payload = parcel->bytes;
    p->room -= PL_MIN(p->room, parcel->bytes.size);
    p->is_over_limit |= pl_has_damage(document, PL_DAMAGE_OVER_LIMIT);
}

bool pl_add_layer(pl_peeler *p, pl_document *document, const char *name)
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
    pl_add_piece(p, document, &(pl_parcel){0});
    return false;
}

bool pl_is_folded(const pl_peeler *p, const pl_parcel *parcel)
{
    return p->reader->format == PL_FORMAT_FOLDED && pl_folded_importer.recognises(parcel->bytes);
}

bool pl_is_profile(const pl_peeler *p, const pl_piece *piece)
{
    pl_str payload = piece->document.payload;
    return payload.size > 0 && (pl_framing_of(payload) == PL_LENGTH_PREFIXED ||
                                pl_recognise_payload(&p->unbiased, payload) != PL_FOREIGN_PAYLOAD);
}

bool pl_makes_sense(const pl_peeler *p, pl_peel_mark before, size_t layers)
{
    for (size_t i = before.count; i < p->pieces.count; i++) {
        const pl_piece *piece = &p->pieces.items[i];
        pl_str payload = piece->document.payload;
        if (piece->document.layer_count > layers || pl_is_profile(p, piece) ||
            (payload.size >= SHORTEST_TEXT && pl_looks_like_text(payload)))
            return true;
    }
    return false;
}
