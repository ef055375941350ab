#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "console.h"

enum {
    FIRST_CAPACITY = 64 << 10,
    HUGE_PAGE = 2 << 20,
    MOST_LINKS = 40,
    LONGEST_LINK = 4096,
};

bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* Closes `fd`, and keeps the errno of an earlier failure. */
static bool close_after(int fd, bool has_succeeded)
{
    int cause = errno;
    bool is_closed = close(fd) == 0;
    if (!has_succeeded)
        errno = cause;
    return has_succeeded && is_closed;
}

/* Faulting a large file's buffer in 4 KiB at a time takes longer than checking the profile. */
static void *allocate(size_t *size)
{
#if defined(MADV_HUGEPAGE)
    if (*size >= HUGE_PAGE / 4) {
        *size = (*size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
        void *pages = aligned_alloc(HUGE_PAGE, *size);
        if (pages)
            (void)madvise(pages, *size, MADV_HUGEPAGE);
        return pages;
    }
#endif
    return malloc(*size);
}

static bool reserve(file_contents *contents, size_t capacity)
{
    if (capacity <= contents->capacity)
        return true;
    unsigned char *data = contents->data ? realloc(contents->data, capacity) : allocate(&capacity);
    if (!data)
        return false;
    contents->data = data;
    contents->capacity = capacity;
    return true;
}

static bool read_all(int fd, size_t limit, file_contents *contents)
{
    struct stat status;
    size_t wanted = FIRST_CAPACITY;
    if (fstat(fd, &status) == 0 && status.st_size >= FIRST_CAPACITY)
        wanted = (uintmax_t)status.st_size < limit ? (size_t)status.st_size + 1 : limit + 1;

    for (contents->size = 0; contents->size <= limit;) {
        if (contents->size >= wanted)
            wanted = contents->size < limit / 2 ? 2 * contents->size : limit + 1;
        if (!reserve(contents, wanted))
            return false;
        ssize_t count = read(fd, contents->data + contents->size, wanted - contents->size);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return false;
        contents->size += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool read_file(const char *path, size_t limit, file_contents *contents)
{
    if (is_standard_stream(path))
        return read_all(STDIN_FILENO, limit, contents);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && close_after(fd, read_all(fd, limit, contents));
}

static bool write_all(int fd, const unsigned char *data, size_t size)
{
    while (size > 0) {
        ssize_t count = write(fd, data, size);
        if (count < 0 && errno != EINTR)
            return false;
        if (count > 0) {
            data += count;
            size -= (size_t)count;
        }
    }
    return true;
}

/* The length of the folder part of `path`, with its slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* The name that `path` leads to through symbolic links, whether or not a file is there. */
static char *follow_links(const char *path)
{
    char *current = format_text("%s", path);
    char target[LONGEST_LINK];
    ssize_t length;
    for (int i = 0; i < MOST_LINKS && (length = readlink(current, target, sizeof target)) > 0;
         i++) {
        char *next = format_text("%.*s%.*s", target[0] == '/' ? 0 : folder_length(current), current,
                                 (int)length, target);
        free(current);
        current = next;
    }
    return current;
}

static bool take_attributes(int fd, const struct stat *old)
{
    if (!old) {
        mode_t mask = umask(0);
        umask(mask);
        return fchmod(fd, 0666 & ~mask) == 0;
    }
    /* Only root may give a file away, so failing to is no error. */
    if (fchown(fd, old->st_uid, old->st_gid) != 0 && errno != EPERM && errno != EINVAL)
        return false;
    return fchmod(fd, old->st_mode & 07777) == 0;
}

static bool replace(const char *path, const struct stat *old, const void *data, size_t size,
                    bool is_durable)
{
    char *temporary = format_text("%.*s.proflint-XXXXXX", folder_length(path), path);
    int fd = mkstemp(temporary);
    bool is_done = fd >= 0 &&
                   close_after(fd, write_all(fd, data, size) && take_attributes(fd, old) &&
                                       (!is_durable || fsync(fd) == 0)) &&
                   rename(temporary, path) == 0;
    int cause = errno;
    if (fd >= 0 && !is_done)
        unlink(temporary);
    free(temporary);
    errno = cause;
    return is_done;
}

bool write_file(const char *path, const void *data, size_t size, bool is_durable)
{
    if (is_standard_stream(path))
        return write_all(STDOUT_FILENO, data, size);

    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return false;
    if (exists && !S_ISREG(old.st_mode)) {
        int fd = open(path, O_WRONLY | O_CLOEXEC);
        return fd >= 0 && close_after(fd, write_all(fd, data, size));
    }
    /* Renaming would get round the file's own protection. */
    if (exists && access(path, W_OK) != 0)
        return false;

    /* An interruption waits, so that it leaves no temporary file behind. */
    sigset_t interruptions;
    sigset_t before;
    sigemptyset(&interruptions);
    sigaddset(&interruptions, SIGINT);
    sigaddset(&interruptions, SIGTERM);
    sigaddset(&interruptions, SIGHUP);
    sigprocmask(SIG_BLOCK, &interruptions, &before);

    char *target = follow_links(path);
    bool is_done = replace(target, exists ? &old : NULL, data, size, is_durable);
    int cause = errno;
    free(target);
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return is_done;
}

bool make_parent_folders(const char *path)
{
    char *folder = format_text("%s", path);
    bool is_done = true;
    for (char *slash = strchr(folder + 1, '/'); slash && is_done; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        is_done = mkdir(folder, 0777) == 0 || errno == EEXIST;
        *slash = '/';
    }
    int cause = errno;
    free(folder);
    errno = cause;
    return is_done;
}
