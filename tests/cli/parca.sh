#!/usr/bin/env bash
# Parca's responses: those that carry a pprof, conversions, and the real ones in the folder `shared`.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Usage: carry PPROF
carry() {
    printf '{"pprof": "%s", "total": "0"}\n' "$(gzip -n <"$1" | base64 -w0)"
}

# A pprof inside is checked, repaired in its response, and comes out as it is.
carry index/dangling-location.pb >broken.json
run 1 validate broken.json --format json
json '[.format, .findings[0].rule, .findings[0].path[:12]]' \
    '["parca","index/dangling-location","pprof.sample"]'
run 0 repair broken.json -o mended.json
run 0 repair index/dangling-location.pb -o mended.pb
check cmp <(jq -r .pprof mended.json | base64 -d | gzip -d) mended.pb
run 0 repair mended.json -o again.json
check cmp mended.json again.json
run 0 convert mended.json --to pprof --compress none -o carried.pb
check cmp carried.pb mended.pb

# In binary, the bytes before its gzip are no preamble; a line that starts with the same byte is.
gzip -n <mended.pb >mended.gz
size=$(wc -c <mended.gz)
check test "$size" -lt 16384
{
    printf '2%b' "$(printf '\\x%02x' $((size % 128 + 128)) $((size / 128)))"
    cat mended.gz
    printf 'H\x05'
} >carrier.pb
run 0 validate carrier.pb --format json
json '[.format, .wrapping]' '["parca",[]]'
cat <(echo 2025-01-31) mended.gz >dated.pb
run 1 validate dated.pb --format json
json '[.format, .wrapping]' '["pprof",["preamble","gzip"]]'

# Inlined nodes become one location again.
run 0 repair flamegraph/line-index.deduced.pb -o inlined.pb
run 0 convert inlined.pb --to pprof --compress none -o inlined.pprof
protobuf decode <inlined.pprof >inlined.txt
check test "$(grep -c '^location {' inlined.txt) $(grep -c '^  line {' inlined.txt)" = '3 4'

# A comparison has two types, and either can go.
run 0 repair healthy/parca-comparison.pb -o values.pb --drop-type diff --format json
json '[.totals[] | [.type, .before, .after]]' '[["space",90,90],["diff",-15,0]]'

# Other reports are named, with the one to ask for.
for report in flamegraphArrow:ARROW table_arrow:TABLE_ARROW top:TOP callgraph:CALLGRAPH; do
    printf '{"total": "9", "%s": {}}' "${report%:*}" >other.json
    run 1 convert other.json --to pprof -o none.pb
    has <(cat "$out" "$err") "_${report#*:}); ask for REPORT_TYPE_FLAMEGRAPH_TABLE"
done

echo '{"flamegraph": {"names": ["total"], "levels": [], "total": "9"}}' >pyroscope.json
run 1 validate pyroscope.json --format json
json .format '"unknown"'

real=$root/../shared/corpus/parca
if [[ ! -d $real ]]; then
    echo "Skipped the real responses: there is no $real."
    exit
fi

for file in parca-1m.json made/parca-1m.binpb made/parca-1m.sparse.json; do
    run 0 show "$real/$file" --view folded
    check cmp "$out" "$real/made/parca-1m.folded"
done
run 0 convert "$real/parca-1m.json" --to pprof -o 1m.pb.gz
run 0 show 1m.pb.gz --view folded
check cmp "$out" "$real/made/parca-1m.folded"

while read -r file total; do
    run 0 repair "$real/$file" -o same --format json
    json '[.changed, .findings, .totals[].after]' "[false,[],$total]"
done <<'END'
parca-10m.json.zst 19210000000
parca-20m.json.zst 46350000000
test_flamegraph.json.zst 57
made/parca-1m.trimmed.binpb 2150000000
END

run 0 show "$real/made/parca-1m.trimmed.binpb"
has "$out" '323 nodes, 221 locations, 203 functions'
has "$out" 'symbolized  100.00% of locations'
has "$out" 'trimmed     260.00ms'

for file in fg-simple.json fg-diff.json; do
    run 1 validate "$real/$file" --format json
    json '[.findings[].rule]' '["flamegraph/unread-report"]'
    has "$out" 2021
done

# Siblings that were merged leave locations unused, which must not hide how indices count.
jq '(.. | .locationIndex?, .functionIndex? | numbers) -= 1' "$real/parca-1m.json" >from-zero.json
run 0 repair from-zero.json -o from-one.json
check cmp <(jq -S . from-one.json) <(jq -S . "$real/parca-1m.json")
