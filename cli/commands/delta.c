#include "cli/commands/delta.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/files.h"
#include "cli/paths.h"
#include "cli/policy.h"
#include "cli/transfer.h"

typedef struct snapshot {
    const char *path;
    void *bytes;
    size_t size;
} snapshot;

static exit_code read_snapshot(const arguments *parsed, snapshot *input)
{
    const setting *max_size = find_setting(&parsed->settings, MAX_SIZE);
    input->bytes = load_file(input->path, max_size ? max_size->number : PROFLINT_DEFAULT_MAX_SIZE,
                             &input->size);
    return input->bytes ? EXIT_CLEAN : complain("cannot read %s: %s", input->path, strerror(errno));
}

static exit_code conclude(const arguments *parsed, const proflint_report *report)
{
    exit_code code = exit_code_of(report, PROFLINT_DELTA);
    const char *stored = code == EXIT_CLEAN && !parsed->is_dry_run ? parsed->output : NULL;
    size_t size = 0;
    const void *bytes = proflint_report_output(report, &size);
    if (stored && !write_file(stored, (content){-1, bytes, 0, (off_t)size}, false)) {
        code = complain_of_writing(stored, errno);
        stored = NULL;
    }
    FILE *stream = parsed->output && is_standard_stream(parsed->output) ? stderr : stdout;
    print_rendered(stream, proflint_render_delta(report, style_for(parsed, stream),
                                                 parsed->operands[0], parsed->operands[1], stored));
    return code;
}

static exit_code subtract(const arguments *parsed, const proflint_options *chosen,
                          const snapshot *before, const snapshot *after)
{
    proflint_report *report = require(proflint_report_new());
    proflint_status status =
        proflint_delta(report, chosen, before->bytes, before->size, after->bytes, after->size);
    exit_code code = status == PROFLINT_OK ? conclude(parsed, report)
                                           : complain("cannot subtract %s: %s", before->path,
                                                      proflint_status_text(status));
    proflint_report_free(report);
    return code;
}

exit_code run_delta(const arguments *parsed)
{
    snapshot before = {.path = parsed->operands[0]};
    snapshot after = {.path = parsed->operands[1]};
    policy rules;
    exit_code code = load_policy(&rules, &parsed->settings);
    if (code == EXIT_CLEAN)
        code = read_snapshot(parsed, &before);
    if (code == EXIT_CLEAN)
        code = read_snapshot(parsed, &after);
    if (code == EXIT_CLEAN)
        code = subtract(parsed, options_for(&rules, after.path), &before, &after);
    free(before.bytes);
    free(after.bytes);
    free_policy(&rules);
    return code;
}
