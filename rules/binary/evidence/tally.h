/* How well a mapping's locations agree with a binary, if their addresses are read in one way. */
#ifndef PL_RULES_BINARY_EVIDENCE_TALLY_H
#define PL_RULES_BINARY_EVIDENCE_TALLY_H

#include "model/binary.h"
#include "rules/binary/evidence/location_roles.h"

/* One mapping, and a binary that it may be of. */
typedef struct pl_binary_trial {
    const pl_dataset *data;
    const pl_location_role *roles;
    const pl_binary *binary;
    uint32_t mapping;
    const uint32_t *locations; /* all its own that have an address */
    uint32_t count;
    bool is_stepped_back; /* each caller's address is surely one before its return address */
    pl_arena *scratch;
} pl_binary_trial;

/* Some of the locations. */
typedef struct pl_culprits {
    uint32_t count;
    uint32_t first;
} pl_culprits;

typedef struct pl_binary_tally {
    uint64_t bias;       /* added to an address, it gives the binary's own */
    pl_culprits outside; /* of the code */
    uint32_t beyond;     /* how many lie in no segment at all */
    pl_culprits padding; /* leaves between functions */
    pl_culprits misnamed;
    pl_culprits doubtful;
    uint32_t named_right;
    pl_culprits uncalled; /* sure callers that follow no call */
    uint32_t sure_callers;
    uint32_t called; /* callers of any kind that do */
    double uncalled_weight;
    double heaviest;
    bool has_signal_frame;
} pl_binary_tally;

pl_binary_tally pl_take_tally(const pl_binary_trial *trial, uint64_t bias);

/* The function of a location's outermost line, which is the one that has a symbol. */
pl_ref pl_outer_function(const pl_dataset *data, uint32_t location);

#endif
