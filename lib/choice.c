#include "lib/choice.h"

#include "lib/observe.h"
#include "transform/drop_types.h"

enum {
    LONGEST_LIST_OF_TYPES = 320,
};

pl_plan pl_plan_before_choice(const pl_plan *plan, const pl_document *document)
{
    /* A blank name may yet be restored, by a rule of the content. */
    pl_stage last = PL_STAGE_VALUES;
    for (size_t i = 0; i < document->dataset_count; i++)
        PL_EACH_ROW (type, document->datasets[i].sample_types)
            if (pl_is_blank(&document->datasets[i], document->datasets[i].sample_types.name[type]))
                last = PL_STAGE_CONTENT;

    pl_plan part = *plan;
    while (part.count > 0 && part.steps[part.count - 1].stance.rule->stage > last)
        part.count--;
    return part;
}

/* The names of all options that take types, as one list. NULL past its end. */
static const char *name_at(const proflint_options *options, size_t index)
{
    const pl_type_names lists[] = {options->types.dropped, options->types.kept,
                                   options->delta.counters, options->delta.gauges};
    for (size_t i = 0; i < PL_COUNT_OF(lists); index -= lists[i++].count)
        if (index < lists[i].count)
            return lists[i].items[index];
    return NULL;
}

static void survey_type(pl_job *job, const pl_dataset *data, uint32_t type)
{
    pl_type_survey *survey = &job->survey;
    size_t name_count = 0;
    while (name_at(job->options, name_count))
        name_count++;
    if (!survey->is_matched) {
        survey->is_matched = PL_NEW(&job->space->result, bool, name_count);
        survey->list.arena = &job->space->result;
    }
    for (size_t i = 0; i < name_count; i++)
        survey->is_matched[i] |= pl_names_type(name_at(job->options, i), data, type);

    const char *text = pl_describe_type(data, &data->sample_types, type, &job->space->record);
    if (survey->list.size < LONGEST_LIST_OF_TYPES && !strstr(pl_buffer_text(&survey->list), text))
        pl_append_format(&survey->list, "%s%s", survey->list.size > 0 ? ", " : "", text);
}

bool pl_survey_types(pl_job *job, const pl_document *document)
{
    bool has_unwanted = false;
    for (size_t i = 0; i < document->dataset_count; i++) {
        const pl_dataset *data = &document->datasets[i];
        PL_EACH_ROW (type, data->sample_types) {
            survey_type(job, data, type);
            bool is_unwanted = pl_is_unwanted(&job->options->types, data, type);
            has_unwanted |= is_unwanted;
            job->survey.keeps_some |= !is_unwanted;
        }
    }
    return has_unwanted;
}

/* Takes the accounts of the types that go out of a profile's, and into the job's totals. */
static void close_accounts(pl_job *job, const pl_dataset *data, uint32_t profile,
                           pl_accounts *accounts, pl_observations *seen)
{
    pl_span types = data->profiles.sample_types[profile];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < accounts->count; i++) {
        uint32_t type = types.start + i;
        if (i >= types.count || !pl_is_unwanted(&job->options->types, data, type)) {
            accounts->columns[kept++] = accounts->columns[i];
            continue;
        }
        pl_add_to_total(&job->dropped, data, type, accounts->columns[i]);
        pl_observation *first = pl_observe(seen, PL_SEEN_DROPPED_TYPE);
        if (!first)
            continue;
        pl_arena *arena = &job->space->record;
        first->data = data;
        first->place = pl_at_row(PL_SAMPLE_TYPES, type);
        first->message = pl_format(arena, "the type %s is not wanted",
                                   pl_describe_type(data, &data->sample_types, type, arena));
    }
    accounts->count = kept;
}

void pl_apply_choice(pl_job *job, pl_mending *m)
{
    const pl_type_choice *choice = &job->options->types;
    pl_observations seen = {0};
    pl_accounts *accounts = m->ledger.items;
    size_t kept = 0;
    for (size_t i = 0; i < m->document->dataset_count; i++) {
        const pl_dataset *data = &m->document->datasets[i];
        for (uint32_t profile = 0; profile < data->profiles.count; profile++, accounts++) {
            close_accounts(job, data, profile, accounts, &seen);
            if (!pl_loses_all_types(choice, data, profile))
                m->ledger.items[kept++] = *accounts;
        }
    }
    m->ledger.count = kept;

    pl_findings findings = pl_judge_observations(job, m->document, &seen);
    for (size_t i = 0; i < findings.count; i++)
        pl_keep_finding(job, &job->result->fixes, findings.items[i],
                        m->is_rewritten ? NULL : m->document, job->record.offset);
    m->is_dropped = kept == 0;
    if (!m->is_dropped)
        pl_drop_types(m->document, choice, &job->space->record);
}

void pl_conclude_choice(pl_job *job)
{
    pl_type_survey *survey = &job->survey;
    pl_arena *arena = &job->space->record;
    if (!survey->is_matched)
        return;

    pl_buffer absent = {.arena = arena};
    for (size_t i = 0; name_at(job->options, i); i++)
        if (!survey->is_matched[i])
            pl_append_format(&absent, "%s\"%s\"", absent.size > 0 ? " or " : "",
                             pl_excerpt(arena, pl_str_of(name_at(job->options, i))));
    const char *types = pl_buffer_text(&survey->list);
    const char *lack = absent.size > 0
                           ? pl_format(arena, "there is no sample type %s", pl_buffer_text(&absent))
                           : NULL;

    pl_observations seen = {0};
    if (!survey->keeps_some) {
        job->result->refusal = NULL; /* whatever came of having nothing to write */
        pl_refuse(job, "no sample type would be left");
        pl_observe(&seen, PL_SEEN_NO_TYPE_LEFT)->message = pl_format(
            arena, "%s%severy type would go: %s", lack ? lack : "", lack ? ", so " : "", types);
    } else if (lack) {
        pl_observe(&seen, PL_SEEN_ABSENT_TYPE)->message =
            pl_format(arena, "%s; the types are %s", lack, types);
    }
    job->record.number = -1;
    pl_enter_observations(job, &(pl_document){0}, false, &seen);
    survey->is_matched = NULL;
}
