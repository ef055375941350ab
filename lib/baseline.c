/* A baseline: making it from reports, and writing its file. */
#include "lib/baseline.h"

#include <stdlib.h>

#include "lib/render.h"
#include "lib/report.h"
#include "proto/json/text.h"

proflint_baseline *proflint_baseline_new(void)
{
    proflint_baseline *baseline = malloc(sizeof *baseline);
    if (baseline)
        *baseline = (proflint_baseline){.pool = {.budget = SIZE_MAX / 2},
                                        .arena = {.pool = &baseline->pool},
                                        .entries = {.arena = &baseline->arena}};
    return baseline;
}

void proflint_baseline_free(proflint_baseline *baseline)
{
    if (!baseline)
        return;
    pl_arena_clear(&baseline->arena);
    pl_pool_release(&baseline->pool);
    free(baseline);
}

const char *proflint_baseline_error(const proflint_baseline *baseline)
{
    return baseline->error;
}

size_t proflint_baseline_count(const proflint_baseline *baseline)
{
    return baseline->entries.list.count;
}

typedef struct addition {
    pl_subjects *entries;
    const pl_subjects *more;
} addition;

static void add(void *context)
{
    const addition *job = context;
    pl_add_subjects(job->entries, job->more);
}

proflint_status proflint_baseline_add(proflint_baseline *baseline, const proflint_report *report,
                                      size_t *left_out)
{
    if (!report || !report->result.has_subjects) {
        static const char why[] = "the report is not of a validation with PROFLINT_KEEP_SUBJECTS";
        memcpy(baseline->error, why, sizeof why);
        return PROFLINT_BAD_ARGUMENT;
    }

    const pl_result *result = &report->result;
    size_t unchecked = 0;
    for (size_t i = 0; i < result->findings.count; i++)
        unchecked += result->findings.items[i]->leaves_unchecked;
    if (left_out)
        *left_out = unchecked;
    addition job = {&baseline->entries, &result->subjects};
    return pl_pool_try(&baseline->pool, add, &job) == PL_COMPLETED ? PROFLINT_OK
                                                                   : PROFLINT_NO_MEMORY;
}

static int compare_entries(const void *left, const void *right)
{
    const pl_subject *a = left;
    const pl_subject *b = right;
    int order = strcmp(a->rule, b->rule);
    order = order ? order : strcmp(a->field, b->field);
    return order ? order : strcmp(a->name, b->name);
}

/* `lead` is all that precedes the value. An empty one is left out. */
static void put_member(pl_buffer *out, const char *lead, const char *value)
{
    if (!*value)
        return;
    pl_append_text(out, lead);
    pl_json_quote(out, pl_str_of(value));
}

/* One entry a line, so that a change of the baseline is a change of lines. */
static void render_entries(pl_buffer *out, const pl_render_request *wanted)
{
    const pl_subjects *entries = &wanted->result->subjects;
    size_t count = entries->list.count;
    pl_subject *sorted =
        pl_alloc_copy(out->arena, entries->list.items, count, count, sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_entries);

    pl_append_format(out, "{\n  \"version\": %d,\n  \"findings\": [", PL_BASELINE_VERSION);
    for (size_t i = 0; i < count; i++) {
        put_member(out, "\n    {\"rule\": ", sorted[i].rule);
        put_member(out, ", \"field\": ", sorted[i].field);
        put_member(out, ", \"subject\": ", sorted[i].name);
        put_member(out, ", \"severity\": ", pl_severity_name(sorted[i].severity));
        pl_append_text(out, i + 1 < count ? "}," : "}\n  ");
    }
    pl_append_text(out, "]\n}\n");
}

char *proflint_baseline_save(const proflint_baseline *baseline)
{
    return pl_render(render_entries,
                     (pl_render_request){.result = &(pl_result){.subjects = baseline->entries}});
}
