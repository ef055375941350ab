/* The lines of a dump for each format that has an importer. The document has its payload. */
#ifndef PL_REPORT_VIEW_DUMP_IMPORTS_H
#define PL_REPORT_VIEW_DUMP_IMPORTS_H

#include "report/view/dump/listing.h"

void pl_list_parca(pl_listing *listing, const pl_document *document, pl_arena *arena);
void pl_list_perfetto(pl_listing *listing, const pl_document *document, pl_arena *arena);
void pl_list_legacy(pl_listing *listing, const pl_document *document, pl_arena *arena);

#endif
