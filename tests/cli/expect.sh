#!/usr/bin/env bash
# --expect over a whole run. library/expect has what is measured.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

mkdir settings
echo '{"profiles": [{"for": "cpu", "stacks": {"leaf": "work"}}, {"for": "samples"}]}' >settings/both.json
echo '{"expect": "both.json"}' >settings/config.json

run 0 validate expect/type.pb time/no-period.pb --config settings/config.json
run 1 validate expect/type.pb --config settings/config.json --format sarif
json '[.runs[0].results[].ruleId] | join(" ")' '"expect/unapplied"'
cp expect/type.pb again.pb
run 1 validate expect/type.pb again.pb --config settings/config.json
has "$out" '2 ok, 0 failed; the run fails for an expectation that no profile was for'
run 0 validate expect/type.pb --config settings/config.json --no-expect
run 0 repair expect/type.pb --config settings/config.json --dry-run

run 0 validate expect/stack.pb --expect settings/both.json --write-baseline known.json
run 0 validate expect/stack.pb --expect settings/both.json --baseline known.json
has "$out" '1 known finding'

echo '{"stacks": {"leaf": "absent"}}' >absent.json
printf 'main;heavy 3\nmain;light 1\n' >two.folded
run 1 validate two.folded --input-format folded --expect absent.json --format json
json '.findings[0].details | [.stack, ."stack 2"] | map(split(" ")[-1])' '["heavy","light"]'

echo '{"symbolized": 95}' >bad.json
run 2 validate expect/type.pb --expect bad.json
has "$err" 'bad.json: line 1, column 2: symbolized is 95, which is ambiguous'
run 2 validate expect/type.pb --expect missing.json
has "$err" 'cannot read missing.json'
