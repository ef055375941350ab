/* Making a profile of what is left of one whose end is gone. */
#ifndef PL_RULES_INPUT_EVIDENCE_SALVAGE_H
#define PL_RULES_INPUT_EVIDENCE_SALVAGE_H

#include "repair/edit.h"

/* Whether it has samples, and nothing else is wrong that would make them unreadable. */
bool pl_can_salvage(const pl_document *document);

/* The end of a document is in its last dataset. */
static inline bool pl_is_last_dataset(const pl_check *check)
{
    return check->data == &check->document->datasets[check->document->dataset_count - 1];
}

/* These complete the finding that was flagged last: with what is left, what is gone and what could
 * bring names back; or with what stands in the way, if the user can remove that. */
void pl_explain_salvage(pl_check *check);
void pl_explain_no_salvage(pl_check *check);

/* Takes what it can from --reference and --kind, and leaves no reference broken. No value changes.
 */
void pl_fix_by_salvaging(pl_editor *edit, pl_hit hit);

#endif
