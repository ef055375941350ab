/* How the documents of an input are set apart. */
#ifndef PL_PROTO_FRAMING_H
#define PL_PROTO_FRAMING_H

#include "wrap/source.h"

typedef enum pl_framing {
    PL_UNFRAMED,
    PL_JSON_TEXTS,      /* one object after another, or just one */
    PL_LENGTH_PREFIXED, /* four bytes, big-endian */
    PL_PARTS,           /* not at all: they are written end to end, or share an envelope */
} pl_framing;

enum {
    PL_PREFIX_SIZE = 4,
};

/* What the first bytes show, which is never PL_PARTS. */
pl_framing pl_framing_of(pl_str head);

/* Whether the lengths of records lead exactly to the end of `bytes`. */
bool pl_records_fit(pl_str bytes);

/* The next JSON text of a source, by its offsets in the window. */
typedef struct pl_text_extent {
    size_t start; /* after any space */
    size_t end;
    size_t stop; /* after the space that follows */
    bool is_last;
} pl_text_extent;

/* It widens the window, but looks no further than `limit` bytes. A line from one brace to another
 * is taken for one text, unless it `follows_braces`, which is slower. */
pl_text_extent pl_find_text(pl_source *source, size_t limit, bool follows_braces);

#endif
