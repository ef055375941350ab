#include "proto/read.h"

#include "base/utf8.h"
#include "proto/foreign.h"
#include "proto/json/json.h"
#include "proto/otlp/otlp.h"
#include "proto/payload.h"
#include "wrap/mangling.h"

enum {
    DICTIONARY_TAG = 2 << 3 | PL_WIRE_BYTES,
    DESCRIBED_SIZE = 4096,
    SHORTEST_SIGNATURE = 16, /* that a few bytes of a profile cannot pass for */
};

static pl_document *copy_of(const pl_reader *reader, const pl_document *document)
{
    return pl_alloc_copy(reader->arena, document, 1, 1, sizeof *document);
}

/* A document that was cut short, decoded again from what is left once it is `closed`. */
static pl_document *read_closed(const pl_reader *reader, const pl_piece *piece, pl_document *cut,
                                pl_damage_kind kind, pl_str closed)
{
    if (closed.size == 0)
        return cut;
    pl_damage damage = cut->damage[kind]; /* whose words are in the model's arena */
    damage.description = pl_format(reader->arena, "%s", damage.description);
    if (kind == PL_DAMAGE_PAYLOAD_CUT)
        damage.offset = closed.size;
    pl_document *document = copy_of(reader, &piece->document);
    document->payload = closed;
    pl_decode_payload(reader, document,
                      kind == PL_DAMAGE_JSON_CUT ? PL_JSON_PAYLOAD : PL_OTLP_PAYLOAD);
    document->damage[kind] = damage;
    /* What is gone would have told the layouts apart. */
    document->damage[PL_DAMAGE_AMBIGUOUS_LAYOUT].count = 0;
    return document;
}

static size_t count_padding(const pl_document *document)
{
    pl_str rest = pl_str_skip(document->payload, pl_size_without_padding(document->payload));
    /* A newline is also the tag of a sample type, and of another resource with its own tables. */
    bool may_go_on =
        document->dataset_count > 1 || document->datasets[0].state[PL_STRINGS].is_missing;
    bool is_cut = pl_is_stream_broken(document) || (may_go_on && pl_str_is(rest, "\n"));
    return is_cut || rest.size == document->payload.size ? 0 : rest.size;
}

/* With no resource whole, a payload that opens with its dictionary is taken for a layout that has
 * none, and the cut for bad framing. */
static bool is_cut(pl_document *document)
{
    pl_damage *framing = &document->damage[PL_DAMAGE_BAD_FRAMING];
    if (framing->count > 0 && framing->offset == 0 && document->payload.data[0] == DICTIONARY_TAG) {
        framing->description = "the payload ends inside its dictionary";
        document->damage[PL_DAMAGE_PAYLOAD_CUT] = *framing;
        framing->count = 0;
    }
    return pl_has_damage(document, PL_DAMAGE_PAYLOAD_CUT);
}

static pl_document *read_binary(const pl_reader *reader, const pl_piece *piece,
                                pl_document *document, pl_payload_kind kind)
{
    if (!pl_has_wire_damage(document))
        return document;
    size_t padding = count_padding(document);
    if (padding > 0) {
        document = copy_of(reader, &piece->document);
        document->payload.size -= padding;
        document->padding = (pl_str){document->payload.data + document->payload.size, padding};
        pl_note_fault(document, PL_DAMAGE_PADDING,
                      pl_format(reader->arena,
                                "the profile is followed by %zu byte%s of white space or zeros",
                                padding, pl_plural(padding)));
        pl_decode_payload(reader, document, kind);
    } else if (kind == PL_OTLP_PAYLOAD && is_cut(document)) {
        return read_closed(reader, piece, document, PL_DAMAGE_PAYLOAD_CUT,
                           pl_close_cut_otlp(document->payload, reader->arena));
    }
    return document;
}

static void describe_foreign(const pl_reader *reader, const pl_piece *piece, pl_document *document)
{
    pl_arena *arena = reader->arena;
    const char *subject = piece->origin ? piece->origin : "this";
    pl_str text = pl_decode_utf16(pl_str_head(document->payload, DESCRIBED_SIZE), arena);
    pl_damage foreign = {.count = 1, .offset = PL_NO_OFFSET};
    bool is_known =
        pl_describe_foreign(text.size > 0 ? text : document->payload, subject, &foreign, arena);
    if (!is_known && piece->encoding.size > 0) {
        foreign.description = pl_format(arena, "%s has the encoding \"%s\", which cannot be read",
                                        subject, pl_excerpt(arena, piece->encoding));
        foreign.advice = "decode it first, or ask for gzip";
    }
    if (!pl_is_stream_broken(document) || (is_known && document->payload.size > SHORTEST_SIGNATURE))
        document->damage[PL_DAMAGE_FOREIGN] = foreign;
}

static const char *describe_emptiness(const pl_piece *piece, pl_arena *arena)
{
    if (piece->origin)
        return pl_format(arena, "%s is empty", piece->origin);
    return piece->document.layer_count > 0 ? "the compressed stream holds nothing"
                                           : "the input is empty";
}

pl_document *pl_read_piece(const pl_reader *reader, const pl_piece *piece)
{
    pl_document *document = copy_of(reader, &piece->document);
    if (!pl_has_payload(document))
        return document;
    if (document->payload.size == 0) {
        if (!pl_is_stream_broken(document))
            pl_note_fault(document, PL_DAMAGE_EMPTY, describe_emptiness(piece, reader->arena));
        return document;
    }

    pl_payload_kind kind = pl_recognise_payload(reader, document->payload);
    if (kind == PL_FOREIGN_PAYLOAD) {
        describe_foreign(reader, piece, document);
        return document;
    }
    pl_decode_payload(reader, document, kind);
    if (kind == PL_IMPORTED_PAYLOAD)
        return document;
    if (kind != PL_JSON_PAYLOAD)
        return read_binary(reader, piece, document, kind);
    return pl_has_damage(document, PL_DAMAGE_JSON_CUT)
               ? read_closed(reader, piece, document, PL_DAMAGE_JSON_CUT,
                             pl_close_cut_json(document->text, reader->arena))
               : document;
}

pl_document *pl_read(const pl_reader *reader, pl_str input)
{
    pl_pieces pieces = pl_peel(reader, pl_bare_piece(input));
    pl_document *document = pl_read_piece(reader, &pieces.items[0]);
    if (pieces.count > 1)
        pl_note_fault(document, PL_DAMAGE_RESTARTED,
                      pl_format(reader->arena, "%zu profiles follow each other", pieces.count));
    return document;
}

pl_document *pl_read_back(const pl_reader *reader, const pl_layout *layout, pl_str bytes)
{
    pl_reader exact = *reader;
    exact.format = layout->format;
    exact.layout = layout;
    pl_piece piece = pl_bare_piece(bytes);
    pl_document *document = copy_of(reader, &piece.document);
    pl_decode_payload(&exact, document, pl_recognise_payload(&exact, bytes));
    return document;
}

pl_document *pl_damaged_document(const pl_reader *reader, pl_damage_kind kind,
                                 const char *description)
{
    pl_piece piece = pl_bare_piece((pl_str){0});
    pl_note_fault(&piece.document, kind, description);
    return copy_of(reader, &piece.document);
}
