/* Push and WriteRaw as wrappings, in a saved request whose target names them. wrap/upload.c takes
 * those that are cut short, or saved without it. */
#ifndef PL_PROTO_UPLOAD_PARCELS_H
#define PL_PROTO_UPLOAD_PARCELS_H

#include "wrap/envelope.h"

extern const pl_envelope pl_routed_push;
extern const pl_envelope pl_routed_write_raw;

#endif
