/* Mending one document. */
#ifndef PL_LIB_MEND_H
#define PL_LIB_MEND_H

#include "lib/job.h"
#include "proto/json/json.h"

typedef struct pl_mending {
    pl_document *document; /* afterwards, the last one that was read */
    bool is_input;         /* it is the record in hand, rather than something made from it */
    bool is_output;        /* the result will be written, so what remains is to be reported */
    bool keeps_form;       /* otherwise an import that is no output ends as a pprof */
    uint64_t output_offset;

    /* Results. */
    pl_ledger ledger;
    bool is_rewritten;
    bool needs_new_layout; /* the output is to be a conversion of it */
    bool is_dropped;       /* it is to be left out of the output */
} pl_mending;

/* Fixes what the job's settings allow, and enters fixes and findings in the job. Returns false,
 * having refused the job, if an error remains. It may clear the workspace's payload and model. */
bool pl_mend(pl_job *job, pl_mending *mending);

/* The same for a document that was made from mended ones, whose values are in the job's totals
 * already. It adds to those what its fixes change. */
bool pl_mend_product(pl_job *job, pl_mending *mending);

/* Marks the findings that rule out an output, and says why; NULL if none does. */
const char *pl_find_blockers(pl_arena *arena, pl_findings findings);

/* Whether there is anything to write for a document that has been mended. */
static inline bool pl_has_content(const pl_mending *mending)
{
    return mending->document->layout && !mending->is_dropped;
}

/* Datasets as protobuf or, given a style, as JSON. It may rearrange their stacks. */
pl_str pl_serialise(pl_dataset *datasets, size_t count, const pl_layout *layout,
                    const pl_json_style *style, size_t size_hint, pl_arena *arena);

/* What a document was read from. */
static inline pl_str pl_bytes_of(const pl_document *document)
{
    return document->text.data ? document->text : document->payload;
}

#endif
