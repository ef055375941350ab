#include "base/numbering.h"
#include "base/utf8.h"
#include "rules/pyroscope_view.h"

enum {
    MOST_VALUES = 256,
};

typedef struct key_census {
    uint32_t values;
    uint32_t first_label;
} key_census;

typedef struct census {
    pl_numbering keys;
    pl_numbering texts;
    pl_numbering pairs;
    key_census *of_key;        /* by its number */
    bool *is_counted;          /* for each attribute */
    uint32_t *key_of_string;   /* 0 until it is looked up */
    uint32_t *value_of_string; /* the same */
} census;

/* Many labels may share one long string, which is hashed once. */
static uint32_t number_string(pl_numbering *all, uint32_t *cache, pl_ref string, pl_str text)
{
    if (pl_row_of(string) == PL_UNSET)
        return pl_number_in_place(all, text);
    if (cache[string] == 0)
        cache[string] = pl_number_in_place(all, text);
    return cache[string];
}

static void count_label(census *c, const pl_dataset *data, uint32_t label)
{
    static const char *const ids[] = {"span_id", "trace_id", "profile_id", NULL};
    uint32_t attribute = pl_row_of(data->labels.attribute[label]);
    if (c->is_counted[attribute])
        return;
    c->is_counted[attribute] = true;
    pl_str name = pl_attribute_key(data, attribute);
    pl_any value = pl_pyroscope_label(data, attribute);
    pl_ref string = data->attributes.text[attribute];
    if (!value.kind && data->attributes.embedded[attribute].count == 1) { /* which Parca reads */
        value = pl_resolve_any(data, pl_attribute_value(data, attribute));
        string = data->embedded.text[data->attributes.embedded[attribute].start];
    }
    if ((value.kind != PL_ANY_STRING && value.kind != PL_ANY_INT) || name.size == 0 ||
        pl_str_is_one_of(name, ids))
        return;

    uint32_t key = number_string(&c->keys, c->key_of_string, data->attributes.key[attribute], name);
    if (c->of_key[key].values == 0)
        c->of_key[key].first_label = label;
    uint64_t pair[] = {key, value.kind,
                       value.kind == PL_ANY_INT
                           ? value.number
                           : number_string(&c->texts, c->value_of_string, string, value.content)};
    size_t known = c->pairs.keys.count;
    c->of_key[key].values += pl_number(&c->pairs, pl_key_of(pair, sizeof pair)) > known;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (data->attributes.count <= MOST_VALUES)
        return;
    pl_arena *arena = check->scratch;
    census c = {.keys = {.arena = arena},
                .texts = {.arena = arena},
                .pairs = {.arena = arena},
                .of_key = PL_NEW(arena, key_census, (size_t)data->attributes.count + 1),
                .is_counted = PL_NEW(arena, bool, data->attributes.count),
                .key_of_string = PL_NEW(arena, uint32_t, data->strings.count),
                .value_of_string = PL_NEW(arena, uint32_t, data->strings.count)};
    PL_EACH_ROW (sample, data->samples)
        PL_EACH_ITEM (label, data->samples.labels[sample])
            count_label(&c, data, label);

    for (uint32_t i = 1; i <= c.keys.keys.count; i++) {
        key_census key = c.of_key[i];
        if (key.values > MOST_VALUES && pl_flag(check, 0, pl_at_row(PL_LABELS, key.first_label)))
            pl_say(check, "the label \"%s\" has %" PRIu32 " different values",
                   pl_excerpt(arena, pl_numbered(&c.keys, i)), key.values);
    }
}

/* clang-format off */
const pl_rule pl_rule_label_many_values = {
    .id = "label/many-values",
    .origin = PROFLINT_HEURISTIC,
    .summary = "a label with so many values that it would flood a backend with series",
    .explanation =
        "Pyroscope makes a series of each set of labels: the strings on a pprof's samples, and "
        "the strings and integers on OTLP's. Parca does so with OTLP's strings, and keeps no label "
        "of a pprof. A label with more than 256 values in one profile, or in those that share a "
        "dictionary, is usually the id of a user or request, and brings new ones with every "
        "upload.\n\n"
        "Pyroscope keeps span_id, trace_id and profile_id out of its series, and drops a pprof's "
        "numeric labels, so those are not counted. Nor are OTLP's links. For go tool pprof any "
        "number of values is fine.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_ATTRIBUTES),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "each value is a series in Pyroscope, and from OTLP in Parca",
        .fix = PL_BY_HAND("leave it out, or remove it with `proflint repair --drop-label KEY`"),
    }},
};
