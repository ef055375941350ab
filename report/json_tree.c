#include "report/json_tree.h"

#include <inttypes.h>
#include <stdio.h>

pl_json pl_json_begin(void)
{
    cJSON *root = cJSON_CreateObject();
    return (pl_json){root, !root};
}

typedef struct line {
    pl_buffer *out;
    const char *text;
} line;

static void append_line(void *context)
{
    const line *printed = context;
    pl_append_format(printed->out, "%s\n", printed->text);
}

void pl_json_end(pl_json *json, pl_buffer *out)
{
    char *text = json->has_failed ? NULL : cJSON_PrintUnformatted(json->root);
    cJSON_Delete(json->root);
    pl_pool *pool = out->arena->pool;
    pl_outcome outcome =
        text ? pl_pool_try(pool, append_line, &(line){out, text}) : PL_OUT_OF_MEMORY;
    cJSON_free(text);
    if (outcome != PL_COMPLETED)
        pl_pool_fail(pool, outcome);
}

cJSON *pl_json_add(pl_json *json, cJSON *parent, const char *key, cJSON *item)
{
    if (parent && item &&
        (key ? cJSON_AddItemToObjectCS(parent, key, item) : cJSON_AddItemToArray(parent, item)))
        return item;
    cJSON_Delete(item);
    json->has_failed = true;
    return NULL;
}

void pl_json_text(pl_json *json, cJSON *parent, const char *key, const char *text)
{
    pl_json_add(json, parent, key, text ? cJSON_CreateStringReference(text) : cJSON_CreateNull());
}

cJSON *pl_json_object(pl_json *json, cJSON *parent, const char *key)
{
    return pl_json_add(json, parent, key, cJSON_CreateObject());
}

cJSON *pl_json_array(pl_json *json, cJSON *parent, const char *key)
{
    return pl_json_add(json, parent, key, cJSON_CreateArray());
}

void pl_json_count(pl_json *json, cJSON *parent, const char *key, uint64_t count)
{
    char digits[sizeof "18446744073709551615"];
    (void)snprintf(digits, sizeof digits, "%" PRIu64, count);
    pl_json_add(json, parent, key, cJSON_CreateRaw(digits));
}
