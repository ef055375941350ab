#!/usr/bin/env bash
# Writing a baseline, and validating by one.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

mkdir agent
cp showcase.pb healthy/server.pb agent/
run 0 validate agent --write-baseline agent/known.json
has "$out" 'error[index/zero-id]'
has "$out" "wrote $(jq '.findings | length' agent/known.json) entries to agent/known.json"

run 0 validate agent --baseline agent/known.json --fail-on warning
lacks "$out" 'error['
has "$out" '3 findings known from the baseline'
has "$out" '2 profiles: 2 ok, 0 failed; 1 other file skipped'
run 1 validate agent index/dangling-function.pb --baseline agent/known.json --format json
json '[.known, [.findings[].rule]]' '[0,[]] [3,[]] [0,["index/dangling-function"]]'

# The configuration's baseline hides nothing from a new one, and need not be there yet.
echo '{"baseline": "again.json"}' >config.json
for _ in 1 2; do
    run 0 validate agent --config config.json --write-baseline again.json
    check cmp again.json agent/known.json
done
run 0 validate agent --write-baseline -
check cmp "$out" agent/known.json

run 1 validate index label otlp input --write-baseline alone.json -j 1
run 1 validate input otlp label index --write-baseline together.json -j 5
check cmp alone.json together.json

# An input that could not be checked is never known.
: >agent/cpu.pb.gz
run 1 validate agent --write-baseline partial.json
has "$out" 'left out 1 finding'
run 1 validate agent --baseline partial.json
has "$out" input/empty

run 2 validate showcase.pb missing.pb --write-baseline again.json
has "$err" 'again.json is not written'
check cmp again.json agent/known.json

run 2 validate showcase.pb --baseline missing.json
has "$err" '--write-baseline makes one'
run 2 validate showcase.pb --baseline showcase.pb
check test ! -s "$out"

# The report replaces no baseline.
run 2 validate showcase.pb --baseline again.json -o ./again.json
run 2 validate showcase.pb --config config.json -o again.json
run 2 validate showcase.pb --write-baseline again.json -o again.json
has "$err" 'name the same file'
check cmp again.json agent/known.json

# Usage: knows TODAY ENTRIES SAME NEW DETAIL
# The baseline of TODAY has these fields and subjects. It covers SAME, but not NEW.
knows() {
    local options=(--severity input/unknown-field=error --format json)
    run 0 validate "$1" "${options[@]}" --write-baseline facets.json
    json '.findings[] | [.field, .subject]' "$2" facets.json
    run 0 validate "$1" "$3" "${options[@]}" --baseline facets.json
    run 1 validate "$4" "${options[@]}" --baseline facets.json
    json '.findings[].details.new' "$5"
}

gzip <healthy/server.pb | gzip >twice.gz
gzip <healthy/unicode.pb | gzip >also.gz
base64 <healthy/server.pb >base64.txt
knows twice.gz '[null,"gzip, gzip"]' also.gz base64.txt null

{ cat healthy/server.pb && printf '\xa0\x06\x01\xa8\x06\x01'; } >100-101.pb
{ cat healthy/unicode.pb && printf '\xa8\x06\x02'; } >101.pb
{ cat healthy/server.pb && printf '\xa0\x06\x01\xb0\x06\x01'; } >100-102.pb
knows 100-101.pb '["profile","100"] ["profile","101"]' 101.pb 100-102.pb '"profile 102"'

# Usage: vary NAME FILTER
vary() {
    jq "$2" healthy/otlp-json.json >"$1.json"
}

vary a '.dictionary.a = 1'
vary a2 '.dictionary.a = [2]'
vary ab '.dictionary += {a: 1, b: 1}'
knows a.json '["dictionary","a"]' a2.json ab.json '"dictionary b"'

vary tables '.dictionary |= {stringTable, mappingTable: [{}], locationTable: [{}],
    functionTable: [{}], stackTable: [{}], attributeTable: [{}]} | .resourceProfiles = []'
jq 'del(.dictionary.mappingTable)' tables.json >fewer.json
knows tables.json '["link",null]' tables.json fewer.json '"mapping"'
