#ifndef PL_REPORT_VIEW_DUMP_FIELDS_H
#define PL_REPORT_VIEW_DUMP_FIELDS_H

#include "report/view/dump/listing.h"

/* Lists every field of a decoded document's payload, by its layout and in the file's own order. */
void pl_list_fields(pl_listing *listing, const pl_document *document, pl_arena *arena);

#endif
