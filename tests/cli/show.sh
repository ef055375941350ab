#!/usr/bin/env bash
# The views that mend: their text, and what they say of the mending.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Usage: shows ARGUMENT... <<EXPECTED
shows() {
    run 0 show "$@" </dev/null
    diff - "$out" >&2 || fail "$last: other text"
}

# Usage: profile FILE [FIELD...]
profile() {
    protobuf encode >"$1" <<END
string_table: ["", "cpu", "nanoseconds", "space", "bytes", "main", "_ZN2ns5parseEPKc", "a.cc",
               "/lib/libc.so", "9f2c", "a;b\n\033[0m\"\\\\", "main.x"]
sample_type {type: 3 unit: 4} sample_type {type: 1 unit: 2}
time_nanos: 1700000000000000000 duration_nanos: 2500000000 period: 10000000
period_type {type: 1 unit: 2}
mapping {id: 1 memory_start: 4096 memory_limit: 8192 file_offset: 256 filename: 8 build_id: 9}
function {id: 1 name: 5 filename: 7} function {id: 2 name: 6 system_name: 6 filename: 7}
function {id: 3 name: 10} function {id: 4 name: 11}
location {id: 1 line {function_id: 1 line: 3}}
location {id: 2 mapping_id: 1 address: 4100 line {function_id: 2 line: 9} line {function_id: 1}}
location {id: 3 mapping_id: 1 address: 4112} location {id: 4 mapping_id: 1 address: 4113}
location {id: 5 line {function_id: 3}} location {id: 6 line {function_id: 4}}
sample {location_id: [1] value: [1536, 250000000]}
sample {location_id: [2, 1] value: [0, 1000000000]}
sample {location_id: [3, 1] value: [0, 400000000]} sample {location_id: [4, 1] value: [0, 100000000]}
sample {location_id: [5] value: [0, 999]} sample {location_id: [6] value: [0, 1]}
sample {value: [0, 249999000]}
${*:2}
END
}

profile a.pb
shows a.pb <<'END'
format      pprof
time        2023-11-14 22:13:20 UTC, for 2.50s
period      10.00ms of cpu
tables      7 samples, 6 locations, 4 functions, 1 mapping, 11 strings
symbolized  66.67% of locations, and 71.43% of the weight by its innermost frame

totals
  space/bytes      1.50KiB  (1536)
* cpu/nanoseconds    2.00s  (2000000000)

heaviest in cpu/nanoseconds
       1.00s   50.00%  ns::parse(char const*)
    500.00ms   25.00%  [libc.so]
    250.00ms   12.50%  main
       999ns    0.00%  a;b\x0a\x1b[0m"\
         1ns    0.00%  main.x

findings: none
END
shows a.pb --view top <<'END'
cpu/nanoseconds: 2.00s in all, 250.00ms of it without a stack

       flat    flat%     sum%        cum     cum%  function
      1.00s   50.00%   50.00%      1.00s   50.00%  ns::parse(char const*)
   500.00ms   25.00%   75.00%   500.00ms   25.00%  [libc.so]
   250.00ms   12.50%   87.50%      1.75s   87.50%  main
      999ns    0.00%   87.50%      999ns    0.00%  a;b\x0a\x1b[0m"\
        1ns    0.00%   87.50%        1ns    0.00%  main.x
END
shows a.pb --view tree <<'END'
cpu/nanoseconds: 2.00s in all, 250.00ms of it without a stack

        cum     cum%       flat  function
      1.75s   87.50%   250.00ms  main
      1.00s   50.00%          0    main
      1.00s   50.00%      1.00s      ns::parse(char const*)
   400.00ms   20.00%   400.00ms    [libc.so+0x110]
   100.00ms    5.00%   100.00ms    [libc.so+0x111]
      999ns    0.00%      999ns  a;b\x0a\x1b[0m"\
        1ns    0.00%        1ns  main.x
END
shows a.pb --view folded <<'END'
[no stack] 249999000
a\x3bb\x0a\x1b[0m"\ 999
main 250000000
main.x 1
main;[libc.so+0x110] 400000000
main;[libc.so+0x111] 100000000
main;main;ns::parse(char const*) 1000000000
END
check test ! -s "$err"
cp "$out" a.folded
shows a.pb --view folded --value space/bytes <<<'main 1536'
run 0 show a.pb --view stacks
json '[.type, .unit, .total, .lossy, .fixes]' '["cpu","nanoseconds",2000000000,false,[]]'
json '.stacks[0, 1] | [(.stack | length), .flat, .cumulative]' \
    '[0,249999000,2000000000] [1,250000000,1750000000]'
json '.stacks[2].stack[2]' '{"function":"ns::parse(char const*)","file":"a.cc","line":9,'\
'"binary":"/lib/libc.so","build_id":"9f2c","address":4100,"inlined":true}'
json '.stacks[5].stack[0].function' '"a;b\n\u001b[0m\"\\"'
cp "$out" a.json
run 2 show a.pb --value wall -o never
has "$err" 'which has space/bytes, cpu/nanoseconds'

# Every form of a profile has the same stacks, and records add up.
for form in otlp otlp-json 'otlp --to-layout 1.7'; do
    # shellcheck disable=SC2086  # Several words.
    run 0 convert a.pb --to $form -o "a.${form##* }"
    shows "a.${form##* }" --view stacks <a.json
done
cat a.otlp-json{,,} >three.jsonl
shows three.jsonl --view folded --value space <<<'main 4608'
run 0 show three.jsonl
has "$out" '6 profiles in 3 records'
cat a.pb a.pb >two.pb
shows two.pb --view folded --value space <<<'main 3072'
has "$err" input/concatenated
profile default.pb 'default_sample_type: 3'
run 0 convert default.pb --to otlp -o default.otlp
shows default.otlp --view folded <<<'main 1536'
profile huge.pb 'sample {location_id: 6 value: [9223372036854775807, 0]}'{,,}
run 0 show huge.pb --view folded --value space
has "$out" 'main.x 27670116110564327421'

# What a figure or an empty view does not tell by itself is said.
profile signed.pb 'sample {location_id: 6 value: [0, -1000000001]}'
run 0 show signed.pb
has "$out" 'heaviest in cpu/nanoseconds; shares are of 3.00s, the sum without signs'
protobuf encode >idle.pb <<'END'
string_table: ["", "calls", "count", "waits"] sample_type {type: 1 unit: 2}
sample_type {type: 3 unit: 2} sample {value: [4, 0]}
period_type {type: 1 unit: 2} period: 100 duration_nanos: 1000000000
END
shows idle.pb --view folded </dev/null
has "$err" 'the default type, waits, has no values; --value chooses another, such as calls'
shows idle.pb --view folded --value waits </dev/null
check test ! -s "$err"
run 0 show idle.pb
has "$out" 'no date, for 1.00s'
has "$out" '100 (calls)'

# Filters see demangled names, come through OTLP, and cannot hang.
profile drop.pb 'string_table: "ns::parse" drop_frames: 12'
run 0 convert drop.pb --to otlp -o drop.otlp
for file in drop.pb drop.otlp; do
    run 0 show $file --view folded
    has "$out" 'main;main 1000000000'
done
profile invalid.pb 'string_table: "(?=ns).*" drop_frames: 12'
shows invalid.pb --view folded <a.folded
has "$err" 'drop_frames was not applied'
profile slow.pb "string_table: ['(a+)+[bc]', '$(printf 'a%.0s' {1..80})'] drop_frames: 12" \
    'function {id: 5 name: 13} location {id: 7 line {function_id: 5}}' \
    'sample {location_id: [7, 1] value: [0, 5]}'
run 0 show slow.pb --view folded
has "$out" 'aaaa 5'
has "$err" 'drop_frames was applied only in part'

# Mending is told, and a lossy mend is never passed off as whole.
profile dangling.pb 'sample {location_id: [99, 1] value: [0, 7]}'
run 0 show dangling.pb --view stacks
json '[.fixes, [.stacks[].stack[] | select(.repaired).function]]' \
    '[["index/dangling-location"],["[unknown]"]]'
has "$err" 'dangling.pb: mended in memory (safe): error[index/dangling-location]'
run 0 show dangling.pb --view tree
has "$out" 'mended in memory'
has "$out" '[unknown] (repaired)'
check test ! -s "$err"
profile short.pb 'sample {location_id: 1 value: [3, 4, 5]}'
for view in top tree folded stacks summary; do
    run 1 show short.pb --view $view -o never
    run 1 show short.pb --view $view
    has "$err" 'sample/value-count needs --lossy; --view dump'
    [[ $view == summary ]] || check test ! -s "$out"
done
has "$out" 'The input is faulty'
has "$out" '8 samples'
check test ! -e never
run 1 show short.pb --view top --lossy --max-loss 0
for view in top tree folded summary stacks; do
    run 0 show short.pb --view $view --lossy
    has "$err" 'caution: this is not the whole profile'
    has "$err" '% of space/bytes was lost'
done
json .lossy true

# Depth costs no stack, and no more than a line a node.
profile deep.pb "sample {location_id: [$(printf '1,%.0s' {1..99999})1] value: [0, 1]}"
for view in top folded stacks tree; do
    run 0 show deep.pb --view $view
done
has "$out" ' 100000: main'
check test "$(wc -c <"$out")" -lt 20000000

real=$root/../shared/corpus
if [[ ! -d $real ]]; then
    echo "Skipped the real profiles: there is no $real."
    exit
fi
for file in "$real"/pprof/{ddprof-native.pb.gz,go-heap-delta.pb.gz,php-wordpress.pb}; do
    run 0 show "$file" --view folded
    check sort -cu "$out"
    sum=$(awk '{ sum += $NF } END { printf "%.0f", sum }' "$out")
    run 0 show "$file" --view top --exact
    has "$out" ": $sum in all"
done
