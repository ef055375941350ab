#!/usr/bin/env bash
# Each option of validate and repair, against a run without it.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Usage: finds RULES ARGUMENT...
finds() {
    attempt validate --format json "${@:2}"
    check test "$status" -le 1
    json '[.findings[].rule] | sort | join(" ")' "\"$1\""
}

# Usage: fixes RULES ARGUMENT...
fixes() {
    run 0 repair -o out.pb --format json "${@:2}"
    json '[.fixes[].rule] | sort | join(" ")' "\"$1\""
}

# Usage: refuses TEXT ARGUMENT...
refuses() {
    rm -f out.pb
    run 1 repair -o out.pb "${@:2}"
    check test ! -e out.pb
    has <(tail -n 1 "$out") "$1"
}

# --select, --ignore and --notes.
spelling=sample/unit-spelling.pb
finds '' $spelling
finds 'sample/unit-spelling' $spelling --select sample/unit-spelling
finds 'time/no-period time/unset' $spelling --select=time
finds 'sample/unit-spelling time/unset' $spelling --select sample --select time/unset
finds 'input/not-compressed sample/unit-spelling time/no-period time/unset' $spelling --notes
finds 'sample/unit-spelling' $spelling --notes --ignore time,input/not-compressed
finds 'time/no-period' $spelling --select time --ignore time/unset
finds 'time/wrong-unit' showcase.pb --ignore index
run 0 validate showcase.pb --ignore index

fixes '' $spelling --notes
check cmp out.pb $spelling
fixes 'sample/unit-spelling' $spelling --select sample/unit-spelling
fixes 'index/dangling-location index/zero-id' showcase.pb --ignore time/wrong-unit
finds 'time/wrong-unit' out.pb

# Ignoring a fault does not let through an output that pprof would refuse.
refuses index/dangling-location showcase.pb --ignore index/dangling-location

# --fail-on.
run 1 validate showcase.pb --fail-on error
run 0 validate time/wrong-unit.pb --fail-on error
run 1 validate time/wrong-unit.pb --fail-on warning --format json
json .ok false
run 0 validate $spelling --notes --fail-on warning
run 1 validate $spelling --notes --fail-on note

# --lossy and --max-loss. This fix touches exactly 5% of the weight.
twins=index/duplicate-id.different.pb
refuses --lossy $twins
refuses --lossy $twins --max-loss 100
fixes index/duplicate-id $twins --lossy
json '[.fixes[0].class, .totals[0].lost, .totals[0].lost_percent]' '["lossy",5,5]'
fixes index/duplicate-id $twins --lossy --max-loss 5%
refuses --max-loss $twins --lossy --max-loss 4.9
refuses --max-loss $twins --lossy --max-loss 0

# Usage: unpaired PERCENT
# A profile that loses so much to a lossy repair.
unpaired() {
    protobuf encode <<END
sample_type { type: 1 unit: 2 }
sample { value: $((100 - $1)) }
sample { value: [$1, 1] }
string_table: ["", "cpu", "count"]
END
}
fixes sample/value-count - --lossy < <(unpaired 10)
json '.totals[0] | [.before, .after]' '[100,90]'
refuses --max-loss - --lossy < <(unpaired 11)

# --no-infer stops a repair at an error, and leaves a warning.
refuses --no-infer index/zero-id.from-0.pb --no-infer
fixes '' time/wrong-unit.pb --no-infer
json '[.findings[].rule]' '["time/wrong-unit"]'
check cmp out.pb time/wrong-unit.pb
fixes index/dangling-location index/dangling-location.pb --no-infer

# --kind and --reference.
types='[.totals[] | "\(.type)/\(.unit)"]'
refuses strings/lost strings/lost.undecided.pb
fixes strings/lost strings/lost.undecided.pb --kind threadcreate
json "$types" '["threadcreate/count"]'
refuses strings/lost strings/lost.undecided.pb --kind heap
has "$out" 'does not fit'

untyped=sample/no-types.undecided.pb
gzip <healthy/server.pb >reference.pb.gz
fixes sample/no-types $untyped --reference reference.pb.gz
json "$types" '["samples/count","cpu/nanoseconds"]'
fixes sample/no-types $untyped --reference - --kind mutex <reference.pb.gz
json "$types" '["contentions/count","delay/nanoseconds"]'
refuses sample/no-types $untyped --reference healthy/no-samples.pb
run 2 repair $untyped -o out.pb --reference missing.pb
has "$err" 'cannot read missing.pb'
run 2 repair $untyped -o out.pb --reference input/not-a-profile.html.pb
has "$err" --reference

# --count-from decides which of two functions is meant, but never overrules the file.
for reading in 0:main 1:work; do
    run 0 repair index/ids-unset.undecided.pb -o out.pb --count-from "${reading%:*}" --compact
    check test "$(grep -ao 'main\|work' out.pb)" = "${reading#*:}"
done
run 0 repair index/ids-unset.from-0.pb -o evident.pb
fixes index/ids-unset index/ids-unset.from-0.pb --count-from 1
check cmp out.pb evident.pb

# --compact removes waste, and fixes no other note.
for waste in index/{duplicate-entry,unused-entry} sample/{duplicate,all-zero}; do
    fixes '' "$waste.pb"
    run 0 repair "$waste.pb" -o compact.pb --compact --format json
    json "any(.fixes[]; .rule == \"$waste\") and all(.totals[]; .before == .after)" true
    check test "$(wc -c <compact.pb)" -lt "$(wc -c <"$waste.pb")"
    fixes '' compact.pb --compact
    check cmp out.pb compact.pb
done
fixes '' $spelling --compact

# Joined OTLP samples keep each value beside its timestamp.
fixes sample/duplicate sample/duplicate.timestamps.pb --compact
check test "$(protobuf decode 1.10 <out.pb | awk '/samples \{|values|timestamps/ { print $2 }' |
    paste -sd ' ')" = '{ 10 5 1735689600000000001 1735689600000000002'

# --layout settles a doubt, and is refused where it cannot be right.
ambiguous=otlp/ambiguous-layout.pb
finds otlp/ambiguous-layout $ambiguous
json '[.layout, .layout_guessed]' '["1.10",true]'
for layout in 1.9 1.10; do
    finds '' $ambiguous --layout $layout
    json '[.layout, .layout_guessed]' "[\"$layout\",false]"
done
finds '' healthy/otlp-entry-0.pb --layout 1.7
finds otlp/no-layout healthy/otlp-entry-0.pb --layout 1.10
refuses otlp/no-layout healthy/otlp-entry-0.pb --layout 1.10

# --input-format overrules the bytes.
finds '' healthy/server.pb --input-format pprof
finds '' healthy/otlp-entry-0.pb --input-format otlp
finds otlp/no-layout healthy/server.pb --input-format otlp
run 1 validate healthy/otlp-entry-0.pb --input-format pprof --format json
json '[.format, .layout, .findings[0].rule]' '["pprof",null,"input/bad-wire"]'

# --compress. The output keeps the input's compression unless told otherwise.
run 0 repair showcase.pb -o plain.pb
gzip <showcase.pb >showcase.pb.gz
run 0 repair showcase.pb.gz -o out.pb
check cmp plain.pb <(gzip -dc <out.pb)
run 0 repair showcase.pb -o out.pb --compress gzip
check cmp plain.pb <(gzip -dc <out.pb)
run 0 repair showcase.pb.gz -o out.pb --compress none
check cmp plain.pb out.pb
fixes '' reference.pb.gz --compress gzip
check cmp out.pb reference.pb.gz
fixes '' reference.pb.gz --compress none
check cmp out.pb healthy/server.pb
run 2 repair showcase.pb -o zstd.pb --compress zstd
check test ! -e zstd.pb

# --max-size holds for files, for streams and for what they unpack to.
size=$(wc -c <healthy/server.pb)
finds '' healthy/server.pb --max-size "$size"
finds input/limit healthy/server.pb --max-size $((size - 1))
finds input/limit - --max-size 1K </dev/zero
head -c 1025 /dev/zero | gzip >zeros.gz
finds input/limit zeros.gz --max-size 1K
finds input/not-a-profile zeros.gz --max-size 1MiB
