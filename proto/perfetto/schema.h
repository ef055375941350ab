/* The part of Perfetto's schema that bears on profiles, as data and as field numbers. */
#ifndef PL_PROTO_PERFETTO_SCHEMA_H
#define PL_PROTO_PERFETTO_SCHEMA_H

#include "proto/perfetto/fields.h"

/* Each has its own ids, on each sequence. */
typedef enum pl_interned_table {
    PL_NOT_INTERNED,
    PL_INTERNED_NAMES,
    PL_INTERNED_BUILD_IDS,
    PL_INTERNED_PATHS,
    PL_INTERNED_SOURCES,
    PL_INTERNED_STRINGS, /* Android 10 has one table for the four above */
    PL_INTERNED_MAPPINGS,
    PL_INTERNED_FRAMES,
    PL_INTERNED_CALLSTACKS,
    PL_INTERNED_TABLE_COUNT,
} pl_interned_table;

typedef enum pl_trace_type {
    PL_TYPE_UNLISTED,
    PL_TYPE_UNREAD, /* known only by name */
    PL_TYPE_NUMBER,
    PL_TYPE_SIGNED,
    PL_TYPE_ADDRESS,
    PL_TYPE_BYTES,
    PL_TYPE_MESSAGE,
} pl_trace_type;

typedef struct pl_trace_message pl_trace_message;

typedef struct pl_trace_field {
    const char *name;
    pl_trace_type type;
    bool is_repeated;
    pl_interned_table table; /* that a number refers to, or a message is an entry of */
    const pl_trace_message *message;
} pl_trace_field;

struct pl_trace_message {
    const pl_trace_field *fields; /* by number */
    size_t count;
};

extern const pl_trace_message pl_trace_packet;

const pl_trace_field *pl_trace_field_of(const pl_trace_message *message, uint64_t number);

bool pl_trace_field_takes(const pl_trace_field *field, unsigned wire_type);

typedef struct pl_trace_flaw {
    const uint8_t *at; /* NULL if there is none */
    const char *field; /* NULL if it is unlisted, or its tag cannot be read */
    const char *what;
    bool is_outermost; /* the message itself cannot be followed past it */
} pl_trace_flaw;

/* The first field, at any depth that the schema describes, that is malformed or has a wrong type.
 */
pl_trace_flaw pl_find_trace_flaw(const pl_trace_message *message, pl_str bytes);

/* clang-format off */
enum {
    PL_TRACE_PACKET = 1,

    PL_PACKET_FTRACE = 1, PL_PACKET_PROCESS_TREE = 2, PL_PACKET_UID = 3, PL_PACKET_CLOCKS = 6,
    PL_PACKET_TIME = 8, PL_PACKET_SEQUENCE = 10, PL_PACKET_INTERNED = 12, PL_PACKET_FLAGS = 13,
    PL_PACKET_MARKER = 36, PL_PACKET_PROFILE = 37, PL_PACKET_CLEARED = 41, PL_PACKET_DROPPED = 42,
    PL_PACKET_PROCESS = 43, PL_PACKET_THREAD = 44, PL_PACKET_DEFLATED = 50,
    PL_PACKET_STREAMING = 54, PL_PACKET_HEAP_GRAPH = 56, PL_PACKET_CLOCK = 58,
    PL_PACKET_DEFAULTS = 59, PL_PACKET_TRACK = 60, PL_PACKET_SYMBOLS = 61,
    PL_PACKET_DEOBFUSCATION = 64, PL_PACKET_PERF = 66, PL_PACKET_ZSTD = 133,
    PL_PACKET_STACK_SAMPLE = 135,

    PL_FLAG_CLEARED = 1, PL_FLAG_NEEDS_STATE = 2,

    PL_ENTRY_ID = 1, PL_ENTRY_TEXT = 2,
    PL_MAP_BUILD_ID = 2, PL_MAP_PATH = 7,
    PL_SITE_NAME = 2, PL_SITE_MAPPING = 3, PL_SITE_ADDRESS = 4, PL_SITE_SOURCE = 5,
    PL_SITE_LINE = 6,
    PL_CALLSTACK_FRAMES = 2,
    PL_PROFILE_DUMPS = 5, PL_PROFILE_CONTINUED = 6, PL_PROFILE_INDEX = 7,
};
/* clang-format on */

#endif
