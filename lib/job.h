/* One run over an input. All of this works inside pl_pool_try() on the workspace's pool. */
#ifndef PL_LIB_JOB_H
#define PL_LIB_JOB_H

#include "lib/options.h"
#include "lib/profiles/trace.h"
#include "lib/totals.h"
#include "proto/output.h"
#include "repair/pass.h"
#include "report/result.h"
#include "transform/drop_labels.h"

/* What --drop-type and --keep-type have met with. */
typedef struct pl_type_survey {
    bool *is_matched; /* for each of their names; NULL until there has been a type */
    bool keeps_some;
    pl_buffer list; /* of the first few types, for messages */
} pl_type_survey;

/* A fix that --annotate is to record. */
typedef struct pl_annotation_line {
    const char *rule;
    const pl_case *kind;
    uint64_t count;
    bool is_of_input; /* rather than of one of the outputs that were made from it */
    bool is_written;
} pl_annotation_line;

typedef struct pl_annotation {
    PL_VECTOR(pl_annotation_line) lines;
    bool is_at_input;
} pl_annotation;

typedef struct pl_job {
    pl_workspace *space;
    const proflint_options *options;
    pl_plan plan;
    pl_plan plan_for_sources; /* of a conversion or merge, which no target will see */
    pl_verdicts input_verdicts;
    pl_result *result;

    pl_records records;
    pl_record record;                 /* in hand */
    pl_document *stand_in;            /* if set, the one document to take instead of the input's */
    struct pl_inspection *inspection; /* if the input is an item of an upload */
    pl_trail trail;
    struct pl_evidence *evidence; /* of a validation with expectations */

    /* Of a repair or conversion. */
    proflint_write_function *write; /* NULL to keep the output in the result */
    void *context;
    pl_buffer kept_output;
    pl_output output;
    pl_findings of_input;  /* what the result lists if there is no output */
    pl_findings remaining; /* and what it lists if there is */
    pl_verdicts output_verdicts;
    pl_totals totals;
    pl_totals dropped; /* of the types that were not wanted */
    pl_type_survey survey;
    pl_purge_tally labels; /* without keys until there has been a profile */
    bool has_dropped_labels;
    pl_annotation annotation;
    bool must_rewrap;
    bool must_compress;
} pl_job;

void pl_validate(pl_job *job);
void pl_validate_applied(pl_job *job, uint64_t applied);
void pl_repair(pl_job *job);
void pl_convert(pl_job *job);
void pl_convert_to_chrome(pl_job *job);

/* It opens the input itself, since it needs all of its bytes. */
void pl_convert_to_editable(pl_job *job, pl_source *source, size_t size_hint);

/* Writes what editable JSON stands for. Returns false, having done nothing, if the input is none or
 * the options ask for something else. */
bool pl_convert_back(pl_job *job);

void pl_make_delta(pl_job *job, pl_str before, pl_str after);

/* Starts on an input. `likely_layout` settles a tie, and may be NULL. */
void pl_open_input(pl_job *job, pl_source *source, size_t size_hint,
                   const pl_layout *likely_layout);

/* Moves on to the next record, and enters what it shows of the input in the result. */
bool pl_advance(pl_job *job);

/* Counts a finding of the record in hand with its like in `list`, or else adds a lasting copy,
 * which it returns. That is placed in `document`, which starts at `offset`; with NULL it has no
 * place. */
pl_finding *pl_keep_finding(pl_job *job, pl_findings *list, pl_finding *finding,
                            const pl_document *document, uint64_t offset);

/* Makes the result's findings those of `list` that are not hidden, gravest first, and gives it
 * the verdicts. */
void pl_list_findings(pl_job *job, pl_findings list, const pl_verdicts *verdicts);

/* Starts the output, of which nothing is final before pl_finish(). */
void pl_start_output(pl_job *job, const pl_wrapper *wrapper);

/* Hands over an output that is complete in itself, and lasts until the run ends. */
void pl_deliver(pl_job *job, const char *name, pl_str bytes);

/* Rules the output out. The first reason stands. */
void pl_refuse(pl_job *job, const char *format, ...) PL_PRINTF(2, 3);

/* Mends a document that was made from mended ones, and delivers it as the one output. */
void pl_write_product(pl_job *job, pl_document *product, const pl_wrapper *usual);

/* What an output keeps of its input's wrapping, before the options have their say. */
const pl_wrapper *pl_usual_wrapper(const pl_document *document);

/* Enters the totals in the result, and refuses the job if one has lost too much. */
void pl_weigh_losses(pl_job *job);

/* Ends a repair or conversion: weighs the losses, and completes the output and the result. */
void pl_finish(pl_job *job);

/* For an output like `document`: `usual`, or the nearest compression to it that all its readers
 * take. */
const pl_wrapper *pl_readable_wrapper(const pl_job *job, const pl_document *document,
                                      const pl_wrapper *usual);

/* That, unless the options ask for one. It refuses the job if theirs cannot be read. */
const pl_wrapper *pl_choose_wrapper(pl_job *job, const pl_document *document,
                                    const pl_wrapper *usual);

#endif
