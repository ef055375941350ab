/* Editable JSON, which stands for the bytes of an input, faults and all. Reading it gives those
 * bytes back, so nothing else in the library knows of it. docs/formats/json.md has the text. */
#ifndef PL_PROTO_EDITABLE_EDITABLE_H
#define PL_PROTO_EDITABLE_EDITABLE_H

#include "base/buffer.h"
#include "proto/layout.h"
#include "wrap/codec.h"

#define PL_EDITABLE_MARKER "proflint-json"

enum {
    PL_EDITABLE_VERSION = 1,
};

/* Layers of compression, outermost first. */
typedef PL_VECTOR(const pl_wrapper *) pl_wrapping;

typedef struct pl_editable_record {
    const pl_layout *layout;
    pl_str payload; /* any bytes */
    pl_wrapping wrapping;
    bool has_length; /* before its wrapping */
} pl_editable_record;

typedef struct pl_editable {
    pl_wrapping wrapping; /* around all the records */
    PL_VECTOR(pl_editable_record) records;
    /* The whole input, where the above do not make it up. Reading leaves it out if they have been
     * edited. */
    pl_str original;
} pl_editable;

/* Whether an input that starts with `head` is editable JSON, in UTF-8 or UTF-16. */
bool pl_is_editable(pl_str head, pl_arena *scratch);

void pl_write_editable(pl_buffer *out, const pl_editable *editable, pl_arena *scratch);

/* Returns NULL, or else the first thing that is wrong with the text, and where. */
const char *pl_read_editable(pl_editable *editable, pl_str text, pl_arena *arena);

/* The input that it stands for. */
pl_str pl_editable_input(const pl_editable *editable, pl_codecs *codecs, pl_arena *arena);

/* Its records end to end, without any compression. */
pl_str pl_editable_content(const pl_editable *editable, pl_arena *arena);

/* Of the records and their wrapping, to tell whether they have been edited. */
uint32_t pl_editable_checksum(const pl_editable *editable);

#endif
