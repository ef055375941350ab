#include "fuzz/seeds.h"

#include <glob.h>

#include "fuzz/checks/jobs.h"

enum {
    LONGEST_SEED = 4096, /* a mutation of a longer one is slow, and reaches no more */
};

bytes read_example(const char *path)
{
    return read_file(text_of("%s/%s", EXAMPLES_FOLDER, path));
}

static example describe(const char *path)
{
    const char *name = path + strlen(EXAMPLES_FOLDER "/");
    bytes content = read_file(path);
    const proflint_report *report = run_job(proflint_validate, NULL, content);
    return (example){text_of("%.*s", (int)strcspn(name, "/"), name), content,
                     text_of("%s", proflint_report_format(report)),
                     proflint_report_wrapping(report, 0) != NULL, is_json(content)};
}

void for_each_example(void (*visit)(example found, sow_function *sow), sow_function *sow)
{
    glob_t paths;
    assert_int_equal(glob(EXAMPLES_FOLDER "/*/*.pb", 0, NULL, &paths), 0);
    assert_int_equal(glob(EXAMPLES_FOLDER "/*/*.json", GLOB_APPEND, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        add_context("%s", paths.gl_pathv[i]);
        visit(describe(paths.gl_pathv[i]), sow);
        end_scope();
    }
    globfree(&paths);
}

static example wanted;

static void sow_if_wanted(example found, sow_function *sow)
{
    if (strcmp(found.format, wanted.format) == 0 && found.is_json == wanted.is_json &&
        !found.is_wrapped)
        sow(found.content);
}

void sow_examples(const char *format, bool is_json, sow_function *sow)
{
    wanted = (example){.format = format, .is_json = is_json};
    for_each_example(sow_if_wanted, sow);
}

void sow_generated(size_t count, bytes (*generate)(dice *d), sow_function *sow)
{
    for (size_t i = 1; i <= count; i++) {
        add_context("generated seed %zu", i);
        bytes seed = generate(&(dice){scramble(i)});
        if (seed.size <= LONGEST_SEED)
            sow(seed);
        end_scope();
    }
}

static void sow_files(const char *folder, const char *target, sow_function *sow)
{
    glob_t paths = {0};
    int status = glob(text_of("%s/%s/%s/*", FUZZ_FOLDER, folder, target), 0, NULL, &paths);
    assert_true(status == 0 || status == GLOB_NOMATCH);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        add_context("%s", paths.gl_pathv[i]);
        sow(read_file(paths.gl_pathv[i]));
        end_scope();
    }
    globfree(&paths);
}

void sow_all(const fuzz_target *target, sow_function *sow)
{
    sow_files("finds", target->name, sow);
    sow_files("seeds", target->name, sow);
    target->seed(sow);
    end_scope();
}
