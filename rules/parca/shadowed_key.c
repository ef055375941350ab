#include "base/utf8.h"
#include "model/attribute.h"
#include "rules/prometheus_names.h"
#include "rules/text_set.h"
#include "validate/check.h"

/* An attribute as Parca sees it, with its name and value numbered. One that it ignores has name 0.
 */
typedef struct label {
    uint32_t name;
    uint32_t value;
} label;

/* The attributes of one resource, scope, profile or sample. */
typedef struct level {
    pl_table table;
    pl_span rows;
} level;

typedef struct scanner {
    pl_check *check;
    pl_text_set names;
    pl_text_set values;
    uint32_t *name_of_string;  /* 0 until it is looked up */
    uint32_t *value_of_string; /* the same */
    label *of_pairs;
    label *of_attributes;
    uint32_t *held;    /* by name: the value that an outer level gives it, or 0 */
    unsigned *holders; /* by name: how many open levels have it */
} scanner;

static label label_of(scanner *s, pl_str inline_key, pl_ref key, pl_value value)
{
    const pl_dataset *data = s->check->data;
    pl_any any = pl_resolve_any(data, value);
    if (any.kind != PL_ANY_STRING || any.content.size == 0)
        return (label){0};

    uint32_t own_name = 0;
    uint32_t own_value = 0;
    uint32_t *name = inline_key.size > 0 ? &own_name : &s->name_of_string[pl_row_of(key)];
    uint32_t *text =
        value.embedded.count != 1
            ? &own_value
            : &s->value_of_string[pl_row_of(data->embedded.text[value.embedded.start])];
    pl_str spelt = inline_key.size > 0 ? inline_key : pl_text(data, key);
    if (*name == 0)
        *name = pl_number_text(&s->names, pl_prometheus_name(spelt, s->check->scratch));
    if (*text == 0)
        *text = pl_number_text(&s->values, any.content);
    return (label){*name, *text};
}

static uint32_t attribute_at(const pl_dataset *data, pl_table table, uint32_t row)
{
    return pl_row_of((table == PL_LABELS ? data->labels : data->header_labels).attribute[row]);
}

static label label_at(const scanner *s, pl_table table, uint32_t row)
{
    return table == PL_PAIRS ? s->of_pairs[row]
                             : s->of_attributes[attribute_at(s->check->data, table, row)];
}

static void compare(const scanner *s, level inner)
{
    pl_check *check = s->check;
    PL_EACH_ITEM (row, inner.rows) {
        label own = label_at(s, inner.table, row);
        if (own.name == 0 || s->holders[own.name] == 0 || s->held[own.name] == own.value ||
            !pl_flag(check, 0, pl_at_row(inner.table, row)))
            continue;
        assert(s->names.texts.items && s->values.texts.items);
        pl_say(check, "the label %s is \"%s\" here, and \"%s\" at an outer level",
               pl_excerpt(check->scratch, s->names.texts.items[own.name - 1]),
               pl_excerpt(check->scratch, s->values.texts.items[own.value - 1]),
               pl_excerpt(check->scratch, s->values.texts.items[s->held[own.name] - 1]));
    }
}

static void enter(scanner *s, level outer)
{
    compare(s, outer);
    PL_EACH_ITEM (row, outer.rows) {
        label own = label_at(s, outer.table, row);
        if (s->holders[own.name]++ == 0)
            s->held[own.name] = own.value;
    }
}

static void leave(scanner *s, level outer)
{
    PL_EACH_ITEM (row, outer.rows)
        s->holders[label_at(s, outer.table, row).name]--;
}

/* `owner` has one row, or none. */
static level pairs_of(pl_span owner, const pl_span *pairs)
{
    return (level){PL_PAIRS, owner.count > 0 ? pairs[owner.start] : (pl_span){0}};
}

static void scan_scope(scanner *s, uint32_t group)
{
    const pl_dataset *data = s->check->data;
    level scope = pairs_of(data->scope_groups.scope[group], data->scopes.pairs);
    enter(s, scope);
    PL_EACH_ITEM (profile, data->scope_groups.profiles[group]) {
        level header = {PL_HEADER_LABELS, data->profiles.labels[profile]};
        enter(s, header);
        PL_EACH_ITEM (sample, data->profiles.samples[profile])
            compare(s, (level){PL_LABELS, data->samples.labels[sample]});
        leave(s, header);
    }
    leave(s, scope);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (data->pairs.count == 0 && data->header_labels.count == 0)
        return;
    pl_arena *arena = check->scratch;
    scanner s = {
        .check = check,
        .names = {.arena = arena},
        .values = {.arena = arena},
        .name_of_string = PL_NEW(arena, uint32_t, data->strings.count),
        .value_of_string = PL_NEW(arena, uint32_t, data->strings.count),
        .of_pairs = PL_NEW(arena, label, data->pairs.count),
        .of_attributes = PL_NEW(arena, label, data->attributes.count),
    };
    PL_EACH_ROW (row, data->pairs)
        s.of_pairs[row] = label_of(&s, data->pairs.inline_key[row], data->pairs.key[row],
                                   pl_pair_value(data, row));
    PL_EACH_ENTRY (row, data->attributes)
        s.of_attributes[row] =
            label_of(&s, (pl_str){0}, data->attributes.key[row], pl_attribute_value(data, row));
    s.held = PL_NEW(arena, uint32_t, s.names.texts.count + 1);
    s.holders = PL_NEW(arena, unsigned, s.names.texts.count + 1);

    PL_EACH_ROW (group, data->resource_groups) {
        level resource = pairs_of(data->resource_groups.resource[group], data->resources.pairs);
        enter(&s, resource);
        PL_EACH_ITEM (scope_group, data->resource_groups.scope_groups[group])
            scan_scope(&s, scope_group);
        leave(&s, resource);
    }
}

/* clang-format off */
const pl_rule pl_rule_parca_shadowed_key = {
    .id = "parca/shadowed-key",
    .origin = PROFLINT_CONSUMER,
    .summary = "one key with different values at two levels",
    .explanation =
        "Parca makes one set of labels from the string attributes of a sample, its profile, its "
        "scope and its resource, with _ for every character of a key that is no letter or digit. "
        "Where two levels have the same name, the outer one wins.",
    .target = PL_PARCA,
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_ATTRIBUTES),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_WARNING,
        .effect = "Parca stores the samples with the outer value, and drops this one",
        .fix = PL_BY_HAND("have the producer use two keys"),
    }},
};
