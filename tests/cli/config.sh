#!/usr/bin/env bash
# .proflint.json: finding it, what it sets, how flags outrank it, and its faults.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Usage: configure JSON
configure() {
    printf '%s' "$1" >.proflint.json
}

# Usage: finds EXPECTED ARGUMENT...
# The rules that validate reports: a list for each input.
finds() {
    attempt validate "${@:2}" --format json
    json '[.findings[].rule | sub(".*/"; "")] | join(" ")' "$1"
}

# It is found from below, and the nearest one counts.
configure '{"version": 1, "targets": [], "fail_on": "warning"}'
run 1 validate time/wrong-unit.pb
run 0 validate time/wrong-unit.pb --no-config
run 0 validate time/wrong-unit.pb --fail-on error
run 0 repair time/wrong-unit.pb --dry-run
mkdir -p deep/er
cd deep/er
run 1 validate ../../time/wrong-unit.pb
echo '{}' >../.proflint.json
run 0 validate ../../time/wrong-unit.pb
run 1 validate ../../time/wrong-unit.pb --config ../../.proflint.json
run 2 validate ../../time/wrong-unit.pb --config missing.json
has "$err" 'cannot read missing.json'
cd ../..

for text in '{"fail-on": "warning"}' '{"failOn": "warning", "baseline": null}' \
    $'\xef\xbb\xbf{\r\n  "fail_on": "warning"\r\n}\r\n'; do
    configure "$text"
    run 1 validate time/wrong-unit.pb
done

# Flags win, rule by rule.
configure '{"ignore": ["index/zero-id", "time"]}'
finds '"dangling-location"' showcase.pb
finds '"dangling-location wrong-unit"' showcase.pb --select time/wrong-unit
finds '"zero-id dangling-location"' showcase.pb --select index/zero-id
finds '"wrong-unit no-period"' time/wrong-unit.pb --select time
finds '""' showcase.pb --ignore index
configure '{"select": "index/unused-entry"}'
finds '"unused-entry"' index/unused-entry.pb
finds '""' index/unused-entry.pb --ignore index
configure '{"notes": true}'
run 0 validate index/unused-entry.pb
has "$out" 'note[index/unused-entry]'
finds '""' index/unused-entry.pb --no-notes

configure '{"severities": {"time/wrong-unit": "error", "index": "warning"}}'
run 1 validate time/wrong-unit.pb
run 0 validate index/dangling-location.pb
run 0 validate time/wrong-unit.pb --severity time=warning
run 1 validate index/dangling-location.pb --severity time=note,index/dangling-location=error
run 1 validate time/wrong-unit.pb --severity index=note

# shellcheck disable=SC2016  # No variable.
configure '{"$schema": "schema.json", "severity": {"time": "error"}}'
run 1 validate time/wrong-unit.pb

gzip <healthy/server.pb | gzip >twice.pb.gz
configure '{"limits": {"max_size": 100}}'
finds '"limit"' healthy/server.pb
finds '""' healthy/server.pb --max-size 1M
configure '{"limits": {"size": "1M", "layers": 1}}'
finds '"limit"' twice.pb.gz
finds '"wrapping"' twice.pb.gz --max-layers 2

configure '{"compress": "gzip", "compact": true, "jobs": 2}'
run 0 repair index/unused-entry.pb -o out.pb --format json
json '[.fixes[].rule]' '["index/unused-entry"]'
check gzip -tq out.pb
run 0 repair index/unused-entry.pb -o out.pb --no-compact --compress none
check cmp out.pb index/unused-entry.pb

# Globs start at the file's folder, wherever the run does.
mkdir -p tree/old/inner tree/new/old ci
for path in a.pb new/a.pb new/b.heap new/old/a.pb old/a.pb old/inner/a.pb; do
    cp time/wrong-unit.pb tree/$path
done

# Usage: quiet EXPECTED ARGUMENT...
quiet() {
    attempt validate "${@:2}" --format json
    json 'select(.findings == []) | .input | sub(".*tree/"; "")' "$1"
}

while IFS='|' read -r glob expected; do
    configure "{\"per_path_ignores\": {\"$glob\": [\"time\"]}}"
    quiet "$expected" tree
    quiet "$expected" "$PWD/tree"
    cd ci
    quiet "$expected" ../tree/
    cd ..
done <<'END'
tree/old/**|"old/a.pb" "old/inner/a.pb"
tree/old/|"old/a.pb" "old/inner/a.pb"
./tree/*.pb|"a.pb"
tree/*/a.pb|"new/a.pb" "old/a.pb"
tree/**/old/?.pb|"new/old/a.pb" "old/a.pb"
*.heap|"new/b.heap"
old|"new/old/a.pb" "old/a.pb" "old/inner/a.pb"
/old|
END
configure '{"select": ["time/wrong-unit"], "per_path_ignores": {"*.heap": "time"}}'
quiet '"new/b.heap"' tree
quiet '' tree --select time/wrong-unit
echo '{"per_path_ignores": {"../tree/a.pb": ["time"]}, "baseline": "known.json"}' >ci/lint.json
quiet '"a.pb"' tree --config ci/lint.json --no-baseline
run 0 validate tree --write-baseline ci/known.json
run 0 validate tree --config ci/lint.json --fail-on warning
has "$out" '5 findings known from the baseline'

configure '{"exclude": ["old"]}'
run 0 validate tree tree/old/a.pb --exclude '*.heap' --format json
json .input '"tree/a.pb" "tree/new/a.pb" "tree/old/a.pb"'

# The gate's keys change nothing for the other commands.
configure '{"listen": 4041, "mode": "reject", "limits": {"max_body": "1K", "idle_timeout": "1m30s"},
            "check_timeout": 0.25, "overrides": [{"service": "*", "ignore": "time", "max_size": 1}]}'
run 1 validate tree/a.pb --fail-on warning
has "$out" time/wrong-unit

# Each line is a part of the complaint, and a file that earns it.
while IFS='|' read -r complaint text; do
    configure "$(printf '%b' "$text")"
    run 2 repair showcase.pb -o never.pb
    has "$err" .proflint.json
    has "$err" "$complaint"
done <<'END'
did you mean ignore?|{"ingore": []}
did you mean fail_on?|{"failsOn": "note"}
did you mean max_size?|{"limits": {"max_sise": 1}}
the limits are max_size, max_layers, max_nesting, max_findings|{"limits": {"max_unwrapped_size": 1}}
the keys are version, per_path_ignores, limits,|{"profiles": []}
is given twice|{"severity": {}, "severities": {}}
command line only|{"in_place": true}
drain_timeout must be a time such as|{"drain_timeout": "1s5"}
overrides must be a list of objects|{"overrides": {"tenant": "a"}}
overrides[1] needs a tenant, a service or both|{"overrides": [{"tenant": ""}, {"mode": "repair"}]}
overrides[0]: there is no key "servce"; did you mean service?|{"overrides": [{"servce": "a"}]}
upstream cannot be set for a tenant|{"overrides": [{"tenant": "a", "upstream": "b"}]}
max_buffered cannot be set for a tenant|{"overrides": [{"tenant": "a", "limits": {"max_buffered": 1}}]}
only by tenant|{"overrides": [{"service": "a", "fail_closed": true}]}
ignore: there is no rule or family "time/wrong-unti"; did you mean time/wrong-unit?|{"ignore": ["time/wrong-unti"]}
did you mean mapping?|{"per_path_ignores": {"a": ["maping"]}}
did you mean mapping?|{"severities": {"maping": "note"}}
did you mean warning?|{"severities": {"mapping": "warn"}}
there is no target|{"targets": ["pyroscop"]}
version 2|{"new_key": 1, "version": 2}
version must be 1|{"version": 0}
failOn is given twice|{"fail_on": "note", "failOn": "note"}
time is given twice|{"severities": {"time": "note", "time": "error"}}
size is given twice|{"max_size": 1, "limits": {"size": 2}}
notes must be true or false, not a string|{"notes": "yes"}
layout must be a string, not a number|{"layout": 1.10}
select must be a list of strings, not a number|{"select": [1]}
jobs must be a whole number|{"jobs": 1.5}
from 1 to 32|{"limits": {"max_layers": 33}}
must be an object, not a list|[]
the file is empty|
:2:3: JSON has no comments|{\n  // why\n  "notes": true}
:1:16: JSON has no comments|{"notes": true /* why */}
:3:1: JSON allows no comma|{\r\n"notes": true,\r\n}
:1:2: JSON takes only straight|{'notes': true}
:1:14: a comma or a colon|{"kind": "é" "notes": true}
:1:18: a backslash|{"baseline": "dir\\known.json"}
:1:10: this is not valid JSON here: NaN}|{"jobs": NaN}
ends too soon|{"notes": true\n
\x1b|{"\\u001b[2J": 1}
END
check test ! -e never.pb
printf '\xff\xfe{\0}\0' >.proflint.json
run 2 validate showcase.pb
has "$err" UTF-16

# What reads no profile needs no configuration.
run 0 validate --help
run 0 rules

# The reference names every key.
mapfile -t keys < <(sed -n 's/.*\.key = "\([a-z_]*\)".*/\1/p' "$root/cli/vocabulary.c")
check test "${#keys[@]}" -gt 0
for key in "${keys[@]}"; do
    grep -qF "\`$key\`" "$root/docs/configuration.md" || fail "the docs lack the key $key"
done
