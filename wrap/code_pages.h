/* The code pages in which a program, a Windows console and PowerShell read bytes by default. */
#ifndef PL_WRAP_CODE_PAGES_H
#define PL_WRAP_CODE_PAGES_H

#include "base/arena.h"

typedef struct pl_code_page {
    const char *name;
    const uint16_t *characters; /* of the first bytes past ASCII; the rest stand for themselves */
    size_t count;
} pl_code_page;

enum {
    PL_CODE_PAGE_COUNT = 4,
};

extern const pl_code_page pl_code_pages[PL_CODE_PAGE_COUNT];

/* The bytes that `page` reads as `text`, which is valid UTF-8. Its data is NULL if none do. */
pl_str pl_encode_in(const pl_code_page *page, pl_str text, pl_arena *arena);

#endif
