#include "lib/labels.h"

#include "base/utf8.h"
#include "lib/annotation.h"
#include "lib/observe.h"
#include "rules/catalogue.h"
#include "rules/pyroscope_view.h"

static pl_label_keys keys_of(const pl_job *job)
{
    return (pl_label_keys){job->options->dropped_labels, job->options->dropped_label_count};
}

static bool holds_unwanted(pl_job *job, const pl_dataset *data)
{
    if (!job->labels.keys)
        job->labels.keys = PL_NEW(&job->space->result, pl_key_tally, keys_of(job).count);
    bool has_any = pl_survey_labels(data, keys_of(job), &job->labels, &job->space->scratch);
    pl_arena_clear(&job->space->scratch);
    return has_any;
}

bool pl_has_unwanted_labels(pl_job *job, const pl_document *document)
{
    bool has_any = false;
    for (size_t i = 0; keys_of(job).count > 0 && i < document->dataset_count; i++)
        has_any |= holds_unwanted(job, &document->datasets[i]);
    return has_any;
}

/* Merging must not make a sample that a chosen target refuses. */
static const bool *ask_targets(pl_job *job, const pl_document *document, const pl_dataset *data)
{
    pl_check check = {.readership = pl_readership_of(&job->plan.settings->audience, document),
                      .scratch = &job->space->scratch,
                      .stance.rule = pl_rule_named("label/dropped"),
                      .data = data};
    bool *needs_one_value = PL_NEW(check.scratch, bool, data->profiles.count);
    PL_EACH_ROW (profile, data->profiles)
        needs_one_value[profile] = pl_pyroscope_needs_one_value(&check, profile);
    return needs_one_value;
}

static uint64_t count_removed(const pl_job *job)
{
    uint64_t count = 0;
    for (size_t i = 0; i < keys_of(job).count; i++)
        count += job->labels.keys[i].labels;
    return count;
}

/* It has no place, whose details would show the values. */
static pl_findings judge_removal(pl_job *job, uint64_t count, const char *message)
{
    pl_observations seen = {0};
    seen.of[PL_SEEN_DROPPED_LABEL] = (pl_observation){PL_MAX(count, 1), .message = message};
    return pl_judge_observations(job, &(pl_document){0}, &seen);
}

void pl_remove_unwanted_labels(pl_job *job, pl_document *document)
{
    uint64_t earlier = count_removed(job);
    for (size_t i = 0; i < document->dataset_count; i++) {
        pl_dataset *data = &document->datasets[i];
        if (!holds_unwanted(job, data))
            continue;
        pl_label_request request = {keys_of(job), ask_targets(job, document, data),
                                    job->result->job == PROFLINT_CONVERT};
        pl_drop_labels(data, &request, &job->labels, &job->space->scratch);
        pl_arena_clear(&job->space->scratch);
    }
    job->has_dropped_labels = true;
    pl_findings findings = judge_removal(job, count_removed(job) - earlier, "");
    for (size_t i = 0; i < findings.count; i++)
        pl_remember_fix(job, findings.items[i]);
}

static bool was_removed(pl_key_tally key)
{
    return key.labels > 0;
}

static bool is_absent(pl_key_tally key)
{
    return key.labels == 0 && !key.is_elsewhere;
}

static bool survives(pl_key_tally key)
{
    return key.is_elsewhere;
}

/* The keys that pass the test, in quotes; NULL if none does. */
static const char *list_keys(const pl_job *job, bool (*test)(pl_key_tally), const char *between)
{
    pl_buffer list = {.arena = &job->space->record};
    for (size_t i = 0; i < keys_of(job).count; i++)
        if (test(job->labels.keys[i]))
            pl_append_format(&list, "%s\"%s\"", list.size > 0 ? between : "",
                             pl_excerpt(list.arena, pl_str_of(keys_of(job).items[i])));
    return list.size > 0 ? pl_buffer_text(&list) : NULL;
}

static void add_figure(pl_buffer *text, const char *what, uint64_t count)
{
    if (count > 0)
        pl_append_format(text, "; %s: %" PRIu64, what, count);
}

static const char *describe_removal(const pl_job *job)
{
    pl_buffer text = {.arena = &job->space->record};
    const char *keys = list_keys(job, was_removed, " or ");
    if (keys)
        pl_append_format(&text, "samples have the unwanted label %s", keys);
    else
        pl_append_text(&text, "the tables hold the remains of a label that is not wanted");
    add_figure(&text, "samples merged into others", job->labels.merged_samples);
    add_figure(&text, "original payloads removed with it", job->labels.payloads);
    add_figure(&text, "comments removed for quoting a value", job->labels.comments);
    add_figure(&text, "values that stay as the text of something else", job->labels.shared_values);
    return pl_buffer_text(&text);
}

void pl_conclude_labels(pl_job *job)
{
    pl_arena *arena = &job->space->record;
    if (!job->labels.keys || job->result->refusal)
        return;
    job->record.number = -1;
    if (job->has_dropped_labels) {
        pl_findings fixes = judge_removal(job, count_removed(job), describe_removal(job));
        for (size_t i = 0; i < fixes.count; i++)
            pl_keep_finding(job, &job->result->fixes, fixes.items[i], NULL, 0);
    }

    pl_observations seen = {0};
    const char *absent = list_keys(job, is_absent, " or ");
    const char *surviving = list_keys(job, survives, " and ");
    if (absent)
        pl_observe(&seen, PL_SEEN_ABSENT_LABEL)->message =
            pl_format(arena, "no sample has the label %s", absent);
    if (surviving)
        pl_observe(&seen, PL_SEEN_SURVIVING_LABEL)->message = pl_format(
            arena, "a resource, scope, profile, location or mapping still has %s", surviving);
    pl_enter_observations(job, &(pl_document){0}, false, &seen);
}
