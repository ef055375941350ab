#!/usr/bin/env bash
# With strace, the program is killed at each system call in turn, and each call that stores fails.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

if ! strace -o /dev/null true 2>"$err"; then
    echo "Skipped: strace is missing, or may not trace here."
    exit 77
fi

trace=$scratch/trace
mkdir first first/{in,out,real}
cp showcase.pb first/real/a.pb
cp delta/before/heap.pb first/before.pb
cp delta/vanished-stack.pb first/after.pb
echo 'an earlier output' >first/out/a.pb
chmod 640 first/{real,out}/a.pb
ln -s ../real/a.pb first/in/a.pb

# Usage: traced [STRACE_OPTION...]
# Runs the command in $words, in a new copy of first/ that is named here/.
traced() {
    last="proflint ${words[*]}, under strace $*" status=0
    rm -rf here
    cp -a first here
    (cd here && strace -o "$trace" "$@" "$proflint" "${words[@]}" >"$out" 2>"$err" || exit) \
        2>/dev/null || status=$?
}

# All that must be kept of the files in a folder, but for hidden ones.
state_of() {
    (cd "$1" && find . -name '[!.]*' ! -type d -printf '%p %y %m %l\n' | sort && cksum ./*.pb ./*/*)
}

# Usage: survey PATTERN [STRACE_OPTION...]
# Sets $new to the state after a whole run, and $calls to its matching calls, as NAME:when=NUMBER.
# They start where the program first touches a file of its own.
survey() {
    traced "${@:2}"
    check test "$status" -le 1
    new=$(state_of here)
    mapfile -t calls < <(awk -F '(' -v wanted="^($1)$" '
        { seen[$1]++ }
        NR > 1 && /\.pb"/ { has_begun = 1 }
        has_begun && $1 ~ wanted { print $1 ":when=" seen[$1] }' "$trace")
    check test "${#calls[@]}" -gt 0
}

old=$(state_of first)

# Usage: kill_at_each_call MOST_LEFT [STRACE_OPTION...]
# At most MOST_LEFT of the kills may leave a hidden file behind. Calls that leave files alone, and
# whose number varies from run to run, are passed over.
kill_at_each_call() {
    survey '[a-z0-9_]+' "${@:2}"
    check test "$new" != "$old"
    local call seen olds=0 news=0 leftovers=0
    for call in "${calls[@]}"; do
        [[ ! $call =~ ^(mmap|munmap|madvise|mprotect|brk|getrandom|clock_gettime): ]] || continue
        [[ ${*:2} != *"=${call%%:*}:"* ]] || continue # strace does one thing to a call
        traced "${@:2}" -e "inject=$call:signal=KILL"
        check test "$status" = 137
        seen=$(state_of here)
        case $seen in
        "$old") olds=$((olds + 1)) ;;
        "$new") news=$((news + 1)) ;;
        *) fail "$last leaves"$'\n'"$seen" ;;
        esac
        [[ -z $(echo here/*/.[!.]*) ]] || leftovers=$((leftovers + 1))
    done
    check test $olds -gt 0 -a $news -gt 0 -a $leftovers -le "$1"
}

words=(repair in/a.pb --in-place)
survey 'fsync|rename.*'
check test "${calls[*]//rename*:/rename:}" = 'fsync:when=1 rename:when=1 fsync:when=2'
check test -L here/in/a.pb -a "$(stat -c %a here/real/a.pb)" = 640

# Where a file can be made without a name, it has one only for its close and its rename.
if grep -q '^linkat.* = 0$' "$trace"; then
    kill_at_each_call 2
    with_link=$new
    survey 'rename.*' -e inject=linkat:error=ENOENT
    check test "$new" = "$with_link"
fi
kill_at_each_call 6 -e inject=linkat:error=ENOENT

# A call may fail to no harm, such as the close of an input. Otherwise the program says why.
for command in 'repair in/a.pb --in-place' 'repair in/a.pb -o out/a.pb' 'repair in --out-dir out' \
    'repair in/a.pb -o -' 'convert in/a.pb --to otlp -o out/a.pb' \
    'delta before.pb after.pb -o out/a.pb' 'validate in/a.pb --format json -o out/log'; do
    read -ra words <<<"$command"
    survey 'write|fsync|close|rename.*|linkat|fchmod|fchown|mkdir.*'
    usual_status=$status
    cp "$out" usual_output
    for call in "${calls[@]}"; do
        traced -e "inject=$call:error=ENOSPC"
        seen=$(state_of here)
        if ((status == usual_status)); then
            check test "$seen" = "$new"
            check cmp "$out" usual_output
            # Nothing can be done about standard error, and a link has a fallback.
            check grep -qE '^(close\(|linkat\(|write\(2,).*INJECTED' "$trace"
        else
            check test "$status" = 2
            grep -q '^write(2,.*INJECTED' "$trace" || has "$err" 'No space left on device'
            check test "$seen" = "$old" -o "$seen" = "$new"
        fi
        check test -z "$(echo here/*/.[!.]*)"
    done
done
