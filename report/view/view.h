/* The views of `show`. A view writes an input's records, one at a time, to a page. */
#ifndef PL_REPORT_VIEW_VIEW_H
#define PL_REPORT_VIEW_VIEW_H

#include "report/result.h"
#include "report/view/page.h"

/* An occurrence of a fault, placed in the whole input. */
typedef struct pl_mark {
    const pl_finding *finding;
    const pl_site *site;
    size_t rank; /* in the order of finding */
} pl_mark;

/* One record, and what is known of it. */
typedef struct pl_exhibit {
    const pl_result *result;     /* so far */
    const pl_document *document; /* as it was read; NULL for a record of no bytes */
    int64_t record;              /* -1 if the input is not divided */
    uint64_t offset;             /* of its payload or text */
    bool is_first;
    pl_str preface; /* with the first: what the view made of a note that came before it */
    const pl_mark *marks;
    size_t mark_count;
    pl_arena *arena; /* lasts for the record */
} pl_exhibit;

typedef struct pl_view {
    const char *name;
    size_t usual_max_findings;
    void (*show_record)(pl_page *page, const pl_exhibit *exhibit);
    void (*finish)(pl_page *page, const pl_result *result);
} pl_view;

extern const pl_view pl_dump_view;

#define PL_VIEW_NAMES "dump"

/* NULL if there is none. */
const pl_view *pl_view_named(const char *name);

#endif
