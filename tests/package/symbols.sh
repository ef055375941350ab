#!/usr/bin/env bash
# Usage: symbols.sh STATIC_LIBRARY SHARED_LIBRARY FILE...
#
# Both libraries give just the functions of proflint.h, and nothing has code that NOTICE leaves out.

# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

static=$1 shared=$2
shift 2

tr '\n' ' ' <"$root/include/proflint.h" | grep -oE 'PROFLINT_API [^(;#]*proflint_\w+\(' |
    grep -oE '\w+\($' | tr -d '(' | sort >"$scratch/declared"
grep -qx proflint_repair "$scratch/declared" || fail "cannot read the functions of proflint.h"

# Usage: exports NM_ARGUMENT...
exports() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort |
        diff "$scratch/declared" - || fail "${*: -1} and proflint.h differ"
}

exports "$static"
exports --dynamic "$shared"

run 0 readelf --dynamic "$shared"
prints 'SONAME.*\[libproflint\.so\.[0-9]+\]'

# A host's upb or libiberty is never called, and _sch_tolower would come with safe-ctype.o.
for file in "$static" "$@"; do
    run 0 nm "$file"
    omits ' (upb_|_upb_|_sch_tolower)| U .*(demangle|_sch_)'
done
