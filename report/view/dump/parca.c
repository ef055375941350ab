#include "report/view/dump/imports.h"
#include "report/view/dump/raw.h"

void pl_list_parca(pl_listing *listing, const pl_document *document, pl_arena *arena)
{
    (void)arena;
    pl_list_hex(listing, document->payload, 0, 0);
}
