#include "gate/check/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/files.h"

static char program_name[] = "proflint-gate";
static char worker_word[] = "(worker)";

/* A terminal or a service manager sends these to every process, and the gate needs its workers
 * until it has drained. */
static const int signals_for_gate[] = {SIGTERM, SIGINT, SIGHUP};

static int spawn_with(pid_t *pid, int socket)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&files) != 0 || posix_spawnattr_init(&attributes) != 0 ||
        posix_spawn_file_actions_adddup2(&files, socket, SOCKET_TO_GATE) != 0)
        run_out_of_memory();
    sigset_t blocked; /* until it has begun to ignore them */
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(signals_for_gate); i++)
        sigaddset(&blocked, signals_for_gate[i]);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    /* This path leads to the running program even after an upgrade has replaced its file. */
    char *words[] = {program_name, worker_word, NULL};
    int cause = posix_spawn(pid, "/proc/self/exe", &files, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

int spawn_worker(pid_t *pid, int *socket)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    int cause = fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0 ? spawn_with(pid, ends[1]) : errno;
    close(ends[1]);
    if (cause == 0)
        *socket = ends[0];
    else
        close(ends[0]);
    return cause;
}

bool is_worker(int count, char **words)
{
    struct stat status;
    return count == 2 && strcmp(words[1], worker_word) == 0 &&
           fstat(SOCKET_TO_GATE, &status) == 0 && S_ISSOCK(status.st_mode);
}

/* A core would hold a tenant's upload, and writing it would delay the replacement. A limit of 0
 * does not stop Linux from piping one to a program, but a limit of 1 does. */
static void forgo_cores(void)
{
    if (setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1}) != 0)
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

/* When memory runs out, losing a worker costs no upload, and losing the gate costs all. */
static void volunteer_for_oom_killer(void)
{
    static const char score[] = "1000";
    int file = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (file >= 0) {
        write_all(file, score, strlen(score));
        close(file);
    }
}

void set_worker_apart(void)
{
    /* If the gate has died already, the socket says so. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "proflint-worker");
    closefrom(SOCKET_TO_GATE + 1);
    forgo_cores();
    volunteer_for_oom_killer();

    for (size_t i = 0; i < COUNT_OF(signals_for_gate); i++)
        signal(signals_for_gate[i], SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}
