# shellcheck shell=bash
# Sourced by the other scripts, which then run in the root of the checkout.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# There is a Go in it only if the user had none, or one that is too old.
export PATH=$PWD/.deps/go/bin:$PATH

cores=$(getconf _NPROCESSORS_ONLN)

say() {
    printf '%s\n' "$@" >&2
}

die() {
    say "$@"
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

# Runs a command and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || die "$output" "Failed: $*"
}

# Usage: build FOLDER TARGET[,TARGET...] [CMAKE_OPTION...]
build() {
    local folder=$1 targets
    IFS=, read -ra targets <<<"$2"
    shift 2
    say "Building in $folder/, which takes some minutes the first time"
    # It counts only for a new folder. Make starts several processes of its own for every file.
    ! has ninja || export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
    quietly cmake -B "$folder" "$@"
    quietly cmake --build "$folder" --target "${targets[@]}" --parallel "$cores"
}
