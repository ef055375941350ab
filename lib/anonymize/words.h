/* The only text that an anonymized file may have from its original. */
#ifndef PL_LIB_ANONYMIZE_WORDS_H
#define PL_LIB_ANONYMIZE_WORDS_H

#include "base/base.h"

/* Each list ends with NULL. */

/* Sample types, units, keys and the like, that rules and backends go by. */
extern const char *const pl_known_words[];

/* What they go by in a type or key that they do not know. */
extern const char *const pl_known_prefixes[];

/* Keys whose values come from such a vocabulary, rather than from the profiled program. */
extern const char *const pl_keys_of_words[];

/* Of HTTP, forms and JSON, in lower case. They are kept in any case, in those places alone. */
extern const char *const pl_protocol_words[];

/* How the paths of the upload routes end. */
extern const char *const pl_route_paths[];

bool pl_is_protocol_word(pl_str text);

#endif
