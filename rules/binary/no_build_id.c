#include "base/utf8.h"
#include "model/attribute.h"
#include "model/binaries.h"
#include "repair/edit.h"
#include "rules/binary/evidence/fit.h"

enum {
    NOTED,
    MENDED,
};

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    unsigned kind = check->is_repairing ? MENDED : NOTED;
    pl_fit *fits = pl_wants(check, kind) ? pl_fit_binaries(check, data) : NULL;
    bool is_attribute = !pl_has(data, PL_MAPPING_BUILD_ID);
    for (uint32_t row = 1; fits && row < data->mappings.count; row++) {
        const pl_binary *binary = fits[row].binary;
        /* pprof compares its field with GNU's id alone, and passes over a file that differs. */
        if (!fits[row].is_certain || !fits[row].lacks_id ||
            (binary->gnu_id.size <= 2 && !(is_attribute && binary->go_id.size > 2)))
            continue;
        pl_str id = binary->gnu_id.size > 2 ? binary->gnu_id : binary->go_id;
        if (pl_binary_with_id(check->settings->binaries, id) != binary)
            continue;
        pl_place place = pl_at(is_attribute ? PL_MAPPING_LABELS : PL_MAPPING_BUILD_ID, row);
        if (pl_flag_hint(check, kind, place, (uintptr_t)&fits[row]))
            pl_say(check, "the mapping has no build id, and is of \"%s\", which has %s",
                   pl_excerpt(check->scratch, pl_str_of(binary->path)),
                   pl_excerpt(check->scratch, id));
    }
}

static pl_ref add_attribute(pl_editor *edit, const char *key, pl_str text)
{
    pl_dataset *data = edit->data;
    pl_ref row = pl_append_row(data, PL_ATTRIBUTES);
    pl_set_text(edit, pl_at(PL_ATTRIBUTE_KEY, row), pl_str_of(key));
    if (!pl_has(data, PL_ATTRIBUTE_KEY))
        pl_set_text(edit, pl_at(PL_ATTRIBUTE_INLINE_KEY, row), pl_str_of(key));
    pl_buffer value = {.arena = data->arena};
    pl_put_bytes(&value, PL_ANY_STRING, text);
    data->attributes.value[row] = pl_buffer_bytes(&value);
    return row;
}

/* It takes the place of a placeholder with the same key. */
static void set_attribute(pl_editor *edit, pl_place place, const char *key, pl_str text)
{
    pl_dataset *data = edit->data;
    pl_ref attribute = add_attribute(edit, key, text);
    pl_span old = data->mappings.labels[place.row];
    PL_EACH_ITEM (label, old) {
        if (pl_str_is(pl_attribute_key(data, pl_row_of(data->labels.attribute[label])), key)) {
            data->labels.attribute[label] = attribute;
            return;
        }
    }
    pl_span labels = pl_replace_list(edit, place, old.count + 1);
    for (uint32_t i = 0; i < old.count; i++)
        data->labels.attribute[labels.start + i] = data->labels.attribute[old.start + i];
    data->labels.attribute[labels.start + old.count] = attribute;
}

static void fill_in(pl_editor *edit, pl_hit hit)
{
    const pl_binary *binary = ((const pl_fit *)pl_hinted_object(hit))->binary;
    if (hit.place.column == PL_MAPPING_LABELS) {
        bool has_gnu = binary->gnu_id.size > 2;
        set_attribute(edit, hit.place, has_gnu ? PL_KEY_BUILD_ID "gnu" : PL_KEY_BUILD_ID "go",
                      has_gnu ? binary->gnu_id : binary->go_id);
        return;
    }
    pl_set_text(edit, hit.place, binary->gnu_id);
    if (pl_has(edit->data, PL_MAPPING_BUILD_ID_KIND))
        edit->data->mappings.build_id_kind[hit.place.row] = 0;
}

/* clang-format off */
const pl_rule pl_rule_binary_no_build_id = {
    .id = "binary/no-build-id",
    .origin = PROFLINT_SPEC,
    .summary = "a missing build id that the binary can supply",
    .explanation =
        "With --binary, repair gives a mapping without a build id that of its binary, if the "
        "match is certain: one binary has its name, nothing contradicts it, and function names or "
        "call instructions bear it out. A name and a range alone could be another build's.\n\n"
        "Sound profiles lack ids, so validate only notes it.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_BINARY_NEEDS,
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [NOTED] = {
            .when = "in validate",
            .severity = PROFLINT_NOTE,
            .effect = "the binary can be found only by its path, and a wrong build goes unnoticed",
            .fix = PL_INFERRED(fill_in, "take the binary's build id"),
        },
        [MENDED] = {
            .when = "in repair",
            .severity = PROFLINT_WARNING,
            .effect = "the binary can be found only by its path, and a wrong build goes unnoticed",
            .fix = PL_INFERRED(fill_in, "take the binary's build id"),
        },
    },
};
