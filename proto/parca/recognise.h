/* Telling Parca's responses from other bytes, and from bare flame graphs. */
#ifndef PL_PROTO_PARCA_RECOGNISE_H
#define PL_PROTO_PARCA_RECOGNISE_H

#include "proto/parca/schema.h"

typedef struct pl_parca_shape {
    bool is_certain;
    bool is_json;
    pl_parca_kind top;
    bool is_bare_arrow;  /* the Arrow report without a response around it */
    pl_str holder, held; /* the two keys that lead to a graph inside a client's own JSON */
} pl_parca_shape;

/* `head` may be just the start of the input. */
pl_parca_shape pl_parca_shape_of(pl_str head);

/* The same for a payload that is taken for Parca's, certain or not. */
pl_parca_shape pl_likeliest_parca_shape(pl_str payload);

#endif
