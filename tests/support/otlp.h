/* OTLP payloads as upb messages, in any layout. */
#ifndef TESTS_SUPPORT_OTLP_H
#define TESTS_SUPPORT_OTLP_H

#include "support/message.h"

/* A layout is given by its minor number: 7 is 1.7. */
enum {
    OLDEST_LAYOUT = 3,
    OLDEST_WRITTEN_LAYOUT = 7,
    FIRST_WITH_BLANK_ROWS = 8, /* and with a stack table, and one type a profile */
    NEWEST_LAYOUT = 10,
};

/* Fields whose names differ between layouts. */
#define MAPPING_TABLE "mapping_table|mapping"
#define LOCATION_TABLE "location_table|location"
#define FUNCTION_TABLE "function_table|function"
#define SAMPLES "samples|sample"
#define VALUES "values|value"
#define LINES "lines|line"
#define LINK "link_index|link"
#define ATTRIBUTES "attribute_indices|attributes"
#define FUNCTION_NAME "name_strindex|name"
#define TIMESTAMPS "timestamps_unix_nano"

typedef struct otlp {
    int layout;
    message root;
} otlp;

/* A profile, and what it stands in. */
typedef struct otlp_profile {
    message resource; /* ResourceProfiles */
    message scope;    /* ScopeProfiles */
    message outer;    /* the container in 1.3, and otherwise the profile again */
    message profile;
    message tables; /* whichever message holds them */
} otlp_profile;

typedef struct otlp_profiles {
    size_t count;
    otlp_profile *at;
} otlp_profiles;

/* "1.7" for 7, and back. */
const char *layout_name(int layout);
int layout_named(const char *name);

otlp new_otlp(int layout);

/* Of plain binary bytes, which must decode. */
otlp parse_otlp(int layout, bytes payload);

otlp_profiles profiles_of(otlp payload);

/* The message that lists the locations of a sample's stack, and where in it. `list` has no fields
 * if the sample refers to no stack that exists. */
typedef struct otlp_stack {
    message list;
    const char *field;
    size_t start;
    size_t depth;
} otlp_stack;

otlp_stack stack_of(otlp_profile p, message sample);

#endif
