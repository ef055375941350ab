/* Rewriting an input as it is, layer by layer and field by field, so that its faults survive.
 *
 * A byte reaches the output only if it is known to be structure or a number. Text gets a stand-in,
 * and all else filler. The input is rewritten twice: once to note its texts, and once for good. */
#ifndef PL_LIB_ANONYMIZE_REWRITER_H
#define PL_LIB_ANONYMIZE_REWRITER_H

#include "lib/anonymize/leftovers.h"
#include "lib/anonymize/numbers.h"
#include "lib/workspace.h"
#include "proto/layout.h"
#include "report/anonymity.h"
#include "wrap/envelope.h"

typedef struct pl_rewriter {
    pl_reader reader;
    pl_arena *arena; /* lasts for one pass */
    pl_stand_ins stand_ins;
    pl_label_numbers numbers;
    pl_needles needles;
    pl_numbering field_names; /* of OTLP and the uploads, in both spellings */
    PL_VECTOR(const pl_field *) fields;
    bool drops_extras; /* comments and original payloads, which otherwise are only blanked */

    size_t depth;
    bool is_garbled; /* what is in hand comes from a corrupt stream */
    bool has_found_content;
    pl_redactions done;
    const char *refusal;
} pl_rewriter;

/* The output, in `space`, unless there is a refusal. It fills in all but drops_extras. */
pl_str pl_rewrite_input(pl_rewriter *r, pl_workspace *space, const pl_layout *layout, pl_str input);

/* The first reason stands. */
void pl_give_up(pl_rewriter *r, const char *reason);

/* Gives up if `bytes`, which are of the output, have a text that was to be replaced. */
void pl_search_output(pl_rewriter *r, pl_str bytes);

/* What takes the place of the number in a label. */
uint64_t pl_number_for(pl_rewriter *r, uint64_t number);

/* These all append to `out`. */

void pl_put_stand_in(pl_rewriter *r, pl_buffer *out, pl_str text, unsigned uses);
void pl_put_filler(pl_rewriter *r, pl_buffer *out, size_t size);

/* Filler, but white space or zeros as they are. */
void pl_put_blanked(pl_rewriter *r, pl_buffer *out, pl_str bytes);

/* The content of a field of bytes that is not a message. */
void pl_put_field_text(pl_rewriter *r, pl_buffer *out, const pl_field *field, pl_str content);

/* Anything, in any wrapping. */
void pl_rewrite_parcel(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel);

/* The same in a buffer of its own, and searched, for a caller that will encode it. */
pl_str pl_rewrite_content(pl_rewriter *r, const pl_parcel *parcel);

/* A parcel that starts with a compressed stream. */
void pl_rewrite_streams(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel,
                        const pl_wrapper *wrapper);

void pl_rewrite_http(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel);
void pl_rewrite_form(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel);
void pl_rewrite_target(pl_rewriter *r, pl_buffer *out, pl_str target);

/* Returns false, having done nothing, unless the parcel is a Push or WriteRaw request. */
bool pl_rewrite_batch(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel);

/* A parcel that has no wrapping left. */
void pl_rewrite_payload(pl_rewriter *r, pl_buffer *out, const pl_parcel *parcel);

/* With `is_doubtful` the message may be another, and text may be where it has numbers. */
void pl_rewrite_wire(pl_rewriter *r, pl_buffer *out, const pl_message *message, pl_str bytes,
                     bool is_doubtful);

/* The text need not be well formed. `message` is NULL where it has no schema. */
void pl_rewrite_json(pl_rewriter *r, pl_buffer *out, const pl_message *message, pl_str text);

/* Notes what the strings and label numbers of a document are used for. */
void pl_note_uses(pl_rewriter *r, const pl_document *document);

/* The use of the value that goes with a key. */
pl_use pl_use_of_value(pl_str key);

extern const pl_message pl_push_message;
extern const pl_message pl_write_raw_message;

bool pl_is_raw_profile(const pl_field *field);

/* Whether a field is a comment, an original payload or its format, and is to be dropped. */
bool pl_drops_field(pl_rewriter *r, const pl_field *field);

/* A length that was declared for `before` bytes, for `after` bytes: as wrong as it was. */
static inline uint64_t pl_adjusted(uint64_t declared, size_t before, size_t after)
{
    return declared >= before ? declared - before + after : PL_MIN(declared, after);
}

#endif
