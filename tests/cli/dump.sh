#!/usr/bin/env bash
# Every example has a dump, whole and cut, that marks each of its findings.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Usage: expect_marks FILE
expect_marks() {
    attempt validate "$1" "${options[@]}"
    local marks=() mark
    while IFS= read -r mark; do
        [[ ! $mark =~ ^(error|warning|note)\[ ]] || marks+=("$mark")
    done <"$out"
    run 0 show "$1" --view dump "${options[@]}"
    for mark in "${marks[@]}"; do
        has "$out" "$mark"
    done
    ((${#marks[@]} > 0)) || has "$out" 'findings: none'
    ! grep -q '[[:cntrl:]]' "$out" || fail "$last: a control character"
}

for example in "${examples[@]}"; do
    load_example "$example"
    [[ $name != binary/* ]] || options=() # show takes no --binary
    expect_marks "$profile"
    head -c $(($(wc -c <"$profile") * 2 / 3)) "$profile" >cut.pb
    run 0 show cut.pb --view dump
    has "$out" 'findings:'
done

# The header is of the profiles, not of the note about them all.
cat healthy/server.pb healthy/server.pb | gzip >both.pb.gz
run 0 show both.pb.gz --view dump
check test "$(head -n 7 "$out" | cut -d: -f1,2 | tr -s ' ' | cut -c1-28 | paste -sd '|')" = \
    "format: pprof|layers: gzip|offsets: bytes of the payloa||!! error[input/concatenated]||record[0]: $(wc -c <healthy/server.pb) bytes"
