/* One input on its way through the library, and the outputs that come of it. */
#ifndef CLI_TRANSFER_H
#define CLI_TRANSFER_H

#include <stdatomic.h>

#include "cli/console.h"
#include "cli/spool.h"

typedef struct part {
    char *name; /* NULL for the only output */
    off_t start;
    off_t size;
} part;

/* The caller sets the first three members, and zeros the rest. */
typedef struct transfer {
    bool keeps_output;
    FILE *direct_output;             /* takes the output as it comes, instead; may be NULL */
    const atomic_bool *is_cancelled; /* fails the next read; may be NULL */

    bool is_open;
    int fd;
    off_t start;      /* where the input began; -1 if it cannot be read again */
    off_t size;       /* read so far */
    bool keeps_input; /* a copy, in case it turns out to be the output */
    bool is_changed;
    bool becomes_pprof;     /* when it is repaired, since its format is never written */
    const char *stands_for; /* the format that editable JSON is repaired in; else NULL */
    int cause;              /* the errno of a failure */

    spool input;
    spool output;
    part *parts;
    size_t part_count;
} transfer;

/* Runs a job on a file, or on "-". Outputs are kept only with `keeps_output`. */
proflint_status run_transfer(transfer *t, const char *path, proflint_job job,
                             const proflint_options *options, proflint_report *report);

/* Why a run failed, in a few words and in a complaint. For one thread at a time. */
const char *cause_of_failure(const transfer *t, proflint_status status);
exit_code complain_of_transfer(const transfer *t, proflint_status status, const char *path);

/* For a run that has a report. */
exit_code exit_code_of(const proflint_report *report, proflint_job job);

/* The bytes of an output of a report that is ok. There is at least one. */
content content_of_part(const transfer *t, size_t index);

void free_transfer(transfer *t);

#endif
