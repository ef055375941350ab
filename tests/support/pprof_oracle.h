/* Reads and judges a pprof through upb alone. */
#ifndef TESTS_SUPPORT_PPROF_ORACLE_H
#define TESTS_SUPPORT_PPROF_ORACLE_H

#include "support/meaning.h"
#include "support/pprof.h"

/* How much tells two traces apart. Each level adds to the one before. */
typedef enum detail {
    NAMES,      /* function names */
    STACKS,     /* addresses, files, lines and labels */
    EVERYTHING, /* mappings, and unknown fields wherever they are */
} detail;

/* A frame with no function, or with "[unknown]", is "?". A reference that leads nowhere counts as
 * unset, and of rows that share an id the last counts. */
meaning meaning_of(Profile *profile, detail level);

/* Why pprof's decoder, its CheckValid or the tool would refuse the profile; NULL if none would. A
 * dangling mapping id, which they let through, is refused too. */
const char *why_refused(Profile *profile);

/* Parses plain or gzipped bytes, and fails the test unless they conform. */
Profile *parse_conforming(bytes input);

#endif
