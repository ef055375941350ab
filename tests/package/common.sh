# shellcheck shell=bash
# shellcheck disable=SC2034  # The variables are for the tests that source this file.
#
# A test gets a temporary folder outside the checkout, and ends at the first check that fails.

set -euo pipefail
export LC_ALL=C

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    printf 'FAIL %s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

# Usage: run STATUS COMMAND...
# Leaves what the command printed in $output.
run() {
    local status=0
    last=${*:2}
    output=$("${@:2}" 2>&1) || status=$?
    ((status == $1)) || fail "$last: exit status $status, not $1"$'\n'"$output"
}

# Usage: prints REGEX, omits REGEX
# Both are about the last command that was run.
prints() {
    grep -qE -- "$1" <<<"$output" || fail "$last: no '$1' in"$'\n'"$(head -n 50 <<<"$output")"
}

omits() {
    ! grep -E -- "$1" <<<"$output" >&2 || fail "$last: '$1' in the lines above"
}

# Usage: mends PROFLINT COMMAND...
# The command filters the profile $broken into a sound one, as PROFLINT judges it.
mends() {
    run 1 "$1" validate "${broken:?}"
    "${@:2}" <"$broken" >"$scratch/mended" 2>"$scratch/log" || fail "${*:2}: $(<"$scratch/log")"
    grep -q index/dangling-location "$scratch/log" || fail "${*:2} does not tell what it mended"
    run 0 "$1" validate "$scratch/mended" --fail-on warning
    run 0 "$1" show "$scratch/mended" --view top
    prints '7\.20s in all'
}
