#include "validate/target.h"

#include "model/legacy.h"
#include "validate/settings.h"

static const char *compressions_of(const pl_target *target, pl_file_format format)
{
    switch (format) {
    case PL_FORMAT_PPROF:
        return target->pprof;
    case PL_FORMAT_PERFETTO:
        return target->trace;
    case PL_FORMAT_LEGACY:
        return target->legacy;
    case PL_FORMAT_PARCA:
    case PL_FORMAT_FOLDED:
        return NULL;
    default:
        return target->otlp;
    }
}

pl_readership pl_readership_of(const pl_audience *audience, const pl_document *document)
{
    pl_readership who = {0};
    PL_EACH_TARGET (id, pl_possible_targets(audience)) {
        const pl_target *target = audience->catalogue[id];
        pl_target_set bit = PL_TARGET_BIT(id);
        if (document->format == PL_FORMAT_UNKNOWN) {
            who.addressed |= bit;
        } else if (!compressions_of(target, document->format) || pl_is_jemalloc(document) ||
                   (document->text.data && !target->reads_json)) {
            who.unfit |= bit & audience->named;
        } else if ((bit & audience->named) || !target->suits ||
                   (document->dataset_count > 0 && target->suits(document))) {
            bool reads_layout =
                !document->layout_name || strcmp(document->layout_name, target->otlp_layout) == 0;
            who.addressed |= bit;
            who.readers |= reads_layout ? bit : 0;
        }
    }
    return who;
}

pl_target_set pl_targets_unpacking(const pl_audience *audience, pl_target_set set,
                                   pl_file_format format, const char *compression)
{
    pl_target_set able = 0;
    PL_EACH_TARGET (id, set) {
        const char *names = compressions_of(audience->catalogue[id], format);
        able |= names && strstr(names, compression) ? PL_TARGET_BIT(id) : 0;
    }
    return able;
}

size_t pl_limit_position(const pl_target *target, const char *name)
{
    for (size_t i = 0; i < PL_MOST_TARGET_LIMITS && target->limits[i].name; i++)
        if (strcmp(target->limits[i].name, name) == 0)
            return i;
    return PL_MOST_TARGET_LIMITS;
}

/* Most reactions are to another family, and this tells so without a call. */
static bool starts_alike(const pl_reaction *reaction, const pl_rule *rule)
{
    return reaction->rule[0] == rule->id[0] && reaction->rule[1] == rule->id[1];
}

bool pl_is_about(const pl_reaction *reaction, const pl_rule *rule)
{
    return starts_alike(reaction, rule) && (strcmp(reaction->rule, rule->id) == 0 ||
                                            pl_is_family_of(pl_str_of(reaction->rule), rule));
}

pl_target_set pl_targets_minding(const pl_target *const *catalogue, pl_target_set set,
                                 const pl_rule *rule)
{
    pl_target_set minding = 0;
    PL_EACH_TARGET (id, set)
        for (const pl_reaction *reaction = catalogue[id]->reactions; reaction->rule; reaction++)
            if (reaction->verdict != PL_ACCEPTED && starts_alike(reaction, rule) &&
                strcmp(reaction->rule, rule->id) == 0)
                minding |= PL_TARGET_BIT(id);
    return minding;
}
