#include "cli/vocabulary.h"

const char program_summary[] = "validate, repair, convert and show performance profiles";

const command commands[] = {
    {
        .id = VALIDATE,
        .name = "validate",
        .operand = FILE_PATH,
        .summary = "name every fault and its place",
        .usage = "validate PATH... [OPTION...]\n",
        .description = "Checks profiles. A PATH is a file, a folder, or - for standard input.",
        .examples = "proflint validate cpu.pb.gz\n"
                    "proflint validate cpu.pb.gz --target pyroscope,parca\n"
                    "proflint validate cpu.pb.gz --expect expect.json\n"
                    "proflint validate profiles/ --fail-on warning --ignore mapping\n"
                    "proflint validate profiles/ --format sarif -o proflint.sarif\n"
                    "curl -s localhost:6060/debug/pprof/heap | proflint validate - --notes\n",
        .exit_codes = "0 nothing at or above --fail-on; 1 such a finding; 2 wrong usage, or a file "
                      "that cannot be read or written.",
    },
    {
        .id = REPAIR,
        .name = "repair",
        .operand = FILE_PATH,
        .summary = "rewrite a profile so that it conforms",
        .usage = "repair IN -o OUT [OPTION...]\n"
                 "repair PATH... (--in-place | --out-dir DIR | --dry-run)\n",
        .description = "Fixes errors and warnings, checks the result, and writes it only if it "
                       "conforms. A profile with nothing to fix comes out byte for byte.",
        .examples =
            "proflint repair mutex.pb.gz -o fixed.pb.gz\n"
            "proflint repair delta.pb.gz -o fixed.pb.gz --reference healthy.pb.gz\n"
            "proflint repair cpu.pb.gz -o fixed.pb.gz --lossy --max-loss 1\n"
            "proflint repair heap.pb.gz -o fixed.pb.gz --target parca --keep-type alloc_space\n"
            "proflint repair profiles/ --out-dir fixed/ --compact\n",
        .exit_codes = "0 the output conforms; 1 the input's faults prevent that, and nothing was "
                      "written; 2 wrong usage, or a file that cannot be read or written.",
    },
    {
        .id = CONVERT,
        .name = "convert",
        .operand = FILE_PATH,
        .summary = "write a profile as pprof, OTLP, JSON or a Chrome trace",
        .usage = "convert IN --to FORMAT -o OUT [OPTION...]\n"
                 "convert PATH... --to FORMAT (--out-dir DIR | --dry-run)\n",
        .description = "Mends errors, converts, checks the result, and lists what it could not "
                       "hold. To json and back, nothing is mended or lost.",
        .examples = "proflint convert cpu.pb.gz --to otlp -o cpu.otlp\n"
                    "proflint convert broken.pb.gz --to json -o broken.json\n"
                    "proflint convert old.otlp --to otlp --to-layout 1.10 -o new.otlp\n"
                    "proflint convert collector.jsonl --to pprof --value samples -o all.pb.gz\n",
        .exit_codes = "as for repair.",
    },
    {
        .id = DELTA,
        .name = "delta",
        .operand = FILE_PATH,
        .summary = "subtract one snapshot from a later one",
        .usage = "delta BEFORE AFTER (-o OUT | --dry-run) [OPTION...]\n",
        .description = "Writes what happened between two snapshots of one process. Counters such "
                       "as alloc_space are subtracted, and gauges such as inuse_space keep their "
                       "later value.",
        .examples =
            "proflint delta heap1.pb.gz heap2.pb.gz -o delta.pb.gz --target pyroscope\n"
            "proflint delta heap1.pb.gz heap2.pb.gz -o growth.pb.gz --gauges subtract\n"
            "proflint delta a.otlp b.otlp -o delta.otlp --counter samples --on-reset after\n",
        .exit_codes = "as for repair.",
    },
    {
        .id = DIFF,
        .name = "diff",
        .operand = FILE_PATH,
        .summary = "compare two profiles by meaning",
        .usage = "diff A B [--tolerance PERCENT] [OPTION...]\n",
        .description = "Compares the sample types, totals, stacks, labels and mappings of two "
                       "profiles of any format, whatever their ids, order or layout. A broken "
                       "profile is compared as it is. Time, period and comments are shown, but "
                       "have no say in the verdict.",
        .examples = "proflint diff broken.pb.gz fixed.pb.gz\n"
                    "proflint diff cpu.pb.gz cpu.otlp --format json\n"
                    "proflint diff sent.pb.gz stored.pb.gz --tolerance 0.5\n",
        .exit_codes = "0 they are equal; 1 they differ, or an input is no profile or cannot be "
                      "decoded whole; 2 wrong usage, or a file that cannot be read.",
    },
    {
        .id = SHOW,
        .name = "show",
        .operand = FILE_PATH,
        .summary = "show a profile, fully decoded",
        .usage = "show IN [--view VIEW] [--value NAME] [-o OUT] [OPTION...]\n",
        .description = "Prints a view of a profile, having mended in memory what can be mended. "
                       "The flame graph is one HTML file that works offline. The dump takes any "
                       "file, however broken, and marks each fault in its place.",
        .examples = "proflint show cpu.pb.gz\n"
                    "proflint show heap.pb.gz --view top --value alloc_space\n"
                    "proflint show parca.json --view stacks | jq '.stacks[0]'\n"
                    "proflint show heap.pftrace --view flamegraph -o heap.html\n"
                    "proflint show broken.pb.gz --view dump | less\n",
        .exit_codes = "0 the view was written; 1 the input's faults prevent that; 2 wrong usage, "
                      "or a file that cannot be read or written.",
    },
    {
        .id = ANONYMIZE,
        .name = "anonymize",
        .operand = FILE_PATH,
        .summary = "replace names and paths, and keep the faults",
        .usage = "anonymize IN -o OUT [OPTION...]\n",
        .description = "Makes a profile, or a saved upload, fit for a bug report. Names, paths, "
                       "ids and label values are replaced, and comments and original payloads "
                       "dropped. Structure, numbers and faults stay. It validates both files, and "
                       "says whether their findings differ.",
        .examples = "proflint anonymize broken.pb.gz -o shared.pb.gz\n"
                    "proflint anonymize refused.upload.http -o shared.http --target pyroscope\n",
        .exit_codes = "0 the output was written; 1 not all of the input's text could be found, and "
                      "nothing was written; 2 wrong usage, or a file that cannot be read or "
                      "written.",
    },
    {
        .id = GATE,
        .name = "gate",
        .summary = "check and mend uploads in front of a backend",
        .usage = "gate --upstream URL [--listen HOST:PORT] [OPTION...]\n"
                 "gate --kafka BROKERS --from TOPIC --to TOPIC --dead-letter TOPIC [OPTION...]\n",
        .description = "Stands between the agents and Pyroscope, Parca or an OpenTelemetry "
                       "Collector. It checks each upload, forwards a healthy one byte for byte, "
                       "and passes all other requests through. With --kafka it stands between two "
                       "topics instead. It logs JSON on standard error. "
                       "SIGHUP reloads the configuration and the certificates, and SIGTERM "
                       "drains. A TIME is such as 250ms, 30s or 10m.",
        .examples = "proflint gate --listen 4041 --upstream http://localhost:4040\n"
                    "proflint gate --upstream http://localhost:4040 --mode repair --admin 9464\n"
                    "proflint gate --kafka localhost:9092 --from raw --to clean --dead-letter bad\n"
                    "proflint gate --config /etc/proflint/gate.json\n",
        .exit_codes = "0 it was told to stop; 2 wrong usage, or it could not start or go on.",
    },
    {
        .id = LISTEN,
        .name = "listen",
        .operand = ADDRESS,
        .summary = "stand in for a backend, and check an agent's uploads",
        .usage = "listen HOST:PORT [OPTION...] [-- COMMAND...]\n",
        .description = "Takes uploads as Pyroscope, Parca or an OpenTelemetry Collector would, and "
                       "reports on each as validate does. Port 0 picks a free one. A COMMAND runs "
                       "with the address in PROFLINT_URL and in the variables that Pyroscope's "
                       "and OpenTelemetry's SDKs read, and the run ends when it does. A TIME is "
                       "in seconds, or such as 250ms or 10m.",
        .examples = "proflint listen 127.0.0.1:0 --timeout 60 --expect expect.json -- node app.js\n"
                    "proflint listen 4040 --count 3 --save uploads/ --target pyroscope\n",
        .exit_codes = "0 nothing at or above --fail-on; 1 such a finding, no upload, fewer than "
                      "--count, or a COMMAND that failed; 2 wrong usage, a port or a COMMAND that "
                      "cannot be started, or a file that cannot be read or written.",
    },
    {
        .id = RULES,
        .name = "rules",
        .summary = "list the rules",
        .usage = "rules [--format text|json|markdown]\n",
        .description = "Lists the rules, with the gravest severity and the first fix of each.",
        .examples = "proflint rules | grep mapping/\n",
    },
    {
        .id = EXPLAIN,
        .name = "explain",
        .operand = RULE,
        .summary = "say what a rule finds, who minds, and its fix",
        .usage = "explain RULE\n",
        .description = "Says what a rule finds, who minds, and what its fix does.",
        .examples = "proflint explain index/zero-id\n",
    },
    {
        .id = GENERATE,
        .name = "generate",
        .operand = WORD,
        .words = "man|bash|zsh|fish",
        .summary = "print the manual, or a shell's completions",
        .usage = "generate man|bash|zsh|fish\n",
        .description = "Prints the manual page, or the completions for a shell.",
        .examples = "proflint generate man | man -l -\n"
                    "source <(proflint generate bash)\n",
    },
    {0},
};

const char *const topic_names[] = {
    [OF_OUTPUT] = "Output",    [OF_DELTA] = "Subtracting", [OF_TARGETS] = "Targets",
    [OF_RULES] = "Rules",      [OF_FIXES] = "Fixes",       [OF_INPUT] = "Input",
    [OF_LIMITS] = "Limits",    [OF_RUN] = "General",       [OF_GATE] = "Gate",
    [OF_TLS] = "TLS",          [OF_TIMEOUTS] = "Timeouts", [OF_KAFKA] = "Kafka",
    [OF_LISTEN] = "Listening",
};

enum {
    REWRITES = REPAIR | CONVERT,
    WRITES = REWRITES | DELTA,
    MENDS = WRITES | SHOW,
    WALKS = VALIDATE | REWRITES,
    READS = WALKS | DELTA | SHOW | ANONYMIZE,
    CHECKS = READS | GATE | LISTEN,
    VALIDATES = VALIDATE | LISTEN,
};

/* clang-format off */
const option options[] = {
    {LISTEN_AT, OF_GATE, "listen", GATE, ADDRESS, "HOST:PORT", .key = "listen",
     .help = "where the agents connect; a port alone is on loopback (default: 127.0.0.1:4041)"},
    {UPSTREAM, OF_GATE, "upstream", GATE, ADDRESS, "URL", .key = "upstream",
     .help = "the backend, as http://HOST:PORT or https://HOST:PORT, with any prefix of its paths"},
    {MODE, OF_GATE, "mode", GATE, WORD, .words = "observe|repair|enforce|reject", .key = "mode",
     .help = "what to do with a faulty upload: observe forwards it (the default), repair mends it "
             "if it can, enforce mends or refuses it, and reject refuses it"},
    {MEND_WARNINGS, OF_GATE, "mend-warnings", GATE, .key = "mend_warnings",
     .help = "also mend uploads that have only warnings"},
    {MEND_WARNINGS, OF_GATE, "no-mend-warnings", GATE, NEGATION,
     .help = "take back --mend-warnings"},
    {FAIL_CLOSED, OF_GATE, "fail-closed", GATE, .key = "fail_closed",
     .help = "refuse an upload that could not be checked, instead of forwarding it"},
    {FAIL_CLOSED, OF_GATE, "no-fail-closed", GATE, NEGATION,
     .help = "take back --fail-closed"},
    {ADMIN, OF_GATE, "admin", GATE, ADDRESS, "HOST:PORT", .key = "admin",
     .help = "serve /metrics, /healthz, /readyz and a status page there"},
    {QUARANTINE, OF_GATE, "quarantine", GATE, FOLDER_PATH, "DIR", .key = "quarantine",
     .help = "keep the original of each mended or refused upload in DIR, with its report"},
    {QUARANTINE_SIZE, OF_GATE, "quarantine-size", GATE, SIZE, "SIZE", .key = "quarantine_size",
     .help = "the most to keep there (default: 1G)"},

    {TLS_CERT, OF_TLS, "tls-cert", GATE, FILE_PATH, "FILE", .key = "tls_cert",
     .help = "listen with TLS, with this certificate and its chain, in PEM"},
    {TLS_KEY, OF_TLS, "tls-key", GATE, FILE_PATH, "FILE", .key = "tls_key",
     .help = "its key (default: in the certificate's file)"},
    {TLS_CLIENT_CA, OF_TLS, "tls-client-ca", GATE, FILE_PATH, "FILE", .key = "tls_client_ca",
     .help = "admit only clients with a certificate from these authorities"},
    {UPSTREAM_CA, OF_TLS, "upstream-ca", GATE, FILE_PATH, "FILE", .key = "upstream_ca",
     .help = "trust these authorities for the upstream (default: the system's)"},
    {UPSTREAM_CERT, OF_TLS, "upstream-cert", GATE, FILE_PATH, "FILE", .key = "upstream_cert",
     .help = "show the upstream this certificate"},
    {UPSTREAM_KEY, OF_TLS, "upstream-key", GATE, FILE_PATH, "FILE", .key = "upstream_key",
     .help = "its key (default: in the certificate's file)"},
    {UPSTREAM_INSECURE, OF_TLS, "upstream-insecure", GATE, .key = "upstream_insecure",
     .help = "do not verify the upstream's certificate"},
    {UPSTREAM_INSECURE, OF_TLS, "no-upstream-insecure", GATE, NEGATION,
     .help = "take back --upstream-insecure"},

    {KAFKA, OF_KAFKA, "kafka", GATE, NAME, "BROKERS", .key = "kafka",
     .help = "take uploads from Kafka, in place of HTTP; BROKERS is HOST:PORT, with commas between"},
    {FROM_TOPIC, OF_KAFKA, "from", GATE, NAME, "TOPIC", .key = "from",
     .help = "the topic to read"},
    {TO_TOPIC, OF_KAFKA, "to", GATE, NAME, "TOPIC", .key = "to",
     .help = "the topic for records that are forwarded"},
    {DEAD_LETTER, OF_KAFKA, "dead-letter", GATE, NAME, "TOPIC", .key = "dead_letter",
     .help = "the topic for records that are refused, with their reports"},
    {GROUP, OF_KAFKA, "group", GATE, NAME, "GROUP", .key = "group",
     .help = "the consumer group, whose gates share the partitions (default: proflint)"},
    {KAFKA_CONFIG, OF_KAFKA, "kafka-config", GATE, FILE_PATH, "FILE", .key = "kafka_config",
     .help = "read librdkafka's properties from FILE, one NAME=VALUE a line"},
    {KAFKA_OPTION, OF_KAFKA, "kafka-option", GATE, NAME, "NAME=VALUE", .key = "kafka_options",
     .letter = 'X',
     .help = "set one of them; consumer.NAME and producer.NAME are for one side; repeatable"},

    {UPLOAD_COUNT, OF_LISTEN, "count", LISTEN, COUNT, "N",
     .help = "end after N uploads, and fail if fewer come"},
    {TIMEOUT, OF_LISTEN, "timeout", LISTEN, DURATION, "TIME",
     .help = "end after this long (default: when the command ends, or at SIGINT or SIGTERM)"},
    {SAVE, OF_LISTEN, "save", LISTEN, FOLDER_PATH, "DIR",
     .help = "keep each upload in DIR, as a file that the other commands read"},

    {TO, OF_OUTPUT, "to", CONVERT, NAME, .words = "pprof|otlp|otlp-json|json|chrome-json",
     .help = "the format to write; pprof is written in gzip, and OTLP plain; json is for editing, "
             "keeps every fault, and converts back"},
    {TO_LAYOUT, OF_OUTPUT, "to-layout", CONVERT, NAME, "1.N", "1.7|1.8|1.9|1.10",
     .help = "the OTLP layout to write, from 1.7 (default: the newest)"},
    {VALUE, OF_OUTPUT, "value", CONVERT, NAME, "NAME[/UNIT]",
     .help = "from OTLP to pprof or chrome-json, take all profiles of this sample type"},
    {STRIP_ARGS, OF_OUTPUT, "strip-args", CONVERT,
     .help = "to chrome-json, write \"__stripped__\" for each event's arguments"},
    {OUTPUT, OF_OUTPUT, "output", WRITES, FILE_PATH, "FILE", .letter = 'o',
     .help = "where to write; with -, the report goes to standard error"},
    {VIEW, OF_OUTPUT, "view", SHOW, NAME, .words = "summary|top|tree|folded|stacks|flamegraph|dump",
     .help = "what to show (default: summary)"},
    {VALUE, OF_OUTPUT, "value", SHOW, NAME, "NAME[/UNIT]",
     .help = "the sample type to show (default: the profile's own, or else its last)"},
    {EXACT, OF_OUTPUT, "exact", SHOW,
     .help = "give plain numbers, not units such as 1.50s"},
    {OUTPUT, OF_OUTPUT, "output", SHOW, FILE_PATH, "FILE", .letter = 'o',
     .help = "where to write (default: standard output)"},
    {OUTPUT, OF_OUTPUT, "output", ANONYMIZE, FILE_PATH, "FILE", .letter = 'o',
     .help = "where to write, or - for standard output; never the input"},
    {OUT_DIR, OF_OUTPUT, "out-dir", REWRITES, FOLDER_PATH, "DIR",
     .help = "write each input under DIR, keeping relative paths; one that holds several "
             "profiles may give several files"},
    {IN_PLACE, OF_OUTPUT, "in-place", REPAIR,
     .help = "replace each input that changes"},
    {DRY_RUN, OF_OUTPUT, "dry-run", WRITES,
     .help = "report what would be done, and write nothing"},
    {COMPRESS, OF_OUTPUT, "compress", WRITES, WORD, .words = "gzip|zstd|none", .key = "compress",
     .help = "the output's compression; a pprof takes zstd only if every --target reads that"},
    {FORMAT, OF_OUTPUT, "format", VALIDATES, WORD, .words = "text|json|sarif|junit",
     .help = "how to report; JSON is one object for each input, one a line"},
    {FORMAT, OF_OUTPUT, "format", WRITES | ANONYMIZE, WORD, .words = "text|json",
     .help = "how to report; JSON is one object for each input, one a line"},
    {FORMAT, OF_OUTPUT, "format", DIFF, WORD, .words = "text|json",
     .help = "how to report; JSON is one object on one line"},
    {TOLERANCE, OF_OUTPUT, "tolerance", DIFF, PERCENT, "PERCENT", .key = "tolerance",
     .help = "take two values for equal if they differ by at most this share of the larger "
             "(default: 0)"},
    {FORMAT, OF_OUTPUT, "format", RULES, WORD, .words = "text|json|markdown",
     .help = "JSON is one object for each rule, one a line, and markdown the full reference"},
    {REPORT_FILE, OF_OUTPUT, "output", VALIDATES, FILE_PATH, "FILE", .letter = 'o',
     .help = "write the report to FILE, whole or not at all, and print it as text too"},

    {GAUGES, OF_DELTA, "gauges", DELTA, WORD, .words = "keep|subtract", .key = "gauges",
     .help = "give gauges their later value (the default), or their change"},
    {ON_RESET, OF_DELTA, "on-reset", DELTA, WORD, .words = "fail|after", .key = "on_reset",
     .help = "if the process restarted, fail (the default), or take AFTER as it is"},
    {COUNTER, OF_DELTA, "counter", DELTA, NAME_LIST, "TYPE,...", .key = "counter_types",
     .help = "these sample types only grow while the process lives"},
    {GAUGE, OF_DELTA, "gauge", DELTA, NAME_LIST, "TYPE,...", .key = "gauge_types",
     .help = "these sample types describe one moment"},

    {TARGET, OF_TARGETS, "target", CHECKS, NAME_LIST, "TARGET,...",
     "pprof|pgo|pyroscope|parca|perfetto|otel|profcheck|all", .key = "targets",
     .help = "judge and mend for these consumers: pprof, pgo, pyroscope, parca, perfetto, otel, "
             "profcheck, or all that read the input"},
    {TARGET_LIMIT, OF_TARGETS, "target-limit", CHECKS, LIMIT_LIST, "TARGET.NAME=N",
     .help = "change one of a consumer's limits, as in pyroscope.samples=32000"},
    {NOW, OF_TARGETS, "now", READS | LISTEN, MOMENT, "[TIME]",
     .help = "apply limits on a profile's age, as of this moment or of TIME: seconds since 1970, "
             "or as in 2025-01-31T12:00:00Z"},

    {FAIL_ON, OF_RULES, "fail-on", VALIDATES, WORD, .words = "error|warning|note", .key = "fail_on",
     .help = "the least severity that exits 1 (default: error)"},
    {SELECT, OF_RULES, "select", CHECKS, RULE_LIST, "RULE,...", .key = "select",
     .help = "add notes and fixes that are off by default, by id or family"},
    {IGNORE, OF_RULES, "ignore", CHECKS, RULE_LIST, "RULE,...", .key = "ignore",
     .help = "take rules away, by id or family"},
    {NOTES, OF_RULES, "notes", CHECKS, .key = "notes",
     .help = "report notes too"},
    {NOTES, OF_RULES, "no-notes", CHECKS, NEGATION,
     .help = "take back --notes"},
    {SEVERITY, OF_RULES, "severity", CHECKS, SEVERITY_LIST, "RULE=LEVEL,...", .key = "severities",
     .help = "make the findings of a rule or family an error, a warning or a note"},
    {EXPECT, OF_RULES, "expect", VALIDATES, FILE_PATH, "FILE", .key = "expect",
     .help = "require the sample types, totals, stacks, labels and symbols that FILE describes"},
    {EXPECT, OF_RULES, "no-expect", VALIDATES, NEGATION,
     .help = "take back --expect"},
    {BASELINE, OF_RULES, "baseline", VALIDATES | GATE, FILE_PATH, "FILE", .key = "baseline",
     .help = "count the findings that FILE knows, and report only the others"},
    {BASELINE, OF_RULES, "no-baseline", VALIDATES | GATE, NEGATION,
     .help = "take back --baseline"},
    {WRITE_BASELINE, OF_RULES, "write-baseline", VALIDATES, FILE_PATH, "FILE",
     .help = "record all findings in FILE as known, and exit 0 if each could be"},

    {LOSSY, OF_FIXES, "lossy", MENDS | GATE, .key = "lossy",
     .help = "also apply fixes that drop or change measured data"},
    {LOSSY, OF_FIXES, "no-lossy", MENDS | GATE, NEGATION,
     .help = "take back --lossy"},
    {MAX_LOSS, OF_FIXES, "max-loss", MENDS | GATE, PERCENT, "PERCENT", .key = "max_loss",
     .help = "the share of any column that lossy fixes may touch (default: 10)"},
    {NO_INFER, OF_FIXES, "no-infer", MENDS | GATE, .key = "no_infer",
     .help = "apply no fix that restores a fact from evidence"},
    {NO_INFER, OF_FIXES, "infer", MENDS | GATE, NEGATION,
     .help = "take back --no-infer"},
    {COMPACT, OF_FIXES, "compact", WRITES | GATE, .key = "compact",
     .help = "remove duplicates, unused entries and zero samples"},
    {COMPACT, OF_FIXES, "no-compact", WRITES | GATE, NEGATION,
     .help = "take back --compact"},
    {DROP_TYPE, OF_FIXES, "drop-type", WRITES | GATE, NAME_LIST, "TYPE,...", .key = "drop_types",
     .help = "remove these sample types, each NAME or NAME/UNIT; it needs no --lossy"},
    {KEEP_TYPE, OF_FIXES, "keep-type", WRITES | GATE, NAME_LIST, "TYPE,...", .key = "keep_types",
     .help = "remove all sample types but these"},
    {DROP_LABEL, OF_FIXES, "drop-label", WRITES | GATE, NAME_LIST, "KEY,...", .key = "drop_labels",
     .help = "remove these labels, and merge the samples that become equal; it needs no --lossy"},
    {ANNOTATE, OF_FIXES, "annotate", WRITES | GATE, .key = "annotate",
     .help = "record the fixes in the profile's comments"},
    {ANNOTATE, OF_FIXES, "no-annotate", WRITES | GATE, NEGATION,
     .help = "take back --annotate"},

    {EXCLUDE, OF_INPUT, "exclude", WALKS, GLOB, "GLOB", .key = "exclude",
     .help = "in folders, pass over the files and folders that match"},
    {INPUT_FORMAT, OF_INPUT, "input-format", READS | DIFF, NAME,
     .words = "pprof|otlp|parca|perfetto|legacy|folded", .key = "input_format",
     .help = "the format to read (default: told from the bytes)"},
    {LAYOUT, OF_INPUT, "layout", CHECKS | DIFF, NAME, "1.N", "1.3|1.4|1.5|1.6|1.7|1.8|1.9|1.10",
     .key = "layout",
     .help = "the OTLP layout to read (default: told from the bytes)"},
    {SAMPLE_TYPE, OF_INPUT, "sample-type", READS | DIFF, NAME, "NAME/UNIT",
     .help = "what the values of folded text are (default: samples/count); with commas, one for "
             "each column"},
    {PID, OF_INPUT, "pid", READS | DIFF, COUNT, "PID",
     .help = "of a Perfetto trace, take only this process"},
    {HEAP, OF_INPUT, "heap", READS | DIFF, NAME, "NAME",
     .help = "of a Perfetto trace, take only this heap"},
    {AT, OF_INPUT, "at", READS | DIFF, INTEGER, "NANOSECONDS",
     .help = "of a Perfetto trace, take nothing after this time on its clock (default: all, up "
             "to the last dump)"},
    {REFERENCE, OF_INPUT, "reference", CHECKS | DIFF, FILE_PATH, "FILE", .key = "reference",
     .help = "a healthy profile of the same program, as evidence"},
    {BINARY, OF_INPUT, "binary", VALIDATES | REPAIR, FILE_PATH, "FILE", .key = "binaries",
     .help = "an ELF file, or a folder of them, to check the mappings against; repeatable"},
    {KIND, OF_INPUT, "kind", CHECKS | DIFF, NAME, "KIND",
     "cpu|heap|allocs|mutex|block|goroutine|threadcreate|goroutineleak", .key = "kind",
     .help = "the kind of Go profile: cpu, heap, allocs, mutex, block, goroutine, threadcreate "
             "or goroutineleak"},
    {COUNT_FROM, OF_INPUT, "count-from", CHECKS | DIFF, COUNT, .words = "0|1", .key = "count_from",
     .help = "what the producer calls a table's first entry, where the file fits both"},

    {MAX_SIZE, OF_LIMITS, "max-size", CHECKS | DIFF, SIZE, "SIZE", .key = "max_size",
     .help = "the largest input, unpacked, such as 64M (default: 1G, and in the gate 256M)"},
    {MAX_LAYERS, OF_LIMITS, "max-layers", CHECKS | DIFF, COUNT, "N", .key = "max_layers",
     .help = "the most layers of wrapping (default: 8)"},
    {MAX_NESTING, OF_LIMITS, "max-nesting", CHECKS | DIFF, COUNT, "N", .key = "max_nesting",
     .help = "the deepest nesting of an OTLP value (default: 64)"},
    {MAX_FINDINGS, OF_LIMITS, "max-findings", CHECKS, COUNT, "N", .key = "max_findings",
     .help = "how many places to keep for each rule; the rest are only counted"},
    {MAX_FINDINGS, OF_LIMITS, "max-findings", DIFF, COUNT, "N",
     .help = "how many differences of each kind to list (default: 5, and in JSON 10)"},
    {MAX_BODY, OF_LIMITS, "max-body", GATE, SIZE, "SIZE", .key = "max_body",
     .help = "the largest upload to check, as it is sent (default: 64M)"},
    {MAX_BODY, OF_LIMITS, "max-body", LISTEN, SIZE, "SIZE",
     .help = "the largest upload, as it is sent (default: 64M)"},
    {MAX_BUFFERED, OF_LIMITS, "max-buffered", GATE, SIZE, "SIZE", .key = "max_buffered",
     .help = "the most bytes of uploads to hold at once (default: 256M)"},
    {MAX_CONNECTIONS, OF_LIMITS, "max-connections", GATE, COUNT, "N", .key = "max_connections",
     .help = "the most connections from clients (default: 4096)"},
    {MAX_REQUESTS, OF_LIMITS, "max-requests", GATE, COUNT, "N", .key = "max_requests",
     .help = "the most requests in flight (default: 2048)"},

    {IDLE_TIMEOUT, OF_TIMEOUTS, "idle-timeout", GATE, DURATION, "TIME", .key = "idle_timeout",
     .help = "for a client's connection with no request (default: 120s)"},
    {CLIENT_TIMEOUT, OF_TIMEOUTS, "client-timeout", GATE, DURATION, "TIME", .key = "client_timeout",
     .help = "for a client to send a head, and to send or take the next bytes (default: 30s)"},
    {CLIENT_TIMEOUT, OF_TIMEOUTS, "client-timeout", LISTEN, DURATION, "TIME",
     .help = "for a client to send a head, and to send or take the next bytes (default: 30s)"},
    {CONNECT_TIMEOUT, OF_TIMEOUTS, "connect-timeout", GATE, DURATION, "TIME",
     .key = "connect_timeout",
     .help = "to reach the upstream, TLS included (default: 3s)"},
    {UPSTREAM_TIMEOUT, OF_TIMEOUTS, "upstream-timeout", GATE, DURATION, "TIME",
     .key = "upstream_timeout",
     .help = "for the upstream to answer an upload (default: 25s)"},
    {STREAM_TIMEOUT, OF_TIMEOUTS, "stream-timeout", GATE, DURATION, "TIME", .key = "stream_timeout",
     .help = "for any other request, with no byte in either direction (default: 10m)"},
    {CHECK_TIMEOUT, OF_TIMEOUTS, "check-timeout", GATE, DURATION, "TIME", .key = "check_timeout",
     .help = "for one check (default: 2s)"},
    {DRAIN_TIMEOUT, OF_TIMEOUTS, "drain-timeout", GATE, DURATION, "TIME", .key = "drain_timeout",
     .help = "for what is in flight at SIGTERM (default: 28s)"},
    {DRAIN_TIMEOUT, OF_TIMEOUTS, "drain-timeout", LISTEN, DURATION, "TIME",
     .help = "for the command to end after SIGTERM, and then for what is in flight (default: 5s)"},

    {JOBS, OF_RUN, "jobs", WALKS, COUNT, "N", .key = "jobs", .letter = 'j',
     .help = "work on N files at once (default, or 0: one for each core)"},
    {WORKERS, OF_RUN, "workers", GATE, COUNT, "N", .key = "workers", .letter = 'j',
     .help = "check uploads in N processes (default, or 0: one for each core)"},
    {CONFIG, OF_RUN, "config", CHECKS | DIFF, FILE_PATH, "FILE",
     .help = "read options from FILE, not from the nearest .proflint.json"},
    {CONFIG, OF_RUN, "no-config", CHECKS | DIFF, NEGATION,
     .help = "read no configuration"},
    {COLOR, OF_RUN, "color", ANY_COMMAND, WORD, .words = "auto|always|never",
     .help = "auto colours a terminal, unless NO_COLOR is set"},
    {HELP, OF_RUN, "help", ANY_COMMAND, .letter = 'h',
     .help = "print help"},
    {VERSION, OF_RUN, "version", ANY_COMMAND, .letter = 'V',
     .help = "print the version"},
    {0},
};
/* clang-format on */

const option *row_of(option_id id)
{
    const option *row = options;
    while (row->id != id)
        row++;
    return row;
}
