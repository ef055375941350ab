#!/usr/bin/env bash
# The real `go tool pprof` refuses just the examples that proflint says it does, and opens every
# repaired one. A repair in a format that it cannot read is converted first.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

need_peer

# pprof takes a name that is no file for a URL, so the file must exist.
opens() {
    [[ -f $1 ]] && PPROF_TMPDIR=$scratch "$peer" -top -symbolize=none "./$1" >peer.log 2>&1
}

check_conversion() {
    attempt repair "$profile" -o out.pb "${options[@]}" "${repair_options[@]}"
    ((status <= 1)) || fail "$last: exit status $status"
    ((status == 0)) || return 0
    attempt validate out.pb --format json
    [[ $(<"$out") != *'"profiles":0,'* ]] || return 0
    rm -rf converted
    run 0 convert out.pb --to pprof --out-dir converted
    local files=(converted/*) file
    ((${#files[@]} > 0)) || fail "$name: nothing was converted"
    for file in "${files[@]}"; do
        opens "$file" || fail "$name: pprof refuses the conversion: $(<peer.log)"
    done
}

for example in "${examples[@]}"; do
    load_example "$example"
    if [[ $layout || $format == parca || $format == perfetto ]]; then
        check_conversion
        continue
    fi
    attempt validate "$profile" --format json "${options[@]}"
    ((status <= 1)) || fail "$last: exit status $status"
    if [[ $pprof == refuses || $(<"$out") == *'"effect":"go tool pprof refuses the file"'* ]]; then
        ! opens "$profile" || fail "$name: pprof opens it, though the finding says otherwise"
    else
        opens "$profile" || fail "$name: no finding says that pprof refuses it: $(<peer.log)"
    fi

    attempt repair "$profile" -o out.pb "${options[@]}" "${repair_options[@]}"
    ((status <= 1)) || fail "$last: exit status $status"
    ((status != 0)) || opens out.pb || fail "$name: pprof refuses the repair: $(<peer.log)"
done
