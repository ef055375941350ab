/* The real `go tool pprof`. */
#ifndef TESTS_SUPPORT_PEER_H
#define TESTS_SUPPORT_PEER_H

#include "support/meaning.h"

/* Whether there is a `go` on the PATH. */
bool has_peer(void);

/* The tool opens the file and shows the totals of `expected`. Without the tool this does nothing,
 * and exit_status_with_peer() says so. */
void expect_peer_opens(bytes file, const meaning *expected);

/* For main() to return. Without the tool a run that has no failure counts as skipped, or as failed
 * where PROFLINT_REQUIRE_PEERS is 1. */
int exit_status_with_peer(int failures);

#endif
