/* OTLP's AnyValue. The model keeps one as its wire bytes, since it can nest and is seldom looked
 * into. From layout 1.10 it may hold string indices. Those are listed beside it as references, in
 * the order in which they occur, and the numbers in the bytes then no longer count. */
#ifndef PL_MODEL_ANY_VALUE_H
#define PL_MODEL_ANY_VALUE_H

#include "base/wire_out.h"
#include "model/dataset.h"

/* These are the field numbers too. */
typedef enum pl_any_kind {
    PL_ANY_NOTHING,
    PL_ANY_STRING,
    PL_ANY_BOOL,
    PL_ANY_INT,
    PL_ANY_DOUBLE,
    PL_ANY_ARRAY, /* its content has an AnyValue in each field PL_ANY_ITEM */
    PL_ANY_PAIRS, /* its content has a KeyValue in each field PL_ANY_ITEM */
    PL_ANY_BYTES,
    PL_ANY_STRING_INDEX,
} pl_any_kind;

enum {
    PL_ANY_ITEM = 1,
    /* The fields of a KeyValue. */
    PL_PAIR_FIELD_KEY = 1,
    PL_PAIR_FIELD_VALUE = 2,
    PL_PAIR_FIELD_KEY_INDEX = 3,
    PL_DEEPEST_VALUE = 256, /* whatever the options say */
};

typedef struct pl_any {
    pl_any_kind kind;
    uint64_t number; /* a bool, an int, an index, or the bits of a double */
    pl_str content;  /* of the other kinds */
} pl_any;

/* The outermost level of a value. Of several members, the last wins. */
pl_any pl_parse_any(pl_str value);

/* A value with the references that go with it. */
typedef struct pl_value {
    pl_str bytes;
    pl_span embedded;
} pl_value;

/* As pl_parse_any(), but a string index comes back as its string. */
pl_any pl_resolve_any(const pl_dataset *data, pl_value value);

/* Empty unless it is a string. */
static inline pl_str pl_any_string(pl_any any)
{
    return any.kind == PL_ANY_STRING ? any.content : (pl_str){0};
}

static inline pl_str pl_string_value(const pl_dataset *data, pl_value value)
{
    return pl_any_string(pl_resolve_any(data, value));
}

/* What a walk calls, in order of occurrence and at any depth. Each may be NULL. */
typedef struct pl_any_visitor {
    /* For each inline string and key; returns the text to write. */
    pl_str (*text)(void *context, pl_str text);
    /* For each string index. It may change the number, or return true and a text to write inline.
     */
    bool (*index)(void *context, uint64_t *number, pl_str *text);
    /* For each list of KeyValues, before its items. */
    void (*pairs)(void *context, pl_str content);
    void *context;
    size_t max_nesting; /* 0 for PL_DEEPEST_VALUE */
} pl_any_visitor;

typedef enum pl_any_status {
    PL_ANY_SOUND,
    PL_ANY_MALFORMED,
    PL_ANY_TOO_DEEP,
} pl_any_status;

/* Walks a value and, unless `out` is NULL, appends it as the visitor would have it. Unknown fields
 * are kept. It stops at a fault. */
pl_any_status pl_walk_any(pl_str value, const pl_any_visitor *visitor, pl_buffer *out);

/* Appends a value with its string indices as they now are or, with `is_inline`, as strings. */
void pl_append_value(pl_buffer *out, const pl_dataset *data, pl_value value, bool is_inline);

#endif
