#include "inputs.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "files.h"

/* Takes `suffix` off the end of a name of `*length` bytes, if it is there. */
static bool strip_suffix(const char *name, size_t *length, const char *suffix)
{
    size_t size = strlen(suffix);
    if (*length < size || strncasecmp(name + *length - size, suffix, size) != 0)
        return false;
    *length -= size;
    return true;
}

size_t length_without_suffix(const char *name)
{
    static const char *const wrappings[] = {".gz", ".zst", ".lz4"};
    static const char *const formats[] = {".pb", ".pprof", ".prof", ".pgo", ".otlp", ".binpb"};
    size_t length = strlen(name);
    for (size_t i = 0; i < sizeof wrappings / sizeof *wrappings; i++)
        strip_suffix(name, &length, wrappings[i]);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (strip_suffix(name, &length, formats[i]))
            return length;
    return strlen(name);
}

/* Takes over `path`. */
static void add(input_list *list, char *path, size_t relative_start, bool is_optional)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        list->items = require(realloc(list->items, list->capacity * sizeof *list->items));
    }
    input *added = &list->items[list->count++];
    added->path = path;
    added->relative = path + relative_start;
    added->is_optional = is_optional;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* `folder` ends with a slash. The system's limit on a path's length bounds the recursion. */
static exit_code walk(input_list *list, const char *folder, size_t relative_start)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, compare_names);
    if (count < 0)
        return complain("cannot read %s: %s", folder, strerror(errno));

    exit_code code = EXIT_CLEAN;
    for (int i = 0; i < count; i++) {
        char *path = format_text("%s%s", folder, entries[i]->d_name);
        bool is_profile = length_without_suffix(path) < strlen(path);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            char *inner = format_text("%s/", path);
            if (walk(list, inner, relative_start) != EXIT_CLEAN)
                code = EXIT_TROUBLE;
            free(inner);
        } else if (stat(path, &status) == 0 ? S_ISREG(status.st_mode) : is_profile) {
            add(list, path, relative_start, !is_profile);
            path = NULL;
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
    return code;
}

exit_code add_inputs(input_list *list, const char *path)
{
    struct stat status;
    if (is_standard_stream(path) || stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        const char *slash = strrchr(path, '/');
        add(list, format_text("%s", path), slash ? (size_t)(slash - path) + 1 : 0, false);
        return EXIT_CLEAN;
    }

    list->has_folder = true;
    char *folder = format_text("%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/");
    exit_code code = walk(list, folder, strlen(folder));
    free(folder);
    return code;
}

void free_inputs(input_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].path);
    free(list->items);
}
