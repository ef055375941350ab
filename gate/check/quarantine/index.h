/* What a quarantine holds, as a file in it that all workers share, so that none has to scan it. */
#ifndef GATE_CHECK_QUARANTINE_INDEX_H
#define GATE_CHECK_QUARANTINE_INDEX_H

#include "base/base.h"

#define REQUEST_SUFFIX ".upload.http"
#define REPORT_SUFFIX ".report.json"
#define DRAFT_NAME ".proflint-draft" /* of the one file that is being written */

typedef struct kept_upload {
    int64_t time;    /* in nanoseconds since 1970; it names the files, and no two are equal */
    uint64_t size;   /* of both files */
    uint64_t sender; /* a hash of its service; 0 if that is not known */
} kept_upload;

typedef struct quarantine_index {
    int folder;
    int file;
    kept_upload *kept; /* oldest first, with room for one more */
    size_t count;
} quarantine_index;

enum {
    INDEX_OVERHEAD = sizeof(uint64_t), /* the file's size, beyond its entries */
};

typedef struct file_name {
    char text[64];
} file_name;

/* Such as 20250131T235959.123456789Z.upload.http. */
file_name name_of_kept(int64_t time, const char *suffix);

/* These return 0 or an errno. Opening makes the folder if need be, takes a lock that holds until
 * the index is closed, and scans the folder if the file is missing or torn. Close it in any case.
 */
int open_index(quarantine_index *index, const char *folder);
int save_index(const quarantine_index *index);

/* Makes the index agree with the folder. */
int rescan_folder(quarantine_index *index);

void close_index(quarantine_index *index);

#endif
