#!/usr/bin/env bash
# scripts/check-layers passes what runs the right way, and names what does not.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Usage: judge STATUS FILE HEADER [FILE HEADER]...
# Checks a tree of just these includes.
judge() {
    local expected=$1 status=0
    shift
    last="check-layers on $*"
    rm -rf tree
    while (($# > 0)); do
        mkdir -p "tree/$(dirname "$1")" "tree/$(dirname "$2")"
        echo "#include \"$2\"" >>"tree/$1"
        shift 2
    done
    "$root/scripts/check-layers" tree 2>"$err" || status=$?
    ((status == expected)) || fail "$last: exit status $status, not $expected"$'\n'"$(<"$err")"
}

judge 0 repair/a.c base/b.h rules/time/a.c rules/b.h rules/time/a.c rules/time/evidence/b.h \
    gate/proxy/a.c gate/net/b.h gate/http/http1/a.c gate/http/b.h gate/main.c gate/run/b.h \
    cli/commands/a.c cli/b.h base/a.c proflint.h

while read -r file header; do
    judge 1 "$file" "$header"
    has "$err" "$file:1: "
done <<'END'
base/a.c model/b.h
validate/a.h proto/b.h
cli/a.c base/b.h
cli/a.c cli/commands/b.h
gate/run/a.c cli/commands/b.h
gate/run/a.c lib/b.h
gate/http/a.c gate/watch/b.h
gate/a.h gate/net/b.h
rules/a.c rules/time/evidence/b.h
rules/label/a.c rules/time/evidence/b.h
base/a.c base/../lib/b.h
END

judge 1 novel/a.c base/b.h
has "$err" "novel/ has C files but no entry"
judge 1 gate/novel/a.c base/b.h
has "$err" "gate/novel/ has C files but no entry"
judge 1 base/a.h base/b.h base/b.h base/c.h base/c.h base/a.h
has "$err" "include each other"
