/* Working out what a path names. Every string returned is for the caller to free. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include <stdbool.h>
#include <stddef.h>

enum {
    MOST_LINKS = 40, /* in a chain */
};

/* Whether `path` is "-", for standard input or output. */
bool is_standard_stream(const char *path);

bool is_folder(const char *path);

/* The length of the folder part of `path`, with its slash. */
size_t folder_length(const char *path);

/* `path` as seen from `folder`, which may be "". An absolute one stays as it is. */
char *join_path(const char *folder, const char *path);

/* `path` from the root, with . and .. worked out from its text alone. */
char *absolute_path(const char *path);

/* The name that the symbolic link `path` points to; NULL if it is no link. */
char *follow_link(const char *path);

/* The name that `path` leads to through symbolic links, whether or not a file is there. */
char *follow_links(const char *path);

/* The same text for every way of naming a place, whether or not anything is there yet. */
char *canonical_path(const char *path);

/* Whether both lead to one place, which need not exist. */
bool is_same_place(const char *a, const char *b);

/* The length of a name without a profile's suffix, such as .pb.gz; all of it if it has none. */
size_t length_without_suffix(const char *name);

#endif
