#include "lib/job.h"
#include "model/attribute.h"
#include "model/names.h"
#include "proto/otlp/outline.h"
#include "proto/upload/request.h"
#include "validate/blame.h"

enum {
    LONGEST_SERVICE = 256, /* each resource gets a copy, though it may only hold an index */
};

/* ---- Services ---- */

static const char *service_of(const pl_dataset *data, uint32_t group, pl_arena *arena)
{
    PL_EACH_ITEM (resource, data->resource_groups.resource[group]) {
        PL_EACH_ITEM (pair, data->resources.pairs[resource]) {
            if (!pl_str_is(pl_pair_key(data, pair), PL_KEY_SERVICE))
                continue;
            pl_any value = pl_resolve_any(data, pl_pair_value(data, pair));
            if (value.kind == PL_ANY_STRING)
                return pl_printable_service(pl_str_head(value.content, LONGEST_SERVICE), arena);
        }
    }
    return "";
}

static void list_services(pl_job *job, const pl_dataset *data)
{
    pl_arena *arena = &job->space->result;
    PL_EACH_ROW (group, data->resource_groups) {
        const char *service = service_of(data, group, arena);
        PL_EACH_ITEM (scope, data->resource_groups.scope_groups[group])
            for (uint64_t left =
                     data->scope_groups.profiles[scope].count + data->scope_groups.datasets[scope];
                 left > 0; left--)
                PL_PUSH(arena, job->result->services) = service;
    }
}

/* ---- Damage ---- */

/* A reader only counts these. So each resource is read alone, and each profile of one that shows
 * some. */
static const pl_damage_kind local_kinds[] = {PL_DAMAGE_BAD_FIELD, PL_DAMAGE_BAD_NUMBER,
                                             PL_DAMAGE_JSON_VALUE, PL_DAMAGE_JSON_SPELLING};

static uint64_t count_damage(pl_job *job, const pl_outline *outline, const pl_section *section,
                             pl_damage_kind kind)
{
    pl_workspace *space = job->space;
    pl_reader apart = space->reader;
    apart.arena = apart.payload = &space->held;
    apart.model = &space->product;
    pl_str bytes = pl_isolate(outline, section, &space->held);
    uint64_t count = pl_read_back(&apart, job->record.document->layout, bytes)->damage[kind].count;
    pl_arena_clear(&space->held);
    pl_arena_clear(&space->product);
    pl_arena_clear(&space->scratch);
    return count;
}

static const bool *find_damaged(pl_job *job, const pl_outline *outline, pl_damage_kind kind)
{
    bool *is_damaged = PL_NEW(&job->space->result, bool, outline->profile_count);
    uint64_t in_resources = 0;
    const pl_section *end = outline->sections.items + outline->sections.count;
    for (const pl_section *resource = outline->sections.items; resource < end; resource++) {
        if (resource->level != PL_RESOURCE_LEVEL)
            continue;
        uint64_t in_resource = count_damage(job, outline, resource, kind);
        uint64_t in_profiles = 0;
        for (const pl_section *inner = resource + 1;
             inner < end && inner->level != PL_RESOURCE_LEVEL && in_profiles < in_resource;
             inner++) {
            if (inner->level != PL_PROFILE_LEVEL)
                continue;
            uint64_t count = count_damage(job, outline, inner, kind);
            is_damaged[inner->first_profile] = count > 0;
            in_profiles += count;
        }
        if (in_profiles < in_resource)
            memset(is_damaged + resource->first_profile, true, resource->profile_count);
        in_resources += in_resource;
    }
    return in_resources >= job->record.document->damage[kind].count ? is_damaged : NULL;
}

static void trace_damage(pl_job *job)
{
    const pl_document *document = job->record.document;
    pl_outline outline = {0};
    for (size_t i = 0; i < PL_COUNT_OF(local_kinds); i++) {
        if (!pl_has_damage(document, local_kinds[i]))
            continue;
        bool is_json = document->text.data != NULL;
        if (!outline.bytes.data)
            outline = pl_outline_of(is_json ? document->text : document->payload, is_json,
                                    &job->space->record);
        if (outline.profile_count == job->trail.count)
            job->trail.damaged[local_kinds[i]] = find_damaged(job, &outline, local_kinds[i]);
    }
    /* A few bad fields are enough to put the layout in doubt. */
    job->trail.damaged[PL_DAMAGE_NO_LAYOUT] = job->trail.damaged[PL_DAMAGE_BAD_FIELD];
}

void pl_start_trail(pl_job *job)
{
    const pl_document *document = job->record.document;
    if (!job->plan.settings->traces_profiles || job->record.number >= 0 ||
        document->format != PL_FORMAT_OTLP || document->dataset_count == 0)
        return;
    list_services(job, document->datasets);
    if (job->result->services.count != pl_count_profiles(document))
        job->result->services.count = 0;
    job->trail.count = job->result->services.count;
    if (job->trail.count > 1)
        trace_damage(job);
}

/* ---- Findings ---- */

/* `positions` are those that the document's profiles had in the input. */
static const bool *profiles_of(pl_job *job, const pl_blame *blame, const size_t *positions,
                               size_t count)
{
    const pl_trail *trail = &job->trail;
    if (!blame || (blame->is_general && blame->damage == 0))
        return NULL;
    bool *profiles = PL_NEW(&job->space->record, bool, trail->count);
    for (size_t i = 0; i < count && blame->damage == 0; i++)
        profiles[positions[i]] |= blame->profiles[i];
    for (pl_damage_kind kind = 0; kind < PL_DAMAGE_KIND_COUNT; kind++) {
        if (!(blame->damage >> kind & 1))
            continue;
        if (!trail->damaged[kind])
            return NULL;
        for (size_t i = 0; i < trail->count; i++)
            profiles[i] |= trail->damaged[kind][i];
    }
    return memchr(profiles, true, trail->count) ? profiles : NULL;
}

/* NULL unless each of the document's profiles stems from one of the input's. */
static const size_t *find_positions(pl_job *job, size_t count, const pl_ledger *ledger)
{
    const pl_trail *trail = &job->trail;
    size_t known = trail->sources.count > 0 ? trail->sources.count : trail->count;
    if (trail->count == 0 || (ledger && ledger->count != count))
        return NULL;
    size_t *positions = pl_alloc(&job->space->record, count, sizeof *positions);
    for (size_t i = 0; i < count; i++) {
        size_t position = ledger ? ledger->items[i].position : i;
        if (position >= known)
            return NULL;
        positions[i] = trail->sources.count > 0 ? trail->sources.items[position] : position;
    }
    return positions;
}

void pl_follow_conversion(pl_job *job, const pl_document *document, const pl_ledger *ledger)
{
    const size_t *positions = find_positions(job, pl_count_profiles(document), ledger);
    if (!positions) {
        job->trail.count = 0;
        return;
    }
    for (size_t i = 0; i < document->dataset_count; i++) {
        const pl_profiles *profiles = &document->datasets[i].profiles;
        for (uint32_t row = 0; row < profiles->count; row++, positions++)
            for (uint32_t left = PL_MAX(profiles->sample_types[row].count, 1); left > 0; left--)
                PL_PUSH(&job->space->result, job->trail.sources) = *positions;
    }
}

pl_findings pl_run_traced_pass(pl_job *job, pl_document *document, const pl_plan *plan,
                               pl_ledger *ledger)
{
    size_t count = pl_count_profiles(document);
    const size_t *positions = find_positions(job, count, ledger);
    pl_findings findings =
        pl_run_pass(document, plan, ledger, &job->space->record, &job->space->scratch);
    for (size_t i = 0; positions && i < findings.count; i++)
        findings.items[i]->shown.profiles =
            profiles_of(job, findings.items[i]->blame, positions, count);
    return findings;
}

void pl_keep_profiles(pl_job *job, pl_finding *kept, const pl_finding *finding)
{
    const bool *before = kept->shown.profiles;
    const bool *more = finding->shown.profiles;
    kept->shown.profiles = NULL;
    if (!before || !more)
        return;
    bool *both = pl_alloc(&job->space->result, job->trail.count, sizeof *both);
    for (size_t i = 0; i < job->trail.count; i++)
        both[i] = before[i] || more[i];
    kept->shown.profiles = both;
}

void pl_note_overspending(pl_job *job, const pl_ledger *ledger)
{
    pl_trail *trail = &job->trail;
    for (size_t i = 0; i < ledger->count; i++) {
        const pl_accounts *accounts = &ledger->items[i];
        for (uint32_t type = 0; accounts->position < trail->count && type < accounts->count;
             type++) {
            const pl_account *account = &accounts->columns[type];
            if (pl_sum_percent(account->lost, account->weight) <= job->options->max_loss)
                continue;
            if (!trail->is_overspent)
                trail->is_overspent = PL_NEW(&job->space->result, bool, trail->count);
            trail->is_overspent[accounts->position] = true;
        }
    }
}
