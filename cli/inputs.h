/* From the paths on the command line to a list of files. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "console.h"

typedef struct input {
    char *path;
    const char *relative; /* the end of `path`: its name under the folder that was given */
    bool is_optional;     /* found in a folder, without a profile's suffix: skip it if it is none */
} input;

typedef struct input_list {
    input *items;
    size_t count;
    size_t capacity;
    bool has_folder;
} input_list;

/* Adds a file, "-", or a folder's files in order of name, at any depth. A walk passes over hidden
 * entries, links to folders, and whatever is no regular file. It complains of what it cannot read,
 * and goes on. */
exit_code add_inputs(input_list *list, const char *path);

/* The length of a name without a profile's suffix, such as .pb.gz; all of it if it has none. */
size_t length_without_suffix(const char *name);

void free_inputs(input_list *list);

#endif
