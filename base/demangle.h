/* C++ and Rust names, made readable by libiberty. */
#ifndef PL_BASE_DEMANGLE_H
#define PL_BASE_DEMANGLE_H

#include "base/arena.h"

typedef enum pl_demangling {
    PL_WITH_PARAMETERS,
    PL_WITHOUT_PARAMETERS,
} pl_demangling;

/* `name` itself if it is not mangled, or if it or the result is too long to be a real one. A Rust
 * name loses its hash. */
pl_str pl_demangle(pl_str name, pl_demangling style, pl_arena *arena);

#endif
