/* What an occurrence concerns. That must be the same in tomorrow's profile from the same producer,
 * and so is never a row, a number, a function or a stack. See docs/checks/baselines.md. */
#ifndef PL_VALIDATE_CONCERN_H
#define PL_VALIDATE_CONCERN_H

#include "base/buffer.h"
#include "validate/rule.h"
#include "validate/subjects.h"
#include "validate/users.h"

/* The subject's texts are in `text`, and last until its next use. Unless `trusts_strings`, it has
 * no name. With PL_NOWHERE, `users` is not read. */
pl_subject pl_subject_of(const pl_rule *rule, const pl_case *kind, pl_place place, pl_users *users,
                         bool trusts_strings, pl_buffer *text);

/* A few rules flag several things at one place, such as all unknown fields. For those this adds a
 * subject for each thing, to stand in place of `whole`. `data` may be NULL. */
void pl_add_facets(pl_subjects *facets, pl_subject whole, const pl_document *document,
                   const pl_dataset *data);

#endif
