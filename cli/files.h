/* Reading files, and replacing them atomically. Failures leave their cause in errno. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* A stretch of an open file or, where `fd` is -1, of memory. */
typedef struct content {
    int fd;
    const unsigned char *memory;
    off_t start;
    off_t size;
} content;

/* read() and write(), past interruptions and short counts. */
ssize_t read_some(int fd, void *buffer, size_t size);
bool write_all(int fd, const void *data, size_t size);

/* A file's bytes, for the caller to free, or NULL. It stops once they are more than `limit`. */
void *load_file(const char *path, size_t limit, size_t *size);

/* Afterwards `path` holds either the new bytes or just what it held before. A file that exists
 * keeps its mode, and a symbolic link is followed. With `is_durable` that holds through a power
 * failure too, and success means that the new bytes are on the disk. A device or a pipe is simply
 * written to. */
bool write_file(const char *path, content bytes, bool is_durable);

/* Makes the folders that lead to `path`. */
bool make_parent_folders(const char *path);

#endif
