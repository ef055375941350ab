#include "report/result.h"

const char *pl_format_name(pl_file_format format)
{
    static const char *const names[] = {
        [PL_FORMAT_UNKNOWN] = "unknown",   [PL_FORMAT_PPROF] = "pprof",
        [PL_FORMAT_OTLP] = "otlp",         [PL_FORMAT_PARCA] = "parca",
        [PL_FORMAT_PERFETTO] = "perfetto", [PL_FORMAT_LEGACY] = "legacy",
        [PL_FORMAT_FOLDED] = "folded",
    };
    return names[format];
}

const char *pl_severity_name(proflint_severity severity)
{
    static const char *const names[] = {
        [PROFLINT_NOTE] = "note",
        [PROFLINT_WARNING] = "warning",
        [PROFLINT_ERROR] = "error",
    };
    return names[severity];
}

const char *pl_verdict_name(proflint_verdict verdict)
{
    static const char *const names[] = {
        [PROFLINT_VERDICT_ACCEPTED] = "accepted",
        [PROFLINT_VERDICT_LOSSY] = "lossy",
        [PROFLINT_VERDICT_REJECTED] = "rejected",
    };
    return names[verdict];
}

const char *pl_origin_name(proflint_origin origin)
{
    static const char *const names[] = {
        [PROFLINT_SPEC] = "spec",
        [PROFLINT_CONSUMER] = "consumer",
        [PROFLINT_HEURISTIC] = "heuristic",
    };
    return names[origin];
}

const char *pl_fix_class_name(proflint_fix_class fix_class)
{
    static const char *const names[] = {
        [PROFLINT_FIX_SAFE] = "safe",
        [PROFLINT_FIX_INFERRED] = "inferred",
        [PROFLINT_FIX_LOSSY] = "lossy",
    };
    return names[fix_class];
}
