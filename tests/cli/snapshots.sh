#!/usr/bin/env bash
# What validate and repair print and write for each example equals the .snap file beside it.
# With PROFLINT_UPDATE_SNAPSHOTS=1 those files are rewritten instead.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Prints a profile with one record a line and its strings numbered; fails unless it is protobuf in
# at most one layer of gzip.
decode() {
    gzip -dcf <"$1" |
        "$protoc" --decode=proflint.pprof.Profile -I "$root/proto" pprof/pprof.proto |
        awk '/^string_table:/ { sub(/:/, "[" strings++ "]:") }
             { is_open = /^ / || /\{$/; sub(/^ +/, ""); printf "%s%s", $0, is_open ? " " : "\n" }'
}

transcribe() {
    attempt "$@"
    printf '$ %s\n%s\n[exit %d]\n' "$last" "$(cat "$out" "$err")" "$status"
}

show_changes() {
    if cmp -s "$profile" out.pb; then
        echo "[the same bytes]"
        return
    fi
    if gzip -t <out.pb 2>/dev/null; then
        echo "[gzip]"
    fi
    # protoc cannot read most hex examples, so their output is shown whole.
    if [[ $example == *.txtpb ]]; then
        decode "$profile"
    fi >before
    decode out.pb >after || fail "$name: protoc cannot decode the output"
    diff before after | sed -n 's/^</-/p; s/^>/+/p' || true
}

# Usage: transcribe_repair OPTION...
transcribe_repair() {
    rm -f out.pb
    echo
    transcribe repair "$profile" -o out.pb "$@"
    if ((status != 0)); then
        check test "$status" = 1 -a ! -e out.pb
        return
    fi
    show_changes
    [[ $finds ]] || check cmp "$profile" out.pb
    run 0 repair out.pb -o again.pb "$@"
    cmp -s out.pb again.pb || fail "$name: a second repair changes the output"
}

for example in "${examples[@]}"; do
    load_example "$example"
    {
        transcribe validate "$profile" "${options[@]}"
        ((status <= 1)) || fail "$last: exit status $status"
        transcribe_repair "${options[@]}"
        ((${#repair_options[@]} == 0)) || transcribe_repair "${options[@]}" "${repair_options[@]}"
    } >transcript

    snapshot=$root/corpus/$name.snap
    if [[ ${PROFLINT_UPDATE_SNAPSHOTS:-} == 1 ]]; then
        cp transcript "$snapshot"
    elif ! diff -uN "$snapshot" transcript; then
        fail "$name differs from its snapshot; if it should, build the target update-snapshots"
    fi
done

for snapshot in "$root"/corpus/{,*/}*.snap; do
    [[ -e ${snapshot%snap}txtpb || -e ${snapshot%snap}hex ]] || fail "$snapshot has no example"
done
