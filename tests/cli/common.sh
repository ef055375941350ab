# shellcheck shell=bash
# shellcheck disable=SC2034  # The variables are for the tests that source this file.
#
# Every test is run as: TEST PROFLINT COMPILED_CORPUS PROTOC
# It works in a temporary folder, goes on past a failed check, and fails if any did.
# PROFLINT_EXAMPLES, a glob such as 'index/*', narrows the tests that go through the examples.

set -euo pipefail
shopt -s nullglob
export LC_ALL=C
unset NO_COLOR

# By default a sanitizer exits with 1, which would pass for a finding.
export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}exitcode=99
export UBSAN_OPTIONS=${UBSAN_OPTIONS:+$UBSAN_OPTIONS:}exitcode=99

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
proflint=$(realpath "$1")
corpus=$(realpath "$2")
protoc=$3

scratch=$(mktemp -d)
out=$scratch/stdout
err=$scratch/stderr
failures=0
last=
trap 'status=$?; rm -rf "$scratch"; exit $((status ? status : failures > 0))' EXIT

# Reports name files as they were given, so the examples get short relative names.
mkdir "$scratch/work"
cd "$scratch/work"
for entry in "$corpus"/*; do
    if [[ -d $root/corpus/${entry##*/} || $entry == *.pb ]]; then
        cp -R "$entry" .
    fi
done

fail() {
    printf 'FAIL %s:%s: %s\n' "${0##*/}" "${BASH_LINENO[-2]}" "$*" >&2
    failures=$((failures + 1))
}

# Usage: attempt ARGUMENT...
# Runs proflint with its streams in $out and $err, and sets $status.
attempt() {
    last="proflint $*" status=0
    "$proflint" "$@" >"$out" 2>"$err" || status=$?
}

# Usage: run STATUS ARGUMENT...
run() {
    attempt "${@:2}"
    ((status == $1)) || fail "$last: exit status $status, not $1"$'\n'"$(cat "$out" "$err")"
}

# Usage: check COMMAND...
check() {
    "$@" || fail "after $last: false: $*"
}

# Usage: has FILE TEXT
has() {
    grep -qF -- "$2" "$1" || fail "$last: no '$2' in"$'\n'"$(cat "$1")"
}

# Usage: lacks FILE TEXT
lacks() {
    ! grep -qF -- "$2" "$1" || fail "$last: '$2' in"$'\n'"$(cat "$1")"
}

# Usage: json FILTER EXPECTED [FILE]
# Compares what the filter makes of each object in $out, joined by spaces.
json() {
    local seen
    seen=$(jq -c "$1" "${3:-$out}" | paste -sd ' ') || true
    [[ $seen == "$2" ]] || fail "$last: $1 is $seen, not $2"
}

# Usage: holds FOLDER [FILE...]
# The folder has just these files, hidden ones included.
holds() {
    local seen
    seen=$(find "$1" ! -type d -printf '%P\n' | sort | paste -sd ' ')
    [[ $seen == "${*:2}" ]] || fail "$last: $1 holds '$seen', not '${*:2}'"
}

# Usage: protobuf encode|decode [LAYOUT]
# Filters between text format and the bytes of OTLP in that layout, or else of a pprof.
protobuf() {
    if [[ ${2:-} ]]; then
        local schema=v${2/./_}
        "$protoc" "--$1=proflint.otlp.$schema.ProfilesData" -I "$root/proto" "otlp/$schema.proto"
    else
        "$protoc" "--$1=proflint.pprof.Profile" -I "$root/proto" pprof/pprof.proto
    fi
}

# Sets $peer to the program behind `go tool pprof`, or ends the test.
need_peer() {
    if ! command -v go >/dev/null; then
        if [[ ${PROFLINT_REQUIRE_PEERS:-} == 1 ]]; then
            fail "go is not on PATH, and PROFLINT_REQUIRE_PEERS is 1"
            exit
        fi
        echo "Skipped: go is not on PATH."
        exit 77
    fi
    peer=$(go tool -n pprof)
}

examples=("$root"/corpus/{,*/}*.{txtpb,hex,text,json})
if [[ ${PROFLINT_EXAMPLES:-} ]]; then
    mapfile -t examples < <(compgen -G "$root/corpus/$PROFLINT_EXAMPLES" | grep -E '\.(txtpb|hex|text|json)$')
fi
has_libelf=true
if [[ ! -e $corpus/binary/app ]]; then
    has_libelf=false
    mapfile -t examples < <(printf '%s\n' "${examples[@]}" | grep -vF "$root/corpus/binary/")
fi
((${#examples[@]} > 0)) || fail "there are no examples"

# Usage: load_example SOURCE
# Sets $name, $profile, $rule, and the header's fields as corpus/README.md describes them.
load_example() {
    name=${1#"$root"/corpus/}
    name=${name%.*}
    profile=$name.pb
    [[ $1 != *.json ]] || profile=$name.json
    rule=${name%%.*}
    [[ $name == */* && $name != healthy/* ]] || rule=
    finds=$rule layout='' format='' message='' when='' pprof='' options=() repair_options=() command=()
    expectations=()

    local line
    while IFS= read -r line && [[ $line == '#'* ]]; do
        case $line in
        '# layout: '*) layout=${line#*: } ;;
        '# format: '*) format=${line#*: } ;;
        '# message: '*) message=${line#*: } ;;
        '# case: '*) when=${line#*: } ;;
        '# finds: '*) finds=${line#*: } ;;
        '# pprof: '*) pprof=${line#*: } ;;
        '# options: '*) read -ra options <<<"${line#*: }" ;;
        '# expect: '*)
            echo "${line#*: }" >expect.json
            expectations=(--expect expect.json)
            ;;
        '# command: '*) read -ra command <<<"${line#*: }" ;;
        '# repair: '*) read -ra repair_options <<<"${line#*: }" ;;
        esac
    done <"$1"
}

# Usage: multiply FILE FOLDER COUNT
# Fills a new folder with copies, named from 1.pb.
multiply() {
    mkdir -p "$2"
    local first
    for ((first = 1; first <= $3; first += 200)); do
        # shellcheck disable=SC2046  # Numbers only.
        (cd "$2" && tee $(seq -f %.0f.pb "$first" $((first + 199 < $3 ? first + 199 : $3)))) \
            <"$1" >/dev/null
    done
}
