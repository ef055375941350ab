/* Making options, and the setters of plain values. The others are in lib/options/. */
#include "lib/options.h"

#include <stdlib.h>

#include "lib/baseline.h"
#include "lib/options/binaries.h"
#include "lib/options/refusal.h"
#include "model/any_value.h"
#include "report/view/view.h"
#include "rules/catalogue.h"
#include "rules/known_types.h"
#include "targets/catalogue.h"

const proflint_options pl_default_options = {
    .settings.audience.catalogue = pl_all_targets,
    .fail_on = PROFLINT_ERROR,
    .max_loss = 10,
    .view = &pl_summary_view,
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

void proflint_options_free(proflint_options *options)
{
    if (!options)
        return;
    pl_free_reference(options);
    pl_free_expectations(options);
    pl_free_label_keys(options);
    pl_free_binaries(options);
    pl_free_type_names(options);
    free(options->heap);
    free(options->sample_type);
    free(options->wishes);
    free(options);
}

const char *proflint_options_error(const proflint_options *options)
{
    return options->error;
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
    case PROFLINT_SUBTRACT_GAUGES:
        options->delta.subtracts_gauges = on;
        return PROFLINT_OK;
    case PROFLINT_TAKE_RESET:
        options->delta.takes_reset = on;
        return PROFLINT_OK;
    case PROFLINT_STRIP_ARGS:
        options->strips_args = on;
        return PROFLINT_OK;
    case PROFLINT_EXACT:
        options->is_exact = on;
        return PROFLINT_OK;
    case PROFLINT_LEAVE_WARNINGS:
        options->settings.leaves_warnings = on;
        return PROFLINT_OK;
    case PROFLINT_TRACE_PROFILES:
        options->settings.traces_profiles = on;
        return PROFLINT_OK;
    case PROFLINT_ANNOTATE:
        options->annotates = on;
        return PROFLINT_OK;
    case PROFLINT_SPLIT:
        options->is_split = on;
        return PROFLINT_OK;
    }
    return pl_refuse_option(options, "there is no switch %d", (int)which);
}

proflint_status proflint_options_set_fail_on(proflint_options *options, proflint_severity severity)
{
    if ((unsigned)severity > PROFLINT_ERROR)
        return pl_refuse_option(options, "there is no severity %d", (int)severity);
    options->fail_on = severity;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_max_loss(proflint_options *options, double percent)
{
    if (!(percent >= 0 && percent <= 100))
        return pl_refuse_option(options, "the maximum loss is a percentage from 0 to 100");
    options->max_loss = percent;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_kind(proflint_options *options, const char *kind)
{
    const pl_kind *known = kind ? pl_kind_named(kind) : NULL;
    if (!known)
        return pl_refuse_name(options, "kind", kind, PL_KIND_NAMES);
    options->settings.kind = known;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_count_from(proflint_options *options, unsigned first)
{
    if (first > 1)
        return pl_refuse_option(options, "positions count from 0 or from 1");
    options->settings.count_from = first == 0 ? PL_FROM_ZERO : PL_FROM_ONE;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_max_size(proflint_options *options, size_t bytes)
{
    if (bytes == 0 || bytes > SIZE_MAX / 2)
        return pl_refuse_option(options, "the maximum size is out of range");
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
        return pl_refuse_option(options, "there is no limit %d", (int)which);
    if (value == 0 || value > limits[which].most)
        return pl_refuse_option(options, "the limit must be from 1 to %zu", limits[which].most);
    *limits[which].setting = value;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_view(proflint_options *options, const char *view)
{
    const pl_view *known = view ? pl_view_named(view) : NULL;
    if (!known)
        return pl_refuse_name(options, "view", view, PL_VIEW_NAMES);
    options->view = known;
    return PROFLINT_OK;
}

proflint_status proflint_options_set_baseline(proflint_options *options,
                                              const proflint_baseline *baseline)
{
    options->settings.baseline = baseline ? &baseline->entries : NULL;
    return PROFLINT_OK;
}
