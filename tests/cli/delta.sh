#!/usr/bin/env bash
# The command delta, and --drop-type and --keep-type, as far as the examples do not show them.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

before=delta/before/heap.pb after=delta/dropped-type.pb

run 0 delta $before $after -o out.pb --format json --target pprof --compress gzip
json '[.before, .input, .output, .verdicts.pprof]' "[\"$before\",\"$after\",\"out.pb\",\"accepted\"]"
json '.totals[] | [.kind, .before, .after, .delta]' '["counter",564,996,432] ["gauge",164,104,104]'
check gzip -t <out.pb
run 0 delta $before $after --dry-run --format json --gauges subtract --keep-type inuse_space
json '[.output, .totals[].delta]' '[null,-60]'
run 0 delta $before $after --dry-run --format json --gauge alloc_space/bytes
json '.totals[0].delta' 996

# One input from a pipe, and the output into another.
run 0 delta - $after -o - <$before
check cmp "$out" <(gzip -dc <out.pb)
has "$err" subtracted

# Each fault is placed in its own input, and an output that exists survives a refusal.
cp out.pb kept.pb
run 1 delta input/empty.pb $after -o out.pb --format json
json '[.refusal[:9], (.findings[] | [.rule, .in])]' '["in BEFORE",["input/empty","before"]]'
run 1 delta $after $before -o out.pb --ignore delta --target pprof --format json
json '[.findings[].rule, .verdicts]' '["delta/swapped",{}]'
check cmp out.pb kept.pb
run 0 delta delta/unmerged-twins.pb delta/unmerged-twins.pb --dry-run --format json
json '[.fixes[] | .in]' '["before","after"]'

# Writes NAME.pb, of one stack: snapshot NAME SECOND DURATION VALUE [BUILD_ID [TYPE]].
snapshot() {
    protobuf encode >"$1.pb" <<END
sample_type { type: 1 unit: 2 } sample { location_id: 1 value: $4 }
mapping { id: 1 memory_start: 4096 memory_limit: 8192 filename: 3 build_id: 4 }
location { id: 1 line { function_id: 1 } } function { id: 1 name: 3 }
time_nanos: $((1700000000 + $2))000000000 duration_nanos: $(($3 * 1000000000))
string_table: ["", "${6:-alloc_space}", "bytes", "app", "${5:-0123456789abcdef}"]
END
}

# A duration makes a delta, unless both count from one start. So does a negative counter.
while IFS='|' read -r status expected earlier later; do
    read -ra arguments <<<"$earlier" && snapshot earlier "${arguments[@]}"
    read -ra arguments <<<"$later" && snapshot later "${arguments[@]}"
    run "$status" delta earlier.pb later.pb --dry-run --format json
    json '[(.findings[] | select(.severity == "error") | .rule), .totals[]?.delta]' "[$expected]"
done <<END
0|50|0 0 100|10 0 150
0|50|0 10 100|0 30 150
0|50|10 10 100|30 30 150
0|0|10 10 -100|10 10 -100
1|"delta/already-delta"|10 10 100|20 10 150
1|"delta/already-delta"|10 10 100|10 10 150
1|"delta/already-delta"|10 10 100|20 0 150
1|"delta/already-delta"|10 0 100|20 10 150
1|"delta/already-delta"|0 0 -100|10 0 150
1|"delta/counter-reset"|0 0 100|10 0 150 fedcba9876543210
END
run 0 delta earlier.pb later.pb --dry-run --format json --on-reset after
json '.totals[].delta' 150
run 0 delta $before delta/counter-reset.overtaken.pb --dry-run --format json --on-reset after
json '[.findings[].rule, .totals[].delta]' '["delta/counter-reset",920,64]'

# There are no snapshots of CPU time, and the advice that is given instead works.
snapshot earlier 10 10 100 '' cpu
snapshot later 20 10 70 '' cpu
run 1 delta earlier.pb later.pb --dry-run
has "$out" 'compare them with --gauge'
run 0 delta earlier.pb later.pb --dry-run --format json --gauge cpu --gauges subtract
json '.totals[].delta' -30

# A restart is put down to its resource.
for input in $before delta/counter-reset.pb; do
    run 0 convert "$input" --to otlp-json -o -
    jq '.resourceProfiles[0].resource.attributes = [{key: "service.name", value: {stringValue: "shop"}}]' \
        "$out" >"$(basename "$input" .pb).service.json"
done
run 1 delta heap.service.json counter-reset.service.json --dry-run
has "$out" 'service.name "shop"'

# A choice of types is reported once, and so is a name that matches nothing.
run 0 delta $before $after --dry-run --format json --drop-type inuse_space --gauge inuse_space
json '[.fixes[].rule, .findings[].rule]' '["delta/dropped-type"]'
run 0 delta $before $after --dry-run --counter alloc_spce --gauge inuse_spce
has "$out" 'no sample type "alloc_spce" or "inuse_spce"'

while IFS='|' read -r complaint words; do
    read -ra arguments <<<"$words"
    run 2 "${arguments[@]}"
    has "$err" "$complaint"
done <<END
delta takes two files|delta $before -o never.pb
delta needs -o FILE|delta $before $after
can be read only once|delta - - -o never.pb
cannot read absent.pb|delta absent.pb $after -o never.pb
both a counter and a gauge|delta $before $after -o never.pb --counter x --gauge y,x
both dropped and kept|repair $after -o never.pb --drop-type x --keep-type x
END
check test ! -e never.pb

run 1 repair $after -o never.pb --keep-type cpu --target pprof --format json
json '.verdicts' '{}'

# From OTLP 1.8 each type is a profile, and their scope lists their order and the default.
run 0 convert $after --to otlp -o both.otlp
run 1 delta $before both.otlp -o never.pb
has "$out" 'BEFORE is a pprof, but AFTER is OTLP'
run 0 repair both.otlp -o one.otlp --drop-type inuse_space/bytes
run 0 convert one.otlp --to pprof -o one.pb --format json
json '[.totals[] | [.type, .after]]' '[["alloc_space",996]]'
run 0 validate one.pb --fail-on warning
run 0 convert $after --to otlp -o one.otlp --keep-type inuse_space --format json
json '.totals[] | [.type, .after, .dropped]' '["inuse_space",104,null] ["alloc_space",0,true]'
run 1 convert both.otlp --to pprof -o never.pb --drop-type alloc_space --drop-type inuse_space
has "$out" 'no sample type would be left'

# Twins that show in only one of those profiles are merged in all, which still make one pprof.
protobuf encode >twins.pb <<'END'
sample_type { type: 1 unit: 3 } sample_type { type: 2 unit: 3 }
sample { value: [0, 5] } sample { value: [7, -2] }
string_table: ["", "alloc_space", "inuse_space", "bytes"]
END
run 0 convert twins.pb --to otlp -o twins.otlp
run 0 repair twins.otlp -o merged.otlp --format json
json '[.fixes[] | [.rule, .count]]' '[["delta/unmerged-twins",1]]'
run 0 convert merged.otlp --to pprof -o - --compress none
check test "$(protobuf decode <"$out" | grep value: | xargs)" = 'value: 7 value: 3'

# A record that loses all its types goes, and a name need match in only one.
run 0 convert $after --to otlp-json -o heap.json
run 0 convert sample/duplicate.pb --to otlp-json -o cpu.json
cat heap.json cpu.json >all.jsonl
run 0 repair all.jsonl -o out.jsonl --keep-type cpu --format json
json '.findings' '[]'
check cmp out.jsonl cpu.json

# JSON stays JSON, in its compression.
gzip heap.json
run 0 delta heap.json.gz heap.json.gz -o - --gauges subtract
json '[.resourceProfiles[].scopeProfiles[].profiles[].samples]' '[null,null]' <(gzip -dc <"$out")
