/* The real `go tool pprof` and `go tool preprofile`. */
#ifndef TESTS_SUPPORT_PEER_H
#define TESTS_SUPPORT_PEER_H

#include "support/meaning.h"

/* Whether there is a `go` on the PATH. */
bool has_peer(void);

/* The tool opens the file and shows the totals of `expected`. Without the tool this does nothing,
 * and exit_status_with_peer() says so. */
void expect_peer_opens(bytes file, const meaning *expected);

typedef struct peer_outcome {
    bool is_taken; /* by both tools, as it is */
    bool is_repaired;
} peer_outcome;

/* The verdicts of pprof and pgo are `rejected` just where the tools refuse the file, and both take
 * whatever a repair for them writes. Without the tools this does nothing. */
peer_outcome expect_peers_agree(bytes file);

/* The profile that `go tool pprof -base` makes of two. It needs the tool. */
bytes peer_difference(bytes before, bytes after);

/* What `go tool pprof -raw` prints, or NULL if it refuses the file. It needs the tool. */
const char *peer_listing(bytes file);

/* For main() to return. Without the tool a run that has no failure counts as skipped, or as failed
 * where PROFLINT_REQUIRE_PEERS is 1. */
int exit_status_with_peer(int failures);

#endif
