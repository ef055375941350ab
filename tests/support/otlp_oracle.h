/* Reads and judges OTLP through upb alone. */
#ifndef TESTS_SUPPORT_OTLP_ORACLE_H
#define TESTS_SUPPORT_OTLP_ORACLE_H

#include "support/otlp.h"
#include "support/pprof_oracle.h"

/* Profiles differ in their types, so the meaning has one column, and a trace's first frame is its
 * "type/unit". NAMES and STACKS write frames as meaning_of() does; the labels of STACKS are a
 * sample's attributes and link. EVERYTHING adds timestamps, every other field of a sample's
 * resource, scope, profile, locations and mappings, and unknown fields.
 *
 * A reference that leads nowhere counts as unset, or as one frame "?". */
meaning otlp_meaning(otlp payload, detail level);

/* A pprof's meaning in that form. */
meaning by_type(const meaning *columns);

/* The traces of one type, or of all for NULL, told apart by their frames alone. */
meaning stacks_of(const meaning *m, const char *type);

/* Why the payload breaks its layout's rules for references and tables; NULL if it does not. */
const char *why_otlp_is_broken(otlp payload);

#endif
