#!/usr/bin/env bash
# Real legacy profiles convert to what go tool pprof and jeprof make of them, and no real file of
# another format is taken for one.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

shared=$root/../shared
if [[ ! -d $shared/corpus/legacy ]]; then
    echo "Skipped: there is no folder shared beside the source tree."
    exit 77
fi
for program in go jeprof; do
    command -v "$program" >/dev/null && continue
    [[ ${PROFLINT_REQUIRE_PEERS:-} != 1 ]] || fail "$program is not on PATH"
    echo "Skipped: $program is not on PATH."
    exit $((failures > 0 ? 1 : 77))
done
peer=$(go tool -n pprof)

pprof() {
    "$peer" -symbolize=none "$@" 2>/dev/null
}

filters() {
    "$proflint" show "$1" --view dump | sed -nE 's/.*((drop|keep)_frames)[^"]*/\1 /p'
}

jeprof_total() {
    jeprof --text --show_bytes "$1" "$BASH" "$2" 2>/dev/null | awk '$1 == "Total:" { print $2 }'
}

while IFS=$'\t' read -r name _ _ _ _ _ _ _ _ _ totals _; do
    [[ $name != file ]] || continue
    file=$shared/corpus/legacy/$name
    run 0 convert "$file" --to pprof -o out.pb --format json
    json '[.format, .fixes, .findings]' '["legacy",[],[]]'
    if [[ $totals == - ]]; then
        totals="$(jeprof_total --inuse_objects "$file") $(jeprof_total --inuse_space "$file")"
    else
        check diff <(pprof -raw "$file") <(pprof -raw out.pb)
        pprof -proto -output theirs.pb "$file"
        check test "$(filters out.pb)"
        check diff <(filters theirs.pb) <(filters out.pb)
    fi
    json '.totals[].after' "$totals"
done <"$shared/corpus/legacy/MANIFEST.tsv"

# Go's text profiles are the only legacy files outside that folder.
attempt validate "$shared"/{corpus,cases} --format json
json 'select((.format == "legacy") != (.input | test("/legacy/[^/]*$|[.]debug1[.]txt$"))) | .input' ''
