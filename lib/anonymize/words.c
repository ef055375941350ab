#include "lib/anonymize/words.h"

#include "wrap/lines.h"

/* clang-format off */
const char *const pl_known_words[] = {
    /* Sample and period types */
    "samples", "sample", "cpu", "wall", "wall_time", "cpu_time", "cpu_samples", "time", "events",
    "event", "off_cpu", "offcpu", "itimer", "space", "objects", "allocations", "alloc_objects",
    "alloc_space", "alloc_samples", "alloc_size", "alloc_in_new_tlab_objects",
    "alloc_in_new_tlab_bytes", "alloc_outside_tlab_objects", "alloc_outside_tlab_bytes",
    "inuse_objects", "inuse_space", "live", "heap", "memory", "contentions", "delay", "lock",
    "lock_count", "lock_time", "mutex", "block", "goroutine", "goroutines", "goroutineleak",
    "threadcreate", "thread", "threads", "exception", "exceptions", "cycles", "instructions",
    "unreleased_size",
    "wallclock", "wall-time", "wall-samples", "cpu-time", "cpu-samples", "alloc-samples",
    "alloc-size", "alloc-space", "heap-space", "exception-samples",
    /* Units */
    "count", "counts", "Count", "bytes", "byte", "B", "By", "Bytes", "kilobytes", "megabytes",
    "nanoseconds", "nanosecond", "ns", "nanos", "nsec", "Nanoseconds", "microseconds",
    "microsecond", "us", "micros", "usec", "\xc2\xb5s", "milliseconds", "millisecond", "ms",
    "millis", "msec", "Milliseconds", "seconds", "second", "s", "sec", "secs", "Seconds", "minutes",
    "hours", "lock_samples", "lock_nanoseconds",
    /* Keys of labels */
    "__name__", "__delta__", "__otel__", "__session_id__", "__type__", "__unit__",
    "__period_type__", "__period_unit__", "__profile_type__", "__service_name__", "service_name",
    "pyroscope_spy", "job", "comm", "span_id", "span_name", "trace_id", "profile_id", "request",
    "alignment", "pprof::base",
    /* Keys of attributes */
    "code.column", "code.column.number", "code.file.path", "code.function.name", "code.line.number",
    "code.lineno", "container.command_args", "container.id", "container.image.id",
    "container.image.name", "container.image.repo_digests", "container.image.tags",
    "container.name", "cpu.logical_number", "cpu.mode", "host.arch", "host.id", "host.ip",
    "host.mac", "host.name", "host.type", "os.description", "os.name", "os.type", "os.version",
    "otel.scope.name", "otel.scope.version", "pprof.location.is_folded",
    "pprof.mapping.has_filenames", "pprof.mapping.has_functions", "pprof.mapping.has_inline_frames",
    "pprof.mapping.has_line_numbers", "pprof.profile.comment", "pprof.profile.doc_url",
    "pprof.profile.drop_frames", "pprof.profile.keep_frames", "pprof.scope.default_sample_type",
    "pprof.scope.sample_type_order", "process.args_count", "process.command",
    "process.command_args", "process.command_line", "process.executable.build_id.gnu",
    "process.executable.build_id.go", "process.executable.build_id.htlhash",
    "process.executable.build_id.profiling", "process.executable.name", "process.executable.path",
    "process.exit.code", "process.group_leader.pid", "process.interactive", "process.owner",
    "process.parent_pid", "process.pid", "process.real_user.id", "process.runtime.description",
    "process.runtime.name", "process.runtime.version", "process.saved_user.id",
    "process.session_leader.pid", "process.title", "process.user.id", "process.user.name",
    "process.vpid", "process.working_directory", "profile.frame.type", "proflint.key_only_labels",
    "service.instance.id", "service.name", "service.namespace", "service.version",
    "telemetry.sdk.language", "telemetry.sdk.name", "telemetry.sdk.version", "thread.id",
    "thread.name",
    /* Frame types, and formats of payloads */
    "beam", "cpython", "dotnet", "go", "jvm", "kernel", "luajit", "native", "perl", "php", "ruby",
    "rust", "v8js", "pprof", "jfr", "linux_perf",
    /* Values of an upload's own labels and settings */
    "process_cpu", "parca_agent", "true", "false", "sum", "average",
    NULL,
};

const char *const pl_known_prefixes[] = {
    "alloc_", "inuse_", "goroutine", "pprof.scope.", "process.executable.build_id.",
    NULL,
};

const char *const pl_keys_of_words[] = {
    "profile.frame.type", "pprof.scope.default_sample_type", "__name__", "__delta__", "__otel__",
    "__type__", "__unit__", "__period_type__", "__period_unit__",
    NULL,
};

const char *const pl_protocol_words[] = {
    /* Headers */
    "content-type", "content-length", "content-encoding", "content-disposition",
    "content-transfer-encoding", "transfer-encoding", "grpc-encoding",
    /* Their values */
    "application/proto", "application/protobuf", "application/x-protobuf", "application/json",
    "application/grpc", "application/grpc+proto", "application/grpc-web",
    "application/grpc-web+proto", "application/octet-stream", "application/gzip",
    "application/x-www-form-urlencoded", "binary/octet-stream", "binary/octet-stream+trie",
    "binary/octet-stream+tree", "multipart/form-data", "text/plain", "text/html", "boundary",
    "charset", "utf-8", "form-data", "name", "filename", "gzip", "zstd", "deflate", "br", "snappy",
    "lz4", "identity", "chunked", "binary", "base64", "quoted-printable",
    /* Pyroscope's /ingest */
    "profile", "prev_profile", "sample_type_config", "from", "until", "format", "samplerate",
    "spyname", "units", "aggregationtype", "pprof", "jfr", "trie", "tree", "lines", "speedscope",
    "folded", "gospy", "dotnetspy", "javaspy", "nodespy", "pyspy", "rbspy", "ebpfspy", "phpspy",
    "display-name", "aggregation", "cumulative", "sampled",
    /* Enumerations in OTLP/JSON */
    "aggregation_temporality_unspecified", "aggregation_temporality_delta",
    "aggregation_temporality_cumulative", "build_id_linker", "build_id_binary_hash", "nan",
    "infinity", "-infinity",
    NULL,
};

const char *const pl_route_paths[] = {
    "/ingest", "/push.v1.PusherService/Push", "/v1development/profiles", "/api/profiles/writeraw",
    "/opentelemetry.proto.collector.profiles.v1development.ProfilesService/Export",
    "/parca.profilestore.v1alpha1.ProfileStoreService/WriteRaw",
    NULL,
};
/* clang-format on */

bool pl_is_protocol_word(pl_str text)
{
    for (const char *const *word = pl_protocol_words; *word; word++)
        if (pl_is_in_any_case(text, *word))
            return true;
    return false;
}
