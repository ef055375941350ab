#include "help.h"

static const char overview[] =
    "proflint validates, repairs and converts performance profiles: pprof and OTLP.\n"
    "\n"
    "Usage:\n"
    "  proflint validate PATH...    name every fault and its place\n"
    "  proflint repair IN -o OUT    rewrite a profile so that it conforms\n"
    "  proflint convert IN --to FORMAT -o OUT\n"
    "                               write it as pprof, otlp or otlp-json\n"
    "  proflint rules               list the rules\n"
    "  proflint explain RULE        say what a rule finds, who minds, and its fix\n"
    "  proflint COMMAND --help      list a command's options\n"
    "  proflint --version\n"
    "\n"
    "Examples:\n"
    "  proflint validate cpu.pb.gz\n"
    "  proflint validate profiles/ --fail-on warning --format json\n"
    "  proflint repair mutex.pb.gz -o fixed.pb.gz\n"
    "  proflint convert cpu.pb.gz --to otlp -o cpu.otlp\n"
    "  proflint explain strings/lost\n"
    "\n"
    "Exit codes: 0 success; 1 the input has faults; 2 wrong usage, or a file that\n"
    "cannot be read or written.\n";

static const char validate_usage[] =
    "Usage: proflint validate PATH... [OPTION...]\n"
    "\n"
    "Checks profiles. A PATH is a file, a folder, or - for standard input.\n"
    "\n"
    "  --fail-on error|warning|note  the least severity that exits 1 (default: error)\n";

static const char validate_examples[] =
    "Examples:\n"
    "  proflint validate cpu.pb.gz\n"
    "  proflint validate profiles/ --fail-on warning --ignore mapping\n"
    "  curl -s localhost:6060/debug/pprof/heap | proflint validate - --notes\n"
    "\n"
    "Exit codes: 0 nothing at or above --fail-on; 1 such a finding; 2 wrong usage, or\n"
    "a file that cannot be read.\n";

static const char repair_usage[] =
    "Usage: proflint repair IN -o OUT [OPTION...]\n"
    "       proflint repair PATH... (--in-place | --out-dir DIR | --dry-run) [OPTION...]\n"
    "\n"
    "Fixes errors and warnings, checks the result, and writes it only if it conforms.\n"
    "A profile with nothing to fix comes out byte for byte.\n"
    "\n"
    "  -o, --output FILE       where to write; with -, the report goes to standard error\n"
    "  --in-place              replace each input that changes\n"
    "  --out-dir DIR           write each input under DIR, keeping relative paths\n"
    "  --dry-run               report what would be done, and write nothing\n";

static const char convert_usage[] =
    "Usage: proflint convert IN --to pprof|otlp|otlp-json (-o OUT | --out-dir DIR)\n"
    "\n"
    "Mends errors, converts, checks the result, and lists what it could not hold.\n"
    "\n"
    "  --to FORMAT             pprof is written in gzip, and OTLP plain\n"
    "  --to-layout 1.N         the OTLP layout to write, from 1.7 (default: the newest)\n"
    "  -o, --output FILE       where to write; with -, the report goes to standard error\n"
    "  --out-dir DIR           write under DIR; to pprof, one file for each profile\n"
    "  --value NAME[/UNIT]     to pprof, merge all profiles of this sample type\n"
    "  --dry-run               report what would be done, and write nothing\n";

static const char convert_examples[] =
    "Examples:\n"
    "  proflint convert cpu.pb.gz --to otlp -o cpu.otlp\n"
    "  proflint convert old.otlp --to otlp --to-layout 1.10 -o new.otlp\n"
    "  proflint convert collector.jsonl --to pprof --value samples -o all.pb.gz\n"
    "\n"
    "Exit codes: as for repair.\n";

static const char writing_options[] =
    "\n"
    "  --lossy                 also apply fixes that drop or change measured data\n"
    "  --max-loss PERCENT      the share of any column that they may touch (default: 10)\n"
    "  --no-infer              apply no fix that restores a fact from evidence\n"
    "  --compact               remove duplicates, unused entries and zero samples\n"
    "  --compress gzip|zstd|none\n"
    "                          the output's compression; zstd is for OTLP only\n";

static const char repair_examples[] =
    "Examples:\n"
    "  proflint repair mutex.pb.gz -o fixed.pb.gz\n"
    "  proflint repair delta.pb.gz -o fixed.pb.gz --reference healthy.pb.gz\n"
    "  proflint repair cpu.pb.gz -o fixed.pb.gz --lossy --max-loss 1\n"
    "  proflint repair profiles/ --out-dir fixed/ --compact\n"
    "\n"
    "Exit codes: 0 the output conforms; 1 the input's faults prevent that, and nothing\n"
    "was written; 2 wrong usage, or a file that cannot be read or written.\n";

static const char shared_options[] =
    "\n"
    "  --select RULE,...       add notes and fixes that are off by default\n"
    "  --ignore RULE,...       take rules away; both take ids or whole families\n"
    "  --notes                 report notes too\n"
    "\n"
    "  --input-format pprof|otlp\n"
    "  --layout 1.N            the OTLP layout; both are otherwise told from the bytes\n"
    "  --reference FILE        a healthy profile of the same program, as evidence\n"
    "  --kind KIND             the kind of Go profile: cpu, heap, allocs, mutex, block,\n"
    "                          goroutine, threadcreate or goroutineleak\n"
    "  --count-from 0|1        what the producer calls a table's first entry, where\n"
    "                          the file fits both\n"
    "\n"
    "  --format text|json      JSON is one object for each input, one a line\n"
    "  --color auto|always|never\n"
    "  --max-size SIZE         the largest input, unpacked, such as 64M (default: 1G)\n"
    "\n";

static const char rules_help[] =
    "Usage: proflint rules [--format text|json|markdown]\n"
    "\n"
    "Lists the rules. JSON gives one object for each rule, one a line, and markdown\n"
    "the full reference.\n"
    "\n"
    "Example:\n"
    "  proflint rules | grep mapping/\n";

static const char explain_help[] = "Usage: proflint explain RULE\n"
                                   "\n"
                                   "Says what a rule finds, who minds, and what its fix does.\n"
                                   "\n"
                                   "Example:\n"
                                   "  proflint explain index/zero-id\n";

void print_help(FILE *stream, command which)
{
    if (which == VALIDATE)
        (void)fprintf(stream, "%s%s%s", validate_usage, shared_options, validate_examples);
    else if (which == REPAIR)
        (void)fprintf(stream, "%s%s%s%s", repair_usage, writing_options, shared_options,
                      repair_examples);
    else if (which == CONVERT)
        (void)fprintf(stream, "%s%s%s%s", convert_usage, writing_options, shared_options,
                      convert_examples);
    else
        (void)fputs(which == RULES     ? rules_help
                    : which == EXPLAIN ? explain_help
                                       : overview,
                    stream);
}
