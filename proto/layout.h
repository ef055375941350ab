/* A layout says, as data, which column of the model each protobuf field holds. One decoder, one
 * encoder, one locator and one JSON transcoder serve every layout. */
#ifndef PL_PROTO_LAYOUT_H
#define PL_PROTO_LAYOUT_H

#include "base/wire.h"
#include "model/document.h"

typedef enum pl_field_kind {
    PL_FIELD_UNKNOWN,

    /* One cell of the message's row. The last occurrence wins. */
    PL_FIELD_NUMBER,
    PL_FIELD_FLAG,
    PL_FIELD_REF,
    PL_FIELD_OPTIONAL_REF, /* by position, and unset if it is left out */
    PL_FIELD_SLICE_START,  /* the two halves of PL_STACK_SLICE */
    PL_FIELD_SLICE_LENGTH,
    PL_FIELD_FIXED,
    PL_FIELD_TEXT,  /* a string or bytes */
    PL_FIELD_VALUE, /* an AnyValue, kept as bytes; `list` takes its string indices */
    PL_FIELD_PART,  /* a message that goes on with the row of its table; the cell says it came */

    /* Repeated, each a new row of the column's table. Numbers may be packed or not. */
    PL_FIELD_NUMBERS,
    PL_FIELD_REFS,
    PL_FIELD_FIXEDS,
    PL_FIELD_TEXTS, /* strings, or messages that are kept as bytes */
    PL_FIELD_MESSAGES,
    /* Each is a dataset of its own, and the cell counts them. */
    PL_FIELD_DATASETS,
    /* A new row too, but it comes once. */
    PL_FIELD_MESSAGE,
} pl_field_kind;

/* A field's type in the schema, where the wire does not tell. JSON needs it. */
typedef enum pl_scalar {
    PL_INT64,
    PL_UINT64,
    PL_INT32,
    PL_UINT32,
    PL_BOOL,
    PL_DOUBLE,
    PL_TEMPORALITY,   /* the enum AggregationTemporality */
    PL_BUILD_ID_KIND, /* the enum BuildIdKind */
    PL_STRING,
    PL_BYTES,
    PL_ID, /* bytes that are hex in JSON */
} pl_scalar;

typedef struct pl_message pl_message;
typedef struct pl_decoder pl_decoder;

enum {
    PL_MOST_FIELDS = 32, /* field numbers are below this */
};

typedef struct pl_field {
    const char *name;
    pl_field_kind kind;
    pl_scalar scalar;          /* unless it has a message */
    pl_column column;          /* unless it is a message with a table */
    pl_column list;            /* the span that holds its rows, unless they are a dictionary's */
    bool is_once;              /* coming again after a non-zero value, it starts another profile */
    const pl_message *message; /* if it is one */
} pl_field;

/* A message is a row of `table`. If `inlined` is set, it is also a row of that reference's target,
 * and its fields may belong to either. One that is kept as bytes has PL_NO_TABLE, no decoder, and
 * fields without columns. */
struct pl_message {
    const char *name;
    pl_table table;
    pl_column inlined;
    bool is_part; /* see PL_FIELD_PART */
    size_t field_count;
    const pl_field *fields; /* by number; field 0 is unknown */
    void (*decode)(pl_decoder *d, pl_str bytes);
};

typedef struct pl_layout {
    const char *name; /* NULL if the format has but one */
    const pl_message *root;
    pl_file_format format;
    unsigned customs;
    const pl_convention *conventions; /* for each table */
} pl_layout;

/* The layout's conventions, and the columns that its fields hold. */
const pl_dialect *pl_dialect_of(const pl_layout *layout, pl_arena *arena);

PL_INLINE const pl_field *pl_field_of(const pl_message *message, uint64_t number)
{
    return &message->fields[number < message->field_count ? number : 0];
}

PL_INLINE bool pl_is_repeated(const pl_field *field)
{
    return field->kind >= PL_FIELD_NUMBERS && field->kind != PL_FIELD_MESSAGE;
}

/* Whether it is repeated numbers, which may be packed. */
PL_INLINE bool pl_is_run(const pl_field *field)
{
    return field->kind >= PL_FIELD_NUMBERS && field->kind <= PL_FIELD_FIXEDS;
}

/* Whether it is a message that is decoded, rather than kept as bytes. */
PL_INLINE bool pl_is_decoded(const pl_field *field)
{
    return field->kind == PL_FIELD_PART || field->kind >= PL_FIELD_MESSAGES;
}

/* The table whose rows a field adds; PL_NO_TABLE for a single cell. */
PL_INLINE pl_table pl_field_table(const pl_field *field)
{
    if (field->kind < PL_FIELD_NUMBERS)
        return PL_NO_TABLE;
    return pl_is_decoded(field) ? field->message->table : pl_columns[field->column].table;
}

/* Whether a known field may have this wire type. */
PL_INLINE bool pl_field_takes(const pl_field *field, unsigned wire_type)
{
    if (wire_type == PL_WIRE_BYTES)
        return field->kind >= PL_FIELD_TEXT;
    if (wire_type == PL_WIRE_FIXED64)
        return field->kind == PL_FIELD_FIXED || field->kind == PL_FIELD_FIXEDS;
    return wire_type == PL_WIRE_VARINT &&
           (field->kind < PL_FIELD_FIXED || field->kind == PL_FIELD_NUMBERS ||
            field->kind == PL_FIELD_REFS);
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
