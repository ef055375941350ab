#include "cli/commands/diff.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/files.h"
#include "cli/policy.h"

static exit_code compare(const arguments *parsed, const proflint_options *chosen,
                         void *const *bytes, const size_t *sizes)
{
    const char *a = parsed->operands[0];
    const char *b = parsed->operands[1];
    proflint_report *report = require(proflint_report_new());
    proflint_status status = proflint_diff(report, chosen, bytes[0], sizes[0], bytes[1], sizes[1]);
    exit_code code = proflint_report_ok(report) ? EXIT_CLEAN : EXIT_FAULTS;
    if (status == PROFLINT_OK)
        print_rendered(stdout, proflint_render_diff(report, style_for(parsed, stdout), a, b));
    else
        code = complain("cannot compare %s with %s: %s", a, b, proflint_status_text(status));
    proflint_report_free(report);
    return code;
}

exit_code run_diff(const arguments *parsed)
{
    const setting *max_size = find_setting(&parsed->settings, MAX_SIZE);
    void *bytes[2] = {0};
    size_t sizes[2] = {0};
    policy rules;
    exit_code code = load_policy(&rules, &parsed->settings);
    for (size_t i = 0; i < COUNT_OF(bytes) && code == EXIT_CLEAN; i++) {
        bytes[i] = load_file(parsed->operands[i],
                             max_size ? max_size->number : PROFLINT_DEFAULT_MAX_SIZE, &sizes[i]);
        if (!bytes[i])
            code = complain("cannot read %s: %s", parsed->operands[i], strerror(errno));
    }
    if (code == EXIT_CLEAN)
        code = compare(parsed, options_for(&rules, parsed->operands[0]), bytes, sizes);
    free(bytes[0]);
    free(bytes[1]);
    free_policy(&rules);
    return code;
}
