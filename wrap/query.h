/* The path and query of a request's target, read as Go's net/url reads them. */
#ifndef PL_WRAP_QUERY_H
#define PL_WRAP_QUERY_H

#include "base/buffer.h"

/* However the path is spelled: routers undo its escapes, and proxies merge its slashes. */
bool pl_path_ends_with(pl_str target, const char *end);

/* The first value of a parameter, still escaped; its data is NULL if there is none. Go passes over
 * a parameter with a semicolon, or with a % that starts no escape. */
pl_str pl_query_value(pl_str target, const char *name);

/* The same without passing over any. */
pl_str pl_loose_query_value(pl_str target, const char *name);

pl_str pl_unescape_query(pl_str escaped, pl_arena *arena);
bool pl_unescapes_to(pl_str escaped, const char *text);

/* The target with `value` for the first parameter of that name, or at its end, and without any
 * others of that name. If the data of `value` is NULL they all go. */
pl_str pl_with_parameter(pl_str target, const char *name, pl_str value, pl_arena *arena);

#endif
