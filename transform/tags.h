/* Tags: labels and attributes on their way between dialects. Those of the row in hand are in the
 * output's `list`. */
#ifndef PL_TRANSFORM_TAGS_H
#define PL_TRANSFORM_TAGS_H

#include "model/attribute.h"
#include "transform/draft.h"

pl_tag *pl_string_tag(pl_draft *out, pl_word key, pl_word text, pl_word unit);

/* `kind` is PL_ANY_BOOL or PL_ANY_INT. */
pl_tag *pl_number_tag(pl_draft *out, pl_word key, pl_any_kind kind, uint64_t value, pl_word unit);

/* `value` is a canonical AnyValue that is not a string. */
pl_tag *pl_value_tag(pl_draft *out, pl_word key, pl_str value, pl_word unit);

pl_any pl_tag_value(const pl_draft *out, const pl_tag *tag);

/* Appends the tag's AnyValue. */
void pl_append_tag_value(pl_buffer *bytes, const pl_draft *out, const pl_tag *tag);

static inline void pl_list_tag(pl_draft *out, pl_tag *tag)
{
    PL_PUSH(out->arena, out->list) = tag;
}

/* Lists those of `tags` whose key is not listed yet. */
void pl_list_defaults(pl_draft *out, pl_tag *const *tags, size_t count);

/* Writes the list to the attribute table, and references to it to `column`, whose rows it returns.
 * Where attributes have values of any type, those of one key are gathered in an array. Elsewhere an
 * array of strings and integers becomes a label for each, and any other such value becomes text. */
pl_span pl_write_labels(pl_draft *out, pl_column column);

/* Writes the list as pairs. */
pl_span pl_write_pairs(pl_draft *out);

#endif
