/* A set of paths in constant memory: a table of their 128-bit hashes, which moves to a temporary
 * file once it is large. Where there is no room for that file, it stays in memory. */
#ifndef CLI_COMMANDS_PATH_SET_H
#define CLI_COMMANDS_PATH_SET_H

#include <stdbool.h>
#include <stdio.h>

/* All zeros is empty. */
typedef struct path_set {
    void *memory;
    FILE *file;
    size_t capacity;
    size_t count;
} path_set;

bool has_path(const path_set *set, const char *path);

/* Returns whether it is new. */
bool add_path(path_set *set, const char *path);

void free_path_set(path_set *set);

#endif
