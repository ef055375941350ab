#include "cli/baselines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/files.h"

enum {
    LARGEST_BASELINE = 256 << 20,
};

proflint_baseline *read_baseline(const char *path)
{
    size_t size = 0;
    void *data = load_file(path, LARGEST_BASELINE, &size);
    if (!data) {
        complain("cannot read the baseline %s: %s%s", path, strerror(errno),
                 errno == ENOENT ? "; --write-baseline makes one" : "");
        return NULL;
    }
    proflint_baseline *baseline = require(proflint_baseline_new());
    proflint_status status = proflint_baseline_load(baseline, data, size);
    free(data);
    if (status == PROFLINT_OK)
        return baseline;
    complain("%s: %s", path,
             status == PROFLINT_BAD_ARGUMENT ? proflint_baseline_error(baseline)
                                             : proflint_status_text(status));
    proflint_baseline_free(baseline);
    return NULL;
}

void open_recorder(recorder *notes)
{
    *notes = (recorder){.baseline = require(proflint_baseline_new())};
    pthread_mutex_init(&notes->lock, NULL);
}

bool record_findings(recorder *notes, const proflint_report *report)
{
    size_t left_out = 0;
    pthread_mutex_lock(&notes->lock);
    if (proflint_baseline_add(notes->baseline, report, &left_out) != PROFLINT_OK)
        run_out_of_memory();
    notes->left_out += left_out;
    pthread_mutex_unlock(&notes->lock);
    return left_out == 0;
}

exit_code write_baseline(const recorder *notes, const char *path, FILE *stream)
{
    char *text = require(proflint_baseline_save(notes->baseline));
    content bytes = {-1, (const unsigned char *)text, .size = (off_t)strlen(text)};
    exit_code code = write_file(path, bytes, true) ? EXIT_CLEAN : complain_of_writing(path, errno);
    free(text);
    if (code != EXIT_CLEAN)
        return code;

    size_t count = proflint_baseline_count(notes->baseline);
    (void)fprintf(stream, "wrote %zu entr%s to ", count, count == 1 ? "y" : "ies");
    print_rendered(stream, proflint_render_text(path));
    if (notes->left_out > 0)
        (void)fprintf(stream, "; left out %zu finding%s that keep%s an input from being checked",
                      notes->left_out, plural(notes->left_out), notes->left_out == 1 ? "s" : "");
    (void)fputc('\n', stream);
    return EXIT_CLEAN;
}

void close_recorder(recorder *notes)
{
    proflint_baseline_free(notes->baseline);
    pthread_mutex_destroy(&notes->lock);
}
