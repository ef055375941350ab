#include "vocabulary.h"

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
        .summary = "write a profile as pprof, OTLP or a Chrome trace",
        .usage = "convert IN --to FORMAT -o OUT [OPTION...]\n"
                 "convert PATH... --to FORMAT (--out-dir DIR | --dry-run)\n",
        .description = "Mends errors, converts, checks the result, and lists what it could not "
                       "hold.",
        .examples = "proflint convert cpu.pb.gz --to otlp -o cpu.otlp\n"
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
    [OF_OUTPUT] = "Output", [OF_DELTA] = "Subtracting", [OF_TARGETS] = "Targets",
    [OF_RULES] = "Rules",   [OF_FIXES] = "Fixes",       [OF_INPUT] = "Input",
    [OF_LIMITS] = "Limits", [OF_RUN] = "General",
};

enum {
    REWRITES = REPAIR | CONVERT,
    WRITES = REWRITES | DELTA,
    MENDS = WRITES | SHOW,
    WALKS = VALIDATE | REWRITES,
    READS = WALKS | DELTA | SHOW,
};

/* clang-format off */
const option options[] = {
    {TO, OF_OUTPUT, "to", CONVERT, NAME, .words = "pprof|otlp|otlp-json|chrome-json",
     .help = "the format to write; pprof is written in gzip, and OTLP plain"},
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
    {OUT_DIR, OF_OUTPUT, "out-dir", REWRITES, FOLDER_PATH, "DIR",
     .help = "write each input under DIR, keeping relative paths; one that holds several "
             "profiles may give several files"},
    {IN_PLACE, OF_OUTPUT, "in-place", REPAIR,
     .help = "replace each input that changes"},
    {DRY_RUN, OF_OUTPUT, "dry-run", WRITES,
     .help = "report what would be done, and write nothing"},
    {COMPRESS, OF_OUTPUT, "compress", WRITES, WORD, .words = "gzip|zstd|none", .key = "compress",
     .help = "the output's compression; a pprof takes zstd only if every --target reads that"},
    {FORMAT, OF_OUTPUT, "format", VALIDATE, WORD, .words = "text|json|sarif|junit",
     .help = "how to report; JSON is one object for each input, one a line"},
    {FORMAT, OF_OUTPUT, "format", WRITES, WORD, .words = "text|json",
     .help = "how to report; JSON is one object for each input, one a line"},
    {FORMAT, OF_OUTPUT, "format", RULES, WORD, .words = "text|json|markdown",
     .help = "JSON is one object for each rule, one a line, and markdown the full reference"},
    {REPORT_FILE, OF_OUTPUT, "output", VALIDATE, FILE_PATH, "FILE", .letter = 'o',
     .help = "write the report to FILE, whole or not at all, and print it as text too"},

    {GAUGES, OF_DELTA, "gauges", DELTA, WORD, .words = "keep|subtract", .key = "gauges",
     .help = "give gauges their later value (the default), or their change"},
    {ON_RESET, OF_DELTA, "on-reset", DELTA, WORD, .words = "fail|after", .key = "on_reset",
     .help = "if the process restarted, fail (the default), or take AFTER as it is"},
    {COUNTER, OF_DELTA, "counter", DELTA, NAME_LIST, "TYPE,...", .key = "counter_types",
     .help = "these sample types only grow while the process lives"},
    {GAUGE, OF_DELTA, "gauge", DELTA, NAME_LIST, "TYPE,...", .key = "gauge_types",
     .help = "these sample types describe one moment"},

    {TARGET, OF_TARGETS, "target", READS, NAME_LIST, "TARGET,...",
     "pprof|pgo|pyroscope|parca|perfetto|otel|profcheck|all", .key = "targets",
     .help = "judge and mend for these consumers: pprof, pgo, pyroscope, parca, perfetto, otel, "
             "profcheck, or all that read the input"},
    {TARGET_LIMIT, OF_TARGETS, "target-limit", READS, LIMIT_LIST, "TARGET.NAME=N",
     .help = "change one of a consumer's limits, as in pyroscope.samples=32000"},
    {NOW, OF_TARGETS, "now", READS, MOMENT, "[TIME]",
     .help = "apply limits on a profile's age, as of this moment or of TIME: seconds since 1970, "
             "or as in 2025-01-31T12:00:00Z"},

    {FAIL_ON, OF_RULES, "fail-on", VALIDATE, WORD, .words = "error|warning|note", .key = "fail_on",
     .help = "the least severity that exits 1 (default: error)"},
    {SELECT, OF_RULES, "select", READS, RULE_LIST, "RULE,...", .key = "select",
     .help = "add notes and fixes that are off by default, by id or family"},
    {IGNORE, OF_RULES, "ignore", READS, RULE_LIST, "RULE,...", .key = "ignore",
     .help = "take rules away, by id or family"},
    {NOTES, OF_RULES, "notes", READS, .key = "notes",
     .help = "report notes too"},
    {NOTES, OF_RULES, "no-notes", READS, NEGATION,
     .help = "take back --notes"},
    {SEVERITY, OF_RULES, "severity", READS, SEVERITY_LIST, "RULE=LEVEL,...", .key = "severities",
     .help = "make the findings of a rule or family an error, a warning or a note"},
    {BASELINE, OF_RULES, "baseline", VALIDATE, FILE_PATH, "FILE", .key = "baseline",
     .help = "count the findings that FILE knows, and report only the others"},
    {BASELINE, OF_RULES, "no-baseline", VALIDATE, NEGATION,
     .help = "take back --baseline"},
    {WRITE_BASELINE, OF_RULES, "write-baseline", VALIDATE, FILE_PATH, "FILE",
     .help = "record all findings in FILE as known, and exit 0 if each could be"},

    {LOSSY, OF_FIXES, "lossy", MENDS, .key = "lossy",
     .help = "also apply fixes that drop or change measured data"},
    {LOSSY, OF_FIXES, "no-lossy", MENDS, NEGATION,
     .help = "take back --lossy"},
    {MAX_LOSS, OF_FIXES, "max-loss", MENDS, PERCENT, "PERCENT", .key = "max_loss",
     .help = "the share of any column that lossy fixes may touch (default: 10)"},
    {NO_INFER, OF_FIXES, "no-infer", MENDS, .key = "no_infer",
     .help = "apply no fix that restores a fact from evidence"},
    {NO_INFER, OF_FIXES, "infer", MENDS, NEGATION,
     .help = "take back --no-infer"},
    {COMPACT, OF_FIXES, "compact", WRITES, .key = "compact",
     .help = "remove duplicates, unused entries and zero samples"},
    {COMPACT, OF_FIXES, "no-compact", WRITES, NEGATION,
     .help = "take back --compact"},
    {DROP_TYPE, OF_FIXES, "drop-type", WRITES, NAME_LIST, "TYPE,...", .key = "drop_types",
     .help = "remove these sample types, each NAME or NAME/UNIT; it needs no --lossy"},
    {KEEP_TYPE, OF_FIXES, "keep-type", WRITES, NAME_LIST, "TYPE,...", .key = "keep_types",
     .help = "remove all sample types but these"},

    {EXCLUDE, OF_INPUT, "exclude", WALKS, GLOB, "GLOB", .key = "exclude",
     .help = "in folders, pass over the files and folders that match"},
    {INPUT_FORMAT, OF_INPUT, "input-format", READS, NAME, .words = "pprof|otlp|parca|perfetto|legacy",
     .key = "input_format",
     .help = "the format to read (default: told from the bytes)"},
    {LAYOUT, OF_INPUT, "layout", READS, NAME, "1.N", "1.3|1.4|1.5|1.6|1.7|1.8|1.9|1.10",
     .key = "layout",
     .help = "the OTLP layout to read (default: told from the bytes)"},
    {PID, OF_INPUT, "pid", READS, COUNT, "PID",
     .help = "of a Perfetto trace, take only this process"},
    {HEAP, OF_INPUT, "heap", READS, NAME, "NAME",
     .help = "of a Perfetto trace, take only this heap"},
    {AT, OF_INPUT, "at", READS, INTEGER, "NANOSECONDS",
     .help = "of a Perfetto trace, take nothing after this time on its clock (default: all, up "
             "to the last dump)"},
    {REFERENCE, OF_INPUT, "reference", READS, FILE_PATH, "FILE", .key = "reference",
     .help = "a healthy profile of the same program, as evidence"},
    {KIND, OF_INPUT, "kind", READS, NAME, "KIND",
     "cpu|heap|allocs|mutex|block|goroutine|threadcreate|goroutineleak", .key = "kind",
     .help = "the kind of Go profile: cpu, heap, allocs, mutex, block, goroutine, threadcreate "
             "or goroutineleak"},
    {COUNT_FROM, OF_INPUT, "count-from", READS, COUNT, .words = "0|1", .key = "count_from",
     .help = "what the producer calls a table's first entry, where the file fits both"},

    {MAX_SIZE, OF_LIMITS, "max-size", READS, SIZE, "SIZE", .key = "max_size",
     .help = "the largest input, unpacked, such as 64M (default: 1G)"},
    {MAX_LAYERS, OF_LIMITS, "max-layers", READS, COUNT, "N", .key = "max_layers",
     .help = "the most layers of wrapping (default: 8)"},
    {MAX_NESTING, OF_LIMITS, "max-nesting", READS, COUNT, "N", .key = "max_nesting",
     .help = "the deepest nesting of an OTLP value (default: 64)"},
    {MAX_FINDINGS, OF_LIMITS, "max-findings", READS, COUNT, "N", .key = "max_findings",
     .help = "how many places to keep for each rule; the rest are only counted"},

    {JOBS, OF_RUN, "jobs", WALKS, COUNT, "N", .key = "jobs", .letter = 'j',
     .help = "work on N files at once (default, or 0: one for each core)"},
    {CONFIG, OF_RUN, "config", READS, FILE_PATH, "FILE",
     .help = "read options from FILE, not from the nearest .proflint.json"},
    {CONFIG, OF_RUN, "no-config", READS, NEGATION,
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
