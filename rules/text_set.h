/* Numbering texts, so that they can be compared and counted by number. */
#ifndef PL_RULES_TEXT_SET_H
#define PL_RULES_TEXT_SET_H

#include "base/map.h"

/* All zeros, with an arena, is empty. It borrows the texts. */
typedef struct pl_text_set {
    pl_arena *arena;
    pl_map numbers;
    PL_VECTOR(pl_str) texts; /* number 1 first */
} pl_text_set;

/* The text's number, counting distinct texts from 1 as they come. The empty one is 0. */
uint32_t pl_number_text(pl_text_set *set, pl_str text);

#endif
