#!/usr/bin/env bash
# Files of several OTLP records, and the style of JSON: a repair changes only the faulty record.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

bytes() {
    printf '%b' "$(printf '\\x%02x' "$@")"
}

# Each of these frames the files that it is given, which are smaller than 64 KiB.
lines() {
    local file
    for file; do
        cat "$file"
        echo
    done
}

crlf_lines() {
    lines "$@" | sed 's/$/\r/'
}

marked_lines() {
    bytes 0xef 0xbb 0xbf
    lines "$@"
}

prefixed() {
    local file size
    for file; do
        size=$(wc -c <"$file")
        bytes 0 0 $((size >> 8)) $((size & 255))
        cat "$file"
    done
}

# Usage: in_zstd FILE
# A frame of one raw block, which needs no compressor.
in_zstd() {
    local header=$(($(wc -c <"$1") << 3 | 1))
    bytes 0x28 0xb5 0x2f 0xfd 0 0x38 $((header & 255)) $((header >> 8 & 255)) $((header >> 16))
    cat "$1"
}

# Usage: repairs CHANGED INPUT
# Repairs INPUT to `out`, and checks that pipes give the same bytes.
repairs() {
    run 0 repair - -o - < <(cat "$2")
    cp "$out" piped
    run 0 repair "$2" -o out --format json
    json .changed "$1"
    check cmp out piped
    [[ $1 == true ]] || check cmp out "$2"
}

# Usage: refuses INPUT RULE
refuses() {
    rm -rf kept
    mkdir kept
    echo earlier >kept/old
    run 1 repair "$1" -o kept/old
    has <(tail -n 1 "$out") "$2"
    run 1 repair - -o kept/new < <(cat "$1")
    check test "$(<kept/old)" = earlier
    holds kept old
    run 1 repair "$1" -o -
    check test ! -s "$out"
}

# The healthy records are spelt as proflint would not write them, so a rewrite would show.
tr -d '\n' <healthy/otlp-json.json >good.json
tr -d ' \n' <index/dangling-stack.text.json >faulty.json
tr -d ' \n' <input/bad-json.value.json >hopeless.json
run 0 repair faulty.json -o fixed.json
{
    protobuf decode 1.10 <healthy/otlp-timestamps.pb | sed -n '/^dictionary/,$p' |
        protobuf encode 1.10
    protobuf decode 1.10 <healthy/otlp-timestamps.pb | sed '/^dictionary/,$d' | protobuf encode 1.10
} >good.pb
cp index/dangling-stack.pb faulty.pb
cp otlp/key-set-twice.in-value.pb hopeless.pb
run 0 repair faulty.pb -o fixed.pb

while read -r frame type obstacle; do
    form=$frame.$type
    "$frame" good."$type" good."$type" >"healthy.$form"
    "$frame" good."$type" faulty."$type" good."$type" >"faulty.$form"
    "$frame" good."$type" fixed."$type" good."$type" >"fixed.$form"
    "$frame" good."$type" faulty."$type" hopeless."$type" >"hopeless.$form"

    repairs false "healthy.$form"
    repairs true "faulty.$form"
    json '[.records, (.fixes[] | .rule, .record, .path[:10])]' \
        '[3,"index/dangling-stack",1,"record[1]."]'
    check cmp out "fixed.$form"
    refuses "hopeless.$form" "$obstacle"
done <<'END'
lines json input/bad-json
crlf_lines json input/bad-json
marked_lines json input/bad-json
prefixed json input/bad-json
prefixed pb otlp/key-set-twice
END

# Compression around the whole file.
for form in lines.json prefixed.pb; do
    for state in healthy faulty hopeless; do
        gzip <$state.$form >$state.gzip
        in_zstd $state.$form >$state.zstd
    done
    for codec in gzip zstd; do
        repairs false healthy.$codec
        repairs true faulty.$codec
        [[ $codec != gzip ]] || check cmp fixed.$form <(gzip -dc <out)
        run 0 repair out -o plain --compress none --format json
        json '.wrapping[0]' "\"$codec\""
        check cmp plain fixed.$form
        refuses hopeless.$codec 'nothing written'
    done
done

# Compression of each record, as the Collector's file exporter has it.
for type in json pb; do
    for state in good faulty hopeless; do
        in_zstd $state.$type >$state.zstd
    done
    prefixed good.zstd good.zstd >records
    repairs false records
    prefixed good.zstd faulty.zstd good.zstd >records
    repairs true records
    prefixed good.zstd >record
    size=$(wc -c <record)
    check cmp record <(head -c "$size" out)
    check cmp record <(tail -c "$size" out)
    check test "$(od -An -tx1 -j$((size + 4)) -N4 out)" = ' 28 b5 2f fd'
    run 0 validate out --format json
    json '[.records, .findings]' '[3,[]]'
    prefixed good.zstd faulty.zstd hopeless.zstd >records
    refuses records 'nothing written'
done

# A last line keeps its lack of a line end, and a record that is cut is not passed over.
head -c -1 faulty.lines.json >records
repairs true records
check cmp out <(head -c -1 fixed.lines.json)
head -c -5 healthy.prefixed.pb >records
refuses records input/truncated

# --in-place leaves the file whole when a late record is beyond repair.
cp hopeless.lines.json records
run 1 repair records --in-place
check cmp records hopeless.lines.json

# A pretty-printed document keeps its indentation, line ends and byte order mark.
spaces() { jq . "$1"; }
tabs() { jq --tab . "$1"; }
windows() {
    bytes 0xef 0xbb 0xbf
    jq --indent 4 . "$1" | sed 's/$/\r/'
}
for style in spaces tabs windows; do
    $style fixed.json >"fixed.$style"
    $style faulty.json >"faulty.$style"
    repairs false "fixed.$style"
    repairs true "faulty.$style"
    check cmp out "fixed.$style"
done
