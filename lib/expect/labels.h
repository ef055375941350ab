/* Looks for labels wherever a format keeps them: on a sample, a profile, a scope or a resource, or
 * in the series of an upload. Documents may be broken. */
#ifndef PL_LIB_EXPECT_LABELS_H
#define PL_LIB_EXPECT_LABELS_H

#include "base/numbering.h"
#include "lib/expect/series.h"
#include "model/document.h"
#include "report/view/calls/tree.h"

/* A profile, and what it stands in. */
typedef struct pl_profile_site {
    const pl_dataset *data;
    uint32_t row;
    const pl_dataset *envelope;
    pl_span resource; /* rows of the envelope's pairs */
    pl_span scope;
} pl_profile_site;

typedef PL_VECTOR(pl_profile_site) pl_profile_sites;

/* In the order of the document. */
pl_profile_sites pl_list_profiles(const pl_document *document, pl_arena *arena);

/* What has been found of one label. All zeros, with arenas for the numberings, is empty. */
typedef struct pl_label_tally {
    bool is_present;
    pl_fraction weight;
    pl_numbering keys;   /* the first few that were met */
    pl_numbering values; /* the same, under the wanted key */
} pl_label_tally;

/* Leaves in `sites` the profiles that have the label as a whole. */
void pl_keep_labelled(pl_profile_sites *sites, pl_wanted_label label, pl_wanted_series series,
                      pl_arena *scratch);

typedef struct pl_label_query {
    pl_wanted_label label;
    pl_str type;               /* "name" or "name/unit": profiles without it do not count at all */
    const pl_call_type *usual; /* what is weighed if that is empty; or NULL */
    pl_wanted_series series;
} pl_label_query;

void pl_tally_label(pl_label_tally *tally, const pl_label_query *query, pl_profile_sites sites,
                    pl_arena *scratch);

#endif
