/* What a rule's check sees, and how it reports.
 *
 *     if (is_wrong(row) && pl_flag(check, SOME_CASE, pl_at(PL_SOME_COLUMN, row)))
 *         pl_say(check, "what is wrong, in words");
 *
 * pl_flag() counts every occurrence and is true only for those whose places are kept, by default
 * the first of a finding, so a fault that occurs a million times costs one message. */
#ifndef PL_VALIDATE_CHECK_H
#define PL_VALIDATE_CHECK_H

#include <inttypes.h>

#include "base/buffer.h"
#include "validate/finding.h"
#include "validate/settings.h"
#include "validate/users.h"

/* An occurrence whose fix is to be applied. */
typedef struct pl_pending_fix {
    const pl_fix *fix;
    pl_hit hit;
} pl_pending_fix;

struct pl_check {
    /* For rules. */
    const pl_document *document;
    const pl_settings *settings;
    pl_readership readership;
    pl_arena *scratch; /* lasts until the rule's fixes have been applied */
    /* Costly evidence that a rule leaves for a later one. The engine forgets it at any fix. */
    const struct pl_kept_fit *kept_fit;

    /* For the engine. */
    pl_arena *arena;
    bool is_repairing;
    pl_findings findings;
    pl_table_set *doubts; /* for each dataset */
    pl_buffer subject_text;
    pl_rulings rulings;
    size_t traced_profiles; /* 0 unless findings are to say which they concern */

    pl_stance stance;
    unsigned wanted_cases;   /* a bit for each */
    pl_reactions *reactions; /* to this rule; NULL until they are needed */
    size_t first_finding;    /* of this rule */
    size_t site_count;       /* in all its findings */
    pl_table_set doubted;    /* by it */
    const pl_dataset *data;  /* NULL in a check of the document */
    pl_users *users;         /* of `data`; NULL until they are needed */
    pl_finding *latest;      /* of the last hit; NULL if its case was not wanted */
    pl_site *latest_site;    /* NULL if that hit was only counted */
    PL_VECTOR(pl_pending_fix) pending;
};

/* Whether a case would be reported or fixed. Test it before costly work for a note. */
static inline bool pl_wants(const pl_check *check, unsigned case_index)
{
    return check->wanted_cases >> case_index & 1;
}

/* Records an occurrence. When it is true, call pl_say(). */
bool pl_flag_hit(pl_check *check, unsigned case_index, pl_hit hit);

static inline bool pl_flag(pl_check *check, unsigned case_index, pl_place place)
{
    return pl_flag_hit(check, case_index, (pl_hit){place, 0});
}

static inline bool pl_flag_hint(pl_check *check, unsigned case_index, pl_place place, uint64_t hint)
{
    return pl_flag_hit(check, case_index, (pl_hit){place, hint});
}

/* For a case with PL_ABOUT_TARGETS. It does nothing if there are no `targets`. */
bool pl_flag_for(pl_check *check, unsigned case_index, pl_place place, pl_target_set targets);

/* Such as "Pyroscope and Parca". */
const char *pl_name_targets(pl_check *check, pl_target_set targets);

/* Reports what the reader noted, if it did, in the reader's words. Returns whether it did. */
bool pl_flag_damage(pl_check *check, unsigned case_index, pl_damage_kind kind);

/* The same for an importer's notes of one kind, if the document is of that format. */
bool pl_flag_notes(pl_check *check, unsigned case_index, pl_file_format format, unsigned kind);

/* These complete the finding that was flagged last: its message, a more exact remedy, and the
 * number of occurrences that the one hit stands for. */
void pl_say(pl_check *check, const char *format, ...) PL_PRINTF(2, 3);
void pl_suggest(pl_check *check, const char *format, ...) PL_PRINTF(2, 3);
void pl_count_as(pl_check *check, uint64_t occurrences);

/* Gives the finding that was flagged last, at PL_NOWHERE, an offset in the payload. */
void pl_point_at(pl_check *check, size_t offset);

/* Declares that these tables, or the references to them, cannot be trusted, which skips the rules
 * that need them. Only a finding that stops a repair may do so. In a check of the document it holds
 * for every dataset. */
void pl_doubt(pl_check *check, pl_table_set tables);

/* The same, unless the case that was flagged last has a fix for its root cause. */
void pl_doubt_unless_fixed(pl_check *check, pl_table_set tables);

/* Whether a lossy fix has been applied to the document. */
bool pl_has_lost_data(const pl_check *check);

bool pl_is_doubted(const pl_check *check, pl_table table);

/* A string of the profile, made fit for a message. */
const char *pl_quote(pl_check *check, pl_ref string);

#endif
