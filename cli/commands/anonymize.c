#include "cli/commands/anonymize.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/paths.h"
#include "cli/policy.h"
#include "cli/transfer.h"

/* By whatever names, links or redirections. */
static bool is_one_file(const char *input, const char *output)
{
    struct stat in;
    struct stat out;
    return (is_standard_stream(input) ? fstat(STDIN_FILENO, &in) : stat(input, &in)) == 0 &&
           (is_standard_stream(output) ? fstat(STDOUT_FILENO, &out) : stat(output, &out)) == 0 &&
           S_ISREG(in.st_mode) && in.st_dev == out.st_dev && in.st_ino == out.st_ino;
}

static exit_code conclude(const arguments *parsed, const transfer *made,
                          const proflint_report *report)
{
    exit_code code = proflint_report_ok(report) ? EXIT_CLEAN : EXIT_FAULTS;
    if (code == EXIT_CLEAN && !write_file(parsed->output, content_of_part(made, 0), false))
        return complain_of_writing(parsed->output, errno);
    FILE *stream = is_standard_stream(parsed->output) ? stderr : stdout;
    print_rendered(stream,
                   proflint_render_report(report, style_for(parsed, stream), parsed->operands[0],
                                          code == EXIT_CLEAN ? parsed->output : NULL));
    return code;
}

exit_code run_anonymize(const arguments *parsed)
{
    const char *path = parsed->operands[0];
    if (!parsed->output)
        return complain("anonymize needs -o FILE");
    if (is_one_file(path, parsed->output))
        return complain("-o names the input, and anonymizing cannot be undone; name another file");

    policy rules;
    exit_code code = load_policy(&rules, &parsed->settings);
    if (code == EXIT_CLEAN) {
        transfer made = {.keeps_output = true};
        proflint_report *report = require(proflint_report_new());
        proflint_status status =
            run_transfer(&made, path, PROFLINT_ANONYMIZE, options_for(&rules, path), report);
        code = status == PROFLINT_OK ? conclude(parsed, &made, report)
                                     : complain_of_transfer(&made, status, path);
        proflint_report_free(report);
        free_transfer(&made);
    }
    free_policy(&rules);
    return code;
}
