/* The lines of a dump. Each starts with an offset, and a mark follows the last line that starts at
 * or before its own. So lines must come in the order of their offsets. */
#ifndef PL_REPORT_VIEW_DUMP_LISTING_H
#define PL_REPORT_VIEW_DUMP_LISTING_H

#include "report/view/view.h"

typedef struct pl_listing {
    pl_page *page;
    uint64_t base;       /* of the record; the offsets below count from it */
    const pl_mark *mark; /* the next to be written */
    const pl_mark *marks_end;
    size_t depth; /* of the last line */
} pl_listing;

/* Writes the marks that have no offset. */
pl_listing pl_open_listing(pl_page *page, const pl_exhibit *exhibit);

/* Writes the marks that are left. */
void pl_close_listing(pl_listing *listing);

void pl_start_line(pl_listing *listing, size_t offset, size_t depth);
void pl_end_line(pl_listing *listing);

/* The offset of the next mark, or PL_NO_OFFSET. */
size_t pl_next_mark(const pl_listing *listing);

#endif
