/* Making a report, and reading it. */
#include "lib/report.h"

#include <stdlib.h>

const char *proflint_version(void)
{
    return PROFLINT_VERSION;
}

const char *proflint_code_path(void)
{
    return pl_choose_code_path() == PL_PATH_AVX2 ? "avx2" : "portable";
}

const char *proflint_status_text(proflint_status status)
{
    switch (status) {
    case PROFLINT_OK:
        return "success";
    case PROFLINT_NO_MEMORY:
        return "out of memory";
    case PROFLINT_BAD_ARGUMENT:
        return "bad argument";
    case PROFLINT_READ_FAILED:
        return "reading failed";
    case PROFLINT_WRITE_FAILED:
        return "writing failed";
    }
    return "unknown status";
}

proflint_report *proflint_report_new(void)
{
    proflint_report *report = calloc(1, sizeof *report);
    if (report)
        pl_workspace_init(&report->space);
    return report;
}

void proflint_report_free(proflint_report *report)
{
    if (report)
        pl_workspace_release(&report->space);
    free(report);
}

const proflint_judgement *proflint_report_verdict(const proflint_report *report, size_t index)
{
    return index < report->result.verdicts.count ? &report->result.verdicts.items[index] : NULL;
}

bool proflint_report_ok(const proflint_report *report)
{
    return report->result.ok;
}

const char *proflint_report_format(const proflint_report *report)
{
    return pl_format_name(report->result.format);
}

const char *proflint_report_layout(const proflint_report *report, bool *is_guess)
{
    if (is_guess)
        *is_guess = report->result.is_layout_guessed;
    return report->result.layout;
}

uint64_t proflint_report_record_count(const proflint_report *report)
{
    return report->result.record_count;
}

uint64_t proflint_report_profile_count(const proflint_report *report)
{
    return report->result.profile_count;
}

uint64_t proflint_report_sample_count(const proflint_report *report)
{
    return report->result.sample_count;
}

const char *proflint_report_service(const proflint_report *report, size_t profile)
{
    return profile < report->result.services.count ? report->result.services.items[profile] : NULL;
}

const char *proflint_report_wrapping(const proflint_report *report, size_t index)
{
    return index < report->result.layer_count ? report->result.layers[index] : NULL;
}

static const proflint_finding *finding_at(pl_findings findings, size_t index)
{
    return index < findings.count ? &findings.items[index]->shown : NULL;
}

const proflint_finding *proflint_report_finding(const proflint_report *report, size_t index)
{
    return finding_at(report->result.findings, index);
}

uint64_t proflint_report_applied(const proflint_report *report)
{
    return report->result.applied;
}

uint64_t proflint_report_known_count(const proflint_report *report)
{
    return report->result.known_count;
}

const proflint_finding *proflint_report_fix(const proflint_report *report, size_t index)
{
    return finding_at(report->result.fixes, index);
}

const proflint_total *proflint_report_total(const proflint_report *report, size_t index)
{
    return index < report->result.totals.count ? &report->result.totals.items[index] : NULL;
}

const proflint_omission *proflint_report_omission(const proflint_report *report, size_t index)
{
    const pl_omissions *omissions = &report->result.omissions;
    return index < omissions->list.count ? &omissions->list.items[index] : NULL;
}

const char *proflint_report_refusal(const proflint_report *report)
{
    return report->result.refusal;
}

bool proflint_report_changed(const proflint_report *report)
{
    return report->result.changed;
}

const void *proflint_report_output(const proflint_report *report, size_t *size)
{
    *size = report->result.output.size;
    return report->result.output.data;
}
