#include "rules/json_ids.h"

/* Takes all up to the end of the next string off `json`. Returns false if there is none. */
static bool take_string(pl_str *json, pl_str *content)
{
    const uint8_t *end = json->data + json->size;
    const uint8_t *quote = json->size > 0 ? memchr(json->data, '"', json->size) : NULL;
    for (const uint8_t *at = quote ? quote + 1 : end; at < end; at++) {
        if (*at == '"') {
            *content = pl_str_between(quote + 1, at);
            *json = pl_str_between(at + 1, end);
            return true;
        }
        at += *at == '\\' && at + 1 < end;
    }
    return false;
}

/* Whether what follows a string makes it the key of another string. */
static bool leads_to_string(pl_str rest)
{
    bool has_colon = false;
    size_t i = 0;
    for (; i < rest.size && (rest.data[i] <= ' ' || rest.data[i] == ':'); i++)
        has_colon |= rest.data[i] == ':';
    return has_colon && i < rest.size && rest.data[i] == '"';
}

uint64_t pl_count_base64_ids(pl_str json, const char *const *keys)
{
    uint64_t count = 0;
    for (pl_str key, id; take_string(&json, &key);)
        if (pl_str_ends_with(key, "d") && pl_str_is_one_of(key, keys) && leads_to_string(json) &&
            take_string(&json, &id))
            count += id.size > 0 && !pl_str_is_hex(id);
    return count;
}
