#include "gate/run/system.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/base.h"
#include "cli/console.h"
#include "gate/clock.h"
#include "gate/log/log.h"

enum {
    SPARE_FILES = 32, /* for the standard streams, the loop, the listeners, look-ups and reloads */
};

/* Connections that linger or lie idle are not counted anywhere, so it takes all that there is. */
static uint64_t raise_file_limit(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0)
        return UINT64_MAX;
    struct rlimit raised = {files.rlim_max, files.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? files.rlim_max : files.rlim_cur;
}

void fit_open_files(gate_limits *limits, size_t others)
{
    /* Each request may need a connection of its own to the upstream. */
    uint64_t wanted = limits->max_connections + limits->max_requests;
    uint64_t fixed = SPARE_FILES + limits->workers + others;
    uint64_t granted = raise_file_limit();
    if (granted >= fixed + wanted)
        return;
    uint64_t room = granted > fixed ? granted - fixed : 0;
    limits->max_connections = (size_t)PL_MAX(limits->max_connections * room / wanted, 1);
    limits->max_requests = (size_t)PL_MAX(limits->max_requests * room / wanted, 1);
    char *message =
        format_text("the system allows %" PRIu64 " open files, and the limits need %" PRIu64
                    "; using --max-connections %zu and --max-requests %zu",
                    granted, fixed + wanted, limits->max_connections, limits->max_requests);
    log_event(LOG_WARNING, "limits_lowered", "cause", message, NULL);
    free(message);
}

void unblock_signals(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

void stop_heeding_signals(struct event **signals, size_t count)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t i = 0; i < count; i++)
        sigaddset(&blocked, event_get_signal(signals[i]));
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    for (size_t i = 0; i < count; i++)
        event_free(signals[i]);
}

static void notify(const char *news)
{
    const char *path = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = path ? strlen(path) : 0;
    if (length == 0 || length >= sizeof address.sun_path || (*path != '/' && *path != '@'))
        return;
    memcpy(address.sun_path, path, length);
    if (*path == '@') /* an abstract name */
        address.sun_path[0] = '\0';
    int manager = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (manager < 0)
        return;
    sendto(manager, news, strlen(news), MSG_NOSIGNAL, (const struct sockaddr *)&address,
           (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length));
    close(manager);
}

void notify_ready(void)
{
    notify("READY=1");
}

void notify_reloading(void)
{
    char news[64];
    snprintf(news, sizeof news, "RELOADING=1\nMONOTONIC_USEC=%" PRId64,
             nanoseconds_on(CLOCK_MONOTONIC) / 1000);
    notify(news);
}

void notify_stopping(void)
{
    notify("STOPPING=1");
}
