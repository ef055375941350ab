#include "model/attribute.h"
#include "repair/edit.h"
#include "rules/inline_values.h"
#include "rules/prometheus_names.h"
#include "rules/units.h"

enum {
    REFUSED,
    UNQUERYABLE,
    LEGAL,
};

static unsigned judge(pl_str name, bool is_pprof)
{
    unsigned kind = LEGAL;
    for (size_t i = 0; i < name.size && kind != REFUSED; i++)
        if (!pl_is_name_character(name.data[i]))
            kind = is_pprof && name.data[i] != ':' ? REFUSED : UNQUERYABLE;
    return kind;
}

/* What a string was found to be, and what it becomes. Any number of types may share one. */
typedef struct spelling {
    unsigned kind;
    pl_ref legal[2]; /* as a name and as a unit; unset until a fix has made it */
} spelling;

typedef struct survey {
    pl_check *check;
    pl_map numbers; /* from a string to its spelling, counted from 1 */
    PL_VECTOR(spelling) spellings;
    bool are_scopes_mended;
} survey;

static spelling *spelling_of(survey *s, const pl_dataset *data, pl_ref string)
{
    uint32_t number = pl_map_add(&s->numbers, string, (uint32_t)s->spellings.count + 1);
    if (number > s->spellings.count)
        PL_PUSH(s->numbers.arena, s->spellings) =
            (spelling){.kind = judge(pl_text(data, string), pl_follows(data, PL_READ_BY_PPROF))};
    return &s->spellings.items[number - 1];
}

static void check_name(survey *s, pl_column column, uint32_t row)
{
    pl_check *check = s->check;
    pl_ref string = pl_refs(check->data, column)[row];
    unsigned kind = spelling_of(s, check->data, string)->kind;
    if (kind != LEGAL && pl_flag_hint(check, kind, pl_at(column, row), (uintptr_t)s))
        pl_say(check, "\"%s\" has a character other than letters, digits and _",
               pl_quote(check, string));
}

/* Marks the profile's columns that have a value other than 0, and returns whether any has. */
static bool find_stored_columns(const pl_dataset *data, uint32_t profile, bool *is_stored)
{
    uint32_t types = data->profiles.sample_types[profile].count;
    uint32_t found = 0;
    PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
        pl_entries entries = pl_entries_of(data, sample, types);
        for (uint32_t i = 0; i < entries.count && i * entries.stride < types; i++) {
            bool *column = &is_stored[i * entries.stride];
            found += !*column && pl_entry(&entries, i) != 0;
            *column |= pl_entry(&entries, i) != 0;
        }
        if (found == types)
            break;
    }
    return found > 0;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    survey *s = PL_NEW(check->scratch, survey, 1);
    *s = (survey){.check = check, .numbers = pl_map_new(check->scratch, 0)};
    bool *is_stored = PL_NEW(check->scratch, bool, data->sample_types.count);
    PL_EACH_ROW (profile, data->profiles) {
        pl_span types = data->profiles.sample_types[profile];
        if (types.count == 0 || !find_stored_columns(data, profile, is_stored + types.start))
            continue;
        PL_EACH_ITEM (type, types) {
            if (!is_stored[type])
                continue;
            check_name(s, PL_SAMPLE_TYPE_NAME, type);
            check_name(s, PL_SAMPLE_TYPE_UNIT, type);
        }
        PL_EACH_ITEM (type, data->profiles.period_type[profile]) {
            check_name(s, PL_PERIOD_TYPE_NAME, type);
            check_name(s, PL_PERIOD_TYPE_UNIT, type);
        }
    }
}

static pl_str respell(pl_str name, bool is_unit, pl_arena *arena)
{
    const char *usual = is_unit ? pl_usual_unit(name) : NULL;
    return usual ? pl_str_of(usual) : pl_prometheus_name(name, arena);
}

/* OTLP keeps the name of the default type in an attribute of the scope. */
static void respell_scope_defaults(pl_editor *edit)
{
    PL_EACH_ROW (pair, edit->data->pairs) {
        pl_any name = pl_parse_any(edit->data->pairs.value[pair]);
        if (name.kind == PL_ANY_STRING &&
            pl_str_is(pl_pair_key(edit->data, pair), PL_KEY_DEFAULT_TYPE))
            pl_set_string_value(edit, pl_at(PL_PAIR_VALUE, pair),
                                pl_prometheus_name(name.content, edit->scratch));
    }
}

static void rename_type(pl_editor *edit, pl_hit hit)
{
    survey *s = pl_hinted_object(hit);
    pl_dataset *data = edit->data;
    pl_column column = hit.place.column;
    bool is_unit = column == PL_SAMPLE_TYPE_UNIT || column == PL_PERIOD_TYPE_UNIT;
    pl_ref old = pl_refs(data, column)[hit.place.row];
    pl_ref *legal = &spelling_of(s, data, old)->legal[is_unit];
    if (*legal == PL_UNSET) {
        *legal = pl_intern(edit, respell(pl_text(data, old), is_unit, edit->scratch));
        if (column == PL_SAMPLE_TYPE_NAME && pl_has(data, PL_PROFILE_DEFAULT_TYPE) &&
            pl_str_equal(pl_text(data, data->profiles.default_type[0]), pl_text(data, old)))
            data->profiles.default_type[0] = *legal;
    }
    pl_refs(data, column)[hit.place.row] = *legal;
    if (!s->are_scopes_mended)
        respell_scope_defaults(edit);
    s->are_scopes_mended = true;
}

#define REMEDY "write _ for each such character, or a known unit in its usual spelling"

/* clang-format off */
const pl_rule pl_rule_parca_type_name = {
    .id = "parca/type-name",
    .origin = PROFLINT_CONSUMER,
    .summary = "a type or unit that cannot be part of a Parca profile type",
    .explanation =
        "Parca joins the sample type, the period type and their units with colons, and parses "
        "the result as a Prometheus metric name: in every query, and when it stores a pprof. A "
        "column whose values are all 0 is never stored, so its names do not matter.",
    .target = PL_PARCA,
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_SAMPLE_TYPES) | PL_TABLE_BIT(PL_SAMPLES),
    .check_dataset = check_dataset,
    .cases = {
        [REFUSED] = {
            .when = "it is in a pprof, and the character is no colon",
            .severity = PROFLINT_ERROR,
            .effect = "Parca refuses the request: \"invalid profile type\"",
            .fix = PL_SAFE(rename_type, REMEDY),
        },
        [UNQUERYABLE] = {
            .when = "it is a colon, or in OTLP",
            .severity = PROFLINT_WARNING,
            .effect = "Parca stores the values under a profile type that no query can name",
            .fix = PL_SAFE(rename_type, REMEDY),
        },
    },
};
