#include "base/utf8.h"
#include "rules/known_types.h"

enum {
    RESTORABLE,
    NO_MESSAGE,
    NEGATIVE,
    OTHERWISE,
};

enum {
    SHORTEST_CPU_PERIOD = 100000, /* in nanoseconds; anything less may be a frequency */
};

static bool is_among(const pl_dataset *data, uint32_t type, pl_known_types known)
{
    for (uint32_t i = 0; i < known.count; i++)
        if (pl_str_equal(pl_text(data, data->sample_types.name[type]), known.types[i].name) &&
            pl_str_equal(pl_text(data, data->sample_types.unit[type]), known.types[i].unit))
            return true;
    return false;
}

/* An OTLP profile has only one of the types that a pprof would have. */
static bool lends_period_type(const pl_dataset *data, uint32_t profile, pl_known_types known)
{
    pl_span types = data->profiles.sample_types[profile];
    if (known.period_type.name.size == 0 || types.count == 0)
        return false;
    if (types.count > 1)
        return pl_types_fit(data, profile, known);
    return is_among(data, types.start, known);
}

/* What may name a period type: the options, and then Go's kinds of profile. */
typedef struct evidence {
    pl_known_types given;
    pl_known_types kinds[4];
} evidence;

static const evidence *gather_evidence(pl_check *check)
{
    static const char *const names[] = {"cpu", "heap", "mutex", "goroutine"};
    evidence *all = PL_NEW(check->scratch, evidence, 1);
    all->given = pl_given_types(check->settings, check->scratch);
    for (size_t i = 0; i < PL_COUNT_OF(names); i++) {
        all->kinds[i] = pl_types_of_kind(pl_kind_named(names[i]), check->scratch);
        all->kinds[i].source = "the sample types";
    }
    return all;
}

/* NULL if nothing names it. */
static const pl_known_types *find_lender(const pl_dataset *data, uint32_t profile,
                                         const evidence *all)
{
    if (lends_period_type(data, profile, all->given))
        return &all->given;
    pl_span types = data->profiles.sample_types[profile];
    int64_t period = data->profiles.period[profile];
    /* Anything can be counted in samples. */
    if (types.count == 1 &&
        pl_str_is(pl_text(data, data->sample_types.name[types.start]), "samples"))
        return NULL;
    for (const pl_known_types *kind = all->kinds; kind < all->kinds + PL_COUNT_OF(all->kinds);
         kind++) {
        bool is_time = pl_str_is(kind->period_type.unit, "nanoseconds");
        if (lends_period_type(data, profile, *kind) &&
            (!is_time || period <= 0 || period >= SHORTEST_CPU_PERIOD))
            return kind;
    }
    return NULL;
}

static void flag_missing_type(pl_check *check, uint32_t profile, const evidence *all)
{
    const pl_dataset *data = check->data;
    pl_span type = data->profiles.period_type[profile];
    bool has_unit = type.count > 0 && !pl_is_blank(data, data->period_types.unit[type.start]);
    bool is_otlp = check->document->format == PL_FORMAT_OTLP;
    const pl_known_types *lender = is_otlp && !has_unit ? find_lender(data, profile, all) : NULL;
    unsigned kind = is_otlp && type.count == 0 ? NO_MESSAGE : OTHERWISE;
    if (!pl_flag_hint(check, lender ? RESTORABLE : kind, pl_at(PL_PROFILE_PERIOD_TYPE, profile),
                      (uintptr_t)lender))
        return;
    pl_say(check, "the profile has no period type%s",
           data->profiles.period[profile] == 0 ? " and no period" : "");
    if (lender)
        pl_suggest(check, "give it the period type %s/%s, from %s",
                   pl_excerpt(check->scratch, lender->period_type.name),
                   pl_excerpt(check->scratch, lender->period_type.unit), lender->source);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    const evidence *all = NULL;
    PL_EACH_ROW (profile, data->profiles) {
        pl_span type = data->profiles.period_type[profile];
        int64_t period = data->profiles.period[profile];
        bool has_type = type.count > 0 && !pl_is_blank(data, data->period_types.name[type.start]);
        if (!has_type) {
            all = all ? all : gather_evidence(check);
            flag_missing_type(check, profile, all);
        }
        if ((period < 0 || (period == 0 && has_type)) &&
            pl_flag(check, period < 0 ? NEGATIVE : OTHERWISE, pl_at(PL_PROFILE_PERIOD, profile)))
            pl_say(check, "the period is %" PRId64, period);
    }
}

static void add_message(pl_editor *edit, pl_hit hit)
{
    if (edit->data->profiles.period_type[hit.place.row].count == 0)
        pl_replace_list(edit, hit.place, 1);
}

static void restore(pl_editor *edit, pl_hit hit)
{
    const pl_known_types *lender = pl_hinted_object(hit);
    add_message(edit, hit);
    uint32_t row = edit->data->profiles.period_type[hit.place.row].start;
    pl_set_text(edit, pl_at(PL_PERIOD_TYPE_NAME, row), lender->period_type.name);
    pl_set_text(edit, pl_at(PL_PERIOD_TYPE_UNIT, row), lender->period_type.unit);
}

#define EFFECT "the sampling rate is unknown, and Pyroscope can fail without a period type"

/* clang-format off */
const pl_rule pl_rule_time_no_period = {
    .id = "time/no-period",
    .origin = PROFLINT_CONSUMER,
    .summary = "a profile without a period or a period type",
    .explanation =
        "The period says how much lies between two samples. It is only informative in a pprof, "
        "whose values are already scaled, but backends make the period type part of a profile's "
        "name.\n\n"
        "OTLP gets its period type from --kind or --reference, if that has its sample types, "
        "or else from Go's profile with those types. samples/count alone says nothing, and a "
        "period is never made up.",
    .stage = PL_STAGE_CONTENT,
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [RESTORABLE] = {
            .when = "the period type is missing, and the evidence gives it",
            .severity = PROFLINT_NOTE,
            .effect = EFFECT,
            .fix = PL_INFERRED(restore, "add the period type"),
        },
        [NO_MESSAGE] = {
            .when = "nothing gives it, and OTLP lacks even its message",
            .severity = PROFLINT_NOTE,
            .effect = "the sampling rate is unknown, and Parca refuses the payload",
            .fix = PL_SAFE(add_message, "write a blank period type, which means the same"),
        },
        [NEGATIVE] = {
            .when = "the period is negative",
            .severity = PROFLINT_NOTE,
            .effect = "the sampling rate is unknown, and Parca refuses it in OTLP",
            .fix = PL_INFERRED(pl_fix_by_unsetting, "unset it"),
        },
        [OTHERWISE] = {
            .when = "otherwise",
            .severity = PROFLINT_NOTE,
            .effect = EFFECT,
        },
    },
};
