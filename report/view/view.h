/* The views of `show`. The dump writes an input's records to a page one at a time, as they were
 * read. The others draw the call tree of all records, once those are mended. */
#ifndef PL_REPORT_VIEW_VIEW_H
#define PL_REPORT_VIEW_VIEW_H

#include "report/result.h"
#include "report/view/calls/tree.h"
#include "report/view/census.h"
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

/* A whole input, mended and added up. */
typedef struct pl_portrait {
    /* Its `fixes` were applied, and its `findings` remain. Its `totals` tell what the fixes lost,
     * and its `remarks` what else the reader should know. */
    const pl_result *result;
    const pl_call_tree *tree; /* it may have no type at all */
    size_t type;              /* that --value names, or else the default */
    const pl_census *census;
    bool is_exact; /* people are to read plain numbers too */
    pl_arena *arena;
} pl_portrait;

typedef struct pl_view {
    const char *name;
    bool gives_notices; /* of findings and fixes, so that the report need not */

    /* Of the dump. */
    size_t usual_max_findings;
    void (*show_record)(pl_page *page, const pl_exhibit *exhibit);
    void (*finish)(pl_page *page, const pl_result *result);

    /* Of the others. */
    void (*draw)(pl_page *page, const pl_portrait *portrait);
    pl_merging merging;
    pl_keeping keeping;
    bool marks_repairs; /* it reads is_repaired of frames */
    bool takes_faults;  /* it is drawn even if the input cannot be mended, and says so itself */
} pl_view;

extern const pl_view pl_summary_view;
extern const pl_view pl_top_view;
extern const pl_view pl_tree_view;
extern const pl_view pl_folded_view;
extern const pl_view pl_stacks_view;
extern const pl_view pl_flamegraph_view;
extern const pl_view pl_dump_view;

#define PL_VIEW_NAMES "summary, top, tree, folded, stacks, flamegraph, dump"

/* NULL if there is none. */
const pl_view *pl_view_named(const char *name);

#endif
