#include "support/peer.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

typedef struct outcome {
    int spawn_error;
    bool succeeded;
    const char *output; /* standard output alone */
} outcome;

static outcome run_program(char *const *arguments)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addclose(&actions, ends[0]);

    pid_t child;
    outcome result = {.spawn_error =
                          posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ)};
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    result.output = (const char *)read_to_end(ends[0]).data;
    int status;
    result.succeeded =
        result.spawn_error == 0 && waitpid(child, &status, 0) == child && status == 0;
    return result;
}

/* The tool's binary, which saves starting `go` for each file; "" without Go. */
static char *peer_path(void)
{
    static char path[4096];
    static bool is_known;
    if (!is_known) {
        outcome go = run_program((char *[]){"go", "tool", "-n", "pprof", NULL});
        EXPECT(go.succeeded || go.spawn_error == ENOENT, "`go tool -n pprof` fails");
        (void)snprintf(path, sizeof path, "%.*s", (int)strcspn(go.output, "\n"), go.output);
        is_known = true;
    }
    return path;
}

bool has_peer(void)
{
    return peer_path()[0] != '\0';
}

/* Adds a line of -raw's sample list to `sums`, unless it is one of labels. */
static void add_sample_line(const char *line, wide *sums, size_t count)
{
    size_t length = strspn(line, " -0123456789");
    if (line[length] != ':' || line[length + 1] == '[')
        return;
    for (size_t i = 0; i < count; i++) {
        char *end;
        sums[i] += strtoll(line, &end, 10);
        EXPECT(end > line, "go tool pprof shows only %zu of %zu columns", i, count);
        line = end;
    }
    EXPECT(*line == ':', "go tool pprof shows more than %zu columns", count);
}

static const char *next_line(const char *line)
{
    const char *end = strchr(line, '\n');
    EXPECT(end, "the output of go tool pprof ends early");
    return end + 1;
}

void expect_peer_opens(bytes file, const meaning *expected)
{
    if (!has_peer())
        return;
    char name[] = "./peer-XXXXXX";
    int descriptor = mkstemp(name);
    EXPECT(descriptor >= 0, "cannot make a file in the working directory");
    assert_int_equal(write(descriptor, file.data, file.size), file.size);
    close(descriptor);
    outcome pprof = run_program((char *[]){peer_path(), "-raw", "-symbolize=none", name, NULL});
    EXPECT(pprof.succeeded, "go tool pprof refuses the output, which is kept as %s", name);
    unlink(name);

    const char *line = strstr(pprof.output, "\nSamples:\n");
    EXPECT(line, "go tool pprof lists no samples");
    meaning seen = {.type_count = expected->type_count, .totals = NEW(wide, expected->type_count)};
    for (line = next_line(next_line(line + 1)); strncmp(line, "Locations\n", 10) != 0;
         line = next_line(line))
        add_sample_line(line, seen.totals, seen.type_count);
    assert_string_equal(totals_text(expected), totals_text(&seen));
}

int exit_status_with_peer(int failures)
{
    bool is_there = has_peer();
    end_scope();
    if (failures > 0 || is_there)
        return failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;

    const char *setting = getenv("PROFLINT_REQUIRE_PEERS");
    bool is_required = setting && strcmp(setting, "1") == 0;
    printf("%s: there is no `go` on the PATH, so go tool pprof opened nothing\n",
           is_required ? "FAILED" : "SKIPPED");
    return is_required ? EXIT_FAILURE : EXIT_SKIPPED;
}
