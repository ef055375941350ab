/* Patterns for paths, in the manner of .gitignore.
 *
 * *, ? and [...] stay within a name, and ** is any number of folders. A pattern with a slash before
 * its end starts at its folder; any other matches a name at any depth below it. */
#ifndef CLI_GLOBS_H
#define CLI_GLOBS_H

#include <stdbool.h>

/* All zeros is none. */
typedef struct path_glob {
    char *folder; /* canonical, and ending with a slash */
    char *pattern;
} path_glob;

/* A path both as it was written and with its links resolved. A glob may match either. */
typedef struct located_path {
    char *forms[2];
} located_path;

path_glob make_glob(const char *folder, const char *pattern);
void free_glob(path_glob *glob);

located_path locate_path(const char *path);
void free_located_path(located_path *path);

/* Whether it matches the path itself. */
bool glob_matches(const path_glob *glob, const located_path *path);

/* Whether it matches the path, or a folder that holds it. */
bool glob_covers(const path_glob *glob, const located_path *path);

#endif
