#include "report/notices.h"

#include <inttypes.h>

bool pl_has_lossy_fix(const pl_result *result)
{
    for (size_t i = 0; i < result->fixes.count; i++)
        if (result->fixes.items[i]->shown.fix == PROFLINT_FIX_LOSSY)
            return true;
    return false;
}

static void append_finding(pl_buffer *out, const proflint_finding *finding)
{
    pl_append_format(out, "%s[%s]: %s", pl_severity_name(finding->severity), finding->rule,
                     finding->message);
    if (finding->count > 1)
        pl_append_format(out, " (and %" PRIu64 " more like it)", finding->count - 1);
}

void pl_append_notices(pl_buffer *out, const pl_result *result, const char *prefix)
{
    for (size_t i = 0; i < result->findings.count; i++) {
        const proflint_finding *finding = &result->findings.items[i]->shown;
        pl_append_text(out, prefix);
        append_finding(out, finding);
        if (finding->needs && finding->severity != PROFLINT_NOTE)
            pl_append_format(out, "; its fix needs %s", finding->needs);
        pl_append_text(out, "\n");
    }
    for (size_t i = 0; i < result->fixes.count; i++) {
        const proflint_finding *fix = &result->fixes.items[i]->shown;
        pl_append_format(out, "%smended in memory (%s): ", prefix, pl_fix_class_name(fix->fix));
        append_finding(out, fix);
        pl_append_text(out, "\n");
    }
    for (size_t i = 0; i < result->remarks.count; i++)
        pl_append_format(out, "%scaution: %s\n", prefix, result->remarks.items[i]);
}
