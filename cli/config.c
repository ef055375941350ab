#include "config.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "json_file.h"
#include "paths.h"
#include "words.h"

#define FILE_NAME ".proflint.json"

enum {
    NEWEST_VERSION = 1,
};

typedef struct reader {
    const char *path;
    settings *list;
    source from;        /* of the value in hand */
    const char *target; /* whose limits are in hand, or NULL */
    bool is_set[OPTION_COUNT];
} reader;

typedef exit_code member_reader(reader *file, const cJSON *member);

static char *find_config(void)
{
    char *folder = absolute_path(".");
    extend_text(&folder, "", strcmp(folder, "/") == 0 ? "" : "/");
    char *found = NULL;
    for (size_t depth = 0; *folder && !found; depth++) {
        char *path = join_path(depth == 0 ? "" : folder, FILE_NAME);
        struct stat status;
        if (lstat(path, &status) == 0)
            found = path;
        else
            free(path);
        folder[strlen(folder) - 1] = '\0';
        folder[folder_length(folder)] = '\0';
    }
    free(folder);
    return found;
}

/* fail_on, fail-on and failOn are one key. */
static bool is_same_key(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "_-");
        b += strspn(b, "_-");
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return *a == *b;
    }
}

/* Complains of a key that is none of `keys`, and suggests one however it was spelled, or else
 * lists them. */
static exit_code refuse_key(const reader *file, const char *what, const char *key,
                            const char *const *keys, size_t count)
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

static bool is_same_text(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static exit_code refuse_type(const reader *file, const cJSON *value, const char *wanted)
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

/* Reads each member of an object, with its key added to the name that complaints give. A null is
 * as good as left out. */
static exit_code read_object(reader *file, const cJSON *object, member_reader *read_member,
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

/* A lone string stands for a list of one. */
static const cJSON *first_item(const cJSON *list)
{
    return list && cJSON_IsArray(list) ? list->child : list;
}

static const cJSON *next_item(const cJSON *list, const cJSON *item)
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

static exit_code read_strings(reader *file, const option *row, const cJSON *list)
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

static bool can_be_overridden(const option *row)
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

static exit_code read_option(reader *file, const option *row, const cJSON *value)
{
    if (file->from.layer >= FROM_OVERRIDE && !can_be_overridden(row))
        return complain("%s cannot be set for a tenant or a service", file->from.name);
    if (file->is_set[row->id])
        return complain("%s is given twice", file->from.name);
    file->is_set[row->id] = true;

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

static exit_code read_version(reader *file, const cJSON *value)
{
    if (!cJSON_IsNumber(value))
        return refuse_type(file, value, "a number");
    if (value->valuedouble > NEWEST_VERSION)
        return complain("%s: the file is of version %g, and proflint %s reads only version %d; "
                        "upgrade proflint",
                        file->path, value->valuedouble, proflint_version(), NEWEST_VERSION);
    return value->valuedouble == NEWEST_VERSION
               ? EXIT_CLEAN
               : complain("%s must be %d", file->from.name, NEWEST_VERSION);
}

static exit_code read_path_ignore(reader *file, const cJSON *member)
{
    if (!*member->string)
        return complain("%s: a glob of per_path_ignores is empty", file->path);
    source outer = file->from;
    file->from.layer = FROM_PATH_IN_FILE;
    file->from.paths = member->string;
    exit_code code = read_strings(file, row_of(IGNORE), member);
    file->from = outer;
    return code;
}

static exit_code read_path_ignores(reader *file, const cJSON *object)
{
    return read_object(file, object, read_path_ignore, is_same_text);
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

static exit_code read_limits(reader *file, const cJSON *object)
{
    return read_object(file, object, read_limit, is_same_key);
}

static bool names_option(const char *key, const option *row)
{
    return row->key && (is_same_key(row->key, key) || is_same_key(row->name, key));
}

/* Unlike other strings these may be empty, for uploads that name no tenant or no service. */
static exit_code read_audience(reader *file, option_id id, const cJSON *list)
{
    const option row = {id, .commands = GATE, .kind = NAME};
    file->is_set[id] = true;
    if (!first_item(list))
        return complain("%s must not be an empty list", file->from.name);
    exit_code code = EXIT_CLEAN;
    for (const cJSON *item = first_item(list); item && !code; item = next_item(list, item))
        code = cJSON_IsString(item) ? add_setting(file->list, &row, item->valuestring, file->from)
                                    : refuse_type(file, item, "a glob, or a list of them");
    return code;
}

static exit_code read_override_member(reader *file, const cJSON *member)
{
    if (is_same_key("tenant", member->string))
        return read_audience(file, FOR_TENANT, member);
    if (is_same_key("service", member->string))
        return read_audience(file, FOR_SERVICE, member);
    if (is_same_key("limits", member->string))
        return read_limits(file, member);
    const char *keys[OPTION_COUNT] = {"tenant", "service", "limits"};
    size_t count = 3;
    for (const option *row = options; row->name; row++) {
        if (names_option(member->string, row))
            return read_option(file, row, member);
        if (row->key && can_be_overridden(row))
            keys[count++] = row->key;
    }
    reader here = {.path = file->from.name};
    return refuse_key(&here, "key", member->string, keys, count);
}

static exit_code read_override(const reader *file, const cJSON *object, unsigned index)
{
    char *name = format_text("%s[%u]", file->from.name, index);
    reader inner = {file->path, file->list,
                    .from = {FROM_OVERRIDE + index, name, file->from.folder}};
    exit_code code = read_object(&inner, object, read_override_member, is_same_key);
    const bool *is_set = inner.is_set;
    if (!code && !is_set[FOR_TENANT] && !is_set[FOR_SERVICE])
        code = complain("%s needs a tenant, a service or both", name);
    if (!code && is_set[FOR_SERVICE] && (is_set[MAX_BODY] || is_set[FAIL_CLOSED]))
        code =
            complain("%s: %s applies before the service is known, so it can be set only by tenant",
                     name, row_of(is_set[MAX_BODY] ? MAX_BODY : FAIL_CLOSED)->key);
    free(name);
    return code;
}

static exit_code read_overrides(reader *file, const cJSON *list)
{
    if (!cJSON_IsArray(list))
        return refuse_type(file, list, "a list of objects");
    exit_code code = EXIT_CLEAN;
    unsigned index = 0;
    for (const cJSON *item = list->child; item && !code; item = item->next)
        code = read_override(file, item, index++);
    return code;
}

/* The keys that are no option's. */
static const struct {
    const char *key;
    member_reader *read;
} sections[] = {
    {"version", read_version},
    {"per_path_ignores", read_path_ignores},
    {"limits", read_limits},
    {"overrides", read_overrides},
};

static exit_code read_member(reader *file, const cJSON *member)
{
    if (strcmp(member->string, "$schema") == 0) /* an editor's */
        return EXIT_CLEAN;
    const char *keys[COUNT_OF(sections) + OPTION_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (is_same_key(sections[i].key, member->string))
            return sections[i].read(file, member);
        keys[count++] = sections[i].key;
    }
    bool is_flag = false;
    for (const option *row = options; row->name; row++) {
        is_flag |= !row->key && is_same_key(row->name, member->string);
        if (names_option(member->string, row))
            return read_option(file, row, member);
        if (row->key)
            keys[count++] = row->key;
    }
    if (is_flag)
        return complain("%s: there is no key \"%s\"; that option is for the command line only",
                        file->path, member->string);
    return refuse_key(file, "key", member->string, keys, count);
}

exit_code read_config(const char *path, settings *list)
{
    cJSON *tree = read_json_file(path);
    if (!tree)
        return EXIT_TROUBLE;
    char *folder = require(strndup(path, folder_length(path)));
    reader file = {path, list, .from = {FROM_FILE, path, .folder = folder}};

    /* A newer file has keys that would be a poorer thing to complain of. */
    const cJSON *version = cJSON_GetObjectItem(tree, "version");
    bool is_newer = cJSON_IsNumber(version) && version->valuedouble > NEWEST_VERSION;
    exit_code code = is_newer ? read_version(&file, version)
                              : read_object(&file, tree, read_member, is_same_key);
    free(folder);
    cJSON_Delete(tree);
    return code;
}

exit_code configure(settings *list)
{
    const setting *chosen = find_setting(list, CONFIG);
    if (chosen)
        return chosen->text ? read_config(chosen->text, list) : EXIT_CLEAN;
    char *path = is_taken_by(row_of(CONFIG), list->command) ? find_config() : NULL;
    exit_code code = path ? read_config(path, list) : EXIT_CLEAN;
    free(path);
    return code;
}
