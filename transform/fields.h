/* What is a field in one dialect and an attribute in another.
 *
 * Each function takes a row of the source, whose attributes are in the draft's list. If the target
 * has the field, it returns the value for it and takes that attribute off the list. If not, it
 * returns nothing and sees to it that the attribute is listed. */
#ifndef PL_TRANSFORM_FIELDS_H
#define PL_TRANSFORM_FIELDS_H

#include "transform/copy.h"

/* For a column of flags that has an attribute. */
bool pl_carry_flag(pl_copier *copier, pl_column column, uint32_t row);

/* For a column of strings that has one. */
pl_word pl_carry_text(pl_copier *copier, pl_column column, uint32_t row);

pl_word pl_carry_build_id(pl_copier *copier, uint32_t mapping);

/* The value is left in the draft's `comments`. */
void pl_carry_comments(pl_copier *copier, uint32_t profile);

#endif
