/* What the parsers of go tool pprof and of Go's compiler have in common: the second is an old copy
 * of the first. */
#ifndef PL_TARGETS_GO_PARSER_H
#define PL_TARGETS_GO_PARSER_H

#include "validate/target.h"

/* Whether the payload is the file itself, or all that one sound layer of gzip holds. */
bool pl_go_unpacks(const pl_document *document);

/* Whether they can follow the outermost message to its end. */
bool pl_go_frames(const pl_document *document);

/* Whether it passes the checks that both make of a decoded profile. `looks_up` says which string
 * indices the parser follows. */
bool pl_go_finds_valid(const pl_dataset *data, bool (*looks_up)(const pl_dataset *, pl_place),
                       pl_arena *scratch);

/* Whether all references of a column lead to a row from `least` on. */
static inline bool pl_all_lead_somewhere(const pl_dataset *data, pl_column column, pl_ref least)
{
    uint32_t count = pl_cell_count(data, column);
    return data->state[pl_columns[column].target].refs_were_sound ||
           pl_next_outside(pl_refs(data, column), 0, count, least, PL_BROKEN) == count;
}

#endif
