#!/usr/bin/env bash
# Each line of corpus/verdicts/TARGET.tsv holds: its example gets that verdict and, if it is repaired
# for the target, is no longer rejected. A line is an example, a verdict, what the consumer is shown
# to do, and any further options, with tabs between.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

tables=("$root"/corpus/verdicts/*.tsv)
((${#tables[@]} > 0)) || fail "there are no tables"
for table in "${tables[@]}"; do
    target=$(basename "$table" .tsv)
    while IFS=$'\t' read -r example verdict row more; do
        [[ $example && $example != '#'* ]] || continue
        # shellcheck disable=SC2053  # It is a glob.
        [[ $example == ${PROFLINT_EXAMPLES:-*} ]] || continue
        file=$example.pb
        [[ -e $file ]] || file=$example.json
        read -ra more <<<"$more"
        attempt validate "$file" --target "$target" --format json "${more[@]}"
        [[ $(<"$out") == *"\"verdicts\":{\"$target\":\"$verdict\"}"* ]] ||
            fail "$last: not $verdict, for \"$row\": $(jq -c '[.verdicts, .reasons]' "$out")"
        [[ $verdict != rejected ]] || check test "$status" = 1

        rm -f out.pb
        attempt repair "$file" -o out.pb --target "$target" --lossy --max-loss 100 "${more[@]}"
        ((status <= 1)) || fail "$last: exit status $status"
        lacks "$out" "a bug in proflint"
        ((status == 0)) || continue
        run 0 validate out.pb --target "$target" "${more[@]}"
        lacks "$out" " rejected"
    done <"$table"
done

# Every limit that a rule reads, by pl_limit_of() or a pl_TARGET_limit(), is one that the target has.
limits=$(cat "$root"/rules/{*.[ch],*/*.c,*/evidence/*.[ch]} | tr -d ' \n' | sed 's/pl_/\n&/g' |
    sed -nE -e 's/^pl_limit_of\([^,]*,PL_([A-Z]+)[A-Z_]*,"([^"]*)".*/\L\1.\2/p' \
        -e 's/^pl_([a-z]+)_limit\([^,]*,"([^"]*)".*/\1.\2/p' | sort -u)
[[ $limits ]] || fail "no rule reads a limit"
for limit in $limits; do
    run 0 validate healthy/no-samples.pb --target-limit "$limit=1"
done

# A target's verdict is the same whoever else is chosen.
targets=("${tables[@]##*/}")
targets=("${targets[@]%.tsv}")
rm -f out.pb
attempt validate . --format json --target "${targets[*]}"
cp "$out" "$scratch/together"
for target in "${targets[@]}"; do
    attempt validate . --format json --target "$target"
    filter="\"\\(.input) \\(.verdicts.$target)\""
    check diff <(jq -r "$filter" "$scratch/together") <(jq -r "$filter" "$out")
done
