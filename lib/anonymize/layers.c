/* Which wrapping comes off next, and the simple ones. The reader's own peeling says which it is, so
 * that both see the same. The functions here recurse once for each layer. */
#include "base/base64.h"
#include "lib/anonymize/rewriter.h"
#include "proto/framing.h"
#include "proto/peel/peel.h"
#include "wrap/lines.h"
#include "wrap/mangling.h"

enum {
    MOST_FLAGS = 1,      /* in the first byte of a gRPC frame */
    WEB_TRAILERS = 0x80, /* but for this one */
    LARGEST_TOP_BYTE = 7,
    SPARE_LAYERS = 8, /* for the steps that the reader does not count as one */
};

/* ---- Simple envelopes ---- */

/* gRPC's frames, which have a flag before each length, or the Collector's records. */
static void rewrite_frames(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel, bool is_grpc)
{
    size_t head = is_grpc + PL_PREFIX_SIZE;
    pl_str rest = parcel->bytes;
    r->reader.is_in_record = !is_grpc;
    while (rest.size >= head && !r->refusal &&
           (is_grpc ? rest.data[0] <= MOST_FLAGS || rest.data[0] == WEB_TRAILERS
                    : rest.data[0] <= LARGEST_TOP_BYTE)) {
        size_t declared = pl_read_big_endian32(rest.data + is_grpc);
        pl_str message = pl_str_head(pl_str_skip(rest, head), declared);
        pl_append(out, pl_str_head(rest, head));
        size_t start = out->size;
        pl_rewrite_parcel(r, out,
                          &(pl_parcel){.bytes = message, .is_sent = is_grpc, .head = parcel->head});
        uint64_t length = pl_adjusted(declared, message.size, out->size - start);
        for (size_t i = 0; i < PL_PREFIX_SIZE; i++)
            out->data[start - 1 - i] = (uint8_t)(length >> 8 * i);
        rest = pl_str_skip(rest, head + message.size);
    }
    r->reader.is_in_record = false;
    if (rest.size < head && rest.size > 0 && rest.data[0] <= MOST_FLAGS)
        pl_append(out, rest);
    else
        pl_put_blanked(r, out, rest);
}

static bool rewrite_chunks(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel)
{
    pl_parcels joined = pl_chunked.open(parcel, r->arena);
    if (joined.count == 0)
        return false;
    joined.items->is_sent = parcel->is_sent;
    pl_str content = pl_rewrite_content(r, joined.items);
    if (content.size > 0) {
        pl_append_format(out, "%zx\r\n", content.size);
        pl_append(out, content);
        pl_append_text(out, "\r\n");
    }
    pl_append_text(out, joined.items->cut ? "" : "0\r\n\r\n");
    return true;
}

static void rewrite_base64(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel)
{
    pl_parcels decoded = pl_base64.open(parcel, r->arena);
    if (decoded.count > 0)
        pl_append_base64(out, pl_rewrite_content(r, decoded.items));
}

static void rewrite_preamble(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel)
{
    pl_parcels stream = pl_preamble.open(parcel, r->arena);
    if (stream.count == 0)
        return;
    pl_put_filler(r, out, parcel->bytes.size - stream.items->bytes.size - 1);
    pl_append_text(out, "\n");
    pl_rewrite_parcel(r, out, stream.items);
}

/* ---- Text mode ---- */

typedef struct restoring {
    pl_rewriter *r;
    pl_str payload; /* that the reader arrived at */
    pl_str original;
} restoring;

static bool leads_to_payload(void *context, pl_guess guess)
{
    restoring *s = context;
    const pl_document *first = &pl_peel(&s->r->reader, pl_bare_piece(guess.bytes)).items->document;
    s->original = guess.bytes;
    return !pl_has_damage(first, PL_DAMAGE_TEXT_UNDONE) && pl_str_equal(first->payload, s->payload);
}

/* Any other harm that can be undone is stood in for by a byte order mark, as the same rule's. */
static void mangle_like(pl_buffer *out, pl_str content, pl_str mangled, pl_str original)
{
    size_t newlines = 0;
    for (size_t i = 0; i < original.size; i++)
        newlines += original.data[i] == '\n';
    bool is_crlf = mangled.size == original.size + newlines && content.size > 0 &&
                   memchr(content.data, '\n', content.size);
    bool is_wide =
        pl_str_starts_with(mangled, "\xff\xfe") || pl_str_starts_with(mangled, "\xfe\xff");
    pl_append_text(out, is_wide ? "\xff\xfe" : is_crlf ? "" : "\xef\xbb\xbf");
    for (size_t i = 0; i < content.size; i++) {
        pl_append_text(out, is_crlf && content.data[i] == '\n' ? "\r" : "");
        pl_append(out, (pl_str){(const uint8_t[]){content.data[i], 0}, 1 + is_wide});
    }
}

/* Returns false if the harm was done further in. */
static bool rewrite_mangled(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel, pl_str payload)
{
    restoring s = {r, .payload = payload};
    if (!pl_guess_originals(parcel->bytes, r->arena, leads_to_payload, &s))
        return false;
    pl_parcel restored = {.bytes = s.original, .is_sent = parcel->is_sent, .head = parcel->head};
    mangle_like(out, pl_rewrite_content(r, &restored), parcel->bytes, s.original);
    return true;
}

/* ---- Choosing ---- */

/* What only the headers around a parcel tell. */
static bool rewrite_as_declared(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel)
{
    if (parcel->is_chunked && rewrite_chunks(r, out, parcel))
        return true;
    if (pl_routing_of(parcel->head).is_grpc && parcel->bytes.data[0] <= MOST_FLAGS) {
        rewrite_frames(r, out, parcel, true);
        return true;
    }
    if (!pl_starts_in_any_case(parcel->encoding, "deflate") || pl_zlib.recognises(parcel->bytes) ||
        !pl_is_whole(pl_unwrap(&pl_raw_deflate, r->reader.codecs, parcel->bytes,
                               r->reader.limits.size, r->arena, r->reader.scratch)
                         .state))
        return false;
    pl_rewrite_streams(r, out, parcel, &pl_raw_deflate);
    return true;
}

static void rewrite_layer(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel, const char *name)
{
    if (pl_wrapper_named(name))
        pl_rewrite_streams(r, out, parcel, pl_wrapper_named(name));
    else if (name == pl_http.name)
        pl_rewrite_http(r, out, parcel);
    else if (name == pl_multipart.name)
        pl_rewrite_form(r, out, parcel);
    else if (name == pl_chunked.name)
        rewrite_chunks(r, out, parcel);
    else if (name == pl_base64.name)
        rewrite_base64(r, out, parcel);
    else if (name == pl_preamble.name)
        rewrite_preamble(r, out, parcel);
    else if (name == pl_grpc.name)
        rewrite_frames(r, out, parcel, true);
    else if (!r->reader.is_in_record && pl_framing_of(parcel->bytes) == PL_LENGTH_PREFIXED)
        rewrite_frames(r, out, parcel, false);
    else if (!pl_rewrite_batch(r, out, parcel))
        pl_rewrite_payload(r, out, parcel);
}

static void rewrite_as_found(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel)
{
    pl_forget_document(&r->reader);
    pl_pieces pieces = pl_peel(&r->reader, pl_bare_piece(parcel->bytes));
    pl_document first = pieces.items->document;
    if (pl_has_damage(&first, PL_DAMAGE_OVER_LIMIT))
        pl_give_up(r, "it is over a limit");
    else if (pl_has_damage(&first, PL_DAMAGE_TEXT_DESTROYED) && r->depth == 1)
        pl_give_up(r, "it was destroyed in text mode, so its text cannot be found");
    else if (!pl_has_damage(&first, PL_DAMAGE_TEXT_UNDONE) ||
             !rewrite_mangled(r, out, parcel, first.payload))
        rewrite_layer(r, out, parcel, first.layer_count > 0 ? first.layers[0] : "");
}

void pl_rewrite_parcel(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel)
{
    if (r->depth > r->reader.limits.layers + SPARE_LAYERS)
        pl_give_up(r, "it is over a limit");
    if (parcel->bytes.size == 0 || r->refusal)
        return;
    r->depth++;
    if (!rewrite_as_declared(r, out, parcel))
        rewrite_as_found(r, out, parcel);
    r->depth--;
}

pl_str pl_rewrite_content(pl_rewriter *r, const pl_parcel *parcel)
{
    pl_buffer content = {.arena = r->arena};
    pl_buffer_reserve(&content, parcel->bytes.size);
    pl_rewrite_parcel(r, &content, parcel);
    pl_search_output(r, pl_buffer_bytes(&content));
    return pl_buffer_bytes(&content);
}
