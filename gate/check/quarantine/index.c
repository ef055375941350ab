#include "gate/check/quarantine/index.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"
#include "cli/console.h"
#include "cli/files.h"

#define INDEX_NAME ".proflint-index"
#define DATE_FORMAT "%Y%m%dT%H%M%S"

enum {
    SECOND = 1000000000,
    LOCK_PAUSE = SECOND / 2000,
    LOCK_TRIES = 1000, /* a worker that is stuck with the lock must not take the others with it */
    LARGEST_INDEX = 64 << 20,
};

file_name name_of_kept(int64_t time, const char *suffix)
{
    file_name name;
    struct tm date;
    time_t seconds = (time_t)(time / SECOND);
    size_t length = strftime(name.text, sizeof name.text, DATE_FORMAT, gmtime_r(&seconds, &date));
    snprintf(name.text + length, sizeof name.text - length, ".%09dZ%s", (int)(time % SECOND),
             suffix);
    return name;
}

/* False unless the gate could have given a file this name. */
static bool read_name(const char *name, int64_t *time)
{
    struct tm date = {0};
    const char *rest = strptime(name, DATE_FORMAT ".", &date);
    if (!rest)
        return false;
    int64_t seconds = timegm(&date);
    int64_t fraction = strtoll(rest, NULL, 10);
    if (seconds < 0 || seconds >= INT64_MAX / SECOND || fraction < 0 || fraction >= SECOND)
        return false;
    *time = seconds * SECOND + fraction;
    return strcmp(name, name_of_kept(*time, REQUEST_SUFFIX).text) == 0 ||
           strcmp(name, name_of_kept(*time, REPORT_SUFFIX).text) == 0;
}

static int compare_times(const void *a, const void *b)
{
    return PL_COMPARE(((const kept_upload *)a)->time, ((const kept_upload *)b)->time);
}

/* An entry for each file. */
static kept_upload *list_files(DIR *listing, size_t *count)
{
    kept_upload *files = make_room(NULL, 0, sizeof *files);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        int64_t time = 0;
        struct stat facts;
        if (read_name(entry->d_name, &time) &&
            fstatat(dirfd(listing), entry->d_name, &facts, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(facts.st_mode)) {
            files[(*count)++] = (kept_upload){time, (uint64_t)facts.st_size, 0};
            files = make_room(files, *count, sizeof *files);
        }
    }
    return files;
}

int rescan_folder(quarantine_index *index)
{
    int copy = openat(index->folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (copy < 0)
        return errno;
    DIR *listing = require(fdopendir(copy));
    size_t file_count = 0;
    kept_upload *found = list_files(listing, &file_count);
    closedir(listing);
    unlinkat(index->folder, DRAFT_NAME, 0);

    qsort(found, file_count, sizeof *found, compare_times);
    size_t count = 0;
    for (size_t i = 0; i < file_count; i++) {
        if (count > 0 && found[count - 1].time == found[i].time)
            found[count - 1].size += found[i].size;
        else
            found[count++] = found[i];
    }
    for (size_t i = 0; i < count && index->count > 0; i++) {
        const kept_upload *known =
            bsearch(&found[i], index->kept, index->count, sizeof *known, compare_times);
        found[i].sender = known ? known->sender : 0;
    }
    free(index->kept);
    index->kept = found;
    index->count = count;
    return 0;
}

static uint64_t checksum_of(const kept_upload *kept, size_t size)
{
    return pl_hash_bytes(size + 1, (pl_str){(const uint8_t *)kept, size});
}

static bool load(quarantine_index *index)
{
    struct stat facts;
    if (fstat(index->file, &facts) != 0 || facts.st_size < INDEX_OVERHEAD ||
        facts.st_size > LARGEST_INDEX)
        return false;
    size_t size = (size_t)facts.st_size - INDEX_OVERHEAD;
    uint64_t checksum = 0;
    index->kept = require(malloc(size + sizeof *index->kept));
    struct iovec parts[] = {{&checksum, sizeof checksum}, {index->kept, size}};
    if (preadv(index->file, parts, 2, 0) != facts.st_size ||
        checksum != checksum_of(index->kept, size))
        return false;
    index->count = size / sizeof *index->kept;
    return true;
}

int save_index(const quarantine_index *index)
{
    size_t size = index->count * sizeof *index->kept;
    uint64_t checksum = checksum_of(index->kept, size);
    bool is_saved = lseek(index->file, 0, SEEK_SET) == 0 &&
                    write_all(index->file, &checksum, sizeof checksum) &&
                    write_all(index->file, index->kept, size) &&
                    ftruncate(index->file, (off_t)(size + INDEX_OVERHEAD)) == 0;
    return is_saved ? 0 : errno;
}

static int open_folder(const char *path)
{
    const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
    int folder = open(path, flags);
    if (folder >= 0 || errno != ENOENT || !*path)
        return folder;
    char *bare = copy_text(path);
    for (size_t end = strlen(bare); end > 1 && bare[end - 1] == '/'; end--)
        bare[end - 1] = '\0';
    bool has_parent = make_parent_folders(bare);
    free(bare);
    return has_parent && (mkdir(path, 0700) == 0 || errno == EEXIST) ? open(path, flags) : -1;
}

static bool lock(int folder)
{
    for (int tries = 1; flock(folder, LOCK_EX | LOCK_NB) != 0; tries++) {
        if (errno != EWOULDBLOCK || tries == LOCK_TRIES)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = LOCK_PAUSE}, NULL);
    }
    return true;
}

int open_index(quarantine_index *index, const char *folder)
{
    *index = (quarantine_index){.folder = open_folder(folder), .file = -1};
    if (index->folder < 0 || !lock(index->folder))
        return errno;
    index->file =
        openat(index->folder, INDEX_NAME, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (index->file < 0)
        return errno;
    return load(index) ? 0 : rescan_folder(index);
}

void close_index(quarantine_index *index)
{
    if (index->file >= 0)
        close(index->file);
    if (index->folder >= 0)
        close(index->folder);
    free(index->kept);
}
