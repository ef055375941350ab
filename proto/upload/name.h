/* The parameter `name` of /ingest: application{key=value,...}. */
#ifndef PL_PROTO_UPLOAD_NAME_H
#define PL_PROTO_UPLOAD_NAME_H

#include "model/upload.h"

/* Fills in the application and the labels. Returns false if the last label is not closed, which
 * is then left out, as Pyroscope leaves it. */
bool pl_read_name(pl_str name, pl_upload *upload, pl_arena *arena);

pl_str pl_write_name(const pl_upload *upload, pl_arena *arena);

#endif
