/* Text that is handed over in chunks as it grows. */
#ifndef PL_REPORT_VIEW_PAGE_H
#define PL_REPORT_VIEW_PAGE_H

#include "base/buffer.h"

typedef struct pl_page {
    pl_buffer text; /* what is not handed over yet; append to it */
    void (*sink)(void *context, pl_str chunk);
    void *context;
} pl_page;

/* Hands over the text if it makes a chunk. Call it at least once a line. */
void pl_spill(pl_page *page);

/* Hands over all that is left. */
void pl_close_page(pl_page *page);

/* About `size` bytes of the text, but not part of a character. */
pl_str pl_head_of_text(pl_str text, size_t size);

/* Appends text from a profile, escaped so that it stays on its line and can be told from the
 * quotes around it. If it is longer than `most` bytes, "..." stands for its middle. */
void pl_put_escaped(pl_page *page, pl_str text, size_t most);

/* The same, in quotes. */
void pl_put_quoted(pl_page *page, pl_str text, size_t most);

void pl_put_unsigned(pl_page *page, uint64_t number);
void pl_put_signed(pl_page *page, uint64_t bits);
void pl_put_address(pl_page *page, uint64_t address);

/* Two digits a byte. */
void pl_put_hex(pl_page *page, pl_str bytes);

static inline void pl_put(pl_page *page, const char *text)
{
    pl_append_text(&page->text, text);
}

#endif
