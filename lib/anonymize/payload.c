/* What is inside all wrappings. It is decoded as for any other job, but only to learn its layout,
 * where its profiles start, and what its strings are used for. */
#include "proto/payload.h"

#include "lib/anonymize/rewriter.h"
#include "proto/framing.h"
#include "proto/json/json.h"
#include "proto/otlp/otlp.h"
#include "proto/parts.h"

/* Whether fields may have been taken for others. */
static bool is_doubtful(const pl_rewriter *r, const pl_document *document)
{
    return r->is_garbled || (document->format == PL_FORMAT_OTLP &&
                             (r->reader.layout || pl_has_wire_damage(document) ||
                              pl_has_damage(document, PL_DAMAGE_AMBIGUOUS_LAYOUT)));
}

static void rewrite_document(pl_rewriter *r, pl_buffer *out, pl_str bytes,
                             const pl_document *document, bool is_json)
{
    r->has_found_content = true;
    if (pl_has_damage(document, PL_DAMAGE_OVER_LIMIT))
        pl_give_up(r, "it is over a limit");
    if (!is_json && (!document->layout || pl_has_damage(document, PL_DAMAGE_NO_LAYOUT)))
        pl_give_up(r, "it is in no known layout of OTLP, so text cannot be told from numbers");
    if (r->refusal)
        return;
    const pl_layout *layout =
        document->layout ? document->layout : &pl_otlp_layouts[PL_OTLP_NEWEST];
    if (document->format == PL_FORMAT_OTLP && !document->is_layout_guessed)
        r->reader.likely_layout = document->layout;
    pl_note_uses(r, document);

    size_t size = bytes.size - document->padding.size;
    if (is_json)
        pl_rewrite_json(r, out, layout->root, pl_str_head(bytes, size));
    else
        pl_rewrite_wire(r, out, layout->root, pl_str_head(bytes, size), is_doubtful(r, document));
    pl_put_blanked(r, out, pl_str_skip(bytes, size));
}

/* Returns where the profiles after the first start, having written nothing, if there are any. */
static pl_seams rewrite_one(pl_rewriter *r, pl_buffer *out, pl_str bytes, const pl_seams *hints)
{
    pl_forget_document(&r->reader);
    pl_payload_kind kind =
        bytes.size > 0 ? pl_recognise_payload(&r->reader, bytes) : PL_FOREIGN_PAYLOAD;
    if (kind != PL_PPROF_PAYLOAD && kind != PL_OTLP_PAYLOAD && kind != PL_JSON_PAYLOAD) {
        if (pl_starts_like_json(bytes))
            pl_rewrite_json(r, out, NULL, bytes);
        else
            pl_put_blanked(r, out, bytes);
        return (pl_seams){0};
    }

    pl_piece piece = pl_bare_piece(bytes);
    piece.seams = hints ? *hints : (pl_seams){0};
    const pl_document *document = pl_read_piece(&r->reader, &piece);
    pl_seams starts = hints ? pl_find_starts(document, &piece, r->arena) : (pl_seams){0};
    if (starts.count == 0)
        rewrite_document(r, out, bytes, document, kind == PL_JSON_PAYLOAD);
    return starts;
}

static void rewrite_texts(pl_rewriter *r, pl_buffer *out, pl_str bytes)
{
    for (pl_source source = pl_memory_source(bytes); source.window.size > 0 && !r->refusal;) {
        pl_text_extent extent = pl_find_text(&source, source.window.size, false);
        size_t size = extent.is_last || extent.stop == 0 ? source.window.size : extent.stop;
        rewrite_one(r, out, pl_str_head(source.window, size), NULL);
        pl_consume(&source, size);
    }
}

void pl_rewrite_payload(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel)
{
    pl_str bytes = parcel->bytes;
    if (pl_framing_of(bytes) == PL_JSON_TEXTS) {
        rewrite_texts(r, out, bytes);
        return;
    }
    pl_seams starts = rewrite_one(r, out, bytes, &parcel->seams);
    for (size_t i = 0; starts.count > 0 && i <= starts.count && !r->refusal; i++) {
        pl_str part = pl_str_skip(pl_str_head(bytes, i < starts.count ? starts.items[i] : SIZE_MAX),
                                  i > 0 ? starts.items[i - 1] : 0);
        if (pl_wrapper_of(part))
            pl_rewrite_parcel(r, out, &(pl_parcel){.bytes = part});
        else
            rewrite_one(r, out, part, NULL);
    }
}
