/* One run over one item of an upload. The profile goes through the usual job, as its route's
 * backend would read it, and the rules of the envelope then run on what that has shown. */
#ifndef PL_LIB_UPLOAD_INSPECTION_H
#define PL_LIB_UPLOAD_INSPECTION_H

#include "lib/job.h"
#include "lib/upload/lineage.h"

typedef struct pl_inspection {
    pl_request *request;
    pl_item *item;
    proflint_options options; /* the user's, fitted to the route */
    bool is_first;            /* so what it unpacks is still to be charged to the request */

    /* These may point into the report. */
    pl_item draft; /* the item as a repair leaves it */
    pl_lineage lineage;
    pl_source source;
    bool is_mended; /* the envelope is */
} pl_inspection;

pl_inspection pl_plan_inspection(pl_request *request, pl_item *item,
                                 const proflint_options *options);

/* As proflint_validate() or proflint_repair(). Without one it fails for a bad argument. */
proflint_status pl_run_inspection(proflint_report *report, proflint_job kind,
                                  pl_inspection *inspection);

/* ---- Inside the run, where job->inspection is set ---- */

void pl_inspect_item(pl_job *job);

/* Makes the draft, and reads its profile. Returns false if there is none to read. */
bool pl_open_item(pl_job *job);

/* These enter the envelope's findings in the job. The second mends the draft, and refuses the job
 * if an error remains. */
void pl_validate_envelope(pl_job *job);
void pl_mend_envelope(pl_job *job);

#endif
