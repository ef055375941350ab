#include "cli/config_values.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/words.h"

bool is_same_key(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "_-");
        b += strspn(b, "_-");
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return *a == *b;
    }
}

exit_code refuse_key(const reader *file, const char *what, const char *key, const char *const *keys,
                     size_t count)
{
    char *plain = require(calloc(2 * strlen(key) + 1, 1));
    char *end = plain;
    for (const unsigned char *c = (const unsigned char *)key; *c; c++) {
        if (isupper(*c) && end > plain && islower(c[-1]))
            *end++ = '_';
        *end++ = (char)(*c == '-' ? '_' : tolower(*c));
    }
    char *all = format_text("; the %ss are ", what);
    for (size_t i = 0; i < count; i++)
        extend_text(&all, i == 0 ? "" : ", ", keys[i]);
    char *advice = suggest(plain, keys, count, "", all);
    free(all);
    complain("%s: there is no %s \"%s\"%s", file->path, what, key, advice);
    free(advice);
    free(plain);
    return EXIT_TROUBLE;
}

bool is_same_text(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

exit_code refuse_type(const reader *file, const cJSON *value, const char *wanted)
{
    const char *found = cJSON_IsString(value)   ? "a string"
                        : cJSON_IsNumber(value) ? "a number"
                        : cJSON_IsArray(value)  ? "a list"
                        : cJSON_IsObject(value) ? "an object"
                        : cJSON_IsTrue(value)   ? "true"
                        : cJSON_IsFalse(value)  ? "false"
                                                : "null";
    return complain("%s must be %s, not %s", file->from.name, wanted, found);
}

exit_code read_object(reader *file, const cJSON *object, member_reader *read_member,
                      bool (*is_same)(const char *, const char *))
{
    if (!cJSON_IsObject(object))
        return refuse_type(file, object, "an object");
    const char *outer = file->from.name;
    exit_code code = EXIT_CLEAN;
    for (const cJSON *member = object->child; member && !code; member = member->next) {
        char *name = format_text("%s: %s", outer, member->string);
        file->from.name = name;
        const cJSON *first = object->child;
        while (!is_same(first->string, member->string))
            first = first->next;
        if (first != member)
            code = complain("%s is given twice", name);
        else if (!cJSON_IsNull(member))
            code = read_member(file, member);
        free(name);
    }
    file->from.name = outer;
    return code;
}

const cJSON *first_item(const cJSON *list)
{
    return list && cJSON_IsArray(list) ? list->child : list;
}

const cJSON *next_item(const cJSON *list, const cJSON *item)
{
    return item == list ? NULL : item->next;
}

static exit_code read_string(reader *file, const option *row, const cJSON *value,
                             const char *wanted)
{
    if (!cJSON_IsString(value))
        return refuse_type(file, value, wanted);
    if (!*value->valuestring)
        return complain("%s must not be empty", file->from.name);
    return add_setting(file->list, row, value->valuestring, file->from);
}

exit_code read_strings(reader *file, const option *row, const cJSON *list)
{
    /* An override's list replaces the others, even with nothing. */
    if (!first_item(list) && row->kind == NAME_LIST && file->from.layer >= FROM_OVERRIDE)
        return add_setting(file->list, row, NULL, file->from);
    exit_code code = EXIT_CLEAN;
    for (const cJSON *item = first_item(list); item && !code; item = next_item(list, item))
        code = read_string(file, row, item, "a list of strings");
    return code;
}

static exit_code read_number(reader *file, const option *row, const cJSON *value)
{
    if (!cJSON_IsNumber(value))
        return read_string(file, row, value,
                           row->kind == SIZE       ? "a size"
                           : row->kind == DURATION ? "a time"
                           : row->kind == ADDRESS  ? "a string"
                                                   : "a number");
    char *text = format_text("%.15g", value->valuedouble);
    exit_code code = add_setting(file->list, row, text, file->from);
    free(text);
    return code;
}

static exit_code read_severity(reader *file, const cJSON *member)
{
    if (!cJSON_IsString(member))
        return refuse_type(file, member, "\"error\", \"warning\" or \"note\"");
    char *pair = format_text("%s=%s", member->string, member->valuestring);
    exit_code code = add_setting(file->list, row_of(SEVERITY), pair, file->from);
    free(pair);
    return code;
}

bool can_be_overridden(const option *row)
{
    switch (row->id) {
    case MODE:
    case MEND_WARNINGS:
    case FAIL_CLOSED:
    case MAX_BODY:
        return true;
    case BASELINE:
    case REFERENCE:
        return false;
    default:
        return is_taken_by(row, GATE) && row->commands != GATE;
    }
}

exit_code read_option(reader *file, const option *row, const cJSON *value)
{
    if (file->from.layer >= FROM_OVERRIDE && !can_be_overridden(row))
        return complain("%s cannot be set for a tenant or a service", file->from.name);
    if (file->is_set[row->id])
        return complain("%s is given twice", file->from.name);
    file->is_set[row->id] = true;

    if (row->id == BINARY || row->id == KAFKA_OPTION)
        return read_strings(file, row, value);
    switch (row->kind) {
    case NOTHING:
        if (!cJSON_IsBool(value))
            return refuse_type(file, value, "true or false");
        return add_setting(file->list, row, cJSON_IsTrue(value) ? "" : NULL, file->from);
    case COUNT:
    case SIZE:
    case PERCENT:
    case DURATION:
    case ADDRESS:
        return read_number(file, row, value);
    case SEVERITY_LIST:
        return read_object(file, value, read_severity, is_same_text);
    case NAME_LIST:
    case RULE_LIST:
    case GLOB:
        return read_strings(file, row, value);
    default:
        return read_string(file, row, value, "a string");
    }
}

static exit_code read_target_limit(reader *file, const cJSON *member)
{
    if (!cJSON_IsNumber(member) && !cJSON_IsString(member))
        return refuse_type(file, member, "a number or a size");
    char *pair = format_text("%s%s%s=", file->target ? file->target : "", file->target ? "." : "",
                             member->string);
    char *value = cJSON_IsNumber(member) ? format_text("%.17g", member->valuedouble)
                                         : copy_text(member->valuestring);
    extend_text(&pair, "", value);
    exit_code code = add_setting(file->list, row_of(TARGET_LIMIT), pair, file->from);
    free(value);
    free(pair);
    return code;
}

static exit_code read_limits_of_target(reader *file, const cJSON *object)
{
    file->target = object->string;
    exit_code code = read_object(file, object, read_target_limit, is_same_text);
    file->target = NULL;
    return code;
}

static exit_code read_limit(reader *file, const cJSON *member)
{
    if (strchr(member->string, '.'))
        return read_target_limit(file, member);
    const char *keys[OPTION_COUNT];
    size_t count = 0;
    for (const option *row = options; row->name; row++) {
        if (!row->key)
            continue;
        if (row->topic == OF_TIMEOUTS && is_same_key(row->key, member->string))
            return read_option(file, row, member);
        if (row->topic != OF_LIMITS)
            continue;
        if (is_same_key(row->key, member->string) ||
            is_same_key(row->key + strlen("max_"), member->string))
            return read_option(file, row, member);
        keys[count++] = row->key;
    }
    if (cJSON_IsObject(member))
        return read_limits_of_target(file, member);
    return refuse_key(file, "limit", member->string, keys, count);
}

exit_code read_limits(reader *file, const cJSON *object)
{
    return read_object(file, object, read_limit, is_same_key);
}

bool names_option(const char *key, const option *row)
{
    return row->key && (is_same_key(row->key, key) || is_same_key(row->name, key));
}
