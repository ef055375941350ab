/* A dataset under construction, in any dialect. It owns a copy of all that it is given. */
#ifndef PL_TRANSFORM_DRAFT_H
#define PL_TRANSFORM_DRAFT_H

#include "base/buffer.h"
#include "base/numbering.h"
#include "transform/convert.h"

/* Interned bytes; 0 is the empty word. A word enters the string table only once a cell needs it. */
typedef uint32_t pl_word;

typedef struct pl_word_state {
    pl_ref string;
    bool is_comment;
    bool is_bare_key; /* see PL_KEY_BARE_LABELS */
    /* As a key: the last pass over a list that met it, and where. */
    uint64_t pass;
    uint32_t position;
    /* As a key, where it has one unit for all its attributes. */
    pl_word unit;
    bool has_unit_settled;
} pl_word_state;

/* A label or attribute, in no dialect, and interned. See transform/tags.h. */
typedef struct pl_tag {
    pl_word key;
    pl_word unit;
    pl_word value; /* the string itself, or else a canonical AnyValue */
    bool is_string;
    bool is_spent; /* its comments have been taken */
    uint32_t number;
    uint64_t pass;
    pl_span rows; /* of the attribute table, once it is there */
} pl_tag;

typedef PL_VECTOR(pl_tag *) pl_tags;

typedef struct pl_draft {
    pl_dataset *data;
    pl_arena *arena;
    pl_omissions *omissions;
    bool merges; /* equal functions, mappings and locations become one */

    pl_numbering words;
    PL_VECTOR(pl_word_state) word_states;
    pl_ref second_blank; /* an empty string that is not string 0 */
    pl_numbering tag_numbers;
    pl_tags tags;
    pl_numbering repeats; /* lists of tags with one key */
    pl_tags arrays;       /* what each of those became */
    pl_numbering rows[PL_TABLE_COUNT];
    PL_VECTOR(pl_span) stacks; /* by their number in `rows`, less one */

    /* Working space, which any call may use unless it says otherwise. */
    pl_tags list; /* the attributes of the row in hand */
    PL_VECTOR(pl_word) comments;
    PL_VECTOR(uint32_t) numbers;
    pl_buffer bytes;
    pl_buffer inlined;
    uint64_t pass;
} pl_draft;

/* With the blank row 0 of each dictionary table. */
pl_draft *pl_new_draft(const pl_dialect *dialect, bool merges, pl_omissions *omissions,
                       pl_arena *arena);

static inline uint32_t pl_add_row(pl_draft *out, pl_table table)
{
    return pl_extend_table(out->data, table, 1).start;
}

/* The rows that a table has gained since it had `start`. */
static inline pl_span pl_rows_since(const pl_draft *out, pl_table table, uint32_t start)
{
    return (pl_span){start, pl_row_count(out->data, table) - start};
}

/* The last row of a table; or, if the draft merges, an equal earlier one in its stead. The row's
 * lists must be the last of their tables, and it may hold no text. */
pl_ref pl_settle_row(pl_draft *out, pl_table table);

pl_word pl_word_of(pl_draft *out, pl_str text);

static inline pl_str pl_word_text(const pl_draft *out, pl_word word)
{
    return word ? pl_numbered(&out->words, word) : (pl_str){0};
}

/* Valid until the next new word. */
static inline pl_word_state *pl_state_of(const pl_draft *out, pl_word word)
{
    return &out->word_states.items[word];
}

pl_ref pl_string_of(pl_draft *out, pl_word word);

/* A reference to an empty string that is not PL_UNSET. */
pl_ref pl_second_blank(pl_draft *out);

/* A copy for a text cell. An empty one stays NULL, so that it is not written. */
pl_str pl_keep_text(pl_draft *out, pl_str text);

/* `bytes`, emptied. */
static inline pl_buffer *pl_fresh_bytes(pl_draft *out)
{
    out->bytes.size = 0;
    return &out->bytes;
}

#endif
