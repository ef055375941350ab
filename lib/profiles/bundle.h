/* Taking profiles out of an OTLP request, and putting requests together. Each step takes time in
 * proportion to its input. All of it works inside pl_pool_try() on the workspace's pool; what it
 * returns is in the result arena, and it may clear the others. */
#ifndef PL_LIB_PROFILES_BUNDLE_H
#define PL_LIB_PROFILES_BUNDLE_H

#include "lib/workspace.h"
#include "model/reach.h"
#include "proto/otlp/outline.h"

typedef struct pl_bundle {
    pl_outline outline;
    const pl_layout *layout; /* NULL if it is a guess */
    bool may_shed;           /* its references are known to mean what they say */
    pl_marks used;           /* the rows of its dictionary that some profile leads to */
} pl_bundle;

/* `bytes` are borrowed, and `layout` is NULL to recognise it. False unless they are one request
 * whose profiles can be told apart. */
bool pl_open_bundle(pl_bundle *bundle, pl_workspace *space, pl_str bytes, const pl_layout *layout);

/* The request with only the chosen profiles, whose faults all stay. The entries that only the
 * others use go too, unless the request is too damaged to be written anew. */
pl_str pl_select_profiles(const pl_bundle *bundle, pl_workspace *space, const bool *is_chosen);

/* One request with the resources of all. Only the first may have errors. The data is NULL if they
 * differ in layout, or the first is too damaged to be written anew. */
pl_str pl_join_requests(const pl_bundle *bundle, pl_workspace *space, const pl_str *requests,
                        const pl_layout *const *layouts, size_t count);

#endif
