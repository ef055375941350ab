#include "validate/blame.h"

size_t pl_count_profiles(const pl_document *document)
{
    return document->dataset_count == 1 ? document->datasets->profiles.count
                                        : PL_MAX(document->dataset_count, 1) - 1;
}

/* Whether it would be there whichever profiles the dataset had. A root cause is shown at one place,
 * but is a table's. */
static bool is_everyones(const pl_dataset *data, const pl_case *kind, pl_place place)
{
    if (place.table == PL_NO_TABLE || place.table == PL_ROOTS || place.table == PL_DICTIONARIES ||
        place.row >= pl_row_count(data, place.table))
        return true;
    if (kind->traits & PL_ROOT_CAUSE)
        return place.table != PL_PROFILES;
    return place.row == 0 && pl_tables[place.table].is_dictionary;
}

void pl_add_blame(pl_blame *blame, const pl_document *document, const pl_dataset *data,
                  const pl_case *kind, pl_place place, pl_arena *scratch)
{
    if (data && data != document->datasets) {
        blame->profiles[data - document->datasets - 1] = true;
        return;
    }
    if (!data || is_everyones(data, kind, place)) {
        blame->is_general = true;
        return;
    }
    if (!blame->marks)
        blame->marks = PL_NEW(scratch, pl_marks, 1);
    bool **rows = &blame->marks->rows[place.table];
    if (!*rows)
        *rows = PL_NEW(scratch, bool, pl_row_count(data, place.table));
    (*rows)[place.row] = true;
}

static bool has_mark(const bool *rows, pl_span span)
{
    return rows && memchr(rows + span.start, true, span.count);
}

static void blame_rows(pl_blame *blame, const pl_dataset *data, pl_span profiles)
{
    PL_EACH_ITEM (row, profiles)
        if (pl_origin(data, PL_PROFILES, row) != PL_NO_ROW)
            blame->profiles[pl_origin(data, PL_PROFILES, row)] = true;
}

void pl_settle_blame(pl_blame *blame, const pl_document *document, const pl_dataset *data,
                     pl_arena *scratch)
{
    if (!blame->marks)
        return;
    pl_marks marks = *blame->marks;
    blame->marks = NULL;

    /* A group that merely holds a faulty profile is not at fault itself. */
    const bool *resource_groups = marks.rows[PL_RESOURCE_GROUPS];
    const bool *scope_groups = marks.rows[PL_SCOPE_GROUPS];
    marks.rows[PL_RESOURCE_GROUPS] = marks.rows[PL_SCOPE_GROUPS] = NULL;
    pl_mark_users(data, &marks, scratch);

    PL_EACH_ROW (row, data->profiles)
        if (has_mark(marks.rows[PL_PROFILES], (pl_span){row, 1}))
            blame_rows(blame, data, (pl_span){row, 1});

    size_t passed = 0; /* of the profiles that are datasets */
    PL_EACH_ROW (resource, data->resource_groups) {
        bool is_faulty =
            has_mark(resource_groups, (pl_span){resource, 1}) ||
            has_mark(marks.rows[PL_RESOURCES], data->resource_groups.resource[resource]);
        PL_EACH_ITEM (scope, data->resource_groups.scope_groups[resource]) {
            size_t own = PL_MIN((size_t)data->scope_groups.datasets[scope],
                                document->dataset_count - 1 - passed);
            if (is_faulty || has_mark(scope_groups, (pl_span){scope, 1}) ||
                has_mark(marks.rows[PL_SCOPES], data->scope_groups.scope[scope])) {
                blame_rows(blame, data, data->scope_groups.profiles[scope]);
                memset(blame->profiles + passed, true, own);
            }
            passed += own;
        }
    }
}
