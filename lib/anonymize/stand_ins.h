/* The texts of an input, and what takes the place of each.
 *
 * A stand-in has its text's length and the few traits that rules go by. The rest is a serial
 * number, so there is nothing in it for a dictionary to reverse. */
#ifndef PL_LIB_ANONYMIZE_STAND_INS_H
#define PL_LIB_ANONYMIZE_STAND_INS_H

#include "base/buffer.h"
#include "base/numbering.h"

/* Bits. A known word is kept if it has the use WORD somewhere, and NAME nowhere. */
typedef enum pl_use {
    PL_USE_UNKNOWN = 0,
    PL_USE_WORD = 1 << 0,    /* a type, unit or key */
    PL_USE_NAME = 1 << 1,    /* a name, path or value */
    PL_USE_PATTERN = 1 << 2, /* a frame filter */
} pl_use;

enum {
    /* For bytes that have no stand-in. It is text, but no tag, base64, JSON or part of a name. */
    PL_FILLER = '~',
};

typedef struct pl_text_entry {
    unsigned uses;
    bool is_kept;
    pl_str stand_in;
} pl_text_entry;

/* All zeros, with an arena in `texts`, is empty. */
typedef struct pl_stand_ins {
    pl_numbering texts;
    PL_VECTOR(pl_text_entry) entries; /* by number, less 1 */
    bool are_chosen;
    size_t kept_count;
    size_t lost_word_count; /* known words that had to go, since they are names too */
} pl_stand_ins;

/* Until they are chosen, this notes the text and its use, and returns the text. Afterwards it
 * returns the stand-in, or nothing for a text that was not noted. */
pl_str pl_stand_in(pl_stand_ins *all, pl_str text, unsigned uses);

/* Returns false if there are too many short texts to keep them distinct. */
bool pl_choose_stand_ins(pl_stand_ins *all);

#endif
