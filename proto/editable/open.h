/* Putting the input that editable JSON stands for in the place of its text. */
#ifndef PL_PROTO_EDITABLE_OPEN_H
#define PL_PROTO_EDITABLE_OPEN_H

#include "proto/records.h"

/* Reads all of the source, which is plain or in `wrapper`, and makes it a source of that input.
 * Returns NULL, or else a document of what is wrong. */
pl_document *pl_open_editable(pl_records *records, const pl_wrapper *wrapper);

#endif
