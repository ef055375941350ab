/* A response as the list of its fields, in the order of the file. Both encodings are parsed into
 * it, and the model, the paths, the dump and what a repair leaves as it was all come from it.
 * A message is followed by its own fields, so no walk needs to recurse. */
#ifndef PL_PROTO_PARCA_FIELDS_H
#define PL_PROTO_PARCA_FIELDS_H

#include "proto/json/scalar.h"
#include "proto/parca/schema.h"

/* The position of a field that is not there. It may be read: it holds nothing, and 0. */
#define PL_PARCA_ABSENT 0U

/* The position of the outermost message. */
#define PL_PARCA_TOP 1U

typedef struct pl_parca_field {
    union {
        uint64_t value;
        const uint8_t *bytes;
    };
    uint32_t size;   /* of `bytes` */
    uint32_t offset; /* of its tag, key or array element */
    uint32_t parent;
    uint32_t end;   /* the position after all that is inside it */
    uint32_t index; /* among the items of its list */
    uint8_t owner;  /* the pl_parca_kind of its parent */
    uint8_t kind;   /* its own */
    uint8_t number; /* 0 if it is unknown */
    /* It is unknown, opaque, or JSON's null or []. `bytes` is all of it, with the tag or key. */
    bool is_verbatim;
} pl_parca_field;

typedef struct pl_parca_fields {
    pl_parca_field *items;
    size_t count;
    size_t capacity;
    pl_arena *arena;
    pl_str source;
    size_t size_read; /* less than that of the source, where damage ended the parsing */
    bool is_json;
    bool is_snake_case;
    uint32_t old_member; /* the first that only the shape of 2021 has */

    /* While parsing. */
    uint32_t open;            /* the innermost message that has not ended */
    PL_VECTOR(uint16_t) seen; /* for each open one, a bit for each number of a message in it */
} pl_parca_fields;

/* Loops over the fields of a message. */
#define PL_EACH_PARCA_FIELD(at, fields, message)                           \
    for (uint32_t at = (message) + 1; (at) < (fields)->items[message].end; \
         (at) = (fields)->items[at].end)

static inline const pl_parca_member *pl_parca_member_at(const pl_parca_fields *fields, uint32_t at)
{
    return pl_parca_member_of(fields->items[at].owner, fields->items[at].number);
}

/* Whether a field is that member, and has content. */
static inline bool pl_parca_is(const pl_parca_fields *fields, uint32_t at, unsigned number)
{
    return fields->items[at].number == number && !fields->items[at].is_verbatim;
}

static inline pl_str pl_parca_bytes_at(const pl_parca_fields *fields, uint32_t at)
{
    const pl_parca_field *field = &fields->items[at];
    return field->size > 0 ? (pl_str){field->bytes, field->size} : (pl_str){0};
}

/* The last occurrence of a member in a message, or PL_PARCA_ABSENT. */
uint32_t pl_parca_find(const pl_parca_fields *fields, uint32_t message, unsigned number);

static inline uint64_t pl_parca_number(const pl_parca_fields *fields, uint32_t message,
                                       unsigned number)
{
    return fields->items[pl_parca_find(fields, message, number)].value;
}

static inline pl_str pl_parca_text(const pl_parca_fields *fields, uint32_t message, unsigned number)
{
    return pl_parca_bytes_at(fields, pl_parca_find(fields, message, number));
}

/* Where a field is. The path of a very deep one has "..." for its outer nodes. */
pl_position pl_parca_position(const pl_parca_fields *fields, uint32_t at, pl_arena *arena);

/* ---- Parsing. Faults are noted as the document's damage. ---- */

void pl_parse_parca_wire(pl_parca_fields *fields, pl_parca_kind top, pl_document *document);
void pl_parse_parca_json(pl_parca_fields *fields, pl_parca_kind top, pl_document *document);

/* Opens the outermost message of the document's payload. `fields` is all zeros, with an arena. */
void pl_parca_begin(pl_parca_fields *fields, pl_parca_kind top, const pl_document *document);

/* These add a field to the open message. A message is then the open one, until it is closed. */
void pl_parca_add_scalar(pl_parca_fields *fields, unsigned number, size_t offset,
                         pl_json_scalar value);
void pl_parca_add_verbatim(pl_parca_fields *fields, unsigned number, pl_str whole,
                           pl_document *document);
void pl_parca_open(pl_parca_fields *fields, unsigned number, size_t offset, pl_document *document);
void pl_parca_close(pl_parca_fields *fields);

/* Closes whatever is still open. */
void pl_parca_end(pl_parca_fields *fields, size_t size_read);

static inline pl_parca_kind pl_parca_open_kind(const pl_parca_fields *fields)
{
    return fields->items[fields->open].kind;
}

#endif
