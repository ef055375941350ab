/* What the views for people have in common. */
#ifndef PL_REPORT_VIEW_CAPTION_H
#define PL_REPORT_VIEW_CAPTION_H

#include "report/view/amount.h"
#include "report/view/view.h"

/* The scale for a unit: none if the reader wants exact numbers. */
pl_scale pl_scale_for(const pl_portrait *portrait, pl_str unit);

/* Such as "cpu/nanoseconds"; printable. */
const char *pl_title_of_type(const pl_call_type *type, pl_arena *arena);

/* A clause on what the shares are of, unless that is the total. */
void pl_put_whole_of_shares(pl_page *page, const pl_call_type *type, pl_scale scale);

/* The lines above a table: the type, its total, and what was mended. Returns false if there is no
 * type, and so no table. */
bool pl_put_caption(pl_page *page, const pl_portrait *portrait);

/* Appends a space, and `text` at the right of `width` columns. */
void pl_put_cell(pl_page *page, const char *text, size_t width);

/* Enough for any figure of a type. */
size_t pl_width_for(const pl_call_type *type, pl_scale scale);

enum {
    PL_SHARE_WIDTH = sizeof "-100.00%" - 1,
};

#endif
