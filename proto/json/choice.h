/* Choosing a layout from the keys of a text, as they come. */
#ifndef PL_PROTO_JSON_CHOICE_H
#define PL_PROTO_JSON_CHOICE_H

#include "proto/json/keys.h"

/* Both sets only shrink, so `release` changes a bounded number of times. */
typedef struct pl_json_choice {
    pl_otlp_release release; /* the best so far */
    bool is_forced;
    pl_releases fitting;                  /* they have every key; never empty */
    pl_releases shaped;                   /* they have an array just where the text does */
    pl_str lacking[PL_OTLP_LAYOUT_COUNT]; /* the key that put each of the others out */
} pl_json_choice;

/* `forced` is one of pl_otlp_layouts, or NULL. */
pl_json_choice pl_json_new_choice(const pl_layout *forced);

/* Takes a key as evidence, with whether its value is an array. A key that would leave no layout is
 * refused, and changes nothing. */
bool pl_json_narrow(pl_json_choice *choice, const pl_json_key *key, bool is_array);

/* Why a key was refused. */
const char *pl_json_explain_refusal(const pl_json_choice *choice, const pl_json_key *key,
                                    pl_arena *arena);

#endif
