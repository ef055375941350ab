#include "cli/paths.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/console.h"

enum {
    LONGEST_LINK = 4096,
};

bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

bool is_folder(const char *path)
{
    struct stat status;
    return !is_standard_stream(path) && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

char *join_path(const char *folder, const char *path)
{
    char *joined = copy_text(*path == '/' ? "" : folder);
    extend_text(&joined, folder_length(joined) == strlen(joined) ? "" : "/", path);
    return joined;
}

/* Where a name leads from an absolute path, which it takes over. */
static char *step(char *path, const char *name)
{
    if (strcmp(name, "..") == 0) {
        size_t length = folder_length(path);
        path[length > 1 ? length - 1 : length] = '\0';
    } else if (*name && strcmp(name, ".") != 0) {
        extend_text(&path, strcmp(path, "/") == 0 ? "" : "/", name);
    }
    return path;
}

char *absolute_path(const char *path)
{
    char *result = *path == '/' ? NULL : unless_starved(getcwd(NULL, 0));
    if (!result)
        result = copy_text("/");
    char *names = copy_text(path);
    for (char *rest = names; rest;)
        result = step(result, strsep(&rest, "/"));
    free(names);
    return result;
}

char *follow_link(const char *path)
{
    char target[LONGEST_LINK];
    ssize_t length = readlink(path, target, sizeof target);
    if (length <= 0)
        return NULL;
    return format_text("%.*s%.*s", target[0] == '/' ? 0 : (int)folder_length(path), path,
                       (int)length, target);
}

char *follow_links(const char *path)
{
    char *current = copy_text(path);
    char *next;
    for (int i = 0; i < MOST_LINKS && (next = follow_link(current)); i++) {
        free(current);
        current = next;
    }
    return current;
}

/* Resolves as much of `path` as exists. Each call takes a name off it. */
static char *resolve(const char *path)
{
    char *real = unless_starved(realpath(*path ? path : ".", NULL));
    if (real || !*path)
        return real ? real : copy_text("/");
    size_t length = folder_length(path);
    char *folder = format_text("%.*s", (int)(length > 1 ? length - 1 : length), path);
    real = step(strcmp(folder, "/") == 0 ? copy_text("/") : resolve(folder), path + length);
    free(folder);
    return real;
}

char *canonical_path(const char *path)
{
    char *target = follow_links(path);
    char *real = resolve(target);
    free(target);
    return real;
}

bool is_same_place(const char *a, const char *b)
{
    char *first = canonical_path(a);
    char *second = canonical_path(b);
    bool is_same = strcmp(first, second) == 0;
    free(first);
    free(second);
    return is_same;
}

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
    static const char *const formats[] = {
        ".pb",      ".pprof",          ".prof",       ".pgo",
        ".otlp",    ".binpb",          ".otlp.json",  ".otlp.jsonl",
        ".pftrace", ".perfetto-trace", ".upload.http"};
    size_t length = strlen(name);
    for (size_t i = 0; i < sizeof wrappings / sizeof *wrappings; i++)
        strip_suffix(name, &length, wrappings[i]);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (strip_suffix(name, &length, formats[i]))
            return length;
    return strlen(name);
}
