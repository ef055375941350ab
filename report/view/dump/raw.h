/* Bytes that have no fields to show. */
#ifndef PL_REPORT_VIEW_DUMP_RAW_H
#define PL_REPORT_VIEW_DUMP_RAW_H

#include "report/view/dump/listing.h"

/* These list the start of the bytes and what surrounds each mark, and count the rest. The bytes
 * are at `offset` of their record. */
void pl_list_hex(pl_listing *listing, pl_str bytes, size_t offset, size_t depth);
void pl_list_text(pl_listing *listing, pl_str text);

#endif
