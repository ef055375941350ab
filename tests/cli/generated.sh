#!/usr/bin/env bash
# The manual in groff, and the completions in their shells.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

for what in man bash zsh fish; do
    run 0 generate $what
    cp "$out" "$scratch/$what"
done

last='the manual'
groff -man -ww -Tascii -P-cbou "$scratch/man" >"$out" 2>"$err"
check test ! -s "$err"
has "$out" 'proflint repair mutex.pb.gz -o fixed.pb.gz'
mapfile -t known < <(for command in validate repair convert delta show; do
    "$proflint" $command --help
done | grep -oE -- '--[a-z-]+' | sort -u)
for option in "${known[@]}"; do
    has "$out" "$option"
    grep -qF -- "$option" "$root"/docs/commands{,/*}.md || fail "the docs lack $option"
done

# These print what the shell offers for the last word of a line, one a line.
complete_in_bash() (
    # shellcheck source=/dev/null
    source "$scratch/bash"
    read -ra COMP_WORDS <<<"${1//=/ = }"
    [[ $1 != *' ' ]] || COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _proflint
    printf '%s\n' "${COMPREPLY[@]}"
)

complete_in_fish() {
    # shellcheck disable=SC2016  # For fish to expand.
    fish --no-config -c 'source $argv[1]; complete -C $argv[2]' "$scratch/fish" "$1" | cut -f 1
}

# zsh completes only at a prompt, so this types at one, and notes what compadd accepts.
cat >"$scratch/zshrc" <<'END'
autoload -U compinit && compinit -uD
source $SCRATCH/zsh
compadd() {
    local -a matches
    [[ ${@[1,(i)(-|--)]} == *-[OAD]\ * ]] || builtin compadd -O matches "$@"
    print -rl -- $matches >>$SCRATCH/offered
    builtin compadd "$@"
}
comppostfuncs=(finish)
finish() { print -n 'fini''shed' >$TTY }
END
complete_in_zsh() {
    : >"$scratch/offered"
    # shellcheck disable=SC2016  # For zsh to expand.
    SCRATCH=$scratch TERM=xterm timeout 60 zsh -fc 'zmodload zsh/zpty; zpty shell zsh -fi
        zpty -w shell "source \$SCRATCH/zshrc; PS1=rea\"\"dy"; zpty -r shell _ "*ready*"
        zpty -wn shell "$1"$'"'\t'"'; zpty -r shell _ "*finished*"; zpty -d shell' zsh "$1"
    cat "$scratch/offered"
}

shells=(bash)
for shell in zsh fish; do
    if command -v $shell >/dev/null; then
        shells+=("$shell")
    elif [[ ${PROFLINT_REQUIRE_PEERS:-} ]]; then
        fail "there is no $shell"
    fi
done

for shell in "${shells[@]}"; do
    while IFS='|' read -r line offered withheld; do
        last="$shell completing '$line'"
        "complete_in_$shell" "$line" >"$out" </dev/null
        has "$out" "$offered"
        lacks "$out" "$withheld"
    done <<'END'
proflint va|validate|repair
proflint validate --l|--layout|--lossy
proflint repair a.pb --l|--lossy|--notes
proflint validate --format |sarif|markdown
proflint rules --format=m|markdown|sarif
proflint validate --ignore time,mapping/o|mapping/overlap|index/
proflint validate --target pprof,py|pyroscope|parca
proflint explain strings/l|strings/lost|index/
proflint generate |fish|showcase
END
done
