#define _GNU_SOURCE /* for O_TMPFILE */

#include "cli/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/paths.h"
#include "cli/signals.h"

#define BLANKS "XXXXXX" /* for mkstemp() */

enum {
    PIECE_SIZE = 64 << 10,
};

/* Closes `fd`, and keeps the errno of an earlier failure. */
static bool close_after(int fd, bool has_succeeded)
{
    int cause = errno;
    bool is_closed = close(fd) == 0;
    if (!has_succeeded)
        errno = cause;
    return has_succeeded && is_closed;
}

ssize_t read_some(int fd, void *buffer, size_t size)
{
    ssize_t count;
    do
        count = read(fd, buffer, size);
    while (count < 0 && errno == EINTR);
    return count;
}

void *load_file(const char *path, size_t limit, size_t *size)
{
    int fd = is_standard_stream(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    unsigned char *data = NULL;
    size_t capacity = 0;
    ssize_t count = 1;
    for (*size = 0; count > 0 && *size <= limit; *size += count > 0 ? (size_t)count : 0) {
        if (*size == capacity) {
            capacity = 2 * capacity + PIECE_SIZE;
            data = require(realloc(data, capacity));
        }
        count = read_some(fd, data + *size, capacity - *size);
    }
    if (close_after(fd, count >= 0))
        return data;
    free(data);
    return NULL;
}

bool write_all(int fd, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(fd, (const char *)data + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool write_content(int fd, content bytes)
{
    if (bytes.fd < 0)
        return bytes.size == 0 || write_all(fd, bytes.memory + bytes.start, (size_t)bytes.size);
    char piece[PIECE_SIZE];
    for (off_t done = 0; done < bytes.size;) {
        if (is_ending_due())
            return false;
        size_t wanted = bytes.size - done < PIECE_SIZE ? (size_t)(bytes.size - done) : PIECE_SIZE;
        ssize_t count = pread(bytes.fd, piece, wanted, bytes.start + done);
        if (count == 0)
            errno = EIO; /* the file has shrunk since it was checked */
        if (count <= 0 || !write_all(fd, piece, (size_t)count))
            return false;
        done += count;
    }
    return true;
}

static bool is_forbidden(void)
{
    return errno == EPERM || errno == EINVAL;
}

static bool take_attributes(int fd, const struct stat *old)
{
    if (!old) {
        mode_t mask = umask(0);
        umask(mask);
        return fchmod(fd, 0666 & ~mask) == 0;
    }
    /* Only root may give a file away, so failing to is no error. A member can keep its group. */
    if (fchown(fd, old->st_uid, old->st_gid) != 0 &&
        (!is_forbidden() || (fchown(fd, (uid_t)-1, old->st_gid) != 0 && !is_forbidden())))
        return false;
    return fchmod(fd, old->st_mode & 07777) == 0;
}

/* A file on its way to replacing another. */
typedef struct draft {
    content bytes;
    const struct stat *old; /* NULL if there is none */
    bool is_durable;
    char *folder;
    char *name;      /* hidden, and in that folder */
    bool is_on_disk; /* under that name */
} draft;

static bool fill(int fd, const draft *file)
{
    return write_content(fd, file->bytes) && take_attributes(fd, file->old) &&
           (!file->is_durable || fsync(fd) == 0);
}

static bool write_named(draft *file)
{
    int fd = mkstemp(file->name);
    file->is_on_disk = fd >= 0;
    return fd >= 0 && close_after(fd, fill(fd, file));
}

#if defined(O_TMPFILE)

/* The file gets its name only once it is complete, so that SIGKILL leaves no part of one. That
 * needs the file system's support, /proc, and the name to be free. */
static bool write_draft(draft *file)
{
    int fd = open(file->folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    if (fd < 0)
        return write_named(file);
    if (!fill(fd, file))
        return close_after(fd, false);

    char link[sizeof "/proc/self/fd/2147483647"];
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    char *ending = file->name + strlen(file->name) - strlen(BLANKS);
    (void)snprintf(ending, sizeof BLANKS, "%06x", (unsigned)getpid() & 0xffffff);
    file->is_on_disk = linkat(AT_FDCWD, link, AT_FDCWD, file->name, AT_SYMLINK_FOLLOW) == 0;
    if (file->is_on_disk)
        return close_after(fd, true);
    close(fd);
    memcpy(ending, BLANKS, sizeof BLANKS);
    return write_named(file);
}

#else

static bool write_draft(draft *file)
{
    return write_named(file);
}

#endif

/* Makes a rename last. Some folders cannot be opened, and some file systems cannot do it. */
static bool sync_folder(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return fd < 0 || close_after(fd, fsync(fd) == 0 || errno == EINVAL || errno == EBADF);
}

static bool replace(const char *path, const struct stat *old, content bytes, bool is_durable)
{
    int length = (int)folder_length(path);
    draft file = {bytes, old, is_durable, .folder = format_text("%.*s.", length, path),
                  .name = format_text("%.*s.proflint-" BLANKS, length, path)};
    defer_ending();
    bool is_done = write_draft(&file) && rename(file.name, path) == 0;
    int cause = errno;
    if (file.is_on_disk && !is_done)
        unlink(file.name);
    allow_ending();
    if (is_done && is_durable) {
        is_done = sync_folder(file.folder);
        cause = errno;
    }
    free(file.folder);
    free(file.name);
    errno = cause;
    return is_done;
}

bool write_file(const char *path, content bytes, bool is_durable)
{
    if (is_standard_stream(path))
        return write_content(STDOUT_FILENO, bytes);

    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return false;
    if (exists && !S_ISREG(old.st_mode)) {
        int fd = open(path, O_WRONLY | O_CLOEXEC);
        return fd >= 0 && close_after(fd, write_content(fd, bytes));
    }
    /* Renaming would get round the file's own protection. */
    if (exists && access(path, W_OK) != 0)
        return false;

    char *target = follow_links(path);
    bool is_done = replace(target, exists ? &old : NULL, bytes, is_durable);
    int cause = errno;
    free(target);
    errno = cause;
    return is_done;
}

bool make_parent_folders(const char *path)
{
    char *folder = copy_text(path);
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
