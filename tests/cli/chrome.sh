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

# Usage: trace <TEXT >BYTES
trace() {
    "$protoc" --encode=proflint.perfetto.Trace -I "$root/proto" perfetto/perfetto.proto
}

# Usage: sequence ID UUID PID TID
# A thread whose time starts at 1000 µs. Its callstacks 1 and 3 have equal frames.
sequence() {
    cat <<END
packet {
  trusted_packet_sequence_id: $1 sequence_flags: 1
  track_descriptor {
    uuid: $2 thread { pid: $3 tid: $4 thread_name: "t$1" reference_timestamp_us: 1000 }
  }
  interned_data {
    function_names { iid: 1 str: "own" }
    mapping_paths { iid: 1 str: "app" }
    build_ids { iid: 1 str: "\\x01\\xab" }
    mappings { iid: 1 build_id: 1 path_string_ids: 1 }
    frames: [{ iid: 1 function_name_id: 1 mapping_id: 1 rel_pc: 171 },
             { iid: 2 function_name_id: 1 mapping_id: 1 rel_pc: 32 }]
    callstacks: [{ iid: 1 frame_ids: [1, 2] }, { iid: 2 frame_ids: 1 }, { iid: 3 frame_ids: [1, 2] }]
  }
}
END
}

# Usage: process UUID PID NAME
process() {
    echo "packet { track_descriptor { uuid: $1 process { pid: $2 process_name: \"$3\" } } }"
}

# Usage: streamed SEQUENCE CALLSTACKS DELTAS
streamed() {
    echo "packet { trusted_packet_sequence_id: $1 streaming_profile_packet {
              callstack_iid: [$2] timestamp_delta_us: [$3] process_priority: -2 } }"
}

trace >symbols <<'END'
packet { module_symbols { path: "/app" build_id: "\x01\xab" address_symbols {
    address: 32 lines: [{ function_name: "_Z5innerv" }, { function_name: "outer" }] } } }
END
events='.traceEvents[] | select(.ph != "M") | "\(.ph) \(.ts) \(.id) \(.pid) \(.tid)"'

# The second process has the first's pid, and the third thread the second's tid.
{
    process 1 7 first
    sequence 1 11 7 8
    streamed 1 '1, 3, 2, 2' '1, 4, 2, 10'
    process 2 7 second
    sequence 2 12 7 8
    streamed 2 '1, 1' '2, 1'
    sequence 3 13 7 8
    streamed 3 9 30
} | trace >bare.pftrace
cat bare.pftrace symbols >streamed.pftrace

run 0 convert streamed.pftrace --to chrome-json -o streamed.json
json '.traceEvents[] | select(.ph == "M") | "\(.name) \(.args.name) \(.pid) \(.tid)"' \
    '"thread_name t1 7 8" "thread_name t2 -1 8" "thread_name t3 -1 -2" "process_name first 7 0" "process_name second -1 0"' \
    streamed.json
json "$events" "$(printf '"%s"\n' \
    'n 1001 0x1 7 8' 'n 1002 0x2 -1 8' 'n 1003 0x2 -1 8' 'n 1005 0x1 7 8' \
    'b 1000 0x1 7 8' 'e 1005 0x1 7 8' 'n 1007 0x3 7 8' 'n 1017 0x3 7 8' 'n 1030 0x4 -1 -2' \
    'b 1006 0x3 7 8' 'e 1017 0x3 7 8' 'b 1001 0x2 -1 8' 'e 1003 0x2 -1 8' | paste -sd ' ')" \
    streamed.json
has streamed.json '{"args":{"frames":"0xab - /app [01ab]\n_Z5innerv - /app [01ab]\n","process_priority":-2,"thread_id":8},"cat":"disabled-by-default-cpu_profiler","id":"0x1","name":"StackCpuSampling","ph":"n","pid":7,"s":"t","tid":8,"ts":1001,"tts":1},'
json '.traceEvents[] | select(.ts == 1030) | .args | [.frames, .thread_id]' \
    '["[unknown] -  []\n",-2]' streamed.json
json '.metadata.trace_processor_stats' \
    '{"stackprofile_invalid_callstack_id":1,"stackprofile_parser_error":1}' streamed.json

# Without symbols there are no runs.
run 0 convert bare.pftrace --to chrome-json -o bare.json --strip-args --at 1005000
json "$events" '"n 1001 0x1 7 8" "n 1002 0x2 -1 8" "n 1003 0x3 -1 8" "n 1005 0x4 7 8"' bare.json
json '[.traceEvents[] | [.ph, (.args | type)]] | unique' '[["M","object"],["n","string"]]' bare.json

# A perf sample's frames fall back on their own names. Its clock is 500 µs behind the trace's.
{
    echo 'packet { clock_snapshot { clocks: [{ clock_id: 6 timestamp: 500000 }, { clock_id: 3 }] } }'
    sequence 1 11 7 8
    echo 'packet { trusted_packet_sequence_id: 1 timestamp: 2999 timestamp_clock_id: 3
                   perf_sample { pid: 7 tid: 8 callstack_iid: 1 } }'
    streamed 1 1 1
} | trace | cat - symbols >perf.pftrace
run 0 convert perf.pftrace --to chrome-json -o perf.json
json '.traceEvents[] | select(.ph == "n") | [.ts, .args.frames]' \
    '[502,"own - /app [01ab]\n_Z5innerv - /app [01ab]\n"] [1501,"0xab - /app [01ab]\n_Z5innerv - /app [01ab]\n"]' \
    perf.json

run 2 convert trace/missing-packet.pb --to chrome-json -o none.json
has "$out" 'no sample has a timestamp'
