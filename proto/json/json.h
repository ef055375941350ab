/* OTLP/JSON, by way of protobuf: text is transcoded to the wire format and back, so that one
 * decoder and one encoder serve both. */
#ifndef PL_PROTO_JSON_JSON_H
#define PL_PROTO_JSON_JSON_H

#include "base/buffer.h"
#include "proto/json/keys.h"

/* A key that no layout defines travels as this field, holding the member's text. */
#define PL_JSON_MEMBER_FIELD PL_GREATEST_FIELD

/* Whether the first thing in `bytes`, after any BOM and white space, opens an object. */
bool pl_starts_like_json(pl_str bytes);

/* Whether a text that starts like JSON is OTLP, however faulty. `head` may be just its start. */
bool pl_is_otlp_json(pl_str head);

/* Transcodes document->text, which is one object, into document->payload in `arena`, and sets
 * document->layout: to `layout`, or if that is NULL to the newest one that the keys fit. It notes
 * what is wrong as the document's damage, with descriptions in `notes`. After damage of the kinds
 * JSON_CUT, JSON_SYNTAX or OVER_LIMIT there is no payload. `places` may be kept between calls. */
void pl_json_to_wire(pl_document *document, const pl_layout *layout, pl_json_places *places,
                     pl_arena *arena, pl_arena *notes);

/* A text that is cut short, without the row that it ends in and with all that is open closed.
 * Every byte keeps its offset. Its data is NULL if no row is whole. */
pl_str pl_close_cut_json(pl_str text, pl_arena *arena);

typedef struct pl_json_style {
    const char *indent;  /* one level of it; NULL for a single line */
    const char *newline; /* "\n" or "\r\n" */
} pl_json_style;

/* How `text` is laid out. */
pl_json_style pl_json_style_of(pl_str text, pl_arena *arena);

/* Appends a sound payload as one object, with no newline after it. Unknown fields other than
 * PL_JSON_MEMBER_FIELD have no place in JSON, and are left out. */
void pl_wire_to_json(pl_buffer *out, pl_str payload, const pl_layout *layout, pl_json_style style);

#endif
