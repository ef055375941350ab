#include "support/peer.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/run.h"

extern char **environ;

typedef struct outcome {
    int spawn_error;
    bool succeeded;
    const char *output; /* standard output alone */
} outcome;

static outcome run_program(char *const *arguments, bool is_quiet)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addclose(&actions, ends[0]);
    if (is_quiet)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);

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

typedef enum tool {
    PPROF,
    PREPROFILE,
    TOOL_COUNT,
} tool;

/* The tool's binary, which saves starting `go` for each file; "" without Go. */
static char *path_of(tool which)
{
    static char *const names[TOOL_COUNT] = {"pprof", "preprofile"};
    static char paths[TOOL_COUNT][4096];
    static bool is_known[TOOL_COUNT];
    if (!is_known[which]) {
        outcome go = run_program((char *[]){"go", "tool", "-n", names[which], NULL}, false);
        EXPECT(go.succeeded || go.spawn_error == ENOENT, "`go tool -n %s` fails", names[which]);
        (void)snprintf(paths[which], sizeof paths[which], "%.*s", (int)strcspn(go.output, "\n"),
                       go.output);
        is_known[which] = true;
    }
    return paths[which];
}

bool has_peer(void)
{
    return path_of(PPROF)[0] != '\0';
}

/* The name of a new file. pprof takes a name that is no file for a URL. */
static char *save(bytes file)
{
    char *name = text_of("./peer-XXXXXX");
    int descriptor = mkstemp(name);
    EXPECT(descriptor >= 0, "cannot make a file in the working directory");
    assert_int_equal(write(descriptor, file.data, file.size), file.size);
    close(descriptor);
    return name;
}

static outcome run_tool(tool which, char *name, bool is_quiet)
{
    char *path = path_of(which);
    outcome result =
        run_program(which == PPROF ? (char *[]){path, "-raw", "-symbolize=none", name, NULL}
                                   : (char *[]){path, "-i", name, NULL},
                    is_quiet);
    EXPECT(result.spawn_error == 0, "cannot run %s", path);
    return result;
}

/* ---- Verdicts ---- */

static const char *const targets[TOOL_COUNT] = {"pprof", "pgo"};

static proflint_options *options_for_both(void)
{
    proflint_options *options = options_with(PROFLINT_LOSSY);
    assert_int_equal(proflint_options_set_max_loss(options, 100), PROFLINT_OK);
    assert_int_equal(proflint_options_add_targets(options, "pprof,pgo"), PROFLINT_OK);
    return options;
}

/* Returns whether both tools take the file. */
static bool expect_agreement(const proflint_report *report, bytes file, const char *what)
{
    char *name = save(file);
    bool both_take = true;
    for (tool which = 0; which < TOOL_COUNT; which++) {
        const proflint_judgement *judgement = proflint_report_verdict(report, which);
        assert_string_equal(judgement->target, targets[which]);
        bool takes = run_tool(which, name, true).succeeded;
        EXPECT(takes == (judgement->verdict != PROFLINT_VERDICT_REJECTED),
               "the real %s %s the %s, which is kept as %s, but:\n%s", targets[which],
               takes ? "takes" : "refuses", what, name, rendered(report, PROFLINT_STYLE_TEXT));
        both_take &= takes;
    }
    unlink(name);
    return both_take;
}

peer_outcome expect_peers_agree(bytes file)
{
    peer_outcome seen = {0};
    if (!has_peer())
        return seen;
    const proflint_options *options = options_for_both();
    seen.is_taken = expect_agreement(validate(options, file), file, "input");

    const proflint_report *report = repair(options, file);
    bytes output = output_of(report);
    EXPECT(!strstr(rendered(report, PROFLINT_STYLE_TEXT), "a bug in proflint"), "on %s: %s",
           save(file), rendered(report, PROFLINT_STYLE_TEXT));
    if (!output.data)
        return seen;
    seen.is_repaired = !same_bytes(output, file);
    EXPECT(seen.is_repaired ? expect_agreement(report, output, "output") : seen.is_taken,
           "the repair of %s is refused", save(file));
    return seen;
}

/* ---- Totals ---- */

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
    char *name = save(file);
    outcome pprof = run_tool(PPROF, name, false);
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

bytes peer_difference(bytes before, bytes after)
{
    char *base = save(before);
    char *name = save(after);
    char *output = save(bytes_of(""));
    outcome pprof = run_program((char *[]){path_of(PPROF), "-proto", "-symbolize=none", "-output",
                                           output, "-base", base, name, NULL},
                                true);
    EXPECT(pprof.succeeded, "go tool pprof cannot subtract %s from %s", base, name);
    bytes difference = read_file(output);
    unlink(base);
    unlink(name);
    unlink(output);
    return difference;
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

/* ---- Listings ---- */

const char *peer_listing(bytes file)
{
    char *name = save(file);
    outcome listing = run_tool(PPROF, name, true);
    unlink(name);
    return listing.succeeded ? listing.output : NULL;
}
