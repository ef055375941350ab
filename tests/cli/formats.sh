#!/usr/bin/env bash
# SARIF and JUnit XML.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

healthy=healthy/server.pb
results='.runs[0].results[]'
uri='.locations[0].physicalLocation.artifactLocation.uri'

run 2 validate $healthy ./showcase.pb missing.pb time/wrong-unit.pb --format sarif
json '[.version, (.runs | length), .runs[0].tool.driver.name]' '["2.1.0",1,"proflint"]'
json "$results | [.ruleId, .level, $uri]" "$(paste -sd ' ' <<'END'
["index/zero-id","error","showcase.pb"]
["index/dangling-location","error","showcase.pb"]
["time/wrong-unit","warning","showcase.pb"]
["time/wrong-unit","warning","time/wrong-unit.pb"]
END
)"
json '.runs[0].results[0].locations[0] | [.physicalLocation.region, .logicalLocations[0][]]' \
    '[{"startLine":1},"function[0].id","member"]'
json ".runs[0].invocations[] | [.executionSuccessful, (.toolExecutionNotifications[] | $uri)]" \
    '[false,"missing.pb"]'

# Every rule has its help, within the length that GitHub takes.
cp "$out" log.sarif
run 0 rules --format json
json '.runs[0].tool.driver.rules[].id' "$(jq .rule "$out" | paste -sd ' ')" log.sarif
json '[.runs[0].tool.driver.rules[] | (.shortDescription, .fullDescription | .text | length
       | . > 0 and . <= 1024), (.help.text, .help.markdown | contains("effect"))] | all' \
    true log.sarif

run 1 validate showcase.pb --format json
prints=$(jq '.findings[].fingerprint' "$out" | paste -sd ' ')
run 1 validate showcase.pb --format sarif
json "$results.partialFingerprints[\"proflint/v1\"]" "$prints"

run 0 validate $healthy --format sarif
json '.runs[0] | [.results, .invocations[0].executionSuccessful]' '[[],true]'
mkdir none
run 2 validate none --format sarif
json '.runs[0] | [.results, .invocations[0].executionSuccessful]' '[[],false]'
run 2 validate missing-{1..1003} --format sarif
json '.runs[0].invocations[0].toolExecutionNotifications | [length, .[-1].message.text]' \
    '[1001,"3 more could not be checked"]'

cp time/wrong-unit.pb $'a b:#?%é\xff.pb'
run 0 validate .//a\ b* /./dev/stdin --format sarif <time/wrong-unit.pb
json "$results | $uri" '"a%20b%3A%23%3F%25%C3%A9%FF.pb" "file:///dev/stdin"'

# Usage: xml XPATH EXPECTED
xml() {
    local seen
    seen=$(xmllint --xpath "$1" "$out") || true
    [[ $seen == "$2" ]] || fail "$last: $1 is $seen, not $2"
}

run 2 validate $healthy showcase.pb missing.pb time/wrong-unit.pb --format junit
xml 'count(/testsuites/testsuite/testcase)' 4
xml 'concat(sum(//@tests), sum(//@failures), sum(//@errors))' 411
xml 'count(//testcase[@name="healthy/server.pb"]/*)' 0
xml 'string(//testcase[@name="showcase.pb"]/failure/@type)' index/zero-id
xml 'contains(//failure, "<location 7>")' true
xml 'string(//testcase[error]/@name)' missing.pb
xml 'contains(//testcase[@name="time/wrong-unit.pb"]/system-out, "time/wrong-unit")' true
run 1 validate time/wrong-unit.pb --format junit --fail-on warning
xml 'count(//failure)' 1
run 2 validate none --format junit
xml 'count(/testsuites/*)' 0

# Names and strings stay text.
name=$'<a b="c">&\e\n\xff\xef\xbf\xbf]]>.pb'
protobuf encode >"$name" <<'END'
sample_type { type: 1 unit: 1 }
sample { location_id: [9, 1] value: 1 }
location { id: 1 line { function_id: 1 } }
function { id: 1 name: 2 }
string_table: ["", "count", "]]><&\001\357\277\276 {0} [a](b)"]
END
run 2 validate "$name" "missing/$name" --format junit
xml 'string(//testcase/@name)' '<a b="c">&\x1b\x0a\xff\xef\xbf\xbf]]>.pb'
xml 'contains(//failure, "]]><&\x01\xef\xbf\xbe")' true
run 2 validate "$name" "missing/$name" --format sarif
json '.runs[0].results[0].message.text | contains("{{0}} [a] (b)")' true
lacks "$out" $'\xff'

for format in sarif junit; do
    run 1 validate . --notes --format $format
    if [[ $format == sarif ]]; then
        json '.runs[0] | [.results[].ruleId] - [.tool.driver.rules[].id]' '[]'
    else
        check xmllint --noout "$out"
    fi

    # With -o the same goes to the file, and text to standard output.
    cp "$out" "$scratch/printed"
    run 1 validate . --notes --format $format -o "$scratch/log"
    check cmp "$scratch/printed" "$scratch/log"
    has "$out" 'error[index/zero-id]'
done
