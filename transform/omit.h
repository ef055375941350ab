/* Omissions that several parts of a conversion report. */
#ifndef PL_TRANSFORM_OMIT_H
#define PL_TRANSFORM_OMIT_H

#include "transform/convert.h"

#define PL_OMITTED_UNKNOWN "unknown fields"
#define PL_OMITTED_TEMPORALITY "aggregation temporalities"
#define PL_OMITTED_TIMESTAMPS "timestamps"

/* Those of every row, but not those inside attribute values. */
void pl_omit_unknown_fields(pl_omissions *omissions, const pl_dataset *data);

#endif
