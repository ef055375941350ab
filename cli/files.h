/* Reading whole files, and replacing them atomically. Failures leave their cause in errno. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <stdbool.h>
#include <stddef.h>

/* All zeros is empty. It can be read into again and again; free `data` at the end. */
typedef struct file_contents {
    unsigned char *data;
    size_t size;
    size_t capacity;
} file_contents;

/* Whether `path` is "-", for standard input or output. */
bool is_standard_stream(const char *path);

/* Reads at most one byte more than `limit`, which is enough to show that a file is too large. */
bool read_file(const char *path, size_t limit, file_contents *contents);

/* Afterwards `path` holds either the new bytes or just what it held before. A file that exists
 * keeps its mode, and a symbolic link is followed. With `is_durable` that holds through a power
 * failure too. A device or a pipe is simply written to. */
bool write_file(const char *path, const void *data, size_t size, bool is_durable);

/* Makes the folders that lead to `path`. */
bool make_parent_folders(const char *path);

#endif
