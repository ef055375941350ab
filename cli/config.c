#include "cli/config.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/config_values.h"
#include "cli/paths.h"

#define FILE_NAME ".proflint.json"

enum {
    NEWEST_VERSION = 1,
};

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
    return refuse_key(file, "key", member->string, keys, count);
}

static exit_code read_override(const reader *file, const cJSON *object, unsigned index)
{
    char *name = format_text("%s[%u]", file->from.name, index);
    reader inner = {name, file->list, .from = {FROM_OVERRIDE + index, name, file->from.folder}};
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
