/* The real files and made cases in the folder `shared` beside the source tree. They are other
 * people's data, so they are read in place, and their tests skip where the folder is absent. */
#ifndef TESTS_SUPPORT_SHARED_H
#define TESTS_SUPPORT_SHARED_H

#include "support/bytes.h"

/* If it is absent, says that the test skips. */
bool has_shared_folder(void);

/* `path` is within the folder. */
const char *shared_path(const char *path);
bytes read_shared(const char *path);

/* The path of a folder's file of that position by name; NULL past the last. */
const char *shared_file(const char *folder, size_t position);

/* A row of a MANIFEST.tsv. */
typedef struct entry {
    const char *heading;
    const char *line;
} entry;

/* Sets `row` to the entry of that position in corpus/FOLDER. Returns false past the last. */
bool read_entry(const char *folder, size_t position, entry *row);
const char *cell(entry row, const char *column);

#endif
