/* Legacy profiles: seeded ones of every kind that pprof reads, and the check against the tool. */
#ifndef TESTS_SUPPORT_LEGACY_H
#define TESTS_SUPPORT_LEGACY_H

#include "support/random.h"
#include "support/run.h"

typedef struct legacy_file {
    bytes content;
    bool is_text;
    /* Of a text whose rows are one a line, which has at least one; otherwise 0. */
    size_t first_row_offset;
} legacy_file;

legacy_file generate_legacy(dice *d);

/* The conversion to pprof. `options` may be NULL. */
proflint_report *convert_to_pprof(const proflint_options *options, bytes input);

/* The real pprof lists the file and its conversion alike.
 * Without the tool this does nothing. */
void expect_read_as_by_pprof(bytes file);

#endif
