#include "validate/consequences.h"

#include <inttypes.h>

#include "base/sum.h"
#include "base/utf8.h"

/* ---- One occurrence ---- */

pl_reactions *pl_pick_reactions(const pl_audience *audience, pl_target_set targets,
                                const pl_rule *rule, pl_arena *arena)
{
    pl_reactions *picked = PL_NEW(arena, pl_reactions, 1);
    PL_EACH_TARGET (id, targets)
        for (const pl_reaction *reaction = audience->catalogue[id]->reactions; reaction->rule;
             reaction++)
            if (pl_is_about(reaction, rule))
                PL_PUSH(arena, picked->of[id]) = reaction;
    return picked;
}

pl_rulings pl_ask_for_rulings(const pl_audience *audience, pl_target_set targets,
                              const pl_document *document, pl_arena *scratch)
{
    pl_rulings rulings = {.are_in = true};
    if (document->format != PL_FORMAT_PPROF || document->dataset_count == 0)
        return rulings;
    PL_EACH_TARGET (id, targets) {
        if (!audience->catalogue[id]->refusal)
            continue;
        rulings.refusals[id] = audience->catalogue[id]->refusal(document, scratch);
        rulings.takers |= rulings.refusals[id] ? 0 : PL_TARGET_BIT(id);
    }
    return rulings;
}

bool pl_fits_case(const pl_reaction *reaction, const pl_case *kind, pl_file_format format)
{
    return (kind->severity != PROFLINT_NOTE || strchr(reaction->rule, '/')) &&
           (!reaction->format || reaction->format == format) &&
           (!reaction->when || (kind->when && strcmp(reaction->when, kind->when) == 0));
}

static bool matches(const pl_reaction *reaction, bool is_taken, const pl_occurrence *occurrence)
{
    return (reaction->verdict != PL_REJECTS || !is_taken) &&
           pl_fits_case(reaction, occurrence->kind, occurrence->document->format) &&
           (!reaction->applies || reaction->applies(occurrence));
}

void pl_look_up_response(pl_response *response, const pl_reactions *reactions,
                         pl_target_set targets, pl_target_set takers,
                         const pl_occurrence *occurrence)
{
    *response = (pl_response){.targets = targets};
    PL_EACH_TARGET (id, targets) {
        for (size_t i = 0; i < reactions->of[id].count && !response->of[id]; i++)
            if (matches(reactions->of[id].items[i], takers & PL_TARGET_BIT(id), occurrence))
                response->of[id] = reactions->of[id].items[i];
        if (response->of[id])
            response->worst = PL_MAX(response->worst, response->of[id]->verdict);
    }
}

void pl_own_response(pl_response *response, pl_target_set targets, const pl_case *kind)
{
    proflint_verdict verdict = kind->severity == PROFLINT_ERROR     ? PL_REJECTS
                               : kind->severity == PROFLINT_WARNING ? PL_LOSES
                                                                    : PL_ACCEPTED;
    *response = (pl_response){
        .targets = targets,
        .worst = verdict,
        .own = {.verdict = verdict,
                .effect = kind->effect,
                .drops = kind->traits & PL_COSTS_SAMPLES ? PL_DROPS_ITS_SAMPLES : PL_DROPS_NOTHING},
    };
    PL_EACH_TARGET (id, targets)
        response->of[id] = &response->own;
}

static void mark(pl_consequence *consequence, const pl_occurrence *occurrence, pl_arena *scratch)
{
    pl_place place = occurrence->place;
    if (!occurrence->data || place.table == PL_NO_TABLE)
        return;
    if (!consequence->marks)
        consequence->marks = PL_NEW(scratch, pl_marks, 1);
    bool **rows = &consequence->marks->rows[place.table];
    uint32_t count = pl_row_count(occurrence->data, place.table);
    if (!*rows)
        *rows = PL_NEW(scratch, bool, count);
    if (place.row < count)
        (*rows)[place.row] = true;
}

void pl_add_response(pl_consequences *all, const pl_response *response,
                     const pl_occurrence *occurrence, bool has_title, pl_arena *scratch)
{
    all->targets |= response->targets;
    PL_EACH_TARGET (id, response->targets) {
        const pl_reaction *reaction = response->of[id];
        pl_consequence *consequence = &all->of[id];
        if (!reaction || reaction->verdict < consequence->verdict)
            continue;
        if (reaction->verdict > consequence->verdict || !consequence->effect) {
            consequence->verdict = reaction->verdict;
            consequence->effect = reaction->effect;
            consequence->has_title = has_title;
        }
        if (reaction->drops != PL_DROPS_NOTHING) {
            consequence->drops = PL_MAX(consequence->drops, reaction->drops);
            mark(consequence, occurrence, scratch);
        }
    }
}

/* ---- Dropped samples ---- */

static const bool *dropped_samples(const pl_consequence *consequence, const pl_dataset *data,
                                   pl_arena *scratch)
{
    pl_marks *marks = consequence->marks;
    pl_mark_users(data, marks, scratch);
    if (consequence->drops == PL_DROPS_ITS_SAMPLES || !marks->rows[PL_PROFILES])
        return marks->rows[PL_SAMPLES];
    bool *samples = PL_NEW(scratch, bool, data->samples.count);
    pl_mark_targets(data, PL_PROFILE_SAMPLES, marks->rows[PL_PROFILES], samples);
    return samples;
}

static pl_str type_name(const pl_dataset *data, uint32_t profile, uint32_t column)
{
    pl_span types = data->profiles.sample_types[profile];
    return column < types.count ? pl_text(data, data->sample_types.name[types.start + column])
                                : (pl_str){0};
}

/* The share that goes of each column of `model`, over all profiles that start with its first type.
 */
static void find_dearest_column(pl_consequence *consequence, const pl_dataset *data,
                                const bool *is_dropped, uint32_t model, pl_arena *arena,
                                pl_arena *scratch)
{
    uint32_t columns = data->profiles.sample_types[model].count;
    pl_sum *lost = PL_NEW(scratch, pl_sum, columns);
    pl_sum *weight = PL_NEW(scratch, pl_sum, columns);
    PL_EACH_ROW (profile, data->profiles) {
        if (!pl_str_equal(type_name(data, profile, 0), type_name(data, model, 0)))
            continue;
        PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
            pl_entries entries = pl_entries_of(data, sample, columns);
            for (uint32_t i = 0; i < entries.count && i * entries.stride < columns; i++) {
                pl_sum_add_magnitude(&weight[i * entries.stride], pl_entry(&entries, i));
                if (is_dropped[sample])
                    pl_sum_add_magnitude(&lost[i * entries.stride], pl_entry(&entries, i));
            }
        }
    }

    uint32_t dearest = 0;
    for (uint32_t column = 0; column < columns; column++) {
        double percent = pl_sum_percent(lost[column], weight[column]);
        /* A count and its time differ only by rounding, and the later is the one that is shown. */
        if (percent >= consequence->percent * 0.999) {
            consequence->percent = percent;
            dearest = column;
        }
    }
    pl_str name = type_name(data, model, dearest);
    consequence->type = name.size > 0 ? pl_excerpt(arena, name) : NULL;
}

void pl_weigh_drops(pl_consequences *all, const pl_dataset *data, pl_arena *arena,
                    pl_arena *scratch)
{
    PL_EACH_TARGET (id, all->targets) {
        pl_consequence *consequence = &all->of[id];
        const bool *is_dropped =
            consequence->marks ? dropped_samples(consequence, data, scratch) : NULL;
        consequence->marks = NULL;
        for (uint32_t sample = 0; is_dropped && sample < data->samples.count; sample++)
            if (is_dropped[sample] && consequence->samples++ == 0)
                find_dearest_column(consequence, data, is_dropped,
                                    pl_first_user(data, PL_PROFILE_SAMPLES, sample), arena,
                                    scratch);
    }
}

/* ---- Reporting ---- */

void pl_add_consequences(pl_consequences *all, const pl_consequences *more, pl_arena *arena)
{
    all->targets |= more->targets;
    PL_EACH_TARGET (id, more->targets) {
        pl_consequence *own = &all->of[id];
        const pl_consequence *other = &more->of[id];
        if (other->verdict > own->verdict || (other->verdict == own->verdict && !own->effect)) {
            *own = *other;
            own->type = other->type ? pl_format(arena, "%s", other->type) : NULL;
        } else if (other->verdict == own->verdict && other->samples > 0) {
            own->samples += other->samples;
            own->type = NULL;
        }
    }
}

/* Two digits, unless that would round to all or need an exponent. */
const char *pl_tell_percent(double percent, pl_arena *arena)
{
    if (percent > 0 && percent < 0.01)
        return "under 0.01%";
    if (percent > 99.9 && percent < 100)
        return "over 99.9%";
    return pl_format(arena, "%.*g%%", percent < 99 ? 2 : 3, percent);
}

const char *pl_tell_consequence(const pl_consequence *consequence, const pl_target *target,
                                pl_arena *arena)
{
    uint64_t samples = consequence->verdict == PL_LOSES ? consequence->samples : 0;
    if (samples > 0 && consequence->type)
        return pl_format(arena, "%s drops %" PRIu64 " sample%s, %s of %s", target->title, samples,
                         pl_plural(samples), pl_tell_percent(consequence->percent, arena),
                         consequence->type);
    if (samples > 0)
        return pl_format(arena, "%s drops %" PRIu64 " sample%s", target->title, samples,
                         pl_plural(samples));
    if (consequence->has_title)
        return consequence->effect;
    return pl_format(arena, "%s %s", target->title,
                     consequence->effect ? consequence->effect : PL_DOES_NOT_MIND);
}
