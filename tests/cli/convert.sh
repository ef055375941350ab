#!/usr/bin/env bash
# convert: what it writes and where, what it says it left out, and when it writes nothing.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

server=healthy/server.pb
totals='[.totals[] | "\(.type) \(.before) \(.after)"]'

# Usage: values FILE [LAYOUT]
# Prints the values of all samples, as protoc reads them.
values() {
    gzip -dcf <"$1" | protobuf decode "${2:-}" | awk '$1 ~ /^values?:$/ { print $2 }' | paste -sd ' '
}

# Usage: refuses STATUS TEXT ARGUMENT...
# Neither a new file nor an earlier one is touched.
refuses() {
    rm -rf kept
    mkdir kept
    cp $server kept/old
    run "$1" convert "${@:3}" -o kept/new
    run "$1" convert "${@:3}" -o kept/old
    has <(tail -n 1 "$out") "$2"
    check cmp kept/old $server
    holds kept old
}

# To each layout and back, in both encodings.
run 0 convert $server --to pprof -o direct.pb.gz
check gzip -t direct.pb.gz
for layout in 1.7 1.8 1.9 1.10; do
    run 0 convert $server --to otlp --to-layout $layout -o $layout.otlp --format json
    json '[.output, .output_format, .output_layout, .omitted]' \
        "[\"$layout.otlp\",\"otlp\",\"$layout\",[]]"
    json "$totals" '["samples 1 1","cpu 10000000 10000000"]'
    check test "$(values $layout.otlp $layout)" = '1 10000000'
    run 0 convert $server --to otlp-json --to-layout $layout -o $layout.json
    json 'has("resourceProfiles")' true $layout.json
    run 0 convert $layout.json --to otlp --to-layout $layout -o from-json.otlp
    check cmp from-json.otlp $layout.otlp
    run 0 convert $layout.otlp --to pprof -o back.pb.gz
    check test "$(values back.pb.gz)" = '1 10000000'
    for text in encode serve main /bin/app 5f1c9a7e; do
        has <(gzip -dc <back.pb.gz | protobuf decode) "\"$text\""
    done
done
run 0 convert $server --to otlp -o newest.otlp
check cmp newest.otlp 1.10.otlp
run 0 convert healthy/otlp-container.pb --to otlp -o out --format json
json '[.layout, .output_layout]' '["1.3","1.10"]'
check test "$(values out 1.10)" = 10

# No double holds this value.
run 0 convert healthy/otlp-json.json --to otlp -o out
check test "$(values out 1.10)" = 9007199254740993

# --layout decides what the numbers are: here a count of timestamps, or a value.
protobuf encode 1.9 >ambiguous.otlp <<'END'
resource_profiles { scope_profiles { profiles {
  sample_type { type_strindex: 1 unit_strindex: 2 }
  samples { values: 2 timestamps_unix_nano: 1735689600000000000 }
} } }
dictionary {
  mapping_table {} location_table {} function_table {} link_table {} stack_table {}
  attribute_table: [{}, { key_strindex: 1 value { int_value: 1 } },
                    { key_strindex: 2 value { int_value: 1 } }]
  string_table: ["", "samples", "count"]
}
END
for reading in 1.9:2 1.10:1; do
    run 0 convert ambiguous.otlp --to pprof -o out --layout "${reading%:*}"
    check test "$(values out)" = "${reading#*:}"
done

# Standard streams, --compress and --dry-run.
run 0 convert - --to otlp -o - < <(gzip <$server)
check cmp "$out" newest.otlp
has "$err" 'converted to OTLP 1.10'
run 0 convert $server --to otlp -o out --compress gzip
check cmp newest.otlp <(gzip -dc <out)
run 0 convert $server --to otlp -o out --compress zstd
run 0 validate out --format json
json '[.format, .wrapping]' '["otlp",["zstd"]]'
run 0 convert $server --to pprof -o out --compress none
check cmp out <(gzip -dc <direct.pb.gz)
run 0 convert $server --to otlp -o dry --dry-run --format json
json '[.ok, .output]' '[true,null]'
check test ! -e dry

# Errors are mended on the way.
run 0 convert index/dangling-location.pb --to otlp -o out --format json
json '[.fixes[].rule]' '["index/dangling-location"]'
run 0 validate out
has <(protobuf decode 1.10 <out) '"[unknown]"'

# What the output cannot hold is listed, and only if the input has it.
run 0 convert healthy/otlp-timestamps.pb --to pprof -o out --format json
json .omitted '[{"what":"timestamps","count":2}]'
check test "$(values out)" = 2
run 0 convert healthy/otlp-timestamps.pb --to pprof -o out
has "$out" 'left out'
has "$out" 'timestamps: 2'
run 0 convert healthy/otlp-entry-0.pb --to pprof -o out --format json
json .omitted '[{"what":"links","count":1}]'
run 0 convert healthy/otlp-timestamps.pb --to otlp --to-layout 1.8 -o out
lacks "$out" 'left out'

# Three profiles of two resources, which are not the columns of one pprof.
protobuf encode 1.10 >agent.otlp <<'END'
resource_profiles {
  resource { attributes { key: "host" value { string_value: "east" } } }
  scope_profiles {
    profiles { sample_type { type_strindex: 1 unit_strindex: 2 } samples { values: 10 } }
    profiles { sample_type { type_strindex: 3 unit_strindex: 4 } samples { values: 512 } }
  }
}
resource_profiles {
  resource { attributes { key: "host" value { string_value: "west" } } }
  scope_profiles {
    profiles { sample_type { type_strindex: 1 unit_strindex: 2 } samples { values: 5 } }
  }
}
dictionary {
  mapping_table {} location_table {} function_table {} link_table {} stack_table {}
  attribute_table {}
  string_table: ["", "samples", "count", "../space", "bytes"]
}
END
refuses 2 '--value NAME' agent.otlp --to pprof
has "$out" --out-dir

# --value.
for value in samples samples/count; do
    run 0 convert agent.otlp --to pprof --value $value -o out
    check test "$(values out)" = '10 5'
done
for text in host east west; do
    has <(gzip -dc <out | protobuf decode) "\"$text\""
done
refuses 2 samples/count agent.otlp --to pprof --value cpu
refuses 2 samples/count agent.otlp --to pprof --value samples/bytes
refuses 2 'only from OTLP to pprof' agent.otlp --to otlp --value samples
refuses 2 'only from OTLP to pprof' $server --to pprof --value samples

# --out-dir. A type's name cannot lead out of the folder.
run 0 convert agent.otlp --to pprof --out-dir split
odd=(split/agent.2-*.pb.gz)
holds split agent.1-samples.pb.gz "${odd[@]#split/}" agent.3-samples.pb.gz
check test "$(for part in split/*; do values "$part"; done | paste -sd ' ')" = '10 512 5'

mkdir -p tree/sub
cp direct.pb.gz tree/cpu.pb.gz
cp 1.7.json tree/sub/old.json
run 0 convert tree --to pprof --out-dir to-pprof
has "$out" '2 profiles: 2 converted, 0 not'
holds to-pprof cpu.pb.gz sub/old.1-samples.pb.gz
run 0 convert tree --to otlp --out-dir to-otlp
holds to-otlp cpu.otlp sub/old.otlp
run 0 convert tree --to otlp-json --out-dir to-json
holds to-json cpu.otlp.json sub/old.otlp.json
run 0 convert - --to otlp --out-dir piped <$server
holds piped profile.otlp
cp $server cpu.pprof
run 2 convert tree/cpu.pb.gz cpu.pprof --to otlp --out-dir clash
has "$err" 'cpu.pprof is not written'
holds clash cpu.otlp

# Refusals.
refuses 1 index/dictionary-missing index/dictionary-missing.pb --to pprof
refuses 1 otlp/no-layout otlp/no-layout.pb --to otlp
refuses 1 input/not-a-profile input/not-a-profile.html.pb --to otlp
refuses 1 --no-infer index/zero-entry-in-use.from-0.pb --to pprof --no-infer
refuses 1 --lossy otlp/bad-id.length.pb --to otlp
run 0 convert otlp/bad-id.length.pb --to otlp -o out --lossy
refuses 2 zstd $server --to pprof --compress zstd
run 1 convert index/dictionary-missing.pb --to pprof --out-dir never --format json
json '[.ok, .output]' '[false,null]'
check test ! -e never

# A label that is to go must not survive by way of editable JSON.
run 2 convert healthy/server.pb --to json --drop-label absent -o dropped.json
run 0 convert healthy/server.pb --to json -o whole.json
run 0 convert whole.json --to pprof --drop-label absent -o back.pb --format json
json '[.findings[].rule]' '["label/dropped"]'
