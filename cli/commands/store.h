/* Naming the outputs of repairs and conversions, and writing them without harm to any other file
 * of the run. */
#ifndef CLI_COMMANDS_STORE_H
#define CLI_COMMANDS_STORE_H

#include "cli/commands/path_set.h"
#include "cli/commands/walk.h"
#include "cli/transfer.h"

typedef struct store {
    const arguments *parsed;
    bool is_disk_full;

    /* Canonical paths, under --out-dir. */
    char *out_dir;
    path_set inputs; /* the operands, and what links in their folders lead to */
    path_set outputs;
} store;

/* Complains of an --out-dir that is an input. Call close_store() whatever it returns. */
exit_code open_store(store *target, const arguments *parsed);

/* Where an input's outputs go, for the report and for the caller to free. Of several, the name has
 * a * for the part's. */
char *describe_destination(const arguments *parsed, const input *in, const transfer *made);

/* Writes an input's outputs, and complains if it cannot. If one is refused, none is written. */
exit_code store_outputs(store *target, const input *in, const transfer *made);

void close_store(store *target);

#endif
