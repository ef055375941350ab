#include "report/result.h"

#include "proto/json/json.h"
#include "proto/locate.h"

/* A path as JSON spells its keys. */
static const char *in_camel_case(const char *path, pl_arena *arena)
{
    char *spelt = PL_NEW(arena, char, strlen(path) + 1);
    for (char *to = spelt; *path; path++)
        *to++ = (char)(*path == '_' ? *++path - 'a' + 'A' : *path);
    return spelt;
}

void pl_place_finding(pl_finding *finding, const pl_document *document, pl_arena *arena)
{
    if (finding->is_placed)
        return;
    pl_position position = {"", finding->is_in_text ? finding->offset : PL_NO_OFFSET};
    if (!finding->is_in_text && document->dataset_count > 0) {
        if (finding->place.table != PL_NO_TABLE && finding->place.row != PL_NO_ROW)
            position = pl_locate_place(document->payload, document->layout, finding->dataset,
                                       finding->place, arena);
        else if (finding->offset != PL_NO_OFFSET)
            position =
                pl_locate_offset(document->payload, document->layout, finding->offset, arena);
        if (document->text.data && position.offset != PL_NO_OFFSET)
            position.offset = pl_json_offset(document, position.offset, arena);
    }
    if (document->text.data)
        position.path = in_camel_case(position.path, arena);
    finding->is_placed = true;
    finding->has_offset = position.offset != PL_NO_OFFSET;
    finding->shown.path = position.path;
    finding->shown.offset = finding->has_offset ? position.offset : 0;
}

const char *pl_format_name(pl_file_format format)
{
    static const char *const names[] = {
        [PL_FORMAT_UNKNOWN] = "unknown",
        [PL_FORMAT_PPROF] = "pprof",
        [PL_FORMAT_OTLP] = "otlp",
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
