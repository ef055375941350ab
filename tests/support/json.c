#include "support/json.h"

#include "support/test.h"

static void delete_json(void *json)
{
    cJSON_Delete(json);
}

const cJSON *parse_json(const char *text)
{
    cJSON *json = cJSON_ParseWithOpts(text, NULL, true);
    EXPECT(json, "this is not JSON: %s", text);
    return release_with_scope(json, delete_json);
}

const cJSON *member(const cJSON *object, const char *key)
{
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, key);
    EXPECT(value, "the object has no \"%s\"", key);
    return value;
}

const char *member_text(const cJSON *object, const char *key)
{
    const cJSON *value = member(object, key);
    EXPECT(cJSON_IsString(value), "\"%s\" is not a string", key);
    return value->valuestring;
}
