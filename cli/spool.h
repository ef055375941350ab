/* Bytes that wait until it is known where they go: in memory while few, then in a temporary file.
 * Failures leave their cause in errno. */
#ifndef CLI_SPOOL_H
#define CLI_SPOOL_H

#include <stdio.h>

#include "cli/files.h"

/* All zeros is empty. */
typedef struct spool {
    unsigned char *memory;
    size_t capacity;
    FILE *file;
    off_t size;
} spool;

bool add_to_spool(spool *waiting, const void *data, size_t size);

/* Valid until the spool next changes. */
content spooled_content(const spool *waiting, off_t start, off_t size);

void free_spool(spool *waiting);

#endif
