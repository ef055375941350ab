#include "cli/globs.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "cli/console.h"
#include "cli/paths.h"

static size_t name_length(const char *path)
{
    return strcspn(path, "/");
}

static const char *after_name(const char *path)
{
    path += name_length(path);
    return path + strspn(path, "/");
}

static bool starts_with_name(const char *path, const char *name)
{
    return name_length(path) == strlen(name) && strncmp(path, name, strlen(name)) == 0;
}

path_glob make_glob(const char *folder, const char *pattern)
{
    bool is_anchored = *after_name(pattern) || *pattern == '/';
    char *start = copy_text(*folder ? folder : ".");
    pattern += strspn(pattern, "/");
    while (starts_with_name(pattern, ".") || starts_with_name(pattern, "..")) {
        extend_text(&start, "/", name_length(pattern) == 1 ? "." : "..");
        pattern = after_name(pattern);
        is_anchored = true;
    }
    char *real = canonical_path(start);
    path_glob glob = {join_path(real, ""), format_text("%s%s", is_anchored ? "" : "**/", pattern)};
    free(real);
    free(start);
    return glob;
}

void free_glob(path_glob *glob)
{
    free(glob->folder);
    free(glob->pattern);
}

located_path locate_path(const char *path)
{
    return (located_path){{absolute_path(path), canonical_path(path)}};
}

void free_located_path(located_path *path)
{
    for (size_t i = 0; i < COUNT_OF(path->forms); i++)
        free(path->forms[i]);
}

static bool first_names_match(const char *pattern, const char *path)
{
    char *wanted = require(strndup(pattern, name_length(pattern)));
    char *name = require(strndup(path, name_length(path)));
    bool is_match = fnmatch(wanted, name, 0) == 0;
    free(name);
    free(wanted);
    return is_match;
}

/* It recurses once for each ** of the pattern. */
static bool match(const char *pattern, const char *path, bool may_go_on)
{
    for (; *pattern; path = after_name(path)) {
        if (starts_with_name(pattern, "**")) {
            if (match(after_name(pattern), path, may_go_on))
                return true;
        } else if (first_names_match(pattern, path)) {
            pattern = after_name(pattern);
        } else {
            return false;
        }
        if (!*path)
            return false;
    }
    return !*path || may_go_on;
}

static bool match_either_form(const path_glob *glob, const located_path *path, bool may_go_on)
{
    size_t length = strlen(glob->folder);
    for (size_t i = 0; i < COUNT_OF(path->forms); i++)
        if (strncmp(path->forms[i], glob->folder, length) == 0 &&
            match(glob->pattern, path->forms[i] + length, may_go_on))
            return true;
    return false;
}

bool glob_matches(const path_glob *glob, const located_path *path)
{
    return match_either_form(glob, path, false);
}

bool glob_covers(const path_glob *glob, const located_path *path)
{
    return match_either_form(glob, path, true);
}
