#!/usr/bin/env bash
# The traces of the folder `shared` give the stacks, totals and stats of its expected.json, and no
# other file there is taken for a trace.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# The search for leaks doubles the time of so many short runs.
export ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0

shared=$root/../shared
traces=$shared/corpus/perfetto
if [[ ! -f $traces/expected.json ]]; then
    echo "Skipped: $traces is absent."
    exit 77
fi

# A line for each flame graph: the file, options, and the values of each named stack. Nameless frames
# are shown by address, and the one trace with mangled names has them demangled by Perfetto's tests.
jq -r '
    .traces[] | .file as $file
    | [.upstream[]? | select(.what == "demangled_stack") | .rows[].frame_name] as $demangled
    | .derived.flamegraphs[]
    | (if .kind == "heap" then ["size", "alloc_size", "count", "alloc_count"] else ["count"] end)
      as $columns
    | [$file,
       "--pid \(.pid)" + if .kind == "heap" then " --heap \(.heap) --at \(.up_to_ts)" else "" end,
       (reduce .rows[] as $row ({path: [], stacks: {}};
            .path = .path[:$row.depth]
                    + [$demangled[$row.depth] // ([$row.name, $row.map_name] | map(select(. != ""))[0])
                       // "?"]
            | .stacks[.path | join(";")] |=
                  ([., [$row[$columns[]]]] | map(values) | transpose | map(add)))
        | .stacks | with_entries(select(any(.value[]; . != 0))) | to_entries | sort | tojson)]
    | join("\t")' "$traces/expected.json" >graphs

while IFS=$'\t' read -r file choice expected; do
    read -ra options <<<"$choice"
    run 0 convert "$traces/$file" --to pprof --compress none -o out.pb "${options[@]}"
    columns=(samples)
    [[ $choice != *--heap* ]] || columns=(unreleased_size alloc_size unreleased_count alloc_count)
    for column in "${!columns[@]}"; do
        run 0 show out.pb --view folded --value "${columns[column]}"
        sed "/\[unknown\]/d; s/\(^\|;\)0x[0-9a-f]*/\1?/g; s/^/$column /" "$out"
    done >lines
    seen=$(jq -cnR --argjson width "${#columns[@]}" '
        reduce (inputs | capture("^(?<column>.) (?<stack>.*) (?<value>\\S+)$")) as $line ({};
            .[$line.stack] //= [range($width) | 0]
            | .[$line.stack][$line.column | tonumber] += ($line.value | tonumber))
        | to_entries | sort' lines)
    [[ $seen == "$expected" ]] || fail "$file $choice: $seen, not $expected"
done <graphs
json '[.traces[].derived.flamegraphs[]] | length' "$(wc -l <graphs)" "$traces/expected.json"

# Only a broken reference is an error, and each warning or error names a packet and a stat.
(cd "$traces" && "$proflint" validate ./*.pftrace made/*.pftrace --format json) >reports 2>"$err" || true
jq -nr --slurpfile expected "$traces/expected.json" '
    ([inputs | {key: (.input | ltrimstr("./")), value: .findings}] | from_entries) as $found
    | $expected[0].traces[] | .file as $file
    | ($found[$file] | map(select(.path | startswith("packet["))
                           | .message | capture("\\((?<stat>[a-z_]+)\\)$").stat
                           | sub("^clock_sync_failure_.*"; "clock_sync_failure_*"))) as $stats
    | select($stats != (.derived.stats | keys) or ($found[$file] | length) != ($stats | length)
             or any($found[$file][]; .severity == "error") != ($file | startswith("made/bad_")))
    | "\($file) has \($found[$file])"' reports >problems
while IFS= read -r problem; do
    fail "$problem"
done <problems

for broken in callstack frame mapping string; do
    run 0 repair "$traces/made/bad_${broken}_id.pftrace" -o out.pb --format json
    json '[.totals[].after]' '[300,400,3,4]'
    run 0 show out.pb --view folded
    has "$out" '[unknown] 200'
    run 0 show "$traces/made/bad_${broken}_id.pftrace" --view stacks
    json '[.total, (.stacks[] | select(.stack[-1].repaired) | .flat)]' '[300,200]'
done

# A frame that is named after its binary has no symbol.
run 0 show "$traces/perf_unknown_name.pftrace"
has "$out" 'symbolized  50.00% of locations'
run 0 validate "$traces/heap_profile.pftrace" --select mapping
lacks "$out" 'strict-combination'

head -c 300 "$traces/heap_profile.pftrace" >cut.pftrace
run 1 validate cut.pftrace --target perfetto --format json
json '[.verdicts.perfetto, (.findings[] | .message, .effect)]' \
    '["lossy","the trace ends inside packet[3]","Perfetto refuses the trace, or shows only a part of it"]'
run 0 show cut.pftrace --view folded --lossy
has "$out" 'f1;f2;f3 1000'

two=$traces/heap_two_processes.pftrace
run 0 show "$two" --view folded --value alloc_size
has "$out" 'f1;f2 5000'
run 1 show "$two" --pid 4
has "$err" 'those that have are: 2, 3'
run 1 convert "$traces/heap_two_heaps.pftrace" --heap art --to pprof -o none.pb
has "$out" 'its heaps are: "libc.malloc", "custom"'
run 1 validate "$traces/heap_window_frees.pftrace" --at 19
has "$out" 'the first is at 20 ns, and the last at 60 ns'

run 0 convert "$traces/made/streaming_merge.pftrace" --to chrome-json -o events.json
json '.traceEvents[] | select(.ph != "M") | "\(.ph)\(.ts)"' \
    '"n1000" "n1010" "b999" "e1010" "n1020"' events.json

find "$shared/corpus" "$shared/cases" -type f -size -64k ! -name '*.pftrace' -print0 |
    xargs -0 "$proflint" validate --format json >others 2>"$err" || true
json 'select(.format == "perfetto") | .input' '' others
