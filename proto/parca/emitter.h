/* Writes a response's fields in the encoding that it was read in, at any depth in linear time. */
#ifndef PL_PROTO_PARCA_EMITTER_H
#define PL_PROTO_PARCA_EMITTER_H

#include "proto/parca/fields.h"

typedef struct pl_parca_emitter pl_parca_emitter;

/* Opens the outermost message, of the same kind and style as in `like`. */
pl_parca_emitter *pl_start_emitting(const pl_parca_fields *like, pl_arena *arena);
pl_str pl_finish_emitting(pl_parca_emitter *emitter);

/* These write a field of the open message. The items of a list must follow each other. */
void pl_emit_scalar(pl_parca_emitter *emitter, unsigned number, pl_json_scalar value);
void pl_emit_verbatim(pl_parca_emitter *emitter, pl_str whole);
void pl_emit_opening(pl_parca_emitter *emitter, unsigned number);
void pl_emit_closing(pl_parca_emitter *emitter);

pl_parca_kind pl_emitted_kind(const pl_parca_emitter *emitter);

/* Whether the open message has this member already, other than verbatim. */
bool pl_has_emitted(const pl_parca_emitter *emitter, unsigned number);

#endif
