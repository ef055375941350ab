#!/usr/bin/env bash
# What validate and repair print and write for each example equals the .snap file beside it.
# With PROFLINT_UPDATE_SNAPSHOTS=1 those files are rewritten instead.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Prints a profile with one record a line, numbered where references go by position; fails unless
# it is protobuf in at most one layer of gzip. JSON is printed one value a line.
decode() {
    if [[ $profile == *.json ]]; then
        jq -r 'tostream | select(length == 2)
               | "\(.[0] | map(tostring) | join(".")): \(.[1] | tojson)"' "$1"
        return
    fi
    gzip -dcf <"$1" | if [[ $format == parca ]]; then
        "$protoc" "--decode=proflint.parca.$message" -I "$root/proto" parca/parca.proto
    else
        protobuf decode "$layout"
    fi | awk -v layout="$layout" '
        { sub(/^ +/, "") }
        !depth && /^(flamegraph|resource_profiles|scope_profiles|profiles?|dictionary) \{$|^\}$/ { next }
        !depth && (/^[a-z]+_table[: ]/ || (layout == "1.3" && /^(mapping|location|function) /)) {
            match($0, /^[a-z_]+/)
            table = substr($0, 1, RLENGTH)
            $0 = table "[" rows[table]++ "]" substr($0, RLENGTH + 1)
        }
        { depth += ($0 ~ /\{$/) - ($0 == "}"); printf "%s%s", $0, depth ? " " : "\n" }'
}

transcribe() {
    attempt "$@"
    printf '$ %s\n%s\n[exit %d]\n' "$last" "$(cat "$out" "$err")" "$status"
}

keeps_format() {
    [[ $format != perfetto && $format != legacy && $format != folded ]]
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
    if [[ $example != *.hex ]] && keeps_format; then
        decode "$profile"
    fi >before
    decode out.pb >after || fail "$name: the output cannot be decoded"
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
    [[ $finds ]] || ! keeps_format || check cmp "$profile" out.pb
    run 0 repair out.pb -o again.pb "$@"
    cmp -s out.pb again.pb || fail "$name: a second repair changes the output"
}

transcribe_usual() {
    transcribe validate "$profile" "${options[@]}" "${expectations[@]}"
    ((status <= 1)) || fail "$last: exit status $status"
    transcribe_repair "${options[@]}"
    ((${#repair_options[@]} == 0)) || transcribe_repair "${options[@]}" "${repair_options[@]}"
}

transcribe_command() {
    rm -f out.pb
    transcribe "${command[@]}" "$profile" -o out.pb
    if ((status != 0)); then
        check test "$status" = 1 -a ! -e out.pb
        return
    fi
    show_changes
    run 0 validate out.pb
}

for example in "${examples[@]}"; do
    load_example "$example"
    if ((${#command[@]} > 0)); then
        transcribe_command
    else
        transcribe_usual
    fi >transcript

    snapshot=$root/corpus/$name.snap
    if [[ ${PROFLINT_UPDATE_SNAPSHOTS:-} == 1 ]]; then
        cp transcript "$snapshot"
    elif ! diff -uN "$snapshot" transcript; then
        fail "$name differs from its snapshot; if it should, build the target update-snapshots"
    fi
done

for snapshot in "$root"/corpus/{,*/}*.snap; do
    stem=${snapshot%.snap}
    [[ -e $stem.txtpb || -e $stem.hex || -e $stem.text || -e $stem.json ]] || fail "$snapshot has no example"
done
