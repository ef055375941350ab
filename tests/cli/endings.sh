#!/usr/bin/env bash
# A closed pipe, a full disk and a signal end a run cleanly, and leave no half-written file.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

run 0 repair showcase.pb -o repaired.pb
multiply showcase.pb many 1000

# Usage: into_closed_pipe ARGUMENT...
into_closed_pipe() {
    last="proflint $* | head" status=0
    "$proflint" "$@" -j 2 2>"$err" | head -c 1 >/dev/null || status=$?
    check test "$status" = 2
    check test ! -s "$err"
}

# The pipe that comes last would keep a run that went on waiting for ever.
mkfifo never.pb
for format in text json sarif junit; do
    into_closed_pipe validate many never.pb --format $format
done
into_closed_pipe validate many -o log --write-baseline known.json
check test ! -e log -a ! -e known.json
into_closed_pipe repair many --out-dir cut
check test ! -e cut/999.pb

if [[ -c /dev/full ]]; then
    for words in 'validate many never.pb -j 2' 'validate showcase.pb --format sarif' \
        'show showcase.pb' 'repair showcase.pb -o -' 'rules' 'generate man' '--help'; do
        read -ra arguments <<<"$words"
        out=/dev/full attempt "${arguments[@]}"
        check test "$status" = 2
        check test "$(grep -c 'No space left on device' "$err")" = 1
    done
    run 2 validate showcase.pb -o /dev/full
    run 2 validate showcase.pb --write-baseline /dev/full

    # The first output that finds the disk full is the last.
    mkdir full
    ln -s /dev/full full/10.pb
    run 2 repair many --out-dir full
    has "$err" 'the disk is full'
    holds full 1.pb 10.pb
fi

last='a run without standard output' status=0
"$proflint" validate showcase.pb -o log >&- 2>"$err" || status=$?
check test "$status" = 2 -a ! -e log
has "$err" 'cannot write the report'

mkdir kept
for words in 'validate many --format junit -o' 'validate showcase.pb --write-baseline' \
    'show showcase.pb -o'; do
    read -ra arguments <<<"$words"
    echo old >kept/file
    last="proflint $words, out of room" status=0
    (ulimit -f 0 && exec "$proflint" "${arguments[@]}" kept/file) 2>&1 | cat >"$out" || status=$?
    check test "$status" = 2
    has "$out" 'cannot write kept/file'
    check test "$(cat kept/file)" = old
    holds kept file
done

# Signals arrive while files are being replaced. Without job control the shell would have its
# children ignore SIGINT.
set -m
whole=$(cksum <repaired.pb)
for signal in INT TERM HUP INT TERM HUP; do
    last="a repair that gets SIG$signal" status=0
    rm -rf stopped
    env --default-signal "$proflint" repair many never.pb --out-dir stopped -j 3 >/dev/null &
    pid=$!
    until [[ -e stopped/100.pb ]] || ! kill -0 $pid; do :; done
    kill -$signal $pid
    wait $pid 2>/dev/null || status=$?
    check test "$status" = $((128 + $(kill -l $signal)))
    check test "$(cksum stopped/* | cut -d ' ' -f 1,2 | sort -u)" = "$whole"
    check test -z "$(find . -name '.proflint-*')"
done 2> >(grep -vE '^(\[[0-9]+\]|Terminated|Hangup)' >&2)
