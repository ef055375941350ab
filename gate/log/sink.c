#include "gate/log/sink.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static char unfinished[LONGEST_LINE];
static size_t unfinished_size;

/* O_NONBLOCK belongs to an open file, which the shell and others share, so this opens its own. If
 * that is not allowed it asks first, which fails only if another writer takes the room meanwhile.
 */
static ssize_t write_to_pipe_or_terminal(const char *bytes, size_t size)
{
    int own = open("/proc/self/fd/2", O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (own >= 0) {
        ssize_t written = write(own, bytes, size);
        close(own);
        return written;
    }
    struct pollfd shared = {.fd = STDERR_FILENO, .events = POLLOUT};
    bool has_room = poll(&shared, 1, 0) == 1 && shared.revents == POLLOUT;
    return has_room ? write(STDERR_FILENO, bytes, size) : -1;
}

static size_t write_at_once(const char *bytes, size_t size)
{
    struct stat file;
    if (fstat(STDERR_FILENO, &file) != 0)
        return 0;
    ssize_t written;
    if (S_ISSOCK(file.st_mode))
        written = send(STDERR_FILENO, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    else if (S_ISREG(file.st_mode))
        written = write(STDERR_FILENO, bytes, size);
    else
        written = write_to_pipe_or_terminal(bytes, size);
    return written > 0 ? (size_t)written : 0;
}

static bool write_and_keep_rest(const char *bytes, size_t size)
{
    size_t written = write_at_once(bytes, size);
    if (written == 0)
        return false;
    unfinished_size = size - written;
    memmove(unfinished, bytes + written, unfinished_size);
    return true;
}

bool offer_line(const char *line, size_t size)
{
    if (unfinished_size > 0)
        write_and_keep_rest(unfinished, unfinished_size);
    return unfinished_size == 0 && write_and_keep_rest(line, size);
}
