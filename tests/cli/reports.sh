#!/usr/bin/env bash
# Exit codes, the JSON that scripts depend on, colour, and hostile text.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

healthy=healthy/server.pb

# The worst input decides the exit code, and the others are still checked.
run 0 validate $healthy
run 0 validate time/wrong-unit.pb
run 1 validate showcase.pb $healthy
has "$out" '2 profiles: 1 ok, 1 failed'
run 2 validate missing.pb showcase.pb
has "$err" 'cannot read missing.pb'
has "$out" 'error[index/zero-id]'
run 2 repair missing.pb -o out.pb
run 1 repair input/empty.pb -o out.pb

if [[ -c /dev/full ]]; then
    out=/dev/full attempt validate $healthy
    check test "$status" = 2
    has "$err" 'cannot write the report'
fi

# JSON from validate.
gzip <strings/lost.mutex.pb >mutex.pb.gz
run 1 validate mutex.pb.gz --format json
json '[.input, .format, .wrapping, .ok, (.verdicts | type)]' \
    '["mutex.pb.gz","pprof",["gzip"],false,"object"]'
json '.findings[] | [.rule, .severity, .origin, .count, .path, .offset, .fix, (.message | type)]' \
    '["strings/lost","error","spec",2,"sample_type[0].type",0,"inferred","string"]'

run 1 validate $healthy input/not-a-profile.html.pb input/wrapping.zstd.pb --format json
json '[.format, .wrapping, .ok, [.findings[].fix]]' \
    '["pprof",[],true,[]] ["unknown",[],false,[null]] ["pprof",["zstd"],false,["safe"]]'
check test "$(wc -l <"$out")" = 3

# Offsets count bytes of the payload, however it is wrapped.
gzip <index/dangling-location.pb >dangling.pb.gz
run 1 validate index/dangling-location.pb dangling.pb.gz --format json
json '.findings[0].offset' '10 10'
check test "$(od -An -tu1 -j10 -N1 index/dangling-location.pb)" -eq 9

# JSON from repair.
run 0 repair dangling.pb.gz -o out.pb.gz --format json
json '[.input, .output, .ok, .changed, .findings]' '["dangling.pb.gz","out.pb.gz",true,true,[]]'
json '.fixes[] | [.rule, .class, .count, (.message | type)]' \
    '["index/dangling-location","safe",1,"string"]'
json '.totals[] | [.type, .unit, .before, .after]' '["cpu","nanoseconds",10,10]'
run 0 repair mapping/empty-location.pb -o out.pb --format json
json '[.ok, .changed, .fixes, [.findings[].rule]]' '[true,false,[],["mapping/empty-location"]]'
run 1 repair index/zero-id.several.pb -o out.pb --format json
json '[.ok, .changed, .output, [.findings[].rule]]' '[false,false,null,["index/zero-id"]]'

# No double holds 2^63 - 1, so jq cannot check it.
run 0 repair healthy/largest-total.pb -o out.pb --format json
has "$out" '"before":9223372036854775807,"after":9223372036854775807'

# Colour.
escape=$'\e'
export TERM=xterm

# Usage: on_terminal OPTION...
on_terminal() {
    last="proflint validate showcase.pb $*, on a terminal"
    SHELL=$BASH script -qc "$(printf '%q ' "$proflint" validate showcase.pb "$@")" /dev/null \
        </dev/null >"$out"
    has "$out" index/zero-id
}

on_terminal
has "$out" "${escape}["
NO_COLOR='' on_terminal
has "$out" "${escape}["
NO_COLOR=1 on_terminal
lacks "$out" "$escape"
NO_COLOR=1 on_terminal --color always
has "$out" "${escape}["
TERM=dumb on_terminal
lacks "$out" "$escape"
on_terminal --color never
lacks "$out" "$escape"
on_terminal --format json
lacks "$out" "$escape"

run 1 validate showcase.pb
lacks "$out" "$escape"
cp "$out" plain
run 1 validate showcase.pb --color always
has "$out" "${escape}["
check diff plain <(sed "s/$escape\[[0-9;]*m//g" "$out")

# A file name stays text: it cannot drive a terminal, forge a line or break the JSON.
is_printable() {
    ! grep -q '[^ -~]' "$@"
}

mkdir hostile
for name in $'\e]0;title\a.pb' $'a\nforged: ok\r.pb' 'quote"\.pb' '%s%n.pb' $'\xff\xc2\x9b.pb'; do
    cp showcase.pb "hostile/$name"
    run 1 validate "hostile/$name"
    check is_printable "$out"
    check test "$(wc -l <"$out")" = "$(wc -l <plain)"
    run 0 repair "hostile/$name" -o "hostile/$name"
    check is_printable "$out"
    run 2 validate "missing/$name"
    check is_printable "$err"
    check test "$(wc -l <"$err")" = 1
done
run 0 validate hostile --format json
json '.input | select(test("title|forged|quote|%"))' \
    '"hostile/\u001b]0;title\u0007.pb" "hostile/%s%n.pb" "hostile/a\nforged: ok\r.pb" "hostile/quote\"\\.pb"'
lacks "$out" $'\xff'

cp $healthy ./--notes
run 0 validate --format json -- --notes
json .input '"--notes"'

# So does a string of the profile.
protobuf encode >names.pb <<'END'
sample_type { type: 1 unit: 1 }
sample { location_id: [9, 1] value: 1 }
location { id: 1 line { function_id: 1 } }
function { id: 1 name: 1 }
string_table: ["", "\033[2J\r\000\302\233end"]
END
run 0 repair names.pb -o out.pb
has "$out" end
check is_printable -a "$out"
run 0 repair names.pb -o out.pb --format json
json '.totals[0].type | endswith("end")' true
