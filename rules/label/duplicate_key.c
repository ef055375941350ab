#include "base/utf8.h"
#include "model/attribute.h"
#include "model/equal.h"
#include "repair/edit.h"
#include "rules/text_set.h"

enum {
    EQUAL,
    DIFFERENT,
    FORBIDDEN_EQUAL,
    FORBIDDEN_DIFFERENT,
    FORBIDDEN_UNITS,
    NESTED,
};

/* The values of one key in one list, on their way into an array. */
typedef struct gathering {
    uint32_t first; /* the row that keeps the key */
    uint32_t awaited;
    pl_buffer items;
} gathering;

/* What a key has done in the list in hand. */
typedef struct key_state {
    uint64_t list; /* the last that had it */
    uint32_t first;
    gathering *values;
} key_state;

typedef struct scanner {
    pl_check *check;
    pl_equality equality;
    pl_text_set keys;
    uint32_t *key_of_attribute; /* 0 until it is looked up */
    key_state *states;
    uint64_t *last_list_of_class;
    uint64_t list;
} scanner;

static const pl_ref *attributes_of(const pl_dataset *data, pl_table table)
{
    return table == PL_LABELS ? data->labels.attribute : data->header_labels.attribute;
}

static pl_value value_at(const pl_dataset *data, pl_table table, uint32_t row)
{
    return table == PL_PAIRS ? pl_pair_value(data, row)
                             : pl_attribute_value(data, attributes_of(data, table)[row]);
}

static pl_str inline_value(const pl_dataset *data, pl_table table, uint32_t row, pl_arena *arena)
{
    pl_buffer bytes = {.arena = arena};
    pl_append_value(&bytes, data, value_at(data, table, row), true);
    return pl_buffer_bytes(&bytes);
}

/* Whether the item says no more than an earlier one of the list. */
static bool is_repeat(scanner *s, pl_table table, uint32_t row, uint32_t first)
{
    const pl_dataset *data = s->check->data;
    if (table == PL_PAIRS)
        return pl_str_equal(inline_value(data, table, row, s->check->scratch),
                            inline_value(data, table, first, s->check->scratch));

    const uint32_t *classes = pl_first_equal(&s->equality, PL_ATTRIBUTES);
    if (!s->last_list_of_class)
        s->last_list_of_class = PL_NEW(s->check->scratch, uint64_t, data->attributes.count);
    s->last_list_of_class[classes[attributes_of(data, table)[first]]] = s->list;
    uint64_t *last = &s->last_list_of_class[classes[attributes_of(data, table)[row]]];
    bool was_there = *last == s->list;
    *last = s->list;
    return was_there;
}

static void flag(scanner *s, pl_table table, uint32_t row, pl_str key, key_state *state)
{
    const pl_dataset *data = s->check->data;
    bool is_error = table != PL_LABELS || pl_follows(data, PL_UNIQUE_KEYS);
    unsigned kind = is_error ? FORBIDDEN_EQUAL : EQUAL;
    if (!is_repeat(s, table, row, state->first)) {
        const pl_ref *units = data->attributes.unit;
        bool has_one_unit =
            table == PL_PAIRS ||
            pl_str_equal(pl_text(data, units[attributes_of(data, table)[row]]),
                         pl_text(data, units[attributes_of(data, table)[state->first]]));
        kind = !is_error ? DIFFERENT : has_one_unit ? FORBIDDEN_DIFFERENT : FORBIDDEN_UNITS;
    }
    if (kind == FORBIDDEN_DIFFERENT) {
        if (!state->values) {
            state->values = PL_NEW(s->check->scratch, gathering, 1);
            *state->values =
                (gathering){.first = state->first, .items = {.arena = s->check->scratch}};
        }
        state->values->awaited++;
    }
    if (pl_flag_hint(s->check, kind, pl_at_row(table, row),
                     kind == FORBIDDEN_DIFFERENT ? (uintptr_t)state->values : 0))
        pl_say(s->check, "the key \"%s\" occurs twice, with %s", pl_excerpt(s->check->scratch, key),
               kind == EQUAL || kind == FORBIDDEN_EQUAL ? "the same value"
               : kind == FORBIDDEN_UNITS                ? "different units"
                                                        : "different values");
}

static pl_str key_at(const pl_dataset *data, pl_table table, uint32_t row)
{
    return table == PL_PAIRS ? pl_pair_key(data, row)
                             : pl_attribute_key(data, pl_row_of(attributes_of(data, table)[row]));
}

static void scan_list(scanner *s, pl_table table, pl_span list)
{
    const pl_dataset *data = s->check->data;
    s->list++;
    PL_EACH_ITEM (row, list) {
        uint32_t attribute =
            table == PL_PAIRS ? PL_UNSET : pl_row_of(attributes_of(data, table)[row]);
        uint32_t key = s->key_of_attribute[attribute];
        if (key == 0) {
            key = pl_number_text(&s->keys, key_at(data, table, row));
            s->key_of_attribute[attribute] = attribute == PL_UNSET ? 0 : key;
        }
        if (PL_LIKELY(s->states[key].list != s->list) || key == 0)
            s->states[key] = (key_state){s->list, row, NULL};
        else
            flag(s, table, row, key_at(data, table, row), &s->states[key]);
    }
}

typedef struct nested_search {
    pl_arena *scratch;
    bool is_found;
} nested_search;

/* Inside a value, two keys are the same if they are written the same. */
static void find_nested(void *context, pl_str pairs)
{
    nested_search *search = context;
    pl_text_set keys = {.arena = search->scratch};
    pl_wire_field field;
    for (pl_wire_field item; pl_take_field(&pairs, &item);) {
        pl_str pair = item.type == PL_WIRE_BYTES ? pl_field_bytes(&item) : (pl_str){0};
        for (const uint8_t *start = pair.data; pl_take_field(&pair, &field); start = pair.data) {
            size_t known = keys.texts.count;
            if ((field.number == PL_PAIR_FIELD_KEY || field.number == PL_PAIR_FIELD_KEY_INDEX) &&
                field.value != 0)
                search->is_found |=
                    pl_number_text(&keys, pl_str_between(start, pair.data)) <= known;
        }
    }
}

static void check_nested(pl_check *check, pl_column column)
{
    const pl_str *values = pl_cells(check->data, column);
    uint32_t count = pl_has(check->data, column) ? pl_cell_count(check->data, column) : 0;
    for (uint32_t row = 0; row < count; row++) {
        nested_search search = {check->scratch, false};
        if (pl_parse_any(values[row]).kind >= PL_ANY_ARRAY)
            pl_walk_any(values[row], &(pl_any_visitor){.pairs = find_nested, .context = &search},
                        NULL);
        if (search.is_found && pl_flag(check, NESTED, pl_at(column, row)))
            pl_say(check, "a list of pairs inside the value has a key twice");
    }
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    static const pl_table tables[] = {PL_PAIRS, PL_HEADER_LABELS, PL_LABELS};
    bool scans_labels = pl_follows(data, PL_UNIQUE_KEYS) || pl_wants(check, EQUAL);
    if (!scans_labels && !pl_has(data, PL_PAIR_VALUE))
        return;
    scanner s = {
        .check = check,
        .equality = {.data = data, .arena = check->scratch},
        .keys = {.arena = check->scratch},
        .key_of_attribute = PL_NEW(check->scratch, uint32_t, data->attributes.count),
        .states =
            PL_NEW(check->scratch, key_state, (size_t)data->attributes.count + data->pairs.count),
    };
    for (size_t i = 0; i < PL_COUNT_OF(tables) - !scans_labels; i++) {
        PL_EACH_REFERRER (column, data, tables[i]) {
            const pl_span *lists = pl_spans(data, column);
            for (uint32_t row = 0, count = pl_cell_count(data, column); row < count; row++)
                if (lists[row].count > 1)
                    scan_list(&s, tables[i], lists[row]);
        }
    }
    check_nested(check, PL_PAIR_VALUE);
    check_nested(check, PL_ATTRIBUTE_VALUE);
}

static void store_array(pl_editor *edit, pl_table table, uint32_t row, pl_str items)
{
    pl_dataset *data = edit->data;
    pl_buffer array = {.arena = edit->scratch};
    pl_put_bytes(&array, PL_ANY_ARRAY, items);
    if (table == PL_PAIRS) {
        pl_set_text(edit, pl_at(PL_PAIR_VALUE, row), pl_buffer_bytes(&array));
        data->pairs.embedded[row] = (pl_span){0};
        return;
    }
    /* Other lists may use the old attribute as it is. */
    pl_ref *attribute = &pl_refs(data, pl_tables[table].first)[row];
    pl_ref copy = pl_append_row(data, PL_ATTRIBUTES);
    pl_move_rows(data, PL_ATTRIBUTES, copy, *attribute, 1);
    pl_set_text(edit, pl_at(PL_ATTRIBUTE_VALUE, copy), pl_buffer_bytes(&array));
    data->attributes.embedded[copy] = (pl_span){0};
    *attribute = copy;
}

static void gather(pl_editor *edit, pl_hit hit)
{
    gathering *values = pl_hinted_object(hit);
    pl_table table = hit.place.table;
    if (values->items.size == 0)
        pl_put_bytes(&values->items, PL_ANY_ITEM,
                     inline_value(edit->data, table, values->first, edit->scratch));
    pl_put_bytes(&values->items, PL_ANY_ITEM,
                 inline_value(edit->data, table, hit.place.row, edit->scratch));
    pl_drop_row(edit, table, hit.place.row);
    if (--values->awaited == 0)
        store_array(edit, table, values->first, pl_buffer_bytes(&values->items));
}

/* clang-format off */
const pl_rule pl_rule_label_duplicate_key = {
    .id = "label/duplicate-key",
    .origin = PROFLINT_SPEC,
    .summary = "a list of labels or attributes that has one key twice",
    .explanation =
        "pprof gathers the values in a list, though the format discourages it. OTLP forbids it on "
        "resources, scopes and profiles, inside values and, from layout 1.9, everywhere.",
    .stage = PL_STAGE_SCALES,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_LABELS) | PL_TABLE_BIT(PL_ATTRIBUTES),
    .check_dataset = check_dataset,
    .cases = {
        [EQUAL] = {
            .when = "the values are equal",
            .severity = PROFLINT_NOTE,
            .effect = "pprof counts the sample twice in its list of tags",
            .fix = PL_SAFE(pl_fix_by_merging, "drop the repeat"),
        },
        [DIFFERENT] = {
            .when = "they differ",
            .severity = PROFLINT_NOTE,
            .effect = "Pyroscope keeps only one of the values",
        },
        [FORBIDDEN_EQUAL] = {
            .when = "OTLP forbids it, and the values are equal",
            .severity = PROFLINT_ERROR,
            .effect = "profcheck refuses the payload",
            .fix = PL_SAFE(pl_fix_by_merging, "drop the repeat"),
        },
        [FORBIDDEN_DIFFERENT] = {
            .when = "OTLP forbids it, and they differ",
            .severity = PROFLINT_ERROR,
            .effect = "profcheck refuses the payload, and backends keep only one of the values",
            .fix = PL_SAFE(gather, "gather the values in an array"),
        },
        [FORBIDDEN_UNITS] = {
            .when = "OTLP forbids it, and their units differ",
            .severity = PROFLINT_ERROR,
            .effect = "profcheck refuses the payload, and backends keep only one of the values",
            .fix = PL_BY_HAND("have the producer use one unit, or two keys"),
        },
        [NESTED] = {
            .when = "it is inside a value",
            .severity = PROFLINT_ERROR,
            .effect = "readers keep only one of the values",
            .fix = PL_BY_HAND("have the producer write each key once"),
        },
    },
};
