/* Removing labels from samples, so that the tables keep nothing of them. */
#ifndef PL_TRANSFORM_DROP_LABELS_H
#define PL_TRANSFORM_DROP_LABELS_H

#include "model/dataset.h"

typedef struct pl_label_keys {
    char *const *items;
    size_t count;
} pl_label_keys;

/* What has become of one key. */
typedef struct pl_key_tally {
    uint64_t labels;   /* that went */
    bool is_elsewhere; /* something other than a sample has it, and keeps it */
} pl_key_tally;

/* It adds up over datasets. */
typedef struct pl_purge_tally {
    pl_key_tally *keys; /* one for each */
    uint64_t merged_samples;
    uint64_t payloads;      /* original ones, which went since they may hold the values */
    uint64_t shared_values; /* that stay, as the text of something else */
    uint64_t comments;      /* that went since they quote a value */
} pl_purge_tally;

typedef struct pl_label_request {
    pl_label_keys keys;
    /* For each profile, whether its samples with timestamps may not gain values. */
    const bool *needs_one_value;
    /* Whether a value may not be spread over timestamps that it does not count, as is so if the
     * dataset is to be converted. */
    bool keeps_pairing;
} pl_label_request;

/* Whether a sample has one of the keys, or a table has the remains of one. It notes in `tally`
 * what else has them. */
bool pl_survey_labels(const pl_dataset *data, pl_label_keys keys, pl_purge_tally *tally,
                      pl_arena *scratch);

/* Removes the labels, their entries, original payloads and every string that nothing then refers
 * to, and merges the samples that have become equal. Totals stay. */
void pl_drop_labels(pl_dataset *data, const pl_label_request *request, pl_purge_tally *tally,
                    pl_arena *scratch);

#endif
