#!/usr/bin/env bash
# Usage: hardening.sh DEFENCES OBJECTS FILE...
#
# Reads the defences off the programs and the shared library. Those hold other projects' code too,
# which has defences of its own, so what the compiler adds is also looked for in the archive OBJECTS.

# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

defences=" $1 " objects=$2
shift 2

expects() {
    [[ $defences == *" $1 "* ]]
}

if [[ $defences != *[A-Z]* ]]; then
    echo "Skipped: this build is not hardened."
    exit 77
fi

for file; do
    run 0 readelf --wide --file-header --program-headers --dynamic "$file"
    omits 'TEXTREL|LOAD .* RWE '
    ! expects PIE || prints 'Type: +DYN'
    ! expects RELRO || prints GNU_RELRO
    ! expects BIND_NOW || prints BIND_NOW
    ! expects NO_EXEC_STACK || prints 'GNU_STACK .* RW '
done

for file in "$objects" "$@"; do
    run 0 nm --undefined-only "$file"
    ! expects CANARIES || prints __stack_chk_fail
    if expects FORTIFY_3 || expects FORTIFY_2; then
        prints __longjmp_chk
        omits ' U _?longjmp'
    fi
done

run 0 readelf --notes "$objects"
if expects CET; then
    marked=$(grep -c 'IBT, SHSTK' <<<"$output") || true
    ((marked == $(ar t "$objects" | wc -l))) || fail "only $marked objects have IBT and SHSTK"
fi
! expects BTI || prints 'BTI, PAC'

# With probes the stack grows a page at a time, however large the frame is.
if expects STACK_PROBES && [[ $(uname -m) == x86_64 ]]; then
    objdump --disassemble --no-show-raw-insn "$objects" >"$scratch/code"
    run 0 grep -E 'sub +.0x[0-9a-f]{4,8},%rsp' "$scratch/code"
    prints '0x1000,'
    omits '0x([2-9a-f]...|[0-9a-f]{5,}),'
fi
