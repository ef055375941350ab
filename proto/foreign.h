/* Says what bytes are, when they are no profile that can be read. */
#ifndef PL_PROTO_FOREIGN_H
#define PL_PROTO_FOREIGN_H

#include "model/document.h"

/* Fills in the description and advice of `damage`. `bytes` is not empty, and `subject` is what
 * to call them, such as "this". Returns whether it could say what they are. */
bool pl_describe_foreign(pl_str bytes, const char *subject, pl_damage *damage, pl_arena *arena);

/* Whether they are in a compression or archive that is known, and not opened. */
bool pl_is_closed_archive(pl_str bytes);

/* Whether `bytes` starts like text, which no binary profile does. */
bool pl_looks_like_text(pl_str bytes);

#endif
