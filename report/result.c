#include "report/result.h"

#include "proto/locate.h"
#include "proto/read.h"

void pl_place_findings(pl_findings findings, const pl_document *document, pl_arena *arena)
{
    const pl_layout *layout = pl_layout_of(document->format);
    for (size_t i = 0; layout && i < findings.count; i++) {
        pl_finding *finding = findings.items[i];
        pl_position position = {"", PL_NO_OFFSET};
        if (finding->place.table != PL_NO_TABLE && finding->place.row != PL_NO_ROW)
            position = pl_locate_place(document->payload, layout, finding->place, arena);
        else if (finding->offset != PL_NO_OFFSET)
            position = pl_locate_offset(document->payload, layout, finding->offset, arena);
        finding->shown.path = position.path;
        finding->has_offset = position.offset != PL_NO_OFFSET;
        finding->shown.offset = finding->has_offset ? position.offset : 0;
    }
}

const char *pl_format_name(pl_file_format format)
{
    return format == PL_FORMAT_PPROF ? "pprof" : "unknown";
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
