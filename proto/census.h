/* A count of a message's records ahead of decoding, so that the large tables never have to move. */
#ifndef PL_PROTO_CENSUS_H
#define PL_PROTO_CENSUS_H

#include "proto/layout.h"

typedef struct pl_record_census {
    size_t rows[PL_TABLE_COUNT + 1];
    size_t bytes[PL_TABLE_COUNT + 1];
    size_t runs[PL_TABLE_COUNT + 1]; /* of consecutive records */
    size_t datasets;
    pl_table last;
} pl_record_census;

void pl_count_records(pl_record_census *seen, const pl_message *message, pl_str bytes);

/* Makes room in a new dataset, and adds each row 0 that the file leaves out. It turns `seen->rows`
 * into its estimates. */
void pl_size_tables(pl_dataset *data, pl_record_census *seen);

#endif
