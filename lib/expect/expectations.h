/* A file of expectations, once it is read. docs/checks/expectations.md describes it. Nothing here
 * changes during a run, so threads may share it. */
#ifndef PL_LIB_EXPECT_EXPECTATIONS_H
#define PL_LIB_EXPECT_EXPECTATIONS_H

#include "lib/expect/share.h"

enum {
    PL_MOST_SECTIONS = 64, /* each has a bit of proflint_report_applied() */
    PL_MOST_EXPECTATIONS = 256,
    PL_MOST_PATTERNS = 32, /* of one stack */
};

typedef enum pl_expectation_kind {
    PL_EXPECT_TYPE,
    PL_EXPECT_TOTAL,
    PL_EXPECT_STACK,
    PL_EXPECT_LABEL,
    PL_EXPECT_SYMBOLIZED,
} pl_expectation_kind;

typedef struct pl_wanted_label {
    pl_str key;
    pl_str value; /* its data is NULL if any will do */
} pl_wanted_label;

/* Frames in order from the root, with any others between them. */
typedef struct pl_wanted_stack {
    const pl_str *patterns;
    size_t count;
    bool starts_at_root;
    bool ends_at_leaf;
} pl_wanted_stack;

/* Both ends count as inside. */
typedef struct pl_wanted_total {
    pl_sum min;
    pl_sum max;
    bool has_min;
    bool has_max;
} pl_wanted_total;

typedef struct pl_expectation {
    pl_expectation_kind kind;
    const char *place; /* in the file, such as "profiles[0].stacks[1]" */
    const char *name;  /* printable; or NULL */
    pl_str type;       /* "name" or "name/unit"; empty for the profile's default */
    pl_wanted_share share;
    pl_wanted_total total;
    pl_wanted_stack stack;
    pl_wanted_label label;
} pl_expectation;

/* Expectations, and the profiles that they are for. */
typedef struct pl_expect_section {
    const char *place;
    const char *audience; /* `type` and `labels` in words; "" if it is for every input */
    pl_str type;          /* that an input must have; or empty */
    PL_VECTOR(pl_wanted_label) labels; /* that a profile must have as a whole */
    PL_VECTOR(pl_expectation) list;
} pl_expect_section;

typedef struct pl_expectations {
    pl_pool pool;
    pl_arena arena;
    PL_VECTOR(pl_expect_section) sections; /* the top level, and then those of "profiles" */
} pl_expectations;

/* Only the top level can be. */
static inline bool pl_is_idle(const pl_expect_section *section)
{
    return section->list.count == 0 && !*section->audience;
}

/* Such as "env=prod"; printable. */
const char *pl_describe_label(pl_wanted_label label, pl_arena *arena);

/* Fills in the sections from JSON in UTF-8 or UTF-16. A fault leaves by pl_pool_fail() with
 * PL_READ_FAILED, having set `*error` to a message in the arena. */
void pl_read_expectations(pl_expectations *all, pl_str text, const char **error);

#endif
