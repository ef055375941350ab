#!/usr/bin/env bash
# Choosing targets, their limits and the time, and the verdicts in each kind of report.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

profile=delta/dropped-type.pb # two samples, from November 2023
broken=index/dangling-location.pb

echo '{"targets": ["parca", "pprof"]}' >.proflint.json
run 0 validate $profile --format json
json '.verdicts | keys' '["parca","pprof"]'
run 0 validate $profile --format json --target perfetto --target pprof
json '.verdicts | keys' '["perfetto","pprof"]'

for limits in '"pyroscope.samples": 1' '"pyroscope": {"samples": "1"}'; do
    echo "{\"targets\": \"pyroscope\", \"limits\": {$limits}}" >.proflint.json
    run 1 validate $profile
    run 1 validate $profile --target-limit pyroscope.depth=1K
    run 0 validate $profile --target-limit pyroscope.samples=2
done
rm .proflint.json

for now in 1700000060 2023-11-14T22:14:20Z 2023-11-15T03:44:20.5+05:30 2023-11-14t14:14:20-08:00; do
    run 0 validate --target pyroscope --now $now $profile
done
run 1 validate --target pyroscope --now $profile
run 1 validate --target pyroscope $profile --now=2023-11-14T22:14:20-08:00

while IFS='|' read -r complaint option; do
    run 2 validate $profile "$option"
    has "$err" "$complaint"
done <<'END'
did you mean pyroscope?|--target=pprof,pyroscop
the targets are pprof, pgo,|--target=grafana
did you mean samples?|--target-limit=pyroscope.sample=1
such as pyroscope.samples=32000|--target-limit=pyroscope.samples
a limit is a whole number|--target-limit=pyroscope.samples=many
seconds since 1970|--now=2023-02-30T00:00:00Z
seconds since 1970|--now=2023-11-14T22:14:20
seconds since 1970|--now=1700000060000
END

run 1 validate $profile $broken --target pprof
check grep -qE '^  pprof +1 +0 +1$' "$out"
run 1 validate $broken --target pprof --format sarif
json '.runs[0].results[0].properties | [.targets.pprof, .verdicts.pprof]' '["rejected","rejected"]'
run 0 validate $profile --target pprof --format junit
check test "$(xmllint --xpath 'string(//property[@name="verdict.pprof"]/@value)' "$out")" = accepted

run 0 explain index/dangling-location
check grep -qE '^  pprof +rejected ' "$out"
