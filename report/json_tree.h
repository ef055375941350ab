/* Building JSON with cJSON, without a test after every call.
 *
 * cJSON allocates with malloc(), so nothing may allocate from an arena between pl_json_begin() and
 * pl_json_end(): a failure there would leak the tree. */
#ifndef PL_REPORT_JSON_TREE_H
#define PL_REPORT_JSON_TREE_H

#include <cjson/cJSON.h>

#include "base/buffer.h"

typedef struct pl_json {
    cJSON *root; /* an object */
    bool has_failed;
} pl_json;

pl_json pl_json_begin(void);

/* Appends the tree to `out` as one line, and frees it. */
void pl_json_end(pl_json *json, pl_buffer *out);

/* Adds `item` to an object, or with a NULL key to an array, and returns it. Any of them may be the
 * NULL of a failed allocation. Keys and texts are borrowed until the end. */
cJSON *pl_json_add(pl_json *json, cJSON *parent, const char *key, cJSON *item);

/* NULL gives null. */
void pl_json_text(pl_json *json, cJSON *parent, const char *key, const char *text);

/* A new object or array, added to `parent`. */
cJSON *pl_json_object(pl_json *json, cJSON *parent, const char *key);
cJSON *pl_json_array(pl_json *json, cJSON *parent, const char *key);

/* Exact, where cJSON's own numbers are doubles. */
void pl_json_count(pl_json *json, cJSON *parent, const char *key, uint64_t count);

#endif
