#!/usr/bin/env bash
# Each example has just the findings and the layout that it declares, each case of each rule has an
# example, and each rule is in the file that its id names.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

run 0 rules --format json
cp "$out" rules.json

for example in "${examples[@]}"; do
    load_example "$example"
    if ((${#command[@]} > 0)); then
        attempt "${command[@]}" "$profile" --dry-run --format json
    else
        attempt validate "$profile" --format json "${options[@]}" "${expectations[@]}"
    fi
    ((status <= 1)) || fail "$last: exit status $status"
    [[ ! $format ]] || has "$out" "\"format\":\"$format\""
    report=$(<"$out")
    report=${report##*$'\n'} # expectations that were for no input come last, in one of their own
    printf '%s\t%s\t%s\t%s\t%s\t%s\n' "$name" "$rule" "$when" "$finds" "$layout" "$report"
done >examples.tsv

jq -nrR --slurpfile rules rules.json '
    # The list of rules words a refusal as for pprof, and no effect in the terms of a target.
    def traits($example):
        {rule, when: (.when // ""), severity, fix}
        + if ($example.report.format | IN("pprof", "unknown")) and $example.layout == ""
             and ($example.report.verdicts | length) == 0 then {effect} else {} end;

    [$rules[] | .rule as $rule | .cases[] | .rule = $rule | .when //= ""] as $cases
    | [inputs | split("\t")
       | {name: .[0], rule: .[1], when: .[2], finds: (.[3] | split(" ") | sort),
          layout: .[4], report: (.[5] | fromjson)}
       | .findings = .report.findings + [.report.fixes[]? | .fix = .class]] as $examples
    | ($examples[] | select(.layout != "none" and .layout != (.report.layout // ""))
       | "\(.name) is read as layout \(.report.layout), not \"\(.layout)\""),
      ($examples[] | ([.findings[].rule] | sort) as $found | select($found != .finds)
       | "\(.name) finds \($found), not \(.finds)"),
      ($examples[] | select(.rule != "") | . as $example
       | [$cases[] | select([.rule, .when] == [$example.rule, $example.when]) | traits($example)]
         as $wanted
       | select(any(.findings[]; [traits($example)] == $wanted) | not)
       | "\(.name) does not trigger the case \"\(.when)\" of \(.rule)"),
      (($cases | map([.rule, .when])) - ($examples | map([.rule, .when])) | .[]
       | "\(.[0]) has no example for the case \"\(.[1])\"")
' examples.tsv >problems
$has_libelf || sed -i '/^binary\//d' problems
while IFS= read -r problem; do
    fail "$problem"
done <problems

for source in "$root"/rules/*/*.c; do
    id=${source#"$root"/rules/}
    id=${id%.c}
    id=${id//_/-}
    grep -qF ".id = \"$id\"" "$source" || fail "$source does not define $id"
    echo "$id"
done >ids
check diff <(sort ids) <(jq -r .rule rules.json | sort)
