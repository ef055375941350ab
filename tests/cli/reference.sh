#!/usr/bin/env bash
# The rule reference is what the descriptors give.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

run 0 rules --format markdown
diff -u "$root/docs/rules.md" "$out" ||
    fail "docs/rules.md is stale; run: proflint rules --format markdown >docs/rules.md"
