/* Which of the given binaries a mapping is of. */
#ifndef PL_RULES_BINARY_EVIDENCE_MATCH_H
#define PL_RULES_BINARY_EVIDENCE_MATCH_H

#include "model/binaries.h"
#include "model/dataset.h"

enum {
    PL_MOST_NAMESAKES = 16,
};

typedef enum pl_id_relation {
    PL_ID_ABSENT,
    PL_ID_SAME,
    PL_ID_OTHER_HASH, /* of the file's bytes, which stripping changes */
    PL_ID_OTHER,
} pl_id_relation;

typedef struct pl_binary_match {
    const pl_binary **binaries; /* that are as likely as each other */
    size_t count;
    size_t likeness; /* how many bytes the ends of the paths share */
    bool is_by_id;
    bool is_same_path;
} pl_binary_match;

/* One for each row of the mappings. */
const pl_binary_match *pl_match_binaries(const pl_binaries *set, const pl_dataset *data,
                                         pl_arena *arena);

typedef struct pl_id_comparison {
    pl_id_relation relation;
    pl_str stated; /* by the mapping */
    pl_str actual; /* the binary's of that kind; empty if it has none */
} pl_id_comparison;

pl_id_comparison pl_compare_ids(const pl_binaries *set, const pl_dataset *data, uint32_t mapping,
                                const pl_binary *binary);

#endif
