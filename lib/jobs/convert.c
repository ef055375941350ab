/* Conversion: each record is mended, converted, and then read and checked in its new form. */
#include "transform/convert.h"

#include <inttypes.h>

#include "lib/parts.h"
#include "proto/otlp/otlp.h"
#include "proto/pprof/pprof.h"

enum {
    LONGEST_LIST_OF_TYPES = 320,
};

typedef struct conversion {
    pl_job *job;
    const pl_layout *layout;
    const pl_dialect *dialect;
    bool is_prefixed; /* the output is records, each behind its length */

    /* Towards one pprof. */
    pl_pprof_builder *builder;
    pl_sum taken; /* the sum of all values that it is to have */
    uint64_t group_count;
    pl_buffer types; /* of the first few groups, for messages */
} conversion;

static bool keeps_sum(pl_job *job, pl_sum expected, pl_sum found)
{
    if (!pl_sum_equal(expected, found))
        pl_refuse(job, "the converted values do not add up, which is a bug in proflint");
    return !job->result->refusal;
}

static pl_str serialise(const conversion *c, pl_dataset *datasets, size_t count, size_t size_hint)
{
    static const pl_json_style one_line = {NULL, "\n"};
    bool is_json = c->job->options->is_output_json;
    return pl_serialise(datasets, count, c->layout, is_json ? &one_line : NULL, size_hint,
                        &c->job->space->record);
}

/* Reads converted bytes back, and mends what only their new form minds. It ends the source. Returns
 * the bytes to write, whose data is NULL if the job is refused. */
static pl_str check_output(const conversion *c, pl_str bytes, uint64_t offset)
{
    pl_job *job = c->job;
    pl_arena_clear(&job->space->model);
    pl_mending m = {.document = pl_read_back(&job->space->reader, c->layout, bytes),
                    .is_output = true,
                    .output_offset = offset};
    m.document->has_length = c->is_prefixed;
    if (job->result->is_output_packed && c->layout->format == PL_FORMAT_PPROF)
        m.document->layers[m.document->layer_count++] = pl_gzip.name;
    return pl_mend_product(job, &m) ? pl_bytes_of(m.document) : (pl_str){0};
}

/* ---- To pprof ---- */

static void deliver_pprof(const conversion *c, const char *name, pl_str payload)
{
    pl_workspace *space = c->job->space;
    pl_str bytes = check_output(c, payload, 0);
    if (bytes.data && c->job->output.wrapper)
        bytes = c->job->output.wrapper->wrap(&space->codecs, &space->record, bytes);
    if (bytes.data)
        pl_deliver(c->job, name, bytes);
    if (bytes.data && !c->job->write)
        c->job->result->output.data =
            pl_alloc_copy(&space->result, bytes.data, bytes.size, bytes.size, 1);
}

static bool add_group(pl_job *job, pl_pprof_builder *builder, const pl_profile_group *group)
{
    const char *problem = pl_add_to_pprof(builder, group);
    if (problem)
        pl_refuse(job, "%s", problem);
    return !problem;
}

/* All parts are encoded before any is checked, since checking ends the source. */
static void split_record(conversion *c, pl_profile_groups groups, pl_sum expected)
{
    pl_job *job = c->job;
    pl_workspace *space = job->space;
    pl_str *payloads = PL_NEW(&space->record, pl_str, groups.count);
    const char **names = PL_NEW(&space->record, const char *, groups.count);
    pl_sum found = {0};
    for (size_t i = 0; i < groups.count; i++) {
        pl_arena_clear(&space->product);
        pl_pprof_builder *builder =
            pl_start_pprof(c->dialect, NULL, &job->result->omissions, &space->product);
        if (!add_group(job, builder, groups.items[i]))
            return;
        pl_dataset *data = pl_finish_pprof(builder);
        pl_sum_add_sum(&found, pl_sum_of_values(data, 1, NULL, &space->scratch));
        pl_arena_clear(&space->scratch);
        payloads[i] = serialise(c, data, 1, 0);
        names[i] = pl_name_part(++c->group_count, data, &space->record);
    }
    for (size_t i = 0; i < groups.count && keeps_sum(job, expected, found); i++)
        deliver_pprof(c, names[i], payloads[i]);
}

static void gather_record(conversion *c, pl_profile_groups groups, pl_sum expected)
{
    pl_job *job = c->job;
    pl_sum_add_sum(&c->taken, expected);
    for (size_t i = 0; i < groups.count && !job->result->refusal; i++) {
        const char *types = pl_describe_group(groups.items[i], &job->space->scratch);
        if (c->types.size < LONGEST_LIST_OF_TYPES && !strstr(pl_buffer_text(&c->types), types))
            pl_append_format(&c->types, "%s%s", c->types.size > 0 ? "; " : "", types);
        if (c->group_count++ == 0 || job->options->value)
            add_group(job, c->builder, groups.items[i]);
        pl_arena_clear(&job->space->scratch);
    }
}

static void finish_pprof(conversion *c)
{
    pl_job *job = c->job;
    pl_dataset *data = pl_finish_pprof(c->builder);
    const char *types = pl_buffer_text(&c->types);
    if (c->group_count == 0)
        pl_refuse(job, "the input holds no profile");
    else if (!data)
        pl_refuse(job, "no profile has the sample type that --value names; the types are %s",
                  types);
    else if (c->group_count > 1 && !job->options->value)
        pl_refuse(job,
                  "the input holds %" PRIu64 " profiles (%s); merge those of one type with --value "
                  "NAME, or write one file each with --out-dir DIR",
                  c->group_count, types);
    else if (keeps_sum(job, c->taken, pl_sum_of_values(data, 1, NULL, &job->space->scratch)))
        deliver_pprof(c, NULL, serialise(c, data, 1, 0));
}

/* ---- To OTLP ---- */

static void drop_unknown_fields(pl_job *job, pl_document *document)
{
    pl_omit(&job->result->omissions, "unknown fields",
            document->damage[PL_DAMAGE_UNKNOWN_FIELD].count);
    for (size_t i = 0; i < document->dataset_count; i++)
        for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
            document->datasets[i].state[table].unknown = NULL;
}

/* The record in the target's layout and encoding; its data is NULL if the job is refused. */
static pl_str translate(conversion *c, pl_document *source, pl_sum expected)
{
    pl_job *job = c->job;
    pl_workspace *space = job->space;
    if (source->layout == c->layout) {
        if (job->options->is_output_json != (source->text.data != NULL))
            drop_unknown_fields(job, source);
        return serialise(c, source->datasets, source->dataset_count, source->payload.size);
    }

    const char *problem = NULL;
    pl_arena_clear(&space->product);
    pl_dataset *data =
        pl_convert_to_otlp(source, c->dialect, &job->result->omissions, &space->product, &problem);
    if (!data)
        pl_refuse(job, "%s", problem);
    if (!data || !keeps_sum(job, expected, pl_sum_of_values(data, 1, NULL, &space->scratch)))
        return (pl_str){0};
    pl_str bytes = serialise(c, data, 1, source->payload.size);
    pl_arena_clear(&space->product);
    return bytes;
}

static void write_otlp(conversion *c, pl_document *source, pl_sum expected)
{
    pl_job *job = c->job;
    bool is_json = job->options->is_output_json;
    bool is_prefixed = c->is_prefixed = !is_json && job->record.number >= 0;
    pl_str bytes = translate(c, source, expected);
    if (bytes.data)
        bytes = check_output(c, bytes, job->output.position + (is_prefixed ? PL_PREFIX_SIZE : 0));
    if (bytes.data && is_prefixed)
        pl_write_prefixed(&job->output, bytes, NULL);
    else if (bytes.data)
        pl_write(&job->output, bytes);
    if (is_json)
        pl_write(&job->output, pl_str_of("\n"));
}

/* ---- The job ---- */

/* `expected` is the sum of the values that are to come out. */
static void convert_document(conversion *c, pl_document *source, pl_sum expected)
{
    pl_job *job = c->job;
    bool is_to_pprof = c->layout->format == PL_FORMAT_PPROF;
    if (job->options->value && (!is_to_pprof || source->format == PL_FORMAT_PPROF)) {
        pl_refuse(job, "--value applies only from OTLP to pprof");
    } else if (!is_to_pprof) {
        write_otlp(c, source, expected);
    } else if (source->format == PL_FORMAT_PPROF) {
        const char *name =
            job->record.number >= 0
                ? pl_name_part(++c->group_count, source->datasets, &job->space->record)
                : NULL;
        deliver_pprof(c, name, source->payload);
        c->builder = NULL;
    } else if (c->builder) {
        gather_record(c, pl_group_profiles(source, &job->space->record), expected);
    } else {
        split_record(c, pl_group_profiles(source, &job->space->record), expected);
    }
}

static void convert_records(conversion *c)
{
    pl_job *job = c->job;
    while (pl_advance(job)) {
        pl_mending m = {.document = job->record.document, .is_input = true};
        if (m.document && pl_mend(job, &m) && pl_has_content(&m) && !job->result->refusal)
            convert_document(
                c, m.document,
                pl_add_totals(&job->totals, &m.ledger, m.document, job->options->value));
    }
}

void pl_convert(pl_job *job)
{
    if (pl_convert_back(job))
        return;
    const proflint_options *options = job->options;
    pl_arena *arena = &job->space->result;
    bool is_to_pprof = options->output_format == PL_FORMAT_PPROF;
    const pl_layout *otlp =
        options->output_layout ? options->output_layout : &pl_otlp_layouts[PL_OTLP_NEWEST];
    conversion c = {
        .job = job, .layout = is_to_pprof ? &pl_pprof_layout : otlp, .types = {.arena = arena}};
    c.dialect = pl_cached_dialect(&job->space->cache, c.layout);

    job->result->changed = true;
    job->result->output_format = c.layout->format;
    job->result->output_layout = c.layout->name;
    job->result->omissions.arena = arena;
    pl_document like_output = {.format = c.layout->format,
                               .text = options->is_output_json ? pl_str_of("") : (pl_str){0}};
    pl_start_output(job, pl_choose_wrapper(job, &like_output, is_to_pprof ? &pl_gzip : NULL));
    bool is_split = is_to_pprof && options->is_split && job->write && !options->value;
    /* Merging uses the arena that the builder is to have. */
    pl_document *merged = job->records.parts.are_alike ? pl_merge_parts(job, options->value) : NULL;
    if (is_to_pprof && !is_split)
        c.builder = pl_start_pprof(c.dialect, options->value, &job->result->omissions,
                                   &job->space->product);

    if (merged)
        convert_document(&c, merged,
                         pl_sum_of_values(merged->datasets, merged->dataset_count, options->value,
                                          &job->space->scratch));
    convert_records(&c);
    job->record.number = -1;
    if (c.builder && !job->result->refusal)
        finish_pprof(&c);
    else if (is_split && job->result->profile_count == 0)
        pl_refuse(job, "the input holds no profile");
    pl_finish(job);
}
