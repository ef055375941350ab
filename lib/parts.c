#include "lib/parts.h"

#include <inttypes.h>

#include "rules/catalogue.h"
#include "transform/merge.h"

enum {
    LONGEST_PART_NAME = 40,
};

const char *pl_name_part(uint64_t number, const pl_dataset *data, pl_arena *arena)
{
    pl_buffer name = {.arena = arena};
    pl_append_format(&name, "%" PRIu64, number);
    pl_str type =
        data->sample_types.count > 0 ? pl_text(data, data->sample_types.name[0]) : (pl_str){0};
    for (size_t i = 0; i < type.size && name.size < LONGEST_PART_NAME; i++) {
        uint8_t c = type.data[i];
        bool is_plain = pl_is_letter(c) || pl_is_digit(c) || c == '-';
        pl_append_format(&name, "%s%c", i == 0 ? "-" : "", is_plain ? c : '_');
    }
    return pl_buffer_text(&name);
}

/* The mended parts, kept as protobuf. */
typedef struct gathering {
    pl_buffer payloads;
    PL_VECTOR(size_t) ends;
    const pl_layout *layout;
    pl_str kind;
    bool is_json;
    bool has_one_dataset;
    bool is_packed;
    pl_sum sum;
} gathering;

static void gather(pl_job *job, gathering *parts, const pl_mending *m, const char *only)
{
    pl_workspace *space = job->space;
    const pl_document *document = m->document;
    pl_add_totals(&job->totals, &m->ledger, document, only);
    pl_sum_add_sum(&parts->sum, pl_sum_of_values(document->datasets, document->dataset_count, NULL,
                                                 &space->scratch));
    if (!parts->layout) {
        parts->layout = document->layout;
        parts->kind = pl_kind_of_part(document, &space->input);
        parts->is_json = document->text.data != NULL;
    } else if (!pl_str_equal(parts->kind, pl_kind_of_part(document, &space->scratch))) {
        pl_refuse(job, "the profiles no longer agree once they are mended");
    }
    parts->has_one_dataset &= !pl_has(document->datasets, PL_SCOPE_GROUP_DATASETS);
    parts->is_packed |= document->layer_count > 0;
    pl_append(&parts->payloads, document->payload);
    PL_PUSH(&space->input, parts->ends) = parts->payloads.size;
}

/* NULL if it has no types or names to give, as no --reference may. */
static const pl_dataset *as_reference(const pl_document *whole)
{
    const pl_dataset *data = whole->datasets;
    return data && data->sample_types.count > 0 && !data->state[PL_STRINGS].is_missing ? data
                                                                                       : NULL;
}

static void gather_all(pl_job *job, gathering *parts, const char *only)
{
    /* Unless the user has a better one, a whole profile is the reference for those that are cut. */
    pl_workspace *space = job->space;
    const pl_settings *usual = job->plan_for_sources.settings;
    pl_settings with_reference = *usual;
    pl_reader lasting = space->reader;
    lasting.model = &space->product;
    if (!usual->reference && job->records.parts.note.format == PL_FORMAT_PPROF)
        with_reference.reference = as_reference(pl_read_piece(&lasting, job->records.parts.whole));

    while (pl_advance(job)) {
        pl_mending m = {.document = job->record.document, .is_input = true};
        bool is_nameless = m.document->dataset_count > 0 &&
                           m.document->datasets->strings.count == 1 &&
                           m.document->datasets->samples.count > 0;
        job->plan_for_sources.settings = is_nameless ? &with_reference : usual;
        if (pl_mend(job, &m) && pl_has_content(&m))
            gather(job, parts, &m, only);
    }
    job->plan_for_sources.settings = usual;
    pl_arena_clear(&space->product);
}

static void remove_duplicates(pl_workspace *space, pl_document *document)
{
    static const pl_settings compacting = {.compact = true};
    const pl_rule *rule = pl_rule_named("index/duplicate-entry");
    pl_plan plan = pl_make_plan((pl_catalogue){&rule, 1}, &compacting, true, &space->record);
    pl_run_pass(document, &plan, NULL, &space->record, &space->scratch);
}

static pl_str merge_datasets(pl_workspace *space, const gathering *parts)
{
    pl_str all = pl_buffer_bytes(&parts->payloads);
    pl_reader lasting = space->reader;
    lasting.model = &space->product;
    pl_document *merged =
        pl_read_back(&lasting, parts->layout, pl_str_head(all, parts->ends.items[0]));
    for (size_t i = 1; i < parts->ends.count; i++) {
        pl_str payload =
            pl_str_skip(pl_str_head(all, parts->ends.items[i]), parts->ends.items[i - 1]);
        pl_merge_dataset(merged->datasets,
                         pl_read_back(&space->reader, parts->layout, payload)->datasets);
        pl_arena_clear(&space->model);
        pl_arena_clear(&space->scratch);
    }
    remove_duplicates(space, merged);
    pl_str bytes = pl_serialise(merged->datasets, 1, parts->layout, NULL, 0, &space->record);
    pl_arena_clear(&space->product);
    return bytes;
}

pl_document *pl_merge_parts(pl_job *job, const char *only)
{
    pl_workspace *space = job->space;
    gathering parts = {.payloads = {.arena = &space->input}, .has_one_dataset = true};
    gather_all(job, &parts, only);
    job->record = (pl_record){.number = -1};
    if (parts.ends.count == 0)
        pl_refuse(job, "no profile is left");
    if (parts.ends.count == 0 || job->result->refusal)
        return NULL;

    /* Where each profile has its own tables, payloads end to end are one already. */
    pl_str bytes =
        parts.has_one_dataset ? merge_datasets(space, &parts) : pl_buffer_bytes(&parts.payloads);
    if (parts.is_json) {
        pl_buffer text = {.arena = &space->record};
        pl_wire_to_json(&text, bytes, parts.layout, (pl_json_style){NULL, "\n"});
        bytes = pl_buffer_bytes(&text);
    }
    pl_document *merged = pl_read_back(&space->reader, parts.layout, bytes);
    if (parts.is_packed || job->must_compress)
        merged->layers[merged->layer_count++] = pl_gzip.name;
    if (pl_sum_equal(parts.sum, pl_sum_of_values(merged->datasets, merged->dataset_count, NULL,
                                                 &space->scratch)))
        return merged;
    pl_refuse(job, "the merged values do not add up, which is a bug in proflint");
    return NULL;
}
