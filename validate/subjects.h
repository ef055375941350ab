/* What faults concern, in terms that outlast one profile; and sets of that, such as a baseline. */
#ifndef PL_VALIDATE_SUBJECTS_H
#define PL_VALIDATE_SUBJECTS_H

#include "base/map.h"
#include "proflint.h"

/* The texts are printable, and "" where they do not apply. */
typedef struct pl_subject {
    const char *rule;
    const char *field;          /* such as "function.filename" */
    const char *name;           /* of a label, sample type or binary */
    proflint_severity severity; /* the case's own, whatever the options make of it */
} pl_subject;

/* The same on every machine and in every release. */
uint64_t pl_fingerprint(pl_subject subject);

/* All zeros, with an arena, is an empty set. Of subjects that differ only in severity it keeps the
 * gravest. */
typedef struct pl_subjects {
    pl_arena *arena;
    pl_map positions; /* from 1 */
    PL_VECTOR(pl_subject) list;
} pl_subjects;

/* The texts are copied. */
void pl_add_subject(pl_subjects *set, pl_subject subject);
void pl_add_subjects(pl_subjects *set, const pl_subjects *more);

/* Whether the set has the subject, at least as grave. It only reads. */
bool pl_covers(const pl_subjects *set, pl_subject subject);

#endif
