#include "rules/inline_values.h"
#include "rules/pyroscope_view.h"

static bool has_hyphen(pl_str name)
{
    return name.size > 0 && memchr(name.data, '-', name.size);
}

/* What is known of a string, since many types may share a long one. */
typedef struct spelling {
    bool is_read;
    bool has_hyphen;
    pl_ref legal;
} spelling;

typedef struct survey {
    spelling *spellings;
    bool are_defaults_mended;
} survey;

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (check->settings->upload && check->settings->upload->is_from_dotnet)
        return;
    survey *s = PL_NEW(check->scratch, survey, 1);
    s->spellings = PL_NEW(check->scratch, spelling, data->strings.count);
    PL_EACH_ROW (profile, data->profiles) {
        PL_EACH_ITEM (type, data->profiles.sample_types[profile]) {
            uint32_t name = pl_row_of(data->sample_types.name[type]);
            spelling *known = &s->spellings[name];
            if (!known->is_read)
                *known = (spelling){true, has_hyphen(pl_text(data, name)), PL_UNSET};
            if (known->has_hyphen && pl_pyroscope_reads(data, profile) &&
                pl_flag_hint(check, 0, pl_at(PL_SAMPLE_TYPE_NAME, type), (uintptr_t)s))
                pl_say(check, "the sample type \"%s\" has a hyphen", pl_quote(check, name));
        }
    }
}

static pl_str without_hyphens(pl_str name, pl_arena *arena)
{
    uint8_t *text = pl_alloc(arena, name.size, 1);
    for (size_t i = 0; i < name.size; i++)
        text[i] = name.data[i] == '-' ? '_' : name.data[i];
    return (pl_str){text, name.size};
}

static void mend_defaults(pl_editor *edit)
{
    const pl_dataset *data = edit->data;
    PL_EACH_ROW (profile, data->profiles) {
        pl_str name = pl_text(data, data->profiles.default_type[profile]);
        if (has_hyphen(name))
            pl_set_text(edit, pl_at(PL_PROFILE_DEFAULT_TYPE, profile),
                        without_hyphens(name, edit->scratch));
    }
    PL_EACH_ROW (pair, data->pairs) {
        pl_any name = pl_resolve_any(data, pl_pair_value(data, pair));
        if (pl_str_is(pl_pair_key(data, pair), PL_KEY_DEFAULT_TYPE) && name.kind == PL_ANY_STRING &&
            has_hyphen(name.content))
            pl_set_string_value(edit, pl_at(PL_PAIR_VALUE, pair),
                                without_hyphens(name.content, edit->scratch));
    }
}

static void rename_type(pl_editor *edit, pl_hit hit)
{
    survey *s = pl_hinted_object(hit);
    pl_ref old = edit->data->sample_types.name[hit.place.row];
    pl_ref *legal = &s->spellings[old].legal;
    if (*legal == PL_UNSET)
        *legal = pl_intern(edit, without_hyphens(pl_text(edit->data, old), edit->scratch));
    edit->data->sample_types.name[hit.place.row] = *legal;
    if (!s->are_defaults_mended)
        mend_defaults(edit);
    s->are_defaults_mended = true;
}

/* clang-format off */
const pl_rule pl_rule_pyroscope_type_name = {
    .id = "pyroscope/type-name",
    .origin = PROFLINT_CONSUMER,
    .summary = "a sample type with a hyphen, which Pyroscope refuses",
    .explanation =
        "The name becomes part of a query. Pyroscope itself writes _ instead, but only for an "
        "upload that says it is from its own .NET agent.",
    .target = PL_PYROSCOPE,
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_STRINGS),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_ERROR,
        .effect = "Pyroscope refuses the upload: \"sample type contains -\"",
        .fix = PL_SAFE(rename_type, "write _ for each hyphen"),
    }},
};
