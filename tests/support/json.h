/* JSON in the current scope. */
#ifndef TESTS_SUPPORT_JSON_H
#define TESTS_SUPPORT_JSON_H

#include <cjson/cJSON.h>

/* Each fails the test unless what it is asked for is there. */
const cJSON *parse_json(const char *text);
const cJSON *member(const cJSON *object, const char *key);
const char *member_text(const cJSON *object, const char *key);

#endif
