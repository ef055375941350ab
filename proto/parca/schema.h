/* The messages of parca.proto, as data. They nest without bound, so no layout can describe them. */
#ifndef PL_PROTO_PARCA_SCHEMA_H
#define PL_PROTO_PARCA_SCHEMA_H

#include "proto/layout.h"

typedef enum pl_parca_kind {
    PL_PARCA_SCALAR,
    PL_PARCA_RESPONSE,
    PL_PARCA_GRAPH,
    PL_PARCA_ROOT,
    PL_PARCA_NODE,
    PL_PARCA_META,
    PL_PARCA_LOCATION,
    PL_PARCA_LINE,
    PL_PARCA_FUNCTION,
    PL_PARCA_MAPPING,
    PL_PARCA_KIND_COUNT,
} pl_parca_kind;

/* The field numbers that code names. */
enum {
    PL_RESPONSE_FIELD_GRAPH = 5,
    PL_RESPONSE_FIELD_PPROF = 6,
    PL_RESPONSE_FIELD_TOTAL = 9,
    PL_RESPONSE_FIELD_ARROW = 11,
    PL_RESPONSE_FIELD_ARROW_TABLE = 13,

    PL_GRAPH_FIELD_ROOT = 1,
    PL_GRAPH_FIELD_TOTAL = 2,
    PL_GRAPH_FIELD_UNIT = 3,
    PL_GRAPH_FIELD_HEIGHT = 4,
    PL_GRAPH_FIELD_STRINGS = 5,
    PL_GRAPH_FIELD_LOCATIONS = 6,
    PL_GRAPH_FIELD_MAPPINGS = 7,
    PL_GRAPH_FIELD_FUNCTIONS = 8,
    PL_GRAPH_FIELD_UNTRIMMED = 9,
    PL_GRAPH_FIELD_TRIMMED = 10,

    PL_NODE_FIELD_META = 1,

    PL_META_FIELD_LOCATION = 1,
    PL_META_FIELD_MAPPING = 2,
    PL_META_FIELD_FUNCTION = 3,
    PL_META_FIELD_LINE = 4,
    PL_META_FIELD_LOCATION_INDEX = 5,
    PL_META_FIELD_LINE_INDEX = 6,

    PL_LOCATION_FIELD_LINES = 6,

    PL_PARCA_NUMBERS = 15, /* all are below this */
};

/* The root has the fields of a node but its meta, each numbered one lower. Value 0 is the
 * cumulative one, and value 1 the difference. */
static inline unsigned pl_parca_value_field(pl_parca_kind kind, unsigned value)
{
    return (kind == PL_PARCA_ROOT ? 1 : 2) + value;
}

static inline unsigned pl_parca_children_field(pl_parca_kind kind)
{
    return kind == PL_PARCA_ROOT ? 3 : 4;
}

typedef struct pl_parca_member {
    const char *name;      /* NULL if the number is unknown */
    const char *json_name; /* where it differs */
    pl_scalar scalar;
    pl_parca_kind kind;
    pl_column column;   /* of an entry's cell. A string's has a member for its index, too: */
    uint8_t text_field; /* of that member, the number of the one that holds the text itself */
    bool is_repeated;
    bool is_opaque; /* an id, or a report that is not read: kept as written, in any JSON shape */
} pl_parca_member;

typedef struct pl_parca_message {
    const char *name;
    pl_parca_member members[PL_PARCA_NUMBERS];
} pl_parca_message;

extern const pl_parca_message pl_parca_schema[PL_PARCA_KIND_COUNT];

static inline const pl_parca_member *pl_parca_member_of(pl_parca_kind kind, uint64_t number)
{
    return &pl_parca_schema[kind].members[number < PL_PARCA_NUMBERS ? number : 0];
}

static inline pl_wire_type pl_parca_wire_type(const pl_parca_member *member)
{
    return member->kind || member->scalar >= PL_STRING ? PL_WIRE_BYTES : PL_WIRE_VARINT;
}

/* Whether it is a reference that is written as a number. */
static inline bool pl_parca_is_index(const pl_parca_member *member)
{
    return pl_columns[member->column].type == PL_CELL_REF && member->scalar == PL_UINT32;
}

/* The number of the member that a JSON key names, in either spelling; or 0. */
unsigned pl_parca_number_of_key(pl_parca_kind kind, pl_str key);

/* The dictionary tables of a graph, each after those that it refers to. */
typedef struct pl_parca_table {
    pl_table table;
    unsigned number;
} pl_parca_table;

extern const pl_parca_table pl_parca_tables[4];

#endif
