#include "gate/listen/program.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/console.h"

static void set_variable(const char *name, const char *value)
{
    if (setenv(name, value, 1) != 0)
        run_out_of_memory();
}

static bool exports_by_grpc(void)
{
    const char *chosen = getenv("OTEL_EXPORTER_OTLP_PROFILES_PROTOCOL");
    if (!chosen || !*chosen)
        chosen = getenv("OTEL_EXPORTER_OTLP_PROTOCOL");
    return chosen && strcmp(chosen, "grpc") == 0;
}

static void publish_address(const char *address)
{
    static const char *const url_names[] = {
        "PROFLINT_URL",
        "PYROSCOPE_SERVER_ADDRESS",
        "PYROSCOPE_ADHOC_SERVER_ADDRESS", /* which outranks an address in the program's code */
        "OTEL_EXPORTER_OTLP_ENDPOINT",
    };
    set_variable("PROFLINT_ADDRESS", address);
    char *url = format_text("http://%s", address);
    for (size_t i = 0; i < COUNT_OF(url_names); i++)
        set_variable(url_names[i], url);
    /* An exporter adds no path to the endpoint of one signal. */
    if (!exports_by_grpc())
        extend_text(&url, "", "/v1development/profiles");
    set_variable("OTEL_EXPORTER_OTLP_PROFILES_ENDPOINT", url);
    free(url);
}

static void plan_streams(posix_spawn_file_actions_t *files, bool spares_output)
{
    int error = posix_spawn_file_actions_init(files);
    /* Outside the terminal's foreground group, a read of it would suspend the command. */
    if (!error && isatty(STDIN_FILENO))
        error = posix_spawn_file_actions_addopen(files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!error && spares_output)
        error = posix_spawn_file_actions_adddup2(files, STDERR_FILENO, STDOUT_FILENO);
    if (error)
        run_out_of_memory();
}

/* The signals that this program ignores would stay ignored. */
static void plan_process(posix_spawnattr_t *traits)
{
    if (posix_spawnattr_init(traits) != 0)
        run_out_of_memory();
    sigset_t ignored;
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_setsigdefault(traits, &ignored);
    posix_spawnattr_setflags(traits, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
}

int start_program(program *self, char **words, const char *address, bool spares_output)
{
    /* Orphans become our children, so that we can tell when the last of the group has ended. */
    prctl(PR_SET_CHILD_SUBREAPER, 1UL, 0UL, 0UL, 0UL);
    publish_address(address);
    posix_spawn_file_actions_t files;
    posix_spawnattr_t traits;
    plan_streams(&files, spares_output);
    plan_process(&traits);
    int error = posix_spawnp(&self->leader, words[0], &files, &traits, words, environ);
    posix_spawnattr_destroy(&traits);
    posix_spawn_file_actions_destroy(&files);
    self->is_running = self->has_members = !error;
    return error;
}

void reap_program(program *self)
{
    int status = 0;
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (self->is_running && ended == self->leader) {
            self->is_running = false;
            self->status = status;
        }
    }
    siginfo_t unused;
    if (self->has_members && !self->is_running)
        self->has_members =
            waitid(P_PGID, (id_t)self->leader, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* A child that has not been reaped holds the group's id, so that cannot be a stranger's by now. */
void signal_program(program *self, int number)
{
    reap_program(self);
    if (!self->has_members)
        return;
    self->was_stopped |= self->is_running;
    kill(-self->leader, number);
    kill(-self->leader, SIGCONT);
    if (self->is_running && getpgid(self->leader) != self->leader)
        kill(self->leader, number);
}

char *describe_failure(const program *self)
{
    if (self->was_stopped || self->status == 0)
        return NULL;
    if (WIFEXITED(self->status))
        return format_text("the command exited with status %d", WEXITSTATUS(self->status));
    int number = WTERMSIG(self->status);
    return format_text("the command was ended by signal %d (%s)", number, strsignal(number));
}
