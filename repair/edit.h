/* What a rule's fix may do.
 *
 * A fix may write any cell of edit->data but a sample's values; those go through the ledger, by the
 * functions here. Rows are only ever logged for removal, so the rows that the check found stay
 * valid until the rule's last fix has run. Adding rows may move columns: call first, then index. */
#ifndef PL_REPAIR_EDIT_H
#define PL_REPAIR_EDIT_H

#include "base/map.h"
#include "model/reach.h"
#include "repair/compact.h"
#include "repair/ledger.h"
#include "validate/check.h"

/* What one rule's fixes have in hand. All zeros is empty. */
typedef struct pl_batch {
    pl_edit_log log;
    pl_marks losses;
    PL_VECTOR(pl_removal) joins; /* samples whose lists go to their heirs */
    bool *splits;                /* for each sample; NULL while there are none */
    bool *empty_profiles;        /* that are to go, for each profile; NULL while none is */
    pl_map strings;              /* by hash; made on first use */
    pl_ref unknown_function;
    pl_ref unknown_location;
    pl_ref stand_in; /* the one row that this batch adds for references that lead nowhere */
} pl_batch;

struct pl_editor {
    pl_dataset *data;
    const pl_settings *settings;
    pl_arena *scratch;

    pl_ledger *ledger;
    pl_accounts *accounts; /* for each profile; NULL in validation, which changes no value */
    bool *is_lost;         /* for each sample as read; NULL while none is */
    uint32_t samples_read;
    pl_batch batch;

    pl_upload *upload; /* for a rule that checks one; then there is only `scratch`, which lasts */
};

/* Applies one rule's fixes, books their losses and compacts. */
void pl_apply_fixes(pl_editor *edit, const pl_pending_fix *fixes, size_t count);

/* ---- Adding ---- */

#define PL_UNKNOWN_NAME "[unknown]"

/* A string with this text, added if there is none. */
pl_ref pl_intern(pl_editor *edit, pl_str text);

/* Gives a cell a copy of `text`, as a string of the table or inline, whichever the column holds. It
 * does nothing if the dialect lacks the column. */
void pl_set_text(pl_editor *edit, pl_place place, pl_str text);

/* The one function named PL_UNKNOWN_NAME, and the one location of nothing but that. */
pl_ref pl_unknown_function(pl_editor *edit);
pl_ref pl_unknown_location(pl_editor *edit);

/* Replaces the list in a cell by `count` blank rows. */
pl_span pl_replace_list(pl_editor *edit, pl_place place, uint32_t count);

/* ---- Removing and rearranging ---- */

/* Removes a row that is no sample. References to it become unset. */
void pl_drop_row(pl_editor *edit, pl_table table, uint32_t row);

/* Removes a row of a dictionary table. References to it pass to `heir`, which must stay. */
void pl_merge_row(pl_editor *edit, pl_table table, uint32_t row, pl_ref heir);

/* Moves a row of a dictionary table up to `to`, and references with it, at once. Other hits of the
 * same rule do not move. */
void pl_hoist_row(pl_editor *edit, pl_table table, uint32_t row, uint32_t to);

/* Puts a blank row 0 before all others. References keep their numbers, so each now names the row
 * that came before its old one. */
void pl_insert_null_row(pl_editor *edit, pl_table table);

/* Reads every reference to `table` but 0 again, as a position that calls row 1 `first`. */
void pl_relink_by_position(pl_editor *edit, pl_table table, uint64_t first);

/* Removes the entries that repeat others, and those that only samples logged for removal lead to,
 * or none. Ids are then 1, 2, 3. It must be the last edit of its batch. */
void pl_shed_waste(pl_editor *edit);

/* ---- Values ---- */

/* Books as lost the weight of every sample that leads to this row, or is it. */
void pl_lose_through(pl_editor *edit, pl_table table, uint32_t row);

/* Removes a sample, and books its weight as lost. */
void pl_drop_sample(pl_editor *edit, uint32_t sample);

/* Removes a profile that has never had a sample, from a document of one dataset. */
void pl_drop_empty_profile(pl_editor *edit, uint32_t profile);

/* Gives a sample's values and timestamps to `heir`, and removes it. Values that go with timestamps
 * are appended. Others are added, and the sums must fit. */
void pl_merge_sample(pl_editor *edit, uint32_t sample, uint32_t heir);

/* Makes a sample of each of its values, with the timestamp at the same position. */
void pl_split_sample(pl_editor *edit, uint32_t sample);

/* Replaces the observations of a sample by their sum, which must fit, and drops their timestamps.
 */
void pl_total_sample(pl_editor *edit, uint32_t sample);

/* Corrects the value at `index`. The total changes with it, and nothing counts as lost. */
void pl_correct_value(pl_editor *edit, uint32_t sample, uint32_t index, int64_t value);

/* The same for a value that was measured, so the sample's weight is booked as lost. */
void pl_overwrite_value(pl_editor *edit, uint32_t sample, uint32_t index, int64_t value);

/* ---- Fixes that many rules share ---- */

/* Unsets the reference, or empties the number or text, at the hit. */
void pl_fix_by_unsetting(pl_editor *edit, pl_hit hit);

/* Stores the hint in the reference, or the number, at the hit. */
void pl_fix_by_hint(pl_editor *edit, pl_hit hit);

/* Removes the hit's row; references to it pass to the hint. */
void pl_fix_by_merging(pl_editor *edit, pl_hit hit);

/* Points the reference at the hit to the unknown function, location or stack. */
void pl_fix_by_unknown_frame(pl_editor *edit, pl_hit hit);

void pl_fix_by_dropping_sample(pl_editor *edit, pl_hit hit);

#endif
