/* What becomes of bytes that are handled as text, and the ways back. */
#ifndef PL_WRAP_MANGLING_H
#define PL_WRAP_MANGLING_H

#include "base/buffer.h"

/* Whether `bytes` bear any mark of it. It is quick on those that do not. */
bool pl_may_be_mangled(pl_str bytes);

/* One guess at the original. Only its reader can tell whether it is right. */
typedef struct pl_guess {
    pl_str bytes;
    const char *cause; /* what would have happened to it, as a sentence */
} pl_guess;

/* Offers each guess in turn, likeliest first, and returns true as soon as one is accepted. */
bool pl_guess_originals(pl_str bytes, pl_arena *arena,
                        bool (*accept)(void *context, pl_guess guess), void *context);

/* For bytes that cannot be read and whose guesses all fail: what has happened to them, as a
 * sentence, or NULL if the marks may be chance. */
const char *pl_explain_mangling(pl_str bytes, pl_arena *arena);

/* What UTF-16 `bytes` say, in UTF-8. Its data is NULL if they are not that. */
pl_str pl_decode_utf16(pl_str bytes, pl_arena *arena);

#endif
