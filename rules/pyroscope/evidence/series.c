#include "rules/pyroscope/evidence/series.h"

#include "rules/text_set.h"

typedef enum level {
    RESOURCE,
    SCOPE,
    SAMPLE,
    LEVEL_COUNT,
} level;

typedef enum role {
    UNKNOWN_ROLE,
    ORDINARY,
    RESERVED,
    SERVICE,
    KEPT_ON_SAMPLE,
} role;

/* Who has a name. It holds while `list` is still the one in hand at its level. */
typedef struct holder {
    uint32_t list;
    uint32_t position;
    uint32_t namesakes;
    pl_any value;
    level level;
    role role;
} holder;

typedef struct walk {
    pl_check *check;
    void (*visit)(pl_check *check, const pl_series_label *label);
    pl_text_set keys;
    uint32_t *key_of_attribute; /* 0 until it is looked up */
    holder *holders;            /* by key */
    uint32_t lists[LEVEL_COUNT];
    uint32_t counts[LEVEL_COUNT]; /* of the series so far, at the end of each */
    pl_span pending[SAMPLE];      /* the lists that wait for a sample */
    bool is_pending[SAMPLE];
    bool knows_upload; /* whose labels then stand for Pyroscope's own and the resource's */
} walk;

static role role_of(const walk *w, pl_str key)
{
    const pl_dataset *data = w->check->data;
    static const char *const reserved[] = {"__name__", "__delta__", "service_name", NULL};
    static const char *const ids[] = {"span_id", "trace_id", "profile_id", NULL};
    bool is_otlp = pl_pyroscope_converts(data);
    if (!w->knows_upload &&
        (pl_str_is_one_of(key, reserved) || pl_str_is(key, is_otlp ? "__otel__" : "pyroscope_spy")))
        return RESERVED;
    if (is_otlp && pl_str_is(key, PL_KEY_SERVICE))
        return SERVICE;
    return pl_str_is_one_of(key, ids) ? KEPT_ON_SAMPLE : ORDINARY;
}

static void enter(walk *w, level at, uint32_t key, pl_series_label *label)
{
    holder *held = &w->holders[key];
    held->role = held->role ? held->role : role_of(w, label->key);
    if (at == SAMPLE && held->role >= SERVICE)
        return;
    if (held->role == RESERVED) {
        label->rival = PL_OWN_LABEL;
    } else if (held->list != 0 && held->level <= at && held->list == w->lists[held->level]) {
        label->rival = held->level == at ? PL_SIBLING_LABEL : PL_OUTER_LABEL;
        label->rival_value = held->value;
        label->position = held->position;
        label->namesakes = held->namesakes++;
    } else {
        label->position = ++w->counts[at];
        *held = (holder){w->lists[at], label->position, 0, label->value, at, held->role};
    }
    w->visit(w->check, label);
}

static void open_list(walk *w, level at)
{
    w->lists[at]++;
    w->counts[at] = at == RESOURCE ? PL_OWN_SERIES_LABELS : w->counts[at - 1];
}

/* The service's name goes first, so that it is never the one too many. */
static void walk_pairs(walk *w, level at)
{
    const pl_dataset *data = w->check->data;
    open_list(w, at);
    w->is_pending[at] = false;
    for (int pass = 0; pass < 2; pass++) {
        PL_EACH_ITEM (pair, w->pending[at]) {
            pl_series_label label = {.place = pl_at_row(PL_PAIRS, pair),
                                     .key_place = pl_at(PL_PAIR_INLINE_KEY, pair),
                                     .value_place = pl_at(PL_PAIR_VALUE, pair),
                                     .key = data->pairs.inline_key[pair],
                                     .value = pl_pyroscope_value(data->pairs.value[pair])};
            if (label.value.kind && label.key.size > 0 &&
                pl_str_is(label.key, PL_KEY_SERVICE) == (pass == 0))
                enter(w, at, pl_number_text(&w->keys, label.key), &label);
        }
    }
}

static void walk_sample(walk *w, uint32_t sample)
{
    const pl_dataset *data = w->check->data;
    pl_column value = pl_has(data, PL_ATTRIBUTE_TEXT) ? PL_ATTRIBUTE_TEXT : PL_ATTRIBUTE_VALUE;
    open_list(w, SAMPLE);
    PL_EACH_ITEM (row, data->samples.labels[sample]) {
        uint32_t attribute = pl_row_of(data->labels.attribute[row]);
        pl_any read = pl_pyroscope_label(data, attribute);
        pl_str text = pl_attribute_key(data, attribute);
        if (!read.kind || text.size == 0)
            continue;
        uint32_t *key = &w->key_of_attribute[attribute];
        *key = *key ? *key : pl_number_text(&w->keys, text);
        enter(w, SAMPLE, *key,
              &(pl_series_label){.place = pl_at_row(PL_LABELS, row),
                                 .key_place = pl_at(PL_ATTRIBUTE_KEY, attribute),
                                 .value_place = pl_at(value, attribute),
                                 .key = text,
                                 .value = read});
    }
}

static void walk_profiles(walk *w, pl_span profiles)
{
    const pl_dataset *data = w->check->data;
    PL_EACH_ITEM (profile, profiles) {
        PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
            if (!pl_pyroscope_stores(data, sample))
                continue;
            for (level at = RESOURCE; at < SAMPLE; at++)
                if (w->is_pending[at])
                    walk_pairs(w, at);
            walk_sample(w, sample);
        }
    }
}

static pl_span pairs_of(const pl_span *lists, pl_span owner)
{
    return owner.count > 0 ? lists[owner.start] : (pl_span){0};
}

static void enter_upload(walk *w, pl_filed_labels labels)
{
    w->knows_upload = true;
    w->is_pending[RESOURCE] = false;
    w->lists[RESOURCE]++;
    for (size_t i = 0; i < labels.count; i++) {
        holder *held = &w->holders[pl_number_text(&w->keys, labels.items[i].name)];
        if (held->list == 0)
            *held = (holder){w->lists[RESOURCE], ++w->counts[RESOURCE],
                             .value = {PL_ANY_STRING, .content = labels.items[i].value}};
    }
}

static bool has_readable_label(const pl_dataset *data)
{
    PL_EACH_ROW (row, data->attributes)
        if (data->attributes.text[row] != PL_UNSET)
            return true;
    return pl_pyroscope_converts(data);
}

void pl_walk_series(pl_check *check, void (*visit)(pl_check *check, const pl_series_label *label))
{
    const pl_dataset *data = check->data;
    if (!has_readable_label(data))
        return;
    pl_filed_labels sent = pl_has_uploaded_labels(check)
                               ? pl_file_labels(check->settings->upload, check->scratch)
                               : (pl_filed_labels){0};
    /* A pprof has an attribute for each label, but its keys are strings. */
    size_t most_keys = (size_t)PL_MIN(data->attributes.count, data->strings.count) +
                       data->pairs.count + sent.count;
    walk w = {.check = check,
              .visit = visit,
              .keys = {.arena = check->scratch},
              .key_of_attribute = PL_NEW(check->scratch, uint32_t, data->attributes.count),
              .holders = PL_NEW(check->scratch, holder, most_keys + 1),
              .is_pending = {true, true}};
    if (sent.count > 0)
        enter_upload(&w, sent);
    if (!pl_pyroscope_converts(data))
        walk_profiles(&w, (pl_span){0, data->profiles.count});
    PL_EACH_ROW (group, data->resource_groups) {
        w.pending[RESOURCE] =
            pairs_of(data->resources.pairs, data->resource_groups.resource[group]);
        w.is_pending[RESOURCE] = true;
        PL_EACH_ITEM (scope, data->resource_groups.scope_groups[group]) {
            w.pending[SCOPE] = pairs_of(data->scopes.pairs, data->scope_groups.scope[scope]);
            w.is_pending[SCOPE] = true;
            walk_profiles(&w, data->scope_groups.profiles[scope]);
        }
    }
}

static bool has_samples(const pl_dataset *data, uint32_t scope)
{
    PL_EACH_ITEM (profile, data->scope_groups.profiles[scope])
        if (data->profiles.samples[profile].count > 0)
            return true;
    return false;
}

void pl_walk_envelopes(pl_check *check, void (*visit)(pl_check *check, pl_span pairs))
{
    const pl_dataset *data = check->data;
    PL_EACH_ROW (group, data->resource_groups) {
        bool is_visited = false;
        PL_EACH_ITEM (scope, data->resource_groups.scope_groups[group]) {
            if (!has_samples(data, scope))
                continue;
            if (!is_visited)
                visit(check,
                      pairs_of(data->resources.pairs, data->resource_groups.resource[group]));
            is_visited = true;
            visit(check, pairs_of(data->scopes.pairs, data->scope_groups.scope[scope]));
        }
    }
}
