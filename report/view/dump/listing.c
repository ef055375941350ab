#include "report/view/dump/listing.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    OFFSET_WIDTH = 8,
    DEEPEST_INDENT = 32, /* or a deep value would take space by the square */
};

static void put_spaces(pl_page *page, size_t count)
{
    memset(pl_buffer_reserve(&page->text, count), ' ', count);
    page->text.size += count;
}

static void put_indent(const pl_listing *listing)
{
    put_spaces(listing->page, 2 + 2 * PL_MIN(listing->depth, DEEPEST_INDENT));
}

static void put_mark(pl_listing *listing)
{
    const proflint_finding *finding = &listing->mark->finding->shown;
    const pl_site *site = listing->mark++->site;
    pl_buffer *out = &listing->page->text;
    pl_append_format(out, "%-*s", OFFSET_WIDTH, "!!");
    put_indent(listing);
    pl_append_format(out, "%s%s[%s]: %s", site->has_offset ? "^ " : "",
                     pl_severity_name(finding->severity), finding->rule, site->message);
    if (*site->shown.path)
        pl_append_format(out, " (at %s)", site->shown.path);
    if (site->count > 1)
        pl_append_format(out, ", and %" PRIu64 " more like it", site->count - 1);
    pl_end_line(listing);
}

/* Those without an offset first; at one offset, the gravest. */
static int compare_marks(const void *left, const void *right)
{
    const pl_mark *a = left;
    const pl_mark *b = right;
    if (a->site->has_offset != b->site->has_offset)
        return PL_COMPARE(a->site->has_offset, b->site->has_offset);
    if (a->site->shown.offset != b->site->shown.offset)
        return PL_COMPARE(a->site->shown.offset, b->site->shown.offset);
    if (a->finding->shown.severity != b->finding->shown.severity)
        return PL_COMPARE(b->finding->shown.severity, a->finding->shown.severity);
    return PL_COMPARE(a->rank, b->rank);
}

pl_listing pl_open_listing(pl_page *page, const pl_exhibit *exhibit)
{
    size_t count = exhibit->mark_count;
    pl_mark *marks = pl_alloc_copy(exhibit->arena, exhibit->marks, count, count, sizeof *marks);
    qsort(marks, count, sizeof *marks, compare_marks);
    pl_listing listing = {page, exhibit->offset, marks, marks + count, 0};
    while (listing.mark < listing.marks_end && !listing.mark->site->has_offset)
        put_mark(&listing);
    return listing;
}

size_t pl_next_mark(const pl_listing *listing)
{
    return listing->mark < listing->marks_end
               ? (size_t)(listing->mark->site->shown.offset - listing->base)
               : PL_NO_OFFSET;
}

/* Writes the marks that lie before `offset`. */
static void put_marks_before(pl_listing *listing, size_t offset)
{
    while (pl_next_mark(listing) < offset)
        put_mark(listing);
}

void pl_close_listing(pl_listing *listing)
{
    put_marks_before(listing, PL_NO_OFFSET);
}

void pl_start_line(pl_listing *listing, size_t offset, size_t depth)
{
    put_marks_before(listing, offset);
    uint64_t shown = listing->base + offset;
    size_t width = 1;
    for (uint64_t rest = shown; rest >= 10 && width < OFFSET_WIDTH; rest /= 10)
        width++;
    put_spaces(listing->page, OFFSET_WIDTH - width);
    pl_put_unsigned(listing->page, shown);
    listing->depth = depth;
    put_indent(listing);
}

void pl_end_line(pl_listing *listing)
{
    pl_put(listing->page, "\n");
    pl_spill(listing->page);
}
