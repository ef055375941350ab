#!/usr/bin/env bash
# Inputs that only the command line can show: a bomb under a cap on memory, and a split.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# A sanitizer reserves terabytes of addresses, so there the cap is left off.
cap=1500000
! grep -qa __asan_init "$proflint" || cap=unlimited

# Usage: refuses_bomb START FILLER [OPTION...]
# The bomb unpacks to START and then 2 GiB of one byte.
refuses_bomb() {
    head -c 16M /dev/zero | tr '\0' "$2" | gzip -1 >member.gz
    printf %b "$1" | gzip >bomb.pb.gz
    for _ in {1..128}; do cat member.gz; done >>bomb.pb.gz
    last="a bomb that starts with '$1'" status=0
    (ulimit -v $cap && exec "$proflint" validate bomb.pb.gz --format json "${@:3}") >"$out" ||
        status=$?
    check test "$status" = 1
    json '.findings[0].rule' '"input/limit"'
}

refuses_bomb '' '\0'
[[ $cap == unlimited ]] || refuses_bomb '{"resourceProfiles": "' x
refuses_bomb '\0\0\0\4\n\2\022\0' '\0' --max-size 1M

gzip <input/concatenated.kinds.pb >both.pb.gz
run 1 repair both.pb.gz -o merged.pb.gz
has "$out" "needs --out-dir"
run 0 repair both.pb.gz --out-dir parts
holds parts both.1-cpu.pb.gz both.2-space.pb.gz
run 0 validate parts
run 0 convert both.pb.gz --to pprof --out-dir converted
holds converted both.1-cpu.pb.gz both.2-space.pb.gz

# A merge keeps each part's unknown fields, here one on either side of a function's id.
protobuf encode >healthy.pb <<<'string_table: ["", "n", "count"] sample_type {type: 1 unit: 2}
    sample {value: 1}'
for word in alpha bravo delta; do
    { cat healthy.pb && printf '\052\022\242\006\005%s\010\143\242\006\005%s' $word "${word^^}"; } | gzip
done >three.pb.gz
run 0 repair three.pb.gz -o merged.pb --compress none
check test "$(grep -aoiE 'alpha|bravo|delta' merged.pb | xargs)" = 'alpha ALPHA bravo BRAVO delta DELTA'

# A file that was destroyed may well have been a profile, whatever its name.
mkdir folder
cp showcase.pb folder
cp input/text-mangled.replaced.pb folder/upload
attempt validate folder --format json
json .input '"folder/showcase.pb" "folder/upload"'
