/* A layout says, as data, which column of the model each protobuf field holds. One decoder, one
 * encoder and one locator serve every layout. */
#ifndef PL_PROTO_LAYOUT_H
#define PL_PROTO_LAYOUT_H

#include "model/table.h"
#include "proto/wire.h"

typedef enum pl_field_kind {
    PL_FIELD_UNKNOWN,
    /* One varint, which is a cell of the message's row. The last one wins. */
    PL_FIELD_NUMBER,
    PL_FIELD_FLAG,
    PL_FIELD_REF,
    /* Repeated, each a new row of the column's table. Varints may be packed or not. */
    PL_FIELD_NUMBERS,
    PL_FIELD_REFS,
    PL_FIELD_TEXTS,
    PL_FIELD_MESSAGES,
    /* A new row too, but a second one replaces the first. */
    PL_FIELD_MESSAGE,
} pl_field_kind;

typedef struct pl_message pl_message;
typedef struct pl_decoder pl_decoder;

enum {
    PL_MOST_FIELDS = 32, /* field numbers are below this */
};

typedef struct pl_field {
    const char *name;
    pl_field_kind kind;
    pl_column column;          /* unless it is a message */
    pl_column list;            /* the span that holds its rows, unless they are a dictionary's */
    bool is_once;              /* coming again after a non-zero value, it starts another profile */
    const pl_message *message; /* if it is one */
} pl_field;

/* A message is a row of `table`. If `inlined` is set, it is also a row of that reference's target,
 * and its fields may belong to either. */
struct pl_message {
    const char *name;
    pl_table table;
    pl_column inlined;
    size_t field_count;
    const pl_field *fields; /* by number; field 0 is unknown */
    void (*decode)(pl_decoder *d, pl_str bytes);
};

typedef struct pl_layout {
    const pl_message *root;
    pl_convention conventions[PL_TABLE_COUNT];
} pl_layout;

PL_INLINE const pl_field *pl_field_of(const pl_message *message, uint64_t number)
{
    return &message->fields[number < message->field_count ? number : 0];
}

/* The table whose rows a field adds; PL_NO_TABLE for a single cell. */
PL_INLINE pl_table pl_field_table(const pl_field *field)
{
    if (field->kind < PL_FIELD_NUMBERS)
        return PL_NO_TABLE;
    return field->message ? field->message->table : pl_columns[field->column].table;
}

/* Whether a known field may have this wire type. */
PL_INLINE bool pl_field_takes(const pl_field *field, unsigned wire_type)
{
    if (wire_type == PL_WIRE_VARINT)
        return field->kind <= PL_FIELD_REFS;
    return wire_type == PL_WIRE_BYTES && field->kind >= PL_FIELD_NUMBERS;
}

/* The table that keeps a message's unknown fields. A row that is no more than a reference to its
 * inlined one leaves them to that, where the rest of the content is. */
static inline pl_table pl_unknown_owner(const pl_message *message)
{
    const pl_table_info *info = &pl_tables[message->table];
    bool is_bare_reference = message->inlined && info->first == info->last;
    return is_bare_reference ? pl_columns[message->inlined].target : message->table;
}

/* Whether the model has a row 0 in this table that the file does not. */
static inline bool pl_adds_row_zero(const pl_layout *layout, pl_table table)
{
    return pl_tables[table].is_dictionary && layout->conventions[table] != PL_BY_INDEX;
}

#endif
