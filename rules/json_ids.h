/* Ids in OTLP/JSON that are written in base64. The model holds only the bytes that they stand for.
 */
#ifndef PL_RULES_JSON_IDS_H
#define PL_RULES_JSON_IDS_H

#include "base/base.h"

/* How many values of these keys, a list that ends with NULL, are strings other than hex. */
uint64_t pl_count_base64_ids(pl_str json, const char *const *keys);

#endif
