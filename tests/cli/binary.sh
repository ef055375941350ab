#!/usr/bin/env bash
# --binary, as far as the examples do not show it: sound profiles pass, and real ones of gperftools
# tell their own build from another.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

if ! $has_libelf; then
    run 2 validate showcase.pb --binary "$proflint"
    has "$err" 'without libelf'
    exit
fi

id=a0a1a2a3a4a5a6a7a8a9aaabacadaeafb0b1b2b3
loaded='memory_start: 0x70002000 memory_limit: 0x70004000 file_offset: 0x1000'

# Usage: craft FILE MAPPING PATH ID ADDRESS[=NAME[;OUTER_NAME]]...
# Writes a profile with a sample for each address.
craft() {
    local frame names name row=0 function=0
    {
        echo "sample_type { type: 1 unit: 2 } mapping { id: 1 $2 filename: 3 build_id: 4 }"
        echo "string_table: ['', 'cpu', 'nanoseconds', '$3', '$4']"
        for frame in "${@:5}"; do
            row=$((row + 1)) names=()
            [[ $frame != *=* ]] || IFS=';' read -ra names <<<"${frame#*=}"
            echo "sample { location_id: $row value: 1 }"
            local lines=''
            for name in "${names[@]}"; do
                function=$((function + 1))
                echo "function { id: $function name: $((function + 4)) } string_table: '$name'"
                lines+="line { function_id: $function } "
            done
            echo "location { id: $row mapping_id: 1 address: ${frame%%=*} $lines }"
        done
    } | protobuf encode >"$1"
}

rules='[.findings[].rule | select(startswith("binary/"))] | join(" ")'

mkdir sound
craft sound/names.pb "$loaded" /opt/app $id '0x70003020=inlined;work' 0x700030f4=work \
    0x70003120=digest 0x70003121=hash 0x70003220=work 0x70002220=scan '0x70003320=tree::walk(int)' \
    0x70003321=_ZN4tree4walkEi 0x70003322=walk 0x70003800=puts@plt '0x70002020=[unknown]'
craft sound/merged.pb 'memory_start: 0x70000000 memory_limit: 0x70006000' /opt/app $id 0x70003020=work
craft sound/part.pb 'memory_start: 0x70003000 memory_limit: 0x70004000 file_offset: 0x2000' \
    /opt/renamed "${id^^}" 0x70003020=work
craft sound/normalised.pb "$loaded" /opt/app $id 0x3020=work 0x2120=parse
craft sound/rangeless.pb '' /opt/app $id 0x2020=work 0x1120=parse
for binary in app app-32 app-big; do
    run 1 validate sound binary/function-name.pb --binary binary/$binary --format json
    json "$rules" '"" "" "" "" "" "binary/function-name"'
done

craft offsets.pb "$loaded" /opt/app $id 0x2020=work 0x2120=hash
run 1 validate offsets.pb --binary binary/app --format json
json '[.findings[] | select(.severity == "error").rule]' '["binary/file-offset"]'

# OpenTelemetry's hash matches a file of any name.
size=$(printf '%016x' "$(wc -c <binary/app)" | sed 's/../\\x&/g')
hash=$({ head -c 4096 binary/app && tail -c 4096 binary/app && printf '%b' "$size"; } | sha256sum)
craft hashed.pb "$loaded" /opt/renamed "${hash:0:32}" 0x70003020=work
run 0 validate hashed.pb --binary binary/app --fail-on warning

# A range and a name are no proof of a build.
craft bare.pb "$loaded" /opt/app '' 0x70003020
run 0 repair bare.pb -o out.pb --binary binary/app
check cmp bare.pb out.pb

run 2 validate bare.pb --binary bare.pb
has "$err" 'is no ELF file'
head -c 5000 binary/app >short
run 2 validate bare.pb --binary short
has "$err" 'is cut short'
run 2 validate bare.pb --binary sound
has "$err" 'holds no ELF file'

# An id may be padded, but have no other digits.
for ending in 00 ff 01; do
    craft "id-$ending.pb" "$loaded" /opt/app $id$ending 0x70003020=work
done
run 1 validate id-00.pb id-ff.pb id-01.pb --binary binary/app --format json
json "$rules" '"" "binary/build-id" "binary/build-id"'

# A link goes by every name on its way, whether it is named or in a folder.
mkdir linked links
cp binary/app real
ln -s real middle
ln -s ../middle links/first
for name in first middle real; do
    craft "linked/$name.pb" "$loaded" /opt/$name "${id/a0/ff}" 0x70003020=work
done
for binary in links/first links; do
    run 1 validate linked --binary $binary --format json
    json "$rules" '"binary/build-id" "binary/build-id" "binary/build-id"'
done

# A damaged file in a folder fails the profiles that need it, though another file matches.
mkdir mixed
cp binary/app mixed/app
{
    protobuf decode <sound/part.pb
    echo 'mapping { id: 2 memory_start: 0x1000 memory_limit: 0x2000 filename: 6 }'
    echo 'string_table: "/lib/libcodec.so"'
} | protobuf encode >two.pb
for damage in 'head -c 5000 real' 'head -c 2 real' true; do
    $damage >mixed/libcodec.so
    run 1 validate two.pb sound/part.pb --binary mixed --format json
    json "[.ok, ($rules)]" '[false,"binary/unmatched"] [true,""]'
done
ln -sf absent mixed/libcodec.so
run 1 validate two.pb --binary mixed
has "$out" '"mixed/libcodec.so" is damaged or cannot be read'

# ---- gperftools ----

cat >spin.c <<'C'
#include <gperftools/profiler.h>

static volatile unsigned long sink;

#ifdef CHANGED
void added(void) { for (int i = 0; i < 9; i++) sink = sink * 3 + sink / 7; }
#endif
void leaf(void) { for (int i = 0; i < 100000; i++) sink += i; }
void left(void) { leaf(); sink++; }
void right(void) { sink++; leaf(); sink++; }
void both(void) { left(); right(); sink++; }

int main(void)
{
    struct ProfilerState state;
    do {
        both();
        left();
        ProfilerGetCurrentState(&state);
    } while (state.enabled && state.samples_gathered < 40);
    return 0;
}
C
mkdir built other
if [[ $(uname -m) != x86_64 ]] || ! "${CC:-cc}" spin.c -o built/spin -lprofiler; then
    [[ ${PROFLINT_REQUIRE_PEERS:-} != 1 || $(uname -m) != x86_64 ]] || fail "gperftools is missing"
    echo "Skipped the real profile, which needs x86-64 and libgoogle-perftools-dev."
    exit
fi
"${CC:-cc}" spin.c -DCHANGED -o other/spin -lprofiler
CPUPROFILE=spin.prof CPUPROFILE_FREQUENCY=1000 built/spin 2>profiler.log

run 0 validate spin.prof --binary built --format json
json "$rules" '""'
run 1 validate spin.prof --binary other/spin --format json
json "$rules" '"binary/instructions"'

range=$(grep -aoE '[0-9a-f]{12}-[0-9a-f]{12} r-xp .*/spin$' spin.prof)
range=${range%% *}
for shift in 16 4096 -4096 1048576; do
    moved=$(printf '%x-%x' $((0x${range%-*} + shift)) $((0x${range#*-} + shift)))
    sed "s/$range/$moved/" spin.prof >"shifted$shift.prof"
done
run 1 validate shifted*.prof --binary built/spin --format json
json 'any(.findings[]; .severity == "error" and (.rule | startswith("binary/")))' 'true true true true'

# The stripped file has the code, and its debug file the symbols.
mkdir split
objcopy --only-keep-debug built/spin split/spin.debug
objcopy --strip-all built/spin split/spin
run 0 validate spin.prof --binary split/spin.debug
run 0 repair spin.prof -o spin.pb.gz --binary split
id=$(readelf -n built/spin | sed -n 's/.*Build ID: //p')
check grep -qaF "${id:-no id}" <(gzip -dc spin.pb.gz)
run 1 validate spin.pb.gz --binary other/spin --format json
json "$rules" '"binary/build-id"'
