/* What an input's records come to, as far as the expectations ask. */
#ifndef PL_LIB_EXPECT_EVIDENCE_H
#define PL_LIB_EXPECT_EVIDENCE_H

#include "lib/expect/labels.h"
#include "report/view/calls/builder.h"

/* Of the profiles that one section's labels choose. */
typedef struct pl_section_evidence {
    pl_tree_builder *calls; /* one serves all sections that choose no labels */
    pl_label_tally *labels; /* for each expectation */
    size_t labelled_type;   /* the tree's default when they were last added to */
    bool has_profile;
} pl_section_evidence;

typedef struct pl_evidence {
    const pl_expectations *expectations;
    pl_wanted_series series;
    pl_arena *arena;
    pl_section_evidence *sections;
    const char *unread_by; /* the rule whose fault keeps some of the input from being read */
} pl_evidence;

pl_evidence *pl_start_evidence(const pl_expectations *expectations, pl_wanted_series series,
                               pl_arena *arena);

/* The document may be broken. It clears both arenas. */
void pl_add_evidence(pl_evidence *evidence, const pl_document *document, pl_arena *room,
                     pl_arena *scratch);

#endif
