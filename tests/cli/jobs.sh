#!/usr/bin/env bash
# Many inputs: threads, the order of what they do, the summary and the progress line.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

healthy=healthy/server.pb
mkdir all
cp -R healthy index input label mapping otlp sample strings time all/
ln -s nowhere all/index/gone.pb

# Usage: outcome JOBS ARGUMENT...
# Prints all that can be seen of a run on a fresh copy of the examples.
outcome() {
    rm -rf copy written
    cp -R all copy
    mkdir written
    status=0
    "$proflint" "${@:2}" -j "$1" 2>&1 || status=$?
    echo "exit $status"
    find copy written -type f -print0 | sort -z | xargs -0 cksum
}

while read -ra arguments; do
    last="proflint ${arguments[*]}"
    outcome 1 "${arguments[@]}" >alone
    has alone 'exit 2'
    has alone 'cannot read copy/index/gone.pb'
    for jobs in 2 7; do
        check cmp alone <(outcome $jobs "${arguments[@]}")
    done
done <<'END'
validate copy --notes
validate copy --format json
validate copy --format sarif -o written/log
validate copy --format junit
repair copy copy/index --in-place
repair copy/index copy/label copy/index copy/otlp --out-dir written --lossy
convert copy --to pprof --out-dir written
END

# Usage: threads_of PID
threads_of() {
    find "/proc/$1/task" -mindepth 1 -maxdepth 1 | wc -l
}

# Opening a pipe waits for its reader, so these know how far the program has come.
mkfifo first.pb second.pb
last='two inputs at once, of which the second is done first'
"$proflint" validate first.pb second.pb -j 2 --format json >"$out" 2>"$err" &
pid=$!
check timeout 60 cp $healthy second.pb
check timeout 60 cp time/wrong-unit.pb first.pb
check wait $pid
json '[.input, (.findings | length)]' '["first.pb",1] ["second.pb",0]'

last='a single input'
"$proflint" validate first.pb -j 8 >"$out" &
pid=$!
exec 3>first.pb
[[ ! -d /proc/$pid/task ]] || check test "$(threads_of $pid)" = 1
cat $healthy >&3
exec 3>&-
check wait $pid

# Few open files allow few threads, whatever is asked for.
multiply showcase.pb many 2500
last='a repair with few file descriptors'
(ulimit -n 40 && exec "$proflint" repair many --out-dir few -j 200) >"$out" || fail "$last"
has "$out" '2500 profiles: 2500 changed'

# So many names no longer fit in memory, and each is still known.
run 2 repair many many --out-dir twice
check test "$(grep -c 'an earlier input has gone' "$err")" = 2500
has "$out" '2500 changed'

# The summary.
mkdir mixed
cp showcase.pb mixed/a.pb
cp showcase.pb mixed/b.pb
cp $healthy mixed/c.pb
: >mixed/cpu.pb.gz
echo notes >mixed/notes.txt
protobuf encode >mixed/short.pb <<'END'
sample_type { type: 1 unit: 2 }
sample_type { type: 3 unit: 2 }
sample { location_id: 9 value: [1, 1] }
sample { value: 1 }
string_table: ["", "objects", "count", "things"]
END
run 2 validate mixed missing.pb
check diff - <(sed -n '/^  rule /,$p' "$out") <<'END'
  rule                     severity   files  findings  fixable
  index/dangling-location  error          3         3        3
  index/zero-id            error          2         2        2
  input/empty              error          1         1        0
  sample/value-count       error          1         1        0
  time/wrong-unit          warning        2         2        2

9 findings: `proflint repair` has a fix for 7; 1 more needs --lossy
1 of the 7 is in a file that repair refuses for another error
5 profiles: 1 ok, 4 failed; 1 other file skipped; 1 could not be read or written
END
run 1 repair mixed --out-dir mended
has "$out" '9 findings: 6 fixed; 1 more needs --lossy'
has "$out" '5 profiles: 2 changed, 2 beyond repair'
run 1 validate mixed --format json
has "$err" '9 findings'
run 1 validate showcase.pb
lacks "$out" 'findings:'

# Usage: on_terminal ARGUMENT...
on_terminal() {
    last="proflint $*, on a terminal"
    SHELL=$BASH script -qc "$(printf '%q ' "$proflint" "$@") >report" /dev/null </dev/null >"$out"
}

feed_slowly() {
    { sleep 0.7 && cat $healthy; } >first.pb &
}

export TERM=xterm
feed_slowly
on_terminal validate $healthy first.pb
has "$out" 'proflint: 1 file done'
check test "$(tail -c 4 "$out")" = $'\r\e[K'
lacks report 'file done'
feed_slowly
TERM=dumb on_terminal validate first.pb
check test ! -s "$out"
feed_slowly
run 0 validate first.pb
check test ! -s "$err"
