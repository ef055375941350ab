#!/usr/bin/env bash
# The command diff. Real files are in tests/shared/diff.c.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Usage: make_pprof FILE SAMPLES [SED SCRIPT]
make_pprof() {
    sed "${3:-}" <<END | protobuf encode >"$1"
string_table: ["", "cpu", "nanoseconds", "main", "work", "shop", "user", "ann", "bob", "bytes"]
sample_type {type: 1 unit: 2}
mapping {id: 1 memory_start: 4096 memory_limit: 8192 filename: 5}
function {id: 1 name: 3}
function {id: 2 name: 4}
location {id: 1 mapping_id: 1 address: 4100 line {function_id: 1 line: 10}}
location {id: 2 mapping_id: 1 address: 4200 line {function_id: 2 line: 20}}
period: 5
$2
END
}

# Usage: against_a STATUS SAMPLES SED_SCRIPT [OPTION...]
against_a() {
    make_pprof b.pb "$2" "$3"
    run "$1" diff a.pb b.pb --format json "${@:4}"
}

ann='sample {location_id: [2, 1] value: 100 label {key: 6 str: 7}}'
bob='sample {location_id: [2, 1] value: 50 label {key: 6 str: 8}}'
counts='[.mappings, .frames, .labels, .changed, .lost, .added | .count]'
make_pprof a.pb "$ann $bob"

against_a 0 "$bob ${ann/100/60} ${ann/100/40} sample {location_id: 1 value: 0}" 's/period: 5/period: 7/'
json '[.verdict, .totals[0].b, .header.items[].fields[]]' '["equal",150,{"name":"period","a":"5","b":"7"}]'

against_a 1 "${ann/100/99} $bob" '' --tolerance 0.9
json "$counts" '[0,0,0,1,0,0]'
against_a 0 "${ann/100/99} $bob" '' --tolerance 1
json '[.tolerance, .tolerated]' '[1,1]'
against_a 1 "$ann" ''
json '.lost.items[] | [.frames, .labels, .values[0].a]' \
    '[["work line 20 0x1068","main line 10 0x1004"],["user=\"bob\""],50]'

# A change is told once, however many stacks it is in.
against_a 1 "$ann $bob" 's/line: 20/line: 21/'
json "$counts, (.frames.items[] | [.stacks, .fields[]])" '[0,1,0,0,0,0] [2,{"name":"line","a":"20","b":"21"}]'
against_a 1 "$ann $bob" 's/filename: 5/& build_id: 9/'
json "$counts, .mappings.items[].fields[].name" '[1,0,0,0,0,0] "build_id"'
against_a 1 "$ann $bob" 's/\[2, 1\]/[2]/g'
json "$counts, .frames.items[].fields[].b" '[0,1,0,0,0,0] null'
against_a 1 "$ann $bob" 's/str: 8/num: 3 num_unit: 9/'
json "$counts, .labels.items[].fields[].b" '[0,0,1,0,0,0] "3 bytes"'
against_a 1 'sample {location_id: [2, 1] value: 150}' ''
json "$counts" '[0,0,2,0,0,0]'
against_a 1 "$ann $bob" 's/unit: 2/unit: 9/'
json "$counts, .totals[].unit_in_b" '[0,0,0,0,0,0] "bytes"'

# Sums past 64 bits are exact.
huge=${ann/100/9223372036854775807}
against_a 1 "$huge $huge $huge" ''
has "$out" '"b":27670116110564327421'

# A broken input is compared as it is, and one that is cut equals nothing.
make_pprof broken.pb "${ann/2, 1/77, 1} $bob"
run 0 repair broken.pb -o fixed.pb
run 1 diff broken.pb fixed.pb
has "$out" 'A has index/dangling-location (compared as it is)'
has "$out" 'function: <missing location 77> -> [unknown]'
gzip <a.pb | head -c -12 >cut.pb.gz
run 1 diff cut.pb.gz cut.pb.gz --format json
json '[.verdict, .a.faults[0].treatment]' '["unknown","unread"]'
run 1 diff input/empty.pb input/empty.pb
has "$out" 'cannot be compared'

# A number beside a string counts, and is no second label.
make_pprof string.pb 'sample {location_id: 1 value: 1 label {key: 6 str: 7}}'
make_pprof numbered.pb 'sample {location_id: 1 value: 1 label {key: 6 str: 7 num: 3}}'
make_pprof other.pb 'sample {location_id: 1 value: 1 label {key: 6 str: 7 num: 4}}'
make_pprof apart.pb 'sample {location_id: 1 value: 1 label {key: 6 str: 7} label {key: 6 num: 3}}'
run 0 diff numbered.pb numbered.pb
for other in string.pb other.pb apart.pb; do
    run 1 diff numbered.pb $other
    has "$out" '<num 3>'
done

# Other formats, and several profiles.
run 0 convert a.pb --to otlp-json --to-layout 1.7 -o a.json
run 0 diff a.json - <a.pb
sed 's/"scopeProfiles"/"resource":{"attributes":[{"key":"host","value":{"boolValue":true}}]},&/' \
    a.json >host.json
run 1 diff a.json host.json
has "$out" 'resource:host: (none) -> true'
run 0 diff a.pb host.json
has "$out" 'not compared: resource attributes (1)'
cat host.json a.json >both.json
run 0 convert both.json --to pprof --value cpu -o both.pb
run 0 diff both.json both.pb
run 1 diff both.json a.pb
run 0 convert a.json --to otlp -o a.otlp
cat a.otlp a.otlp >twice.otlp
run 1 diff both.json twice.otlp
has "$out" 'resource:host: true -> (none)'

run 2 diff a.pb
run 2 diff a.pb absent.pb
run 2 diff a.pb input
has "$err" 'input is a folder; diff compares two files'
run 2 diff a.pb a.pb --tolerance 101
