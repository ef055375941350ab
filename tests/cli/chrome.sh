#!/usr/bin/env bash
# convert --to chrome-json.

# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Usage: resource HOST TYPE SAMPLES
resource() {
    cat <<END
resource_profiles {
  resource {
    attributes { key: "host.name" value { string_value: "$1" } }
    attributes { key: "process.pid" value { int_value: 7 } }
    attributes { key: "service.name" value { string_value: "shop" } }
  }
  scope_profiles { profiles { sample_type { type_strindex: $2 unit_strindex: 2 } $3 } }
}
END
}

long=$(printf 'é%.0s' {1..600})
dictionary() {
    cat <<END
dictionary {
  mapping_table: [{}, { memory_start: 4096 memory_limit: 8192 file_offset: 256 filename_strindex: 5 }]
  location_table: [{}, { mapping_index: 1 address: 4100 lines { function_index: 1 } },
                   { mapping_index: 1 address: 4112 }, { lines { function_index: 2 } }]
  function_table: [{}, { name_strindex: 3 }, { name_strindex: 8 }]
  link_table: [{}]
  attribute_table: [{}, { key_strindex: 6 value { int_value: 9 } },
                    { key_strindex: 7 value { string_value: "a \"worker\"" } }]
  stack_table: [{}, { location_indices: [2, 1] }, { location_indices: 1 }, { location_indices: 3 }]
  string_table: ["", "samples", "count", "main", "off_cpu", "/bin/app", "thread.id", "thread.name",
                 "$long", "wall"]
}
END
}

thread='attribute_indices: [1, 2]'
{
    resource a 1 "samples { stack_index: 2 $thread timestamps_unix_nano: 1020000 }
                  samples { stack_index: 1 $thread timestamps_unix_nano: [1000999, 1010000] }"
    resource b 1 'samples { stack_index: 3 timestamps_unix_nano: 2000000 }'
    resource a 4 'samples { stack_index: 2 values: 5 timestamps_unix_nano: 3000000 }'
    dictionary
} | protobuf encode 1.10 >timed.otlp

run 0 convert timed.otlp --to chrome-json -o timed.json --format json
json '[.output_format, .omitted]' '["chrome-json",[{"what":"samples of other types","count":1}]]'
json '.traceEvents[] | select(.ph == "M") | [.name, .pid, .tid, .args.name]' \
    '["thread_name",7,9,"a \"worker\""] ["process_name",7,0,"shop"] ["process_name",-1,0,"shop"]' \
    timed.json
json '.traceEvents[] | select(.ph != "M") | "\(.ph) \(.ts) \(.id) \(.pid)"' \
    '"n 1000 0x1 7" "n 1010 0x1 7" "b 999 0x1 7" "e 1010 0x1 7" "n 1020 0x2 7" "n 2000 0x3 -1"' \
    timed.json
json '.traceEvents[3].args.frames' '"main - /bin/app []\n0x110 - /bin/app []\n"' timed.json
json '.traceEvents[6].args' '{}' timed.json
json '.traceEvents[-1].args.frames | utf8bytelength' 1022 timed.json

run 0 convert timed.otlp --to chrome-json -o stripped.json --strip-args
json '[.traceEvents[] | .args | if type == "string" then . else keys[] end] | unique' \
    '["__stripped__","name"]' stripped.json

run 0 convert timed.otlp --to chrome-json --out-dir out --value off_cpu
has "$out" 'values of samples: 1'
json '[.traceEvents[] | select(.ph == "n") | .ts]' '[3000]' out/timed.trace.json

run 0 convert timed.otlp --to chrome-json -o timed.json.gz --compress gzip
check cmp timed.json <(gzip -dc timed.json.gz)

run 2 convert timed.otlp --to chrome-json -o none.json --value heap
has "$out" 'those of samples/count; off_cpu/count do'
{
    resource a 4 'samples { stack_index: 2 timestamps_unix_nano: 1 }'
    resource a 9 'samples { stack_index: 2 timestamps_unix_nano: 1 }'
    dictionary
} | protobuf encode 1.10 >unclear.otlp
run 2 convert unclear.otlp --to chrome-json -o none.json
has "$out" 'choose one with --value'
run 2 convert healthy/go-cpu.pb --to chrome-json -o none.json
has "$out" 'no sample has a timestamp'
check test ! -e none.json
run 2 convert timed.otlp --to pprof -o none.json --strip-args
