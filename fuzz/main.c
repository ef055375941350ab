/* Usage: proflint-fuzz TARGET                   takes inputs from afl-fuzz, if built with afl-cc
 *        proflint-fuzz TARGET FILE...           runs the target on each file
 *        proflint-fuzz TARGET --seeds FOLDER    writes the inputs to start from
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fuzz/seeds.h"

enum {
    RUNS_PER_PROCESS = 2000,
    EXIT_USAGE = 2,
};

static void run(const fuzz_target *target, bytes input)
{
    target->run(exact_copy(input));
    end_scope();
}

#ifdef __AFL_COMPILER

__AFL_FUZZ_INIT()

static int serve_afl(const fuzz_target *target)
{
    /* So that no input is credited with what only a first run does. */
    run(target, LITERAL(""));
    __AFL_INIT();
    const uint8_t *input = __AFL_FUZZ_TESTCASE_BUF;
    while (__AFL_LOOP(RUNS_PER_PROCESS))
        run(target, (bytes){input, __AFL_FUZZ_TESTCASE_LEN});
    return EXIT_SUCCESS;
}

#else

static int serve_afl(const fuzz_target *target)
{
    fprintf(stderr, "this build is not for afl-fuzz: use scripts/fuzz %s\n", target->name);
    return EXIT_USAGE;
}

#endif

static const char *seed_folder;

static void write_seed(bytes seed)
{
    static size_t count;
    const char *path = text_of("%s/%04zu", seed_folder, count++);
    FILE *file = fopen(path, "wb");
    EXPECT(file && (seed.size == 0 || fwrite(seed.data, seed.size, 1, file) == 1) &&
               fclose(file) == 0,
           "cannot write %s", path);
}

static const fuzz_target *target_named(const char *name)
{
    const fuzz_target *const *each = fuzz_targets;
    while (*each && strcmp((*each)->name, name) != 0)
        each++;
    return *each;
}

int main(int argc, char **argv)
{
    const fuzz_target *target = argc > 1 ? target_named(argv[1]) : NULL;
    if (!target) {
        fputs("usage: proflint-fuzz TARGET [FILE... | --seeds FOLDER]\n", stderr);
        return EXIT_USAGE;
    }
    /* Otherwise a failed assertion exits, which afl-fuzz does not count as a crash. */
    setenv("CMOCKA_TEST_ABORT", "1", 1);

    if (argc == 2)
        return serve_afl(target);
    if (argc == 4 && strcmp(argv[2], "--seeds") == 0) {
        seed_folder = argv[3];
        sow_all(target, write_seed);
        return EXIT_SUCCESS;
    }
    for (int i = 2; i < argc; i++) {
        add_context("%s", argv[i]);
        run(target, read_file(argv[i]));
    }
    return EXIT_SUCCESS;
}
