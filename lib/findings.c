/* The lists that gather the findings of all records. */
#include "lib/annotation.h"
#include "report/place.h"

static pl_finding *find_like(pl_findings list, const pl_finding *finding)
{
    for (size_t i = 0; i < list.count; i++) {
        pl_finding *like = list.items[i];
        if (like->kind == finding->kind && like->table == finding->table &&
            like->floor == finding->floor && like->is_fixed == finding->is_fixed &&
            like->is_known == finding->is_known)
            return like;
    }
    return NULL;
}

/* How many more sites the findings of a rule may have. */
static size_t room_for(const pl_job *job, pl_findings list, const char *rule)
{
    size_t room = job->plan.settings->max_findings;
    for (size_t i = 0; i < list.count && room > 0; i++)
        if (list.items[i]->shown.rule == rule && !list.items[i]->is_known)
            room -= PL_MIN(room, list.items[i]->sites.count);
    return room;
}

/* A copy that owns its text, and is placed in the whole input. */
static pl_site lasting_site(const pl_job *job, pl_site site, uint64_t offset)
{
    pl_arena *arena = &job->space->result;
    int64_t record = job->record.number;
    const char *path = site.shown.path;
    site.message = pl_format(arena, "%s", site.message);
    site.shown = (proflint_place){
        .path = record < 0
                    ? pl_format(arena, "%s", path)
                    : pl_format(arena, "record[%" PRId64 "]%s%s", record, *path ? "." : "", path),
        .offset = site.has_offset ? site.shown.offset + offset : 0,
        .record = record,
    };
    return site;
}

static void fold_into(pl_finding *kept, const pl_finding *finding, pl_arena *arena)
{
    if (finding->consequences && !kept->consequences)
        kept->consequences = PL_NEW(arena, pl_consequences, 1);
    if (finding->consequences)
        pl_add_consequences(kept->consequences, finding->consequences, arena);
    kept->shown.count += finding->shown.count;
    kept->shown.severity = PL_MAX(kept->shown.severity, finding->shown.severity);
    kept->shown.blocks |= finding->shown.blocks;
    kept->fingerprint = PL_MIN(kept->fingerprint, finding->fingerprint);
    kept->is_hidden &= finding->is_hidden;
    kept->leaves_unchecked |= finding->leaves_unchecked;
}

pl_finding *pl_keep_finding(pl_job *job, pl_findings *list, pl_finding *finding,
                            const pl_document *document, uint64_t offset)
{
    pl_workspace *space = job->space;
    pl_finding *like = find_like(*list, finding);
    pl_finding *kept = like ? like : pl_copy_finding(finding, &space->result);
    pl_keep_profiles(job, kept, finding);
    if (list == &job->result->fixes)
        pl_remember_fix(job, finding);
    size_t room = document ? room_for(job, *list, finding->shown.rule) : 0;
    if (like) {
        fold_into(like, finding, &space->result);
    } else {
        PL_PUSH(&space->result, *list) = kept;
        room = PL_MAX(room, 1);
    }

    if (document && room > 0) {
        pl_place_finding(finding, document, &space->record, &space->scratch);
        pl_arena_clear(&space->scratch);
    }
    for (size_t i = 0; i < PL_MIN(room, finding->sites.count); i++) {
        pl_site site = lasting_site(job, finding->sites.items[i], offset);
        PL_PUSH(&space->result, kept->sites) = site;
    }
    return like ? NULL : kept;
}

/* Where a case is about its targets, what they do is all its effect. */
static void publish_judgements(const pl_job *job, pl_finding *finding)
{
    pl_arena *arena = &job->space->result;
    pl_buffer effects = {.arena = arena};
    const proflint_judgement **list = pl_alloc(arena, PL_TARGET_END, sizeof *list);
    size_t count = 0;
    bool is_about_targets = finding->kind->traits & PL_ABOUT_TARGETS;
    PL_EACH_TARGET (id, finding->consequences->targets & job->result->judged) {
        const pl_target *target = job->plan.settings->audience.catalogue[id];
        const pl_consequence *consequence = &finding->consequences->of[id];
        /* Where the effect names a target that has no reaction here, a rule of its own speaks. */
        if (!consequence->effect && strstr(finding->shown.effect, target->title))
            continue;
        proflint_judgement *judgement = PL_NEW(arena, proflint_judgement, 1);
        *judgement = (proflint_judgement){target->name, consequence->verdict,
                                          pl_tell_consequence(consequence, target, arena)};
        list[count++] = judgement;
        is_about_targets |= consequence->has_title;
        pl_append_format(&effects, "%s%s", count > 1 ? "; " : "", judgement->reason);
    }
    finding->shown.judgements = list;
    finding->shown.judgement_count = count;
    if (is_about_targets && count > 0)
        finding->shown.effect = pl_buffer_text(&effects);
}

/* Fills in what the interface shows of the sites and the fingerprint, now that they are final. */
static void publish(const pl_job *job, pl_finding *finding)
{
    pl_arena *arena = &job->space->result;
    proflint_finding *shown = &finding->shown;
    const pl_site *sites = finding->sites.items;
    shown->path = sites[0].shown.path;
    shown->offset = sites[0].shown.offset;
    shown->record = sites[0].shown.record;
    shown->fingerprint = pl_format(arena, "%016" PRIx64, finding->fingerprint);
    if (finding->consequences)
        publish_judgements(job, finding);
    if (!job->result->lists_places)
        return;
    shown->place_count = finding->sites.count - 1;
    const proflint_place **places = pl_alloc(arena, shown->place_count, sizeof *places);
    for (size_t i = 0; i < shown->place_count; i++)
        places[i] = &sites[i + 1].shown;
    shown->places = places;
}

void pl_list_findings(pl_job *job, pl_findings list, const pl_verdicts *verdicts)
{
    pl_result *result = job->result;
    const pl_audience *audience = &job->plan.settings->audience;
    result->verdicts = pl_list_verdicts(verdicts, audience, &job->space->result);
    result->judged = job->input_verdicts.judged | verdicts->judged | audience->named;
    for (proflint_severity severity = PROFLINT_ERROR + 1; severity-- > 0;) {
        for (size_t i = 0; i < list.count; i++) {
            pl_finding *finding = list.items[i];
            if (finding->shown.severity != severity || finding->is_hidden)
                continue;
            if (finding->is_known)
                result->known_count++;
            else
                PL_PUSH(&job->space->result, result->findings) = finding;
        }
    }
    for (size_t i = 0; i < result->findings.count; i++)
        publish(job, result->findings.items[i]);
    for (size_t i = 0; i < result->fixes.count; i++)
        publish(job, result->fixes.items[i]);
}
