#include "cli/commands/show.h"

#include <errno.h>

#include "cli/paths.h"
#include "cli/policy.h"
#include "cli/transfer.h"

static exit_code conclude(const arguments *parsed, const transfer *made, proflint_status status,
                          const proflint_report *report)
{
    const char *path = parsed->operands[0];
    if (status == PROFLINT_WRITE_FAILED && made->direct_output)
        return EXIT_TROUBLE; /* close_output() says why */
    if (status != PROFLINT_OK)
        return complain_of_transfer(made, status, path);
    /* Where both streams are one terminal, what was mended is the last thing on it. */
    flush_output();
    print_rendered(stderr,
                   proflint_render_report(report, text_style_for(parsed, stderr), path, NULL));
    if (!proflint_report_ok(report))
        return exit_code_of(report, PROFLINT_SHOW);
    if (made->keeps_output && !write_file(parsed->output, content_of_part(made, 0), false))
        return complain_of_writing(parsed->output, errno);
    return EXIT_CLEAN;
}

exit_code run_show(const arguments *parsed)
{
    policy rules;
    exit_code code = load_policy(&rules, &parsed->settings);
    if (code == EXIT_CLEAN) {
        const char *path = parsed->operands[0];
        bool is_to_file = parsed->output && !is_standard_stream(parsed->output);
        transfer made = {.keeps_output = is_to_file, .direct_output = is_to_file ? NULL : stdout};
        proflint_report *report = require(proflint_report_new());
        proflint_status status =
            run_transfer(&made, path, PROFLINT_SHOW, options_for(&rules, path), report);
        code = conclude(parsed, &made, status, report);
        proflint_report_free(report);
        free_transfer(&made);
    }
    free_policy(&rules);
    return code;
}
