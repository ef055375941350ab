#include "lib/options.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "lib/baseline.h"
#include "lib/job.h"
#include "model/any_value.h"
#include "proto/otlp/otlp.h"
#include "report/view/view.h"
#include "rules/catalogue.h"
#include "rules/known_types.h"
#include "targets/catalogue.h"

const proflint_options pl_default_options = {
    .settings.audience.catalogue = pl_all_targets,
    .fail_on = PROFLINT_ERROR,
    .max_loss = 10,
    .view = &pl_dump_view,
    .output_format = PL_FORMAT_PPROF,
    .limits = {PROFLINT_DEFAULT_MAX_SIZE, PL_USUAL_LAYERS, PL_USUAL_NESTING},
};

proflint_options *proflint_options_new(void)
{
    proflint_options *options = malloc(sizeof *options);
    pl_wish *wishes = calloc(pl_all_rules.count, sizeof *wishes);
    if (!options || !wishes) {
        free(options);
        free(wishes);
        return NULL;
    }
    *options = pl_default_options;
    options->wishes = wishes;
    options->settings.wishes = wishes;
    return options;
}

static void free_workspace(pl_workspace *space)
{
    if (space)
        pl_workspace_release(space);
    free(space);
}

void proflint_options_free(proflint_options *options)
{
    if (!options)
        return;
    free_workspace(options->reference);
    free(options->wishes);
    free(options->value);
    free(options);
}

const char *proflint_options_error(const proflint_options *options)
{
    return options->error;
}

PL_PRINTF(2, 3) static proflint_status refuse(proflint_options *options, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(options->error, sizeof options->error, format, arguments);
    va_end(arguments);
    options->error[pl_utf8_valid_prefix(pl_str_of(options->error))] = '\0';
    return PROFLINT_BAD_ARGUMENT;
}

enum {
    LONGEST_NAME = 64,
};

/* Copies a name that the user gave for quoting it back. No real one has anything but ASCII. */
static void copy_name(char copy[static LONGEST_NAME], pl_str name)
{
    size_t size = PL_MIN(name.size, LONGEST_NAME - 1);
    for (size_t i = 0; i < size; i++)
        copy[i] = (char)(name.data[i] >= ' ' && name.data[i] <= '~' ? name.data[i] : '?');
    copy[size] = '\0';
}

static proflint_status refuse_name(proflint_options *options, const char *what, const char *name,
                                   const char *choices)
{
    char copy[LONGEST_NAME];
    copy_name(copy, pl_str_of(name ? name : ""));
    return refuse(options, "there is no %s \"%s\"; the %ss are %s", what, copy, what, choices);
}

proflint_status proflint_options_set_switch(proflint_options *options, proflint_switch which,
                                            bool on)
{
    switch (which) {
    case PROFLINT_NOTES:
        options->settings.notes = on;
        return PROFLINT_OK;
    case PROFLINT_LOSSY:
        options->settings.lossy = on;
        return PROFLINT_OK;
    case PROFLINT_NO_INFER:
        options->settings.no_infer = on;
        return PROFLINT_OK;
    case PROFLINT_COMPACT:
        options->settings.compact = on;
        return PROFLINT_OK;
    case PROFLINT_KEEP_SUBJECTS:
        options->settings.keeps_subjects = on;
        return PROFLINT_OK;
    case PROFLINT_SPLIT:
        options->is_split = on;
        return PROFLINT_OK;
    }
    return refuse(options, "there is no switch %d", (int)which);
}

/* Takes the next name off a list, without the spaces around it. */
static pl_str next_name(const char **list)
{
    const char *start = *list + strspn(*list, ", \t");
    size_t length = strcspn(start, ", \t");
    *list = start + length;
    return (pl_str){(const uint8_t *)start, length};
}

static void add_wish(pl_wish *wish, pl_wish more)
{
    wish->mentions |= more.mentions;
    wish->id_severity = more.id_severity ? more.id_severity : wish->id_severity;
    wish->family_severity = more.family_severity ? more.family_severity : wish->family_severity;
}

/* Returns whether `name` is known. With empty wishes it only tests that. */
static bool mention(proflint_options *options, pl_str name, pl_wish as_id, pl_wish as_family)
{
    bool is_known = false;
    for (size_t i = 0; i < pl_all_rules.count; i++) {
        bool is_id = pl_str_is(name, pl_all_rules.rules[i]->id);
        if (is_id || pl_is_family_of(name, pl_all_rules.rules[i])) {
            add_wish(&options->wishes[i], is_id ? as_id : as_family);
            is_known = true;
        }
    }
    return is_known;
}

static proflint_status mention_all(proflint_options *options, const char *rules, pl_wish as_id,
                                   pl_wish as_family)
{
    if (!rules)
        return refuse(options, "no rule is named");
    pl_str name;
    for (const char *rest = rules; (name = next_name(&rest)).size > 0;) {
        if (mention(options, name, (pl_wish){0}, (pl_wish){0}))
            continue;
        char copy[LONGEST_NAME];
        copy_name(copy, name);
        const char *nearest = proflint_rule_nearest(copy);
        return nearest ? refuse(options, "there is no rule or family \"%s\"; did you mean %s?",
                                copy, nearest)
                       : refuse(options, "there is no rule or family \"%s\"", copy);
    }
    for (const char *rest = rules; (name = next_name(&rest)).size > 0;)
        mention(options, name, as_id, as_family);
    return PROFLINT_OK;
}

proflint_status proflint_options_select(proflint_options *options, const char *rules)
{
    return mention_all(options, rules, (pl_wish){.mentions = PL_ID_SELECTED},
                       (pl_wish){.mentions = PL_FAMILY_SELECTED});
}

proflint_status proflint_options_ignore(proflint_options *options, const char *rules)
{
    return mention_all(options, rules, (pl_wish){.mentions = PL_ID_IGNORED},
                       (pl_wish){.mentions = PL_FAMILY_IGNORED});
}

proflint_status proflint_options_set_severity(proflint_options *options, const char *rules,
                                              proflint_severity severity)
{
    if ((unsigned)severity > PROFLINT_ERROR)
        return refuse(options, "there is no severity %d", (int)severity);
    uint8_t wished = (uint8_t)(severity + 1);
    return mention_all(options, rules, (pl_wish){.id_severity = wished},
                       (pl_wish){.family_severity = wished});
}

/* ---- Targets ---- */

static proflint_status refuse_target(proflint_options *options, pl_str name)
{
    char copy[LONGEST_NAME];
    copy_name(copy, name);
    return refuse_name(options, "target", copy,
                       "pprof, pgo, pyroscope, parca, perfetto, otel, profcheck and all");
}

proflint_status proflint_options_add_targets(proflint_options *options, const char *targets)
{
    pl_audience audience = options->settings.audience;
    pl_str name;
    for (const char *rest = targets ? targets : ""; (name = next_name(&rest)).size > 0;) {
        if (pl_str_is(name, "all"))
            audience.wants_all = true;
        else if (pl_target_named(name) == PL_NO_TARGET)
            return refuse_target(options, name);
        else
            audience.named |= PL_TARGET_BIT(pl_target_named(name));
    }
    if (pl_possible_targets(&audience) == 0)
        return refuse(options, "no target is named");

    options->settings.audience = audience;
    for (size_t i = 0; i < pl_all_rules.count; i++)
        options->wishes[i].is_minded = (pl_targets_minding(pl_all_targets, pl_all_rules.rules[i]) &
                                        pl_possible_targets(&audience)) != 0;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_target_limit(proflint_options *options, const char *name,
                                                  uint64_t value)
{
    name = name ? name : "";
    pl_str target_name = pl_str_head(pl_str_of(name), strcspn(name, "."));
    pl_target_id id = pl_target_named(target_name);
    if (id == PL_NO_TARGET)
        return refuse_target(options, target_name);

    const pl_target *target = pl_all_targets[id];
    const char *limit = name + target_name.size + (name[target_name.size] != '\0');
    size_t position = pl_limit_position(target, limit);
    if (position == PL_MOST_TARGET_LIMITS) {
        char known[PL_ERROR_TEXT_SIZE / 2] = "none";
        for (size_t i = 0, size = 0;
             i < PL_MOST_TARGET_LIMITS && target->limits[i].name && size < sizeof known; i++)
            size += (size_t)snprintf(known + size, sizeof known - size, "%s%s", i > 0 ? ", " : "",
                                     target->limits[i].name);
        return refuse(options, "%s has no such limit; it has %s", target->name, known);
    }
    if (value == 0)
        return refuse(options, "a limit must be at least 1");
    options->settings.audience.limits[id][position] = value;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_now(proflint_options *options, int64_t now)
{
    if (now < 0)
        return refuse(options, "the time must not be before 1970");
    options->settings.audience.now = now;
    return PROFLINT_OK;
}

/* ---- Others ---- */

proflint_status proflint_options_set_fail_on(proflint_options *options, proflint_severity severity)
{
    if ((unsigned)severity > PROFLINT_ERROR)
        return refuse(options, "there is no severity %d", (int)severity);
    options->fail_on = severity;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_max_loss(proflint_options *options, double percent)
{
    if (!(percent >= 0 && percent <= 100))
        return refuse(options, "the maximum loss is a percentage from 0 to 100");
    options->max_loss = percent;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_kind(proflint_options *options, const char *kind)
{
    const pl_kind *known = kind ? pl_kind_named(kind) : NULL;
    if (!known)
        return refuse_name(options, "kind", kind, PL_KIND_NAMES);
    options->settings.kind = known;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_count_from(proflint_options *options, unsigned first)
{
    if (first > 1)
        return refuse(options, "positions count from 0 or from 1");
    options->settings.count_from = first == 0 ? PL_FROM_ZERO : PL_FROM_ONE;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_layout(proflint_options *options, const char *layout)
{
    const pl_layout *known = layout ? pl_otlp_layout_named(layout) : NULL;
    if (!known)
        return refuse_name(options, "layout", layout, "1.3 to 1.10");
    options->layout = known;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_output_layout(proflint_options *options, const char *layout)
{
    const pl_layout *known = layout ? pl_otlp_layout_named(layout) : NULL;
    if (!known || known < &pl_otlp_layouts[PL_OTLP_1_7])
        return refuse_name(options, "output layout", layout, "1.7 to 1.10");
    options->output_layout = known;
    return PROFLINT_OK;
}

static pl_file_format format_named(const char *name)
{
    if (name && strcmp(name, "pprof") == 0)
        return PL_FORMAT_PPROF;
    return name && (strcmp(name, "otlp") == 0 || strcmp(name, "otlp-json") == 0)
               ? PL_FORMAT_OTLP
               : PL_FORMAT_UNKNOWN;
}

proflint_status proflint_options_set_input_format(proflint_options *options, const char *format)
{
    if (format_named(format) == PL_FORMAT_UNKNOWN)
        return refuse_name(options, "input format", format, "pprof and otlp");
    options->input_format = format_named(format);
    return PROFLINT_OK;
}

proflint_status proflint_options_set_output_format(proflint_options *options, const char *format)
{
    if (format_named(format) == PL_FORMAT_UNKNOWN)
        return refuse_name(options, "output format", format, "pprof, otlp and otlp-json");
    options->output_format = format_named(format);
    options->is_output_json = strcmp(format, "otlp-json") == 0;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_value(proflint_options *options, const char *type)
{
    if (!type || !*type)
        return refuse(options, "no sample type is named");
    char *copy = malloc(strlen(type) + 1);
    if (!copy)
        return PROFLINT_NO_MEMORY;
    free(options->value);
    options->value = memcpy(copy, type, strlen(type) + 1);
    return PROFLINT_OK;
}

proflint_status proflint_options_set_compression(proflint_options *options,
                                                 proflint_compression compression)
{
    if ((unsigned)compression > PROFLINT_COMPRESS_ZSTD)
        return refuse(options, "there is no compression %d", (int)compression);
    options->compression = compression;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_max_size(proflint_options *options, size_t bytes)
{
    if (bytes == 0 || bytes > SIZE_MAX / 2)
        return refuse(options, "the maximum size is out of range");
    options->limits.size = bytes;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_limit(proflint_options *options, proflint_limit which,
                                           size_t value)
{
    const struct {
        size_t *setting;
        size_t most;
    } limits[] = {
        [PROFLINT_MAX_LAYERS] = {&options->limits.layers, PL_MOST_LAYERS},
        [PROFLINT_MAX_NESTING] = {&options->limits.nesting, PL_DEEPEST_VALUE},
        [PROFLINT_MAX_FINDINGS] = {&options->settings.max_findings, PL_MOST_FINDINGS},
    };
    if ((unsigned)which >= PL_COUNT_OF(limits))
        return refuse(options, "there is no limit %d", (int)which);
    if (value == 0 || value > limits[which].most)
        return refuse(options, "the limit must be from 1 to %zu", limits[which].most);
    *limits[which].setting = value;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_view(proflint_options *options, const char *view)
{
    const pl_view *known = view ? pl_view_named(view) : NULL;
    if (!known)
        return refuse_name(options, "view", view, PL_VIEW_NAMES);
    options->view = known;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_baseline(proflint_options *options,
                                              const proflint_baseline *baseline)
{
    options->settings.baseline = baseline ? &baseline->entries : NULL;
    return PROFLINT_OK;
}

typedef struct loading {
    pl_workspace *space;
    pl_str bytes;
    const pl_dataset *data;
    const proflint_finding *fault;
} loading;

/* Of several records or profiles, the first that has one is taken. */
static void load(void *context)
{
    loading *job = context;
    pl_workspace *space = job->space;
    pl_arena *arena = &space->input;
    size_t size = job->bytes.size;
    pl_source source =
        pl_memory_source((pl_str){pl_alloc_copy(arena, job->bytes.data, size, size, 1), size});
    pl_records records;
    pl_open_records(&records, &space->reader, &source, 0, &space->stream_codecs, arena);
    pl_plan plan = pl_make_plan(pl_all_rules, &pl_default_options.settings, false, arena);

    for (pl_record record; !job->data && !job->fault && pl_next_record(&records, &record);) {
        pl_document *document = record.document;
        if (!document)
            continue;
        pl_findings findings = pl_run_pass(document, &plan, NULL, arena, &space->scratch);
        for (size_t i = 0; i < findings.count && !job->fault; i++)
            if ((findings.items[i]->kind->traits & (PL_REFUSED | PL_REWRAPS)) == PL_REFUSED)
                job->fault = &findings.items[i]->shown;
        for (size_t i = 0; i < document->dataset_count && !job->data; i++)
            if (document->datasets[i].profiles.count > 0)
                job->data = &document->datasets[i];
    }
}

proflint_status proflint_options_set_reference(proflint_options *options, const void *data,
                                               size_t size)
{
    if (!data && size > 0)
        return refuse(options, "the reference is NULL");
    loading job = {.space = malloc(sizeof *job.space), .bytes = {data, size}};
    if (!job.space)
        return PROFLINT_NO_MEMORY;
    pl_workspace_init(job.space);
    pl_workspace_reset(job.space, options->limits);

    proflint_status status = PROFLINT_OK;
    pl_outcome outcome = pl_pool_try(&job.space->pool, load, &job);
    if (outcome == PL_OUT_OF_MEMORY)
        status = PROFLINT_NO_MEMORY;
    else if (outcome == PL_OVER_BUDGET)
        status = refuse(options, "the reference needs more memory than the limit allows");
    else if (!job.fault && !job.data)
        status = refuse(options, "the reference holds no profile");
    else if (job.fault)
        status = refuse(options, "the reference must be a healthy profile, but has %s: %s",
                        job.fault->rule, job.fault->message);

    if (status != PROFLINT_OK) {
        free_workspace(job.space);
        return status;
    }
    free_workspace(options->reference);
    options->reference = job.space;
    options->settings.reference = job.data;
    return PROFLINT_OK;
}
