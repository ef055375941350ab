/* proflint: validate and repair performance profiles.
 *
 *     proflint_report *report = proflint_report_new();
 *     if (report && proflint_repair(report, NULL, data, size) == PROFLINT_OK) {
 *         const proflint_finding *finding;
 *         for (size_t i = 0; (finding = proflint_report_finding(report, i)); i++)
 *             printf("%s: %s\n", finding->rule, finding->message);
 *         if (proflint_report_ok(report)) {
 *             size_t output_size;
 *             const void *output = proflint_report_output(report, &output_size);
 *             upload(output, output_size);
 *         }
 *     }
 *     proflint_report_free(report);
 *
 * Failure. A faulty profile is a result, not a failure: the call returns PROFLINT_OK and the
 * report lists findings. No input makes the library crash, print or exit. A call that ran out of
 * memory leaks nothing, and may be repeated on the same objects, except on a log.
 *
 * Threads. There is no global state. A report belongs to one thread at a time. Options may be
 * shared by any number of threads while none changes them.
 *
 * Ownership. Whatever a report or options object returns belongs to that object, and is valid until
 * the object's next run or its release. Input is borrowed only for the call, with the one exception
 * stated at proflint_report_output().
 *
 * Text. Every string that the library returns is NUL-terminated UTF-8. Where it quotes a profile,
 * control characters and invalid bytes are escaped, so it is safe to print.
 *
 * Compatibility. Enumerators keep their values. The library allocates every struct declared here
 * and later releases may append members, so use them only through the pointers you are given.
 */
#ifndef PROFLINT_H
#define PROFLINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define PROFLINT_API __attribute__((visibility("default")))
#else
#define PROFLINT_API
#endif

#define PROFLINT_VERSION "0.1.0"

/* The version of the library that is linked in. */
PROFLINT_API const char *proflint_version(void);

/* The decoder that a new report would use: "avx2" or "portable". Setting the environment variable
 * PROFLINT_PORTABLE to anything but "" or "0" forces the latter. Results are the same with both. */
PROFLINT_API const char *proflint_code_path(void);

typedef enum proflint_status {
    PROFLINT_OK = 0,
    PROFLINT_NO_MEMORY = 1,
    PROFLINT_BAD_ARGUMENT = 2,
    PROFLINT_READ_FAILED = 3, /* a stream's function said so */
    PROFLINT_WRITE_FAILED = 4,
} proflint_status;

PROFLINT_API const char *proflint_status_text(proflint_status status);

typedef enum proflint_severity {
    PROFLINT_NOTE = 0,    /* legal, but wasteful or unusual */
    PROFLINT_WARNING = 1, /* accepted, but shows wrong data or loses some */
    PROFLINT_ERROR = 2,   /* breaks the format, or its reference reader refuses it */
} proflint_severity;

/* Who demands what a rule checks. */
typedef enum proflint_origin {
    PROFLINT_SPEC = 0,
    PROFLINT_CONSUMER = 1,
    PROFLINT_HEURISTIC = 2,
} proflint_origin;

typedef enum proflint_fix_class {
    PROFLINT_FIX_NONE = 0,
    PROFLINT_FIX_SAFE = 1,     /* nothing that a reader could see is lost or invented */
    PROFLINT_FIX_INFERRED = 2, /* restores a fact from evidence that admits one answer */
    PROFLINT_FIX_LOSSY = 3,    /* drops or changes measured data */
} proflint_fix_class;

/* What a consumer does with a profile. */
typedef enum proflint_verdict {
    PROFLINT_VERDICT_ACCEPTED = 0,
    PROFLINT_VERDICT_LOSSY = 1, /* accepted, with values or frames dropped or wrong */
    PROFLINT_VERDICT_REJECTED = 2,
} proflint_verdict;

/* ---- Options -------------------------------------------------------------------------------- */

typedef struct proflint_options proflint_options;

/* Default options, or NULL if memory ran out. A setter that returns PROFLINT_BAD_ARGUMENT leaves
 * the options as they were, and proflint_options_error() says why. */
PROFLINT_API proflint_options *proflint_options_new(void);
PROFLINT_API void proflint_options_free(proflint_options *options);
PROFLINT_API const char *proflint_options_error(const proflint_options *options);

/* Switches, all off by default. */
typedef enum proflint_switch {
    PROFLINT_NOTES = 0,    /* report notes too */
    PROFLINT_LOSSY = 1,    /* repair applies lossy fixes, up to the maximum loss */
    PROFLINT_NO_INFER = 2, /* repair applies no inferred fix */
    PROFLINT_COMPACT = 3,  /* repair removes waste: duplicates, unused entries, zero samples */
    /* A streamed job may write several named outputs: a conversion to pprof one for each profile,
     * and a repair one for each of concatenated profiles that cannot be merged. */
    PROFLINT_SPLIT = 4,
    PROFLINT_KEEP_SUBJECTS = 5,   /* validation keeps what proflint_baseline_add() needs */
    PROFLINT_SUBTRACT_GAUGES = 6, /* a delta subtracts gauges too */
    PROFLINT_TAKE_RESET = 7,      /* after a restart, a delta is the later snapshot as it is */
    PROFLINT_STRIP_ARGS = 8, /* Chrome's trace events have "__stripped__" for their arguments */
    PROFLINT_EXACT = 9,      /* the views for people give plain numbers, not units such as 1.50s */
    /* A repair mends only errors, what makes a chosen target lose data, and the wrapping. Where an
     * error would remain it tries the warnings' fixes too, unless it reads a stream. */
    PROFLINT_LEAVE_WARNINGS = 10,
    /* Where the input is one OTLP payload, the report tells which profiles a finding concerns, and
     * the service of each. That costs one more walk over the payload for each finding. */
    PROFLINT_TRACE_PROFILES = 11,
    PROFLINT_ANNOTATE = 12, /* a repair records its fixes in the profile's comments */
} proflint_switch;

PROFLINT_API proflint_status proflint_options_set_switch(proflint_options *options,
                                                         proflint_switch which, bool on);

/* `rules` is a comma-separated list of rule ids and families. Selecting adds the notes and fixes
 * that are off by default; ignoring takes rules and their fixes away. Calls add up. An id outranks
 * its family, and otherwise ignoring outranks selecting. Repair never writes a file that its
 * reference reader refuses, so a fault of that kind stops it even when ignored. */
PROFLINT_API proflint_status proflint_options_select(proflint_options *options, const char *rules);
PROFLINT_API proflint_status proflint_options_ignore(proflint_options *options, const char *rules);

/* Adds consumers to judge the input for, and to make an output acceptable to. `targets` is a
 * comma-separated list of "pprof", "pgo", "pyroscope", "parca", "perfetto", "otel" and "profcheck",
 * or "all" for those that read the input. A conversion judges its output. */
PROFLINT_API proflint_status proflint_options_add_targets(proflint_options *options,
                                                          const char *targets);

/* Changes one of a consumer's limits from its default. `name` is such as "pyroscope.samples". */
PROFLINT_API proflint_status proflint_options_set_target_limit(proflint_options *options,
                                                               const char *name, uint64_t value);

/* The time of the upload, in nanoseconds since 1970. Limits on a profile's age apply only once it
 * is set; 0 takes it away. */
PROFLINT_API proflint_status proflint_options_set_now(proflint_options *options, int64_t now);

/* Gives every finding of these rules and families `severity`. An id outranks its family. What the
 * reference reader refuses stops a repair whatever its severity. */
PROFLINT_API proflint_status proflint_options_set_severity(proflint_options *options,
                                                           const char *rules,
                                                           proflint_severity severity);

/* The least severity that fails validation; PROFLINT_ERROR by default. PROFLINT_NOTE turns notes
 * on. Repair does not consult it. */
PROFLINT_API proflint_status proflint_options_set_fail_on(proflint_options *options,
                                                          proflint_severity severity);

/* The share of any value column, from 0 to 100 percent, that lossy fixes may touch; 10 by
 * default. */
PROFLINT_API proflint_status proflint_options_set_max_loss(proflint_options *options,
                                                           double percent);

/* The kind of Go profile that the input is, for restoring lost sample types: "cpu", "heap",
 * "allocs", "mutex", "block", "goroutine", "threadcreate" or "goroutineleak". */
PROFLINT_API proflint_status proflint_options_set_kind(proflint_options *options, const char *kind);

/* A healthy profile of the same program, as evidence for inferred fixes. The bytes are copied. */
PROFLINT_API proflint_status proflint_options_set_reference(proflint_options *options,
                                                            const void *data, size_t size);

/* What validation expects of a profile: the text of a file as docs/checks/expectations.md describes
 * it. It is copied, and replaces any earlier one. A miss is a finding of the family `expect`. */
PROFLINT_API proflint_status proflint_options_set_expectations(proflint_options *options,
                                                               const void *data, size_t size);

/* An ELF file to check mappings against. `path` is where it is, for matching and for messages. What
 * is needed of the bytes is copied, and calls add up. Without libelf it is a bad argument.
 * A path that ends in a slash, with no bytes, names a folder whose files count as matched together.
 */
PROFLINT_API proflint_status proflint_options_add_binary(proflint_options *options,
                                                         const char *path, const void *data,
                                                         size_t size);

/* Another path of the file that was last given to that function, such as a link's target. */
PROFLINT_API proflint_status proflint_options_add_binary_name(proflint_options *options,
                                                              const char *path);

/* A repair removes the label of this key, and merges the samples that become equal. That needs no
 * PROFLINT_LOSSY. The key is copied, and calls add up. */
PROFLINT_API proflint_status proflint_options_drop_label(proflint_options *options,
                                                         const char *key);

/* By how many percent values may differ and still be equal to proflint_diff(); 0 by default. */
PROFLINT_API proflint_status proflint_options_set_tolerance(proflint_options *options,
                                                            double percent);

/* Whether references that go by position call a table's first row 0 or 1. It is consulted only
 * where the file itself fits both. */
PROFLINT_API proflint_status proflint_options_set_count_from(proflint_options *options,
                                                             unsigned first);

/* The OTLP layout to read the input in, "1.3" to "1.10", or the release "1.11". By default it is
 * recognised from the bytes. */
PROFLINT_API proflint_status proflint_options_set_layout(proflint_options *options,
                                                         const char *layout);

/* The format to read the input as: "pprof", "otlp", "parca", "perfetto", "legacy" or "folded". By
 * default it is recognised from the bytes, which folded text never is. */
PROFLINT_API proflint_status proflint_options_set_input_format(proflint_options *options,
                                                               const char *format);

/* What the values of folded text are, as "name/unit", with commas between columns; by default
 * "samples/count". It is copied. */
PROFLINT_API proflint_status proflint_options_set_sample_type(proflint_options *options,
                                                              const char *type);

/* The part of a Perfetto trace to take: one process, one heap, and nothing after a time, in
 * nanoseconds on the trace's clock. By default it is the last dump of every process. */
PROFLINT_API proflint_status proflint_options_set_pid(proflint_options *options, uint64_t pid);
PROFLINT_API proflint_status proflint_options_set_heap(proflint_options *options, const char *heap);
PROFLINT_API proflint_status proflint_options_set_dump_time(proflint_options *options,
                                                            int64_t time);

/* What proflint_convert() writes: "pprof", the default, "otlp", "otlp-json", "json" or
 * "chrome-json". */
PROFLINT_API proflint_status proflint_options_set_output_format(proflint_options *options,
                                                                const char *format);

/* The OTLP layout that proflint_convert() writes, from "1.7"; by default the newest. */
PROFLINT_API proflint_status proflint_options_set_output_layout(proflint_options *options,
                                                                const char *layout);

/* The one sample type, as "name" or "name/unit", that a conversion from OTLP to pprof takes. Its
 * profiles are merged, and their resources' attributes become labels. It is also the type that a
 * view shows. The text is copied. */
PROFLINT_API proflint_status proflint_options_set_value(proflint_options *options,
                                                        const char *type);

/* What to do with the sample types that are named. */
typedef enum proflint_type_role {
    /* A repair, conversion or delta removes them before it judges any value. That needs no
     * PROFLINT_LOSSY, and does not count against the maximum loss. */
    PROFLINT_DROP_TYPES = 0,
    PROFLINT_KEEP_TYPES = 1,    /* the same for all others */
    PROFLINT_COUNTER_TYPES = 2, /* to a delta they only grow, whatever their names suggest */
    PROFLINT_GAUGE_TYPES = 3,   /* to a delta they describe one moment */
} proflint_type_role;

/* `types` is a comma-separated list of "name" or "name/unit". It is copied, and calls add up. No
 * name can be both dropped and kept, or both a counter and a gauge. */
PROFLINT_API proflint_status proflint_options_add_types(proflint_options *options,
                                                        proflint_type_role role, const char *types);

typedef enum proflint_compression {
    PROFLINT_COMPRESS_KEEP = 0, /* as the input, unless that is the fault; the default */
    PROFLINT_COMPRESS_NONE = 1,
    PROFLINT_COMPRESS_GZIP = 2,
    PROFLINT_COMPRESS_ZSTD = 3, /* for a pprof, only if there are targets and all read that */
} proflint_compression;

PROFLINT_API proflint_status proflint_options_set_compression(proflint_options *options,
                                                              proflint_compression compression);

#define PROFLINT_DEFAULT_MAX_SIZE ((size_t)1 << 30)

/* The largest input, before and after unwrapping, in bytes. A run's working memory is limited to
 * eight times this plus 64 MiB. Past either limit the finding is input/limit. */
PROFLINT_API proflint_status proflint_options_set_max_size(proflint_options *options, size_t bytes);

/* The other limits. Past the first two the finding is input/limit. */
typedef enum proflint_limit {
    PROFLINT_MAX_LAYERS = 0,  /* of wrapping: 8 by default, and at most 32 */
    PROFLINT_MAX_NESTING = 1, /* of an OTLP value: 64 by default, and at most 256 */
    /* Occurrences of a rule whose places are kept; the rest are only counted. By default a report
     * keeps the first of each finding, and a dump 1,000. */
    PROFLINT_MAX_FINDINGS = 2,
} proflint_limit;

PROFLINT_API proflint_status proflint_options_set_limit(proflint_options *options,
                                                        proflint_limit which, size_t value);

/* What PROFLINT_SHOW writes: "summary", the default, "top", "tree", "folded", "stacks",
 * "flamegraph" or "dump". */
PROFLINT_API proflint_status proflint_options_set_view(proflint_options *options, const char *view);

/* Findings that are known, each by its rule and by what it concerns. */
typedef struct proflint_baseline proflint_baseline;

/* Validation counts what `baseline` knows, and does not report it. The baseline is borrowed, and
 * must stay unchanged while the options are in use. NULL takes it away. */
PROFLINT_API proflint_status proflint_options_set_baseline(proflint_options *options,
                                                           const proflint_baseline *baseline);

/* ---- Running -------------------------------------------------------------------------------- */

/* The result of one run, and the memory that runs work in. Reuse a report for many inputs: a run
 * replaces the previous result and recycles its memory. */
typedef struct proflint_report proflint_report;

/* NULL if memory ran out. */
PROFLINT_API proflint_report *proflint_report_new(void);
PROFLINT_API void proflint_report_free(proflint_report *report);

/* Checks one input: of any format, in any of its forms and wrappings. `options` may be
 * NULL for the defaults. `data` must not point into memory that `report` owns. Unless the status is
 * PROFLINT_OK, the report is empty and not ok. */
PROFLINT_API proflint_status proflint_validate(proflint_report *report,
                                               const proflint_options *options, const void *data,
                                               size_t size);

/* As proflint_validate(), and rewrites the profile so that it conforms. The output is decoded and
 * checked again, and its totals are compared with the input's. If an error remains there is no
 * output, and the report is not ok. The repair of a Perfetto trace or a legacy profile is a pprof.
 */
PROFLINT_API proflint_status proflint_repair(proflint_report *report,
                                             const proflint_options *options, const void *data,
                                             size_t size);

/* As proflint_repair(), but it mends only errors, and writes the output format and layout of the
 * options. What those cannot hold is listed by proflint_report_omission(). A pprof is written in
 * gzip and OTLP plain, unless the options say otherwise. */
PROFLINT_API proflint_status proflint_convert(proflint_report *report,
                                              const proflint_options *options, const void *data,
                                              size_t size);

/* The change from one snapshot of a process to a later one, both pprof or both OTLP of one layout.
 * Counters are subtracted, and gauges keep their later value. Each input is mended first, and the
 * result is checked and reported as a repair's is. It has the form, types, period, mappings and
 * time of `after`, and the time since `before` as its duration. */
PROFLINT_API proflint_status proflint_delta(proflint_report *report,
                                            const proflint_options *options, const void *before,
                                            size_t before_size, const void *after,
                                            size_t after_size);

/* Compares two profiles of any format by meaning. The report is ok if they are equal, and has a
 * refusal if one cannot be read. */
PROFLINT_API proflint_status proflint_diff(proflint_report *report, const proflint_options *options,
                                           const void *a, size_t a_size, const void *b,
                                           size_t b_size);

/* Replaces names, paths and label values, and keeps structure and faults. The report is ok if there
 * is an output. */
PROFLINT_API proflint_status proflint_anonymize(proflint_report *report,
                                                const proflint_options *options, const void *data,
                                                size_t size);

typedef enum proflint_job {
    PROFLINT_VALIDATE = 0,
    PROFLINT_REPAIR = 1,
    PROFLINT_CONVERT = 2,
    /* Writes a view as text, and what it writes is final. Every view but the dump first mends the
     * input in memory, as a repair for no target would: the report has those fixes and the other
     * findings, all placed in the input. If an error remains it is not ok, and only a summary is
     * written. A dump can always be made, and its report is that of a validation, but ok. */
    PROFLINT_SHOW = 3,
    PROFLINT_DELTA = 4, /* has two inputs, so only proflint_delta() does it */
    PROFLINT_DIFF = 5,  /* the same, with proflint_diff() */
    PROFLINT_ANONYMIZE = 6,
} proflint_job;

/* Stores up to `size` bytes and returns how many: 0 at the end, or -1 on failure. */
typedef ptrdiff_t proflint_read_function(void *context, void *buffer, size_t size);

/* Takes the next bytes of the output, and returns whether it could. `name` is NULL, except with
 * PROFLINT_SPLIT: then each call is a whole output, and `name` is of letters, digits, - and _. */
typedef bool proflint_write_function(void *context, const char *name, const void *data,
                                     size_t size);

/* Does a job from a stream, so that an input of many records takes only the memory of its largest.
 * `size_hint` is the input's size if that is known, or 0. Validation needs no `write`.
 *
 * What is written is provisional, since a later record may be beyond repair: keep it only if the
 * report is then ok and changed. If it is ok and not changed, the input itself is the output.
 * proflint_report_output() gives nothing. */
PROFLINT_API proflint_status proflint_run_stream(proflint_report *report,
                                                 const proflint_options *options, proflint_job job,
                                                 proflint_read_function *read,
                                                 proflint_write_function *write, void *context,
                                                 size_t size_hint);

/* ---- Results -------------------------------------------------------------------------------- */

/* After validation: no finding reaches the failing severity. After repair: there is an output. */
PROFLINT_API bool proflint_report_ok(const proflint_report *report);

/* "pprof", "otlp", "parca", "perfetto", "legacy" or "folded"; or "unknown" for bytes that are no
 * profile or could not be unwrapped. */
PROFLINT_API const char *proflint_report_format(const proflint_report *report);

/* The OTLP layout that the input was read in, such as "1.10", or else NULL. With several records it
 * is the first one's. `is_guess`, unless NULL, tells whether another might have been meant. */
PROFLINT_API const char *proflint_report_layout(const proflint_report *report, bool *is_guess);

/* How many OTLP records, profiles and samples the input held. */
PROFLINT_API uint64_t proflint_report_record_count(const proflint_report *report);
PROFLINT_API uint64_t proflint_report_profile_count(const proflint_report *report);
PROFLINT_API uint64_t proflint_report_sample_count(const proflint_report *report);

/* With PROFLINT_TRACE_PROFILES, the service.name of a profile's resource, or "" if it has none.
 * NULL past the last profile, and where none is traced. */
PROFLINT_API const char *proflint_report_service(const proflint_report *report, size_t profile);

/* The layers around the input, outermost first, such as "gzip"; NULL past the last. */
PROFLINT_API const char *proflint_report_wrapping(const proflint_report *report, size_t index);

/* A line of context for a finding, such as "stack" and "main.encode < main.serve". */
typedef struct proflint_detail {
    const char *label;
    const char *text;
} proflint_detail;

/* One target's verdict, on an input or on one finding. */
typedef struct proflint_judgement {
    const char *target;
    proflint_verdict verdict;
    /* On a finding, what the consumer does. On an input, the rules that decide and any remark; that
     * may be empty. */
    const char *reason;
} proflint_judgement;

/* The verdict of each chosen target; NULL past the last. After a repair or conversion they are on
 * the output, if there is one. Ignored and known findings count too. */
PROFLINT_API const proflint_judgement *proflint_report_verdict(const proflint_report *report,
                                                               size_t index);

/* Where an occurrence is. The members mean what a finding's do. */
typedef struct proflint_place {
    const char *path;
    uint64_t offset;
    int64_t record;
} proflint_place;

/* One root cause: how often it occurs, and where it does first. */
typedef struct proflint_finding {
    const char *rule; /* "family/name"; never changes */
    proflint_severity severity;
    proflint_origin origin;
    uint64_t count;
    const char *path; /* such as "sample[412].value"; "" where the input as a whole is meant */
    uint64_t offset;  /* in bytes of the unwrapped payload */
    const char *message;
    const char *effect;     /* who minds, and how */
    proflint_fix_class fix; /* of the fix that exists for this input, if one does */
    const char *remedy;     /* what that fix does, or else what a person can do; may be NULL */
    const char *needs;      /* the command-line option that a fix waits for, or NULL */
    bool blocks;            /* this finding is why repair gave no output */
    size_t detail_count;
    const proflint_detail *const *details;
    int64_t record;     /* from 0, in an input of several records or with lengths; otherwise -1 */
    size_t place_count; /* occurrences after the first; see PROFLINT_MAX_FINDINGS */
    const proflint_place *const *places;
    const char *fingerprint; /* of its rule and what it concerns: the same in tomorrow's profile */
    size_t judgement_count;  /* one for each chosen target that meets the fault */
    const proflint_judgement *const *judgements;
    bool is_in_before; /* of a delta: its place is in the earlier input */
    /* With PROFLINT_TRACE_PROFILES, for each profile of the input, whether it has the fault or uses
     * an entry that has. NULL where the fault is the whole input's, or no profile's. */
    const bool *profiles;
} proflint_finding;

/* The findings, gravest first; NULL past the last. After a repair they are those that remain,
 * placed in the output; if it gave no output, all those of the input. */
PROFLINT_API const proflint_finding *proflint_report_finding(const proflint_report *report,
                                                             size_t index);

/* Which sections of the expectations were for this input: bit 0 for the file's top level, and bit
 * 1 + i for profiles[i]. */
PROFLINT_API uint64_t proflint_report_applied(const proflint_report *report);

/* Ends a run of validations, given the union of their proflint_report_applied(). The report is that
 * of a validation, with the finding expect/unapplied for each section that was for no input. */
PROFLINT_API proflint_status proflint_validate_applied(proflint_report *report,
                                                       const proflint_options *options,
                                                       uint64_t applied);

/* How many findings the baseline kept quiet. */
PROFLINT_API uint64_t proflint_report_known_count(const proflint_report *report);

/* The findings that repair fixed, in the order of fixing, placed in the input; NULL past the
 * last. */
PROFLINT_API const proflint_finding *proflint_report_fix(const proflint_report *report,
                                                         size_t index);

/* One value column's line in the ledger of a repair, over all profiles of its type and unit. An
 * OTLP sample with timestamps and no values counts 1 for each. The sums are exact decimal integers,
 * as text because they may not fit 64 bits. */
typedef struct proflint_total {
    const char *type;
    const char *unit;
    const char *before;
    const char *after;
    const char *lost;    /* the sum of |value| over samples dropped, changed or moved */
    double lost_percent; /* that, as a share of the column's sum of |value| */
    bool is_dropped;     /* the type was not wanted, so all of it is lost */
    /* Of a delta, where `before` and `after` are the two inputs'. */
    const char *delta; /* the output's; otherwise NULL */
    bool is_gauge;
} proflint_total;

/* NULL past the last, and where repair gave no output. */
PROFLINT_API const proflint_total *proflint_report_total(const proflint_report *report,
                                                         size_t index);

/* Something that the output of a conversion cannot hold. */
typedef struct proflint_omission {
    const char *what; /* such as "timestamps" */
    uint64_t count;
} proflint_omission;

/* NULL past the last. */
PROFLINT_API const proflint_omission *proflint_report_omission(const proflint_report *report,
                                                               size_t index);

/* Why repair gave no output, in a sentence; otherwise NULL. */
PROFLINT_API const char *proflint_report_refusal(const proflint_report *report);

/* Whether repair's output differs from its input. */
PROFLINT_API bool proflint_report_changed(const proflint_report *report);

/* The repaired profile, or NULL with a size of 0. Where nothing changed, this is the very `data`
 * that was passed to proflint_repair(). */
PROFLINT_API const void *proflint_report_output(const proflint_report *report, size_t *size);

/* ---- Uploads -------------------------------------------------------------------------------- */

/* The requests in which backends take profiles. */
typedef enum proflint_route {
    PROFLINT_ROUTE_NONE = 0,
    PROFLINT_ROUTE_INGEST = 1,    /* Pyroscope's /ingest, raw or as a form */
    PROFLINT_ROUTE_PUSH = 2,      /* Pyroscope's Push, by Connect or gRPC */
    PROFLINT_ROUTE_OTLP = 3,      /* by HTTP or gRPC */
    PROFLINT_ROUTE_WRITE_RAW = 4, /* Parca's, by gRPC or as JSON */
    PROFLINT_ROUTE_RECORD = 5,    /* no request, but a profile alone, as a queue carries it */
} proflint_route;

/* The route of a POST, if the library can read its body. `target` is the path and query.
 * `encoding` is grpc-encoding for gRPC, and otherwise Content-Encoding. A header that is absent is
 * "" or NULL. */
PROFLINT_API proflint_route proflint_route_of(const char *target, const char *content_type,
                                              const char *encoding);

/* "ingest", "push", "otlp", "write_raw", "record" or "none". */
PROFLINT_API const char *proflint_route_name(proflint_route route);

/* A request, taken apart into items that are checked, mended or left out one by one. An item is a
 * pprof with its labels, or all of an OTLP request. Reuse it as a report is reused. */
typedef struct proflint_upload proflint_upload;

/* NULL if memory ran out. */
PROFLINT_API proflint_upload *proflint_upload_new(void);
PROFLINT_API void proflint_upload_free(proflint_upload *upload);

/* Takes a request apart, within the limits of `options`. All arguments are borrowed until the next
 * opening. A request that has no route is a bad argument. One that cannot be taken apart, or holds
 * no profile, has one item, whose findings say so. */
PROFLINT_API proflint_status proflint_upload_open(proflint_upload *upload,
                                                  const proflint_options *options,
                                                  const char *target, const char *content_type,
                                                  const char *encoding, const void *body,
                                                  size_t size);

/* The same for a record of a queue. Plain OTLP, in protobuf or JSON, is taken as the body of an
 * OTLP request, and so is a record of no bytes. All else is one item, which is mended to plain OTLP
 * if it is OTLP in a wrapping, and otherwise to a pprof. Of the request that is rebuilt from a
 * record, only the body has a use. */
PROFLINT_API proflint_status proflint_upload_open_record(proflint_upload *upload,
                                                         const proflint_options *options,
                                                         const void *value, size_t size);

/* The route that the open upload is judged by. */
PROFLINT_API proflint_route proflint_upload_route(const proflint_upload *upload);

PROFLINT_API size_t proflint_upload_item_count(const proflint_upload *upload);

/* The service that an item is from; "" if it names none. */
PROFLINT_API const char *proflint_upload_service(const proflint_upload *upload, size_t item);

/* An item's profile, without the envelope and the transport's compression. NULL, with a size of 0,
 * where it has none to check, as with folded text. */
PROFLINT_API const void *proflint_upload_profile(const proflint_upload *upload, size_t item,
                                                 size_t *size);

/* As proflint_validate() and proflint_repair(), on an item's profile and on its share of the
 * envelope. A repair that is ok replaces the item in the upload. */
PROFLINT_API proflint_status proflint_upload_validate(proflint_upload *upload, size_t item,
                                                      proflint_report *report,
                                                      const proflint_options *options);
PROFLINT_API proflint_status proflint_upload_repair(proflint_upload *upload, size_t item,
                                                    proflint_report *report,
                                                    const proflint_options *options);

PROFLINT_API proflint_status proflint_upload_leave_out(proflint_upload *upload, size_t item);

/* Moves some profiles of an OTLP item that has not been repaired to a new item, which is the last.
 * `moves` has a flag for each of the item's profiles. Both keep their faults, and as a rule only
 * the entries of the dictionary that they need. It is a bad argument if either would be empty, or
 * if the request is so damaged that its profiles cannot be told apart.
 *
 * Rebuilding makes one request of the items again. That is a bad argument too if a repaired one
 * would have to share a dictionary with one that cannot be read for certain. */
PROFLINT_API proflint_status proflint_upload_divide(proflint_upload *upload, size_t item,
                                                    const bool *moves, size_t count);

typedef struct proflint_request {
    const char *target;
    const char *content_type;
    const char *encoding; /* "" for none */
    const void *body;
    size_t size;
} proflint_request;

/* The request with the items as they now are, and all else as it came. */
PROFLINT_API proflint_status proflint_upload_rebuild(proflint_upload *upload,
                                                     const proflint_request **request);

/* ---- Baselines ------------------------------------------------------------------------------ */

/* An empty baseline, or NULL if memory ran out. */
PROFLINT_API proflint_baseline *proflint_baseline_new(void);
PROFLINT_API void proflint_baseline_free(proflint_baseline *baseline);

/* Adds the entries of a baseline file. After PROFLINT_BAD_ARGUMENT the baseline is as it was, and
 * proflint_baseline_error() says why. */
PROFLINT_API proflint_status proflint_baseline_load(proflint_baseline *baseline, const void *data,
                                                    size_t size);
PROFLINT_API const char *proflint_baseline_error(const proflint_baseline *baseline);

/* Adds the findings of a validation that ran with PROFLINT_KEEP_SUBJECTS. One that leaves the input
 * unchecked, such as input/empty, is never added; `left_out`, unless NULL, takes how many such
 * there were. */
PROFLINT_API proflint_status proflint_baseline_add(proflint_baseline *baseline,
                                                   const proflint_report *report, size_t *left_out);

PROFLINT_API size_t proflint_baseline_count(const proflint_baseline *baseline);

/* The file, for the caller to free(); NULL if memory ran out. It does not depend on the order in
 * which entries were added. */
PROFLINT_API char *proflint_baseline_save(const proflint_baseline *baseline);

/* ---- Rendering ------------------------------------------------------------------------------ */

typedef enum proflint_style {
    PROFLINT_STYLE_TEXT = 0,
    PROFLINT_STYLE_COLOR = 1,    /* text with ANSI colours */
    PROFLINT_STYLE_JSON = 2,     /* one object a line */
    PROFLINT_STYLE_MARKDOWN = 3, /* for proflint_render_rules() only: the full reference */
    PROFLINT_STYLE_SARIF = 4,    /* for validations only: an entry of a proflint_log */
    PROFLINT_STYLE_JUNIT = 5,    /* the same */
} proflint_style;

/* These return a string, empty or ending in a newline, for the caller to free(). They return NULL
 * if memory ran out or an argument does not apply. */

/* The report as the command line prints it. `input` names the input. `output` names where a
 * repair's output was stored, or is NULL if it was not. */
PROFLINT_API char *proflint_render_report(const proflint_report *report, proflint_style style,
                                          const char *input, const char *output);

/* The same for a delta, with the names of both inputs. */
PROFLINT_API char *proflint_render_delta(const proflint_report *report, proflint_style style,
                                         const char *before, const char *after, const char *output);

/* And for a comparison. */
PROFLINT_API char *proflint_render_diff(const proflint_report *report, proflint_style style,
                                        const char *a, const char *b);

/* In JSON, what stands in for the report of an input that could not be read or checked. */
PROFLINT_API char *proflint_render_failure(const char *input, const char *cause);

/* The catalogue of rules. */
PROFLINT_API char *proflint_render_rules(proflint_style style);

/* All that is known of one rule, as text. */
PROFLINT_API char *proflint_render_rule(const char *id, proflint_style style);

/* `text`, such as a file name, with control characters and invalid UTF-8 escaped. No newline is
 * added. */
PROFLINT_API char *proflint_render_text(const char *text);

/* The id of each rule, in alphabetical order; NULL past the last. */
PROFLINT_API const char *proflint_rule_id(size_t index);

/* The rule id or family that `name` most resembles, itself if it is one; NULL if none is near. */
PROFLINT_API const char *proflint_rule_nearest(const char *name);

/* The one of `count` words that `typed` most resembles; NULL if none is near. */
PROFLINT_API const char *proflint_nearest_word(const char *typed, const char *const *words,
                                               size_t count);

/* ---- Logs ----------------------------------------------------------------------------------- */

/* The reports of many inputs as one document, written as they come: SARIF 2.1.0, JUnit XML, or in
 * the other styles one report after another. Its memory does not grow with their number.
 *
 * A log belongs to one thread at a time, but any thread may render its entries. Once a call has
 * failed, the later ones do nothing and return the same status. */
typedef struct proflint_log proflint_log;

/* NULL if memory ran out, or reports have no such style. Nothing is written yet. */
PROFLINT_API proflint_log *proflint_log_new(proflint_style style, proflint_write_function *write,
                                            void *context);
PROFLINT_API void proflint_log_free(proflint_log *log);

/* `entry` is what proflint_render_report() returned in the log's style. */
PROFLINT_API proflint_status proflint_log_add(proflint_log *log, const char *entry);

/* Records an input that could not be read or checked. Text leaves that to the caller's standard
 * error. SARIF lists the first 1,000 as notifications, and counts the rest. */
PROFLINT_API proflint_status proflint_log_add_failure(proflint_log *log, const char *input,
                                                      const char *cause);

/* Completes the document, which then takes no more entries. `is_whole` is false if the run fell
 * short for a reason that the log has not been told. */
PROFLINT_API proflint_status proflint_log_finish(proflint_log *log, bool is_whole);

#ifdef __cplusplus
}
#endif

#endif
