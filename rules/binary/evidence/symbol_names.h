/* Whether a profile's name for a function is what a symbol table calls it. */
#ifndef PL_RULES_BINARY_EVIDENCE_SYMBOL_NAMES_H
#define PL_RULES_BINARY_EVIDENCE_SYMBOL_NAMES_H

#include "model/binary.h"

/* From the worst to the best. */
typedef enum pl_naming {
    PL_NAME_UNJUDGED, /* there is no symbol there, or the name stands for none */
    PL_NAME_DIFFERS,
    PL_NAME_DOUBTFUL, /* it differs, but may be of an alias that was stripped */
    PL_NAME_EXCUSED,  /* it is a name that such a symbol's code can go by */
    PL_NAME_AGREES,
} pl_naming;

/* Judges `name` for the code at `address`, or just before it, where a return address belongs.
 * It takes a block of the arena's pool for a moment, and nothing of the arena. */
pl_naming pl_judge_name(const pl_binary *binary, uint64_t address, pl_str name, pl_arena *arena);

#endif
