#include "report/reactions.h"

#include "model/trace.h"
#include "targets/catalogue.h"
#include "validate/consequences.h"

enum {
    FORMAT_COUNT = 3,
};

static const pl_file_format formats[FORMAT_COUNT] = {PL_FORMAT_PPROF, PL_FORMAT_OTLP,
                                                     PL_FORMAT_PERFETTO};

/* A bit for each case of a rule, in each format. */
typedef unsigned occasions;

/* A case that is about targets speaks for them itself. */
static bool may_match(const pl_reaction *reaction, const pl_case *kind, pl_file_format format)
{
    return !(kind->traits & PL_ABOUT_TARGETS) && pl_fits_case(reaction, kind, format);
}

static bool is_about_traces(const pl_rule *rule)
{
    return pl_str_starts_with(pl_str_of(rule->id), "trace/");
}

/* A case may be of one format alone, which its rule's family or its condition then names. */
static bool may_occur(const pl_rule *rule, const pl_case *kind, pl_file_format format)
{
    pl_str when = pl_str_of(kind->when ? kind->when : "");
    if (is_about_traces(rule) || pl_str_starts_with(when, PL_WHEN_IN_TRACE))
        return format == PL_FORMAT_PERFETTO;
    return pl_str_is(when, "it is in OTLP") ? format == PL_FORMAT_OTLP
                                            : format != PL_FORMAT_PERFETTO;
}

static occasions occasions_of(const pl_rule *rule, const pl_target *target,
                              const pl_reaction *reaction)
{
    bool is_possible[FORMAT_COUNT] = {target->pprof && !rule->is_otlp_only,
                                      target->otlp && !rule->is_pprof_only, target->trace != NULL};
    occasions all = 0;
    for (size_t i = 0; i < pl_case_count(rule); i++)
        for (size_t format = 0; format < FORMAT_COUNT; format++)
            if (is_possible[format] && may_occur(rule, &rule->cases[i], formats[format]) &&
                may_match(reaction, &rule->cases[i], formats[format]))
                all |= 1U << (i * FORMAT_COUNT + format);
    return all;
}

static const char *condition_of(const pl_rule *rule, const pl_target *target,
                                const pl_reaction *reaction, bool is_rest, pl_arena *arena)
{
    pl_buffer text = {.arena = arena};
    bool has_both = target->pprof && target->otlp && !rule->is_otlp_only && !rule->is_pprof_only;
    if (reaction->format == PL_FORMAT_PERFETTO && !reaction->when && !is_about_traces(rule))
        pl_append_text(&text, "in a trace");
    else if (reaction->format && has_both)
        pl_append_text(&text, reaction->format == PL_FORMAT_OTLP ? "in OTLP" : "in a pprof");
    if (reaction->when)
        pl_append_format(&text, "%s%s", text.size > 0 ? ", " : "", reaction->when);
    const char *more = reaction->applies ? "in some cases" : is_rest ? "otherwise" : NULL;
    if (more && !(reaction->when && strcmp(reaction->when, more) == 0))
        pl_append_format(&text, "%s%s", text.size > 0 ? ", " : "", more);
    return text.size > 0 ? pl_buffer_text(&text) : NULL;
}

static const char *effect_of(const pl_reaction *reaction)
{
    if (reaction->effect)
        return reaction->effect;
    if (reaction->drops == PL_DROPS_NOTHING)
        return PL_DOES_NOT_MIND;
    return reaction->drops == PL_DROPS_ITS_SAMPLES ? "drops the samples" : "drops the profile";
}

static void tell_target(pl_told_reactions *all, const pl_rule *rule, const pl_target *target,
                        pl_arena *arena)
{
    size_t start = all->count;
    bool minds = false;
    occasions decided = 0;
    occasions touched = 0;
    for (const pl_reaction *reaction = target->reactions; reaction->rule; reaction++) {
        occasions own = pl_is_about(reaction, rule) ? occasions_of(rule, target, reaction) : 0;
        if ((own & ~decided) == 0)
            continue;
        const char *condition = condition_of(rule, target, reaction, own & touched, arena);
        PL_PUSH(arena, *all) =
            (pl_told_reaction){target, reaction->verdict, condition, effect_of(reaction)};
        minds |= reaction->verdict != PL_ACCEPTED || reaction->effect;
        decided |= reaction->applies ? 0 : own;
        touched |= own;
    }
    all->count = minds ? all->count : start;
}

pl_told_reactions pl_tell_reactions(const pl_rule *rule, pl_arena *arena)
{
    pl_told_reactions all = {0};
    if (rule->target || rule->stage == PL_STAGE_OBSERVED)
        return all;
    for (pl_target_id id = PL_NO_TARGET + 1; id < PL_TARGET_END; id++)
        tell_target(&all, rule, pl_all_targets[id], arena);
    return all;
}
