/* An agent that checks each profile before it uploads it.
 *
 *     cc agent.c $(pkg-config --cflags --libs proflint) -o agent
 *     ./agent pyroscope <cpu.pb >upload.pb
 *
 * Standard input stands for the agent's encoder, and standard output for its backend.
 */
#include <proflint.h>
#include <stdio.h>
#include <stdlib.h>

static bool upload(const void *profile, size_t size)
{
    return fwrite(profile, 1, size, stdout) == size && fflush(stdout) == 0;
}

/* A healthy profile goes out as it is, a faulty one mended, and a hopeless one not at all. */
static bool check_and_upload(proflint_report *report, const proflint_options *options,
                             const void *profile, size_t size)
{
    proflint_status status = proflint_repair(report, options, profile, size);
    if (status != PROFLINT_OK) {
        fprintf(stderr, "cannot check: %s\n", proflint_status_text(status));
        return false;
    }

    const proflint_finding *finding;
    for (size_t i = 0; (finding = proflint_report_fix(report, i)); i++)
        fprintf(stderr, "mended %s: %s\n", finding->rule, finding->message);
    for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++)
        fprintf(stderr, "found %s: %s\n", finding->rule, finding->message);
    if (!proflint_report_ok(report)) {
        fprintf(stderr, "not uploaded: %s\n", proflint_report_refusal(report));
        return false;
    }

    const void *output = proflint_report_output(report, &size);
    return upload(output, size);
}

int main(int count, char **words)
{
    static char profile[16 << 20];
    size_t size = count == 2 ? fread(profile, 1, sizeof profile, stdin) : 0;
    if (!feof(stdin)) {
        fputs("usage: agent BACKEND <PROFILE, which is under 16 MiB\n", stderr);
        return EXIT_FAILURE;
    }

    /* An agent makes these once. A report recycles its memory from one profile to the next. */
    proflint_options *options = proflint_options_new();
    proflint_report *report = proflint_report_new();
    bool is_uploaded = false;
    if (!options || !report)
        fputs("out of memory\n", stderr);
    else if (proflint_options_add_targets(options, words[1]) != PROFLINT_OK)
        fprintf(stderr, "%s\n", proflint_options_error(options));
    else
        is_uploaded = check_and_upload(report, options, profile, size);

    proflint_report_free(report);
    proflint_options_free(options);
    return is_uploaded ? EXIT_SUCCESS : EXIT_FAILURE;
}
