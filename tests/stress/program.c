/* The program runs short of memory or of room, at each point in turn. It then either does all its
 * work or says why not, leaks nothing, and leaves each file as it was or complete.
 *
 * The linker's --wrap puts this in front of the program's main(), which runs in child processes. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "stress/support/examples.h"
#include "stress/support/scarcity.h"

enum {
    EXIT_TROUBLE = 2,
    EXIT_LEAK = 98,
    MOST_FILES = 32,
    MOST_WORDS = 16,
    SHORT_WRITE = 7,
#if defined(__SANITIZE_ADDRESS__)
    STRIDE = 41, /* a child takes far longer */
#else
    STRIDE = 1,
#endif
};

static const char *const commands[] = {
    "validate in -j 1 --config config.json --baseline known.json -o out/log --format junit",
    "validate in/a.pb --write-baseline known.json --expect expect.json",
    "repair in/a.pb -o out/a.pb --reference before.pb --format json",
    "repair in/a.pb -o -",
    "repair in -j 1 --out-dir out",
    "repair in/a.pb in/b.pb ./in/a.pb -j 1 --in-place",
    "repair in/a.pb --out-dir out/../in",
    "convert before.pb --to otlp-json -o out/a.pb",
    "convert in/b.pb --to pprof --out-dir out",
    "delta before.pb after.pb -o out/a.pb",
    "delta before.pb after.pb -o -",
    "show in/a.pb",
};

/* ---- The files that a command works among ---- */

typedef struct files {
    size_t count;
    const char *paths[MOST_FILES];
    bytes contents[MOST_FILES];
} files;

static void add_file(files *set, const char *path, bytes content)
{
    assert_true(set->count < MOST_FILES);
    set->paths[set->count] = text_of("%s", path);
    set->contents[set->count++] = content;
}

static files first_files(void)
{
    files set = {0};
    add_file(&set, "in/a.pb", gzip(read_example("showcase.pb")));
    add_file(&set, "in/b.pb", zstd(read_example("index/zero-id.pb"), false));
    add_file(&set, "out/a.pb", LITERAL("an earlier output"));
    add_file(&set, "out/log", LITERAL("an earlier report"));
    add_file(&set, "before.pb", read_example("delta/before/heap.pb"));
    add_file(&set, "after.pb", read_example("delta/vanished-stack.pb"));
    add_file(&set, "config.json", LITERAL("{\"ignore\": [\"time\"], \"exclude\": [\"in/b.pb\"]}"));
    add_file(&set, "expect.json", LITERAL("{\"types\": \"cpu\"}"));
    add_file(&set, "known.json", LITERAL("{\"version\": 1, \"findings\": []}"));
    return set;
}

static void put_files(const files *set)
{
    for (size_t i = 0; i < set->count; i++) {
        FILE *file = fopen(set->paths[i], "wb");
        assert_non_null(file);
        assert_int_equal(fwrite(set->contents[i].data, set->contents[i].size, 1, file), 1);
        assert_int_equal(fclose(file), 0);
    }
}

/* Reads and removes them all. */
static files take_files(void)
{
    glob_t found;
    assert_int_equal(glob("{,in/,out/}{*,.[!.]*}", GLOB_BRACE | GLOB_MARK, NULL, &found), 0);
    files set = {0};
    for (char **path = found.gl_pathv; *path; path++) {
        if ((*path)[strlen(*path) - 1] != '/') {
            add_file(&set, *path, read_file(*path));
            assert_int_equal(unlink(*path), 0);
        }
    }
    globfree(&found);
    return set;
}

/* NULL if it is absent. */
static const bytes *content_of(const files *set, const char *path)
{
    for (size_t i = 0; i < set->count; i++)
        if (strcmp(set->paths[i], path) == 0)
            return &set->contents[i];
    return NULL;
}

static bool holds(const files *set, const char *path, bytes content)
{
    return content_of(set, path) && same_bytes(*content_of(set, path), content);
}

/* ---- Running it ---- */

typedef struct hardship {
    shortage *memory; /* shared with the child; may be NULL */
    rlim_t file_size; /* 0 for no limit */
    bool has_short_writes;
} hardship;

typedef struct outcome {
    int code;
    bytes output;
    bytes complaints;
    files left;
} outcome;

int __real_main(int argc, char **argv);
int __wrap_main(void);
ssize_t __real_write(int fd, const void *data, size_t size);
ssize_t __wrap_write(int fd, const void *data, size_t size);

static bool are_writes_short;

/* Every other one is interrupted, too. */
ssize_t __wrap_write(int fd, const void *data, size_t size)
{
    static unsigned calls;
    if (are_writes_short && calls++ % 2 == 0) {
        errno = EINTR;
        return -1;
    }
    return __real_write(fd, data, are_writes_short && size > SHORT_WRITE ? SHORT_WRITE : size);
}

static _Noreturn void become_program(const char *command, hardship trial)
{
    char *words[MOST_WORDS + 1] = {0};
    int count = 0;
    for (char *rest = text_of("proflint %s", command); rest && count < MOST_WORDS;)
        words[count++] = strsep(&rest, " ");
    static char buffer[BUFSIZ];
    (void)setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    (void)signal(SIGSEGV, SIG_DFL); /* cmocka would go on with its tests */
    if (trial.file_size > 0)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){trial.file_size, RLIM_INFINITY});
    are_writes_short = trial.has_short_writes;

    size_t held = memory_held();
    begin_shortage(trial.memory);
    int code = __real_main(count, words);
    end_shortage();
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY});
    exit(memory_held() > held ? EXIT_LEAK : code);
}

static outcome run_program(const char *command, const files *first, hardship trial)
{
    put_files(first);
    int errors[2];
    assert_int_equal(pipe(errors), 0);
    FILE *output = tmpfile();
    assert_non_null(output);
    (void)fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        dup2(errors[1], STDERR_FILENO);
        become_program(command, trial);
    }
    close(errors[1]);
    outcome seen = {.complaints = read_to_end(errors[0])};
    close(errors[0]);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    seen.code = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    lseek(fileno(output), 0, SEEK_SET);
    seen.output = read_to_end(fileno(output));
    (void)fclose(output);
    seen.left = take_files();
    return seen;
}

/* ---- Judging it ---- */

static bool is_same_outcome(const outcome *a, const outcome *b)
{
    bool is_same = a->code == b->code && same_bytes(a->output, b->output) &&
                   same_bytes(a->complaints, b->complaints) && a->left.count == b->left.count;
    for (size_t i = 0; is_same && i < a->left.count; i++)
        is_same = holds(&b->left, a->left.paths[i], a->left.contents[i]);
    return is_same;
}

/* Returns whether the hardship made a difference. The program must then have named `cause`. */
static bool judge(const char *trial, const files *first, const outcome *usual, const outcome *seen,
                  const char *cause)
{
    if (is_same_outcome(usual, seen))
        return false;
    const char *said = (const char *)seen->complaints.data;
    EXPECT(seen->code == EXIT_TROUBLE && strstr(said, cause), "%s: exit code %d, and:\n%s", trial,
           seen->code, said);
    for (size_t i = 0; i < first->count; i++)
        EXPECT(content_of(&seen->left, first->paths[i]), "%s: %s is gone", trial, first->paths[i]);
    for (size_t i = 0; i < seen->left.count; i++) {
        const char *path = seen->left.paths[i];
        bytes content = seen->left.contents[i];
        /* A complete report may tell of an input that could not be checked. */
        const char *text = (const char *)content.data;
        bool is_report = strstr(text, cause) && strstr(text, "</testsuites>\n");
        EXPECT(holds(first, path, content) || holds(&usual->left, path, content) || is_report,
               "%s: %s is neither as it was nor complete", trial, path);
    }
    return true;
}

static void for_each_command(void (*sweep)(const char *, const files *, const outcome *))
{
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        files first = first_files();
        outcome usual = run_program(commands[i], &first, (hardship){0});
        int worst = strstr(commands[i], "../in") ? EXIT_TROUBLE : 1;
        EXPECT(usual.code >= 0 && usual.code <= worst, "%s: exit code %d, and:\n%s", commands[i],
               usual.code, (const char *)usual.complaints.data);
        sweep(commands[i], &first, &usual);
        end_scope();
    }
}

static void starve(const char *command, const files *first, const outcome *usual)
{
    shortage *plan =
        mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(plan != MAP_FAILED);
    bool is_exhaustive = getenv("PROFLINT_TEST_EXHAUSTIVE") != NULL;
    size_t noticed = 0;
    for (int is_lasting = 0; is_lasting <= 1; is_lasting++) {
        size_t step = is_exhaustive ? 1 : is_lasting ? 7 * STRIDE : STRIDE;
        for (size_t granted = 0; granted == 0 || plan->has_struck; granted += step) {
            *plan = (shortage){granted, .is_lasting = is_lasting};
            outcome seen = run_program(command, first, (hardship){.memory = plan});
            noticed += judge(text_of("%s, after %zu allocations", command, granted), first, usual,
                             &seen, " memory");
        }
    }
    assert_true(noticed > 0);
    munmap(plan, sizeof *plan);
}

TEST(each_allocation_fails_in_turn)
{
    for_each_command(starve);
}

/* The system writes up to the limit, and fails the write after that. */
static void cramp(const char *command, const files *first, const outcome *usual)
{
    for (rlim_t limit = 1;; limit = (STRIDE > 1 ? 16 : 2) * limit + 1) {
        outcome seen = run_program(command, first, (hardship){.file_size = limit});
        if (!judge(text_of("%s, with room for %ju bytes", command, (uintmax_t)limit), first, usual,
                   &seen, "File too large")) {
            assert_true(limit > 1 || usual->code == EXIT_TROUBLE);
            return;
        }
    }
}

TEST(a_write_stops_part_way)
{
    for_each_command(cramp);
}

static void trickle(const char *command, const files *first, const outcome *usual)
{
    outcome seen = run_program(command, first, (hardship){.has_short_writes = true});
    EXPECT(is_same_outcome(usual, &seen), "%s has another outcome", command);
}

TEST(short_writes_make_no_difference)
{
    for_each_command(trickle);
}

int __wrap_main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(each_allocation_fails_in_turn),
        CASE(a_write_stops_part_way),
        CASE(short_writes_make_no_difference),
    };
    tzset(); /* it keeps what it allocates */
    char folder[] = "/tmp/proflint-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0 || mkdir("in", 0700) != 0 || mkdir("out", 0700) != 0)
        return EXIT_FAILURE;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return rmdir("in") == 0 && rmdir("out") == 0 && rmdir(folder) == 0 ? failures : EXIT_FAILURE;
}
