#!/usr/bin/env bash
# Wrong usage, and the commands that only print: --help, --version, rules and explain.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Each line is a part of the complaint, and the arguments that earn it.
while IFS='|' read -r complaint words; do
    read -ra arguments <<<"$words"
    run 2 "${arguments[@]}" </dev/null
    has "$err" "$complaint"
    check test ! -s "$out"
done <<'END'
Usage:|
not "check"|check showcase.pb
did you mean validate?|valdiate showcase.pb
did you mean --baseline?|validate showcase.pb --basline known.json
did you mean --format?|validate showcase.pb -format json
did you mean sarif?|validate showcase.pb --format sraif
text or json|repair showcase.pb -o out.pb --format sarif
a whole number|validate showcase.pb -j -1
from 1 to 32|validate showcase.pb --max-layers 0
such as mapping/overlap=error|validate showcase.pb --severity error
takes no --baseline|validate showcase.pb --baseline a --write-baseline b
show takes one file|show showcase.pb showcase.pb
would replace the profile|validate showcase.pb -o healthy/server.pb
would replace the profile|validate --write-baseline healthy/server.pb showcase.pb
would replace the profile|show healthy/otlp-json.json -o ./healthy/otlp-json.json
did you mean warning?|validate showcase.pb --fail-on WARNING
show takes one file|show index
--view|show showcase.pb --view nonsense
man, bash, zsh or fish|generate csh
name a file|validate
listen needs HOST:PORT|listen
put -- before it|listen 0 node app.js
name a command after --|listen 0 --
no option --note|validate showcase.pb --note
no option -x|validate showcase.pb -x
name the command|--notes validate showcase.pb
does not take --lossy|validate showcase.pb --lossy
does not take --fail-on|repair showcase.pb -o out.pb --fail-on note
--format needs a value|validate showcase.pb --format
--notes takes no value|validate showcase.pb --notes=yes
text, json, sarif or junit|validate showcase.pb --format markdown
error, warning or note|validate showcase.pb --fail-on info
auto, always or never|validate showcase.pb --color yes
0 or 1|validate showcase.pb --count-from 2
--kind|validate showcase.pb --kind wall
index/zero-id|validate showcase.pb --select index/zero-idd
--ignore|validate showcase.pb --ignore nonsense
--max-size|validate showcase.pb --max-size -1
--max-size|validate showcase.pb --max-size 1X
--max-size|validate showcase.pb --max-size 99999999999999999999
only once|validate - -
only once|validate - --reference -
one of -o|repair showcase.pb
one of -o|repair showcase.pb -o out.pb --in-place
one input|repair showcase.pb showcase.pb -o out.pb
for a folder|repair index -o out.pb
standard input|repair - --in-place
--max-loss|repair showcase.pb -o out.pb --max-loss ten
--max-loss|repair showcase.pb -o out.pb --max-loss 101
--max-loss|repair showcase.pb -o out.pb --max-loss -1
--max-loss|repair showcase.pb -o out.pb --max-loss nan
--compress|repair showcase.pb -o out.pb --compress xz
1.3 to 1.10|validate showcase.pb --layout 1.2
legacy and folded|validate showcase.pb --input-format jfr
does not take --to|repair showcase.pb -o out.pb --to otlp
convert needs --to|convert showcase.pb -o out.pb
otlp-json, json and chrome-json|convert showcase.pb -o out.pb --to xml
one of -o|convert showcase.pb --to otlp
one of -o|convert showcase.pb --to otlp -o out.pb --out-dir out
does not take --in-place|convert showcase.pb --to otlp --in-place
one input|convert showcase.pb showcase.pb --to otlp -o out.pb
1.7 to 1.10|convert showcase.pb --to otlp -o out.pb --to-layout 1.6
only to OTLP|convert showcase.pb --to pprof -o out.pb --to-layout 1.10
no operand|rules index
one rule|explain
is a family|explain index
did you mean strings/lost|explain strings/lots
END
check test ! -e out.pb

version=$(sed -n 's/^#define PROFLINT_VERSION "\(.*\)"/\1/p' "$root/include/proflint.h")
run 0 --version
has "$out" "proflint $version "

run 0 --help
has "$out" Examples:
cp "$out" help
for command in validate repair convert delta diff show anonymize gate listen rules explain generate; do
    has help "proflint $command"
    run 0 "$command" --help
    has "$out" "Usage: proflint $command"
    cat "$out" >>help
done
run 0 -h
has "$out" Usage:

# The help names every option that the parser knows.
mapfile -t known < <(sed -n 's/^ *{[A-Z_]*, OF_[A-Z]*, "\([a-z-]*\)",.*/--\1/p' "$root/cli/vocabulary.c")
check test "${#known[@]}" -gt 0
for option in "${known[@]}"; do
    has help "$option"
done

run 0 rules
cp "$out" listing
run 0 rules --format json
jq -r '[.rule, .summary] | @tsv' "$out" >summaries
check test -s summaries
while IFS=$'\t' read -r rule summary; do
    has listing "$rule"
    run 0 explain "$rule"
    has "$out" "$rule"
    [[ $(tr -s ' \n' ' ' <"$out") == *"${summary:1}"* ]] || fail "$last: no summary"
done <summaries
