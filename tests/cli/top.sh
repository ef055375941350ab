#!/usr/bin/env bash
# `show --view top` has the flat and cumulative values of the real `go tool pprof -top`: on made
# profiles, and on the real ones in the folder `shared` beside the source tree.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

need_peer
export PPROF_TMPDIR=$scratch

# Makes "FLAT CUM NAME" of the rows of either table.
rows() {
    sed -E '1,/^ *flat +flat%/d; s/ \((partial-)?inline\)$//; s/\t/\\x09/g
            s/^ *(-?[0-9]+)[^ ]* +[^ ]+ +[^ ]+ +(-?[0-9]+)[^ ]* +[^ ]+  /\1 \2 /' "$1" | sort
}

compared=0

# Usage: compare FILE [TYPE]
# Counts the files that pprof opens.
# Told to symbolize nothing, pprof does not demangle, so such names are compared by value alone.
compare() {
    attempt show "$1" --view top --exact ${2:+--value "$2"}
    local unit
    unit=$(sed -n 's|^.*/\([^/]*\): -\?[0-9]* in all.*|\1|p' "$out")
    "$peer" -top -symbolize=none -nodefraction=0 -unit="$unit" ${2:+-sample_index="$2"} "$1" \
        >peer.txt 2>peer.log || return 0
    compared=$((compared + 1))
    ((status == 0)) || fail "$last: exit status $status"
    rows "$out" >ours.rows
    rows peer.txt >peer.rows
    cmp -s <(cut -d' ' -f1,2 ours.rows) <(cut -d' ' -f1,2 peer.rows) ||
        fail "$last: other values than pprof's"$'\n'"$(diff ours.rows peer.rows | head)"
    local missing
    missing=$(comm -13 ours.rows peer.rows | sed -E '/^[^ ]+ [^ ]+ _?_[ZR]/d' | head)
    [[ ! $missing ]] || fail "$last: only pprof has"$'\n'"$missing"
}

# Usage: made SEED [FIELD...]
# Recursion, inlining, nameless frames, empty stacks and negative values, drawn at random.
made() {
    RANDOM=$1
    local names=(main a a b 'ns::f(int)' 'ns::f(long)' '(anonymous namespace)::g()' .dot
        'x::operator()(int)' malloc) i k
    printf 'string_table: "%s"\n' '' count n m /bin/a /lib/b.so "${2:-}" "${3:-}" "${names[@]}"
    echo 'sample_type {type: 2 unit: 1} sample_type {type: 3 unit: 1}'
    echo "${2:+drop_frames: 6} ${3:+keep_frames: 7} default_sample_type: $(($1 % 2 * 2))"
    echo 'mapping {id: 1 memory_limit: 99 filename: 4}'
    echo 'mapping {id: 2 memory_start: 100 memory_limit: 199 filename: 5}'
    for ((i = 1; i <= ${#names[@]}; i++)); do
        echo "function {id: $i name: $((7 + i))}"
    done
    for ((i = 1; i <= 20; i++)); do
        echo "location {id: $i mapping_id: $((i < 10 ? 1 : 2)) address: $((i < 10 ? i : 100 + i))"
        for ((k = RANDOM % 4; k > 0; k--)); do
            echo "line {function_id: $((1 + RANDOM % ${#names[@]}))}"
        done
        echo '}'
    done
    for ((i = 0; i < 80; i++)); do
        echo "sample {value: [$((RANDOM % 100 - 20)), $((RANDOM % 3))]"
        for ((k = RANDOM % 7; k > 0; k--)); do
            echo "location_id: $((1 + RANDOM % 20))"
        done
        echo '}'
    done
}

made 1 | protobuf encode >1.pb
made 2 | protobuf encode >2.pb
made 3 'malloc|ns::.*' | protobuf encode >3.pb
made 4 '(?i)A|dot|x::operator\\(\\)|\\(anonymous namespace\\)::\\w' | protobuf encode >4.pb
made 5 '[[:alpha:]]+' 'ma.{2}' | protobuf encode >5.pb
made 6 '.*' | protobuf encode >6.pb
"$peer" -proto -symbolize=none -diff_base=1.pb 2.pb >7.pb 2>peer.log
for file in ./[1-7].pb; do
    compare "$file"
    check test "$(wc -l <ours.rows)" -gt 2
done
compare ./7.pb n
check test "$compared" = 8
whole=$(sed -n 's/^Showing nodes.* of \([0-9]*\) total$/\1/p' peer.txt)
has "$out" "shares are of $whole, the base of the comparison"

real=$root/../shared/corpus/pprof
if [[ ! -d $real ]]; then
    echo "Skipped the real profiles: there is no $real."
    exit
fi
for file in "$real"/*.{pb,gz,pgo}; do
    compare "$file"
done
check test "$compared" -ge 50
