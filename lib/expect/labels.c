#include "lib/expect/labels.h"

#include "model/attribute.h"
#include "transform/any.h"
#include "transform/convert.h"

enum {
    MOST_NOTED = 64,
    LONGEST_NOTED = 256,
};

/* ---- Profiles ---- */

static void add_profiles(pl_profile_sites *sites, pl_profile_site site, pl_span rows,
                         pl_arena *arena)
{
    PL_EACH_ITEM (row, rows) {
        site.row = row;
        PL_PUSH(arena, *sites) = site;
    }
}

static pl_span pairs_of(pl_span owner, const pl_span *pairs)
{
    return owner.count > 0 ? pairs[owner.start] : (pl_span){0};
}

pl_profile_sites pl_list_profiles(const pl_document *document, pl_arena *arena)
{
    pl_profile_sites sites = {0};
    const pl_dataset *top = document->datasets;
    pl_profile_site site = {.data = top, .envelope = top};
    if (!pl_has(top, PL_ROOT_RESOURCE_GROUPS))
        add_profiles(&sites, site, (pl_span){0, top->profiles.count}, arena);
    size_t next = 1;
    PL_EACH_ROW (resource, top->resource_groups) {
        site.resource = pairs_of(top->resource_groups.resource[resource], top->resources.pairs);
        PL_EACH_ITEM (scope, top->resource_groups.scope_groups[resource]) {
            site.scope = pairs_of(top->scope_groups.scope[scope], top->scopes.pairs);
            site.data = top;
            add_profiles(&sites, site, top->scope_groups.profiles[scope], arena);
            for (uint64_t i = 0;
                 i < top->scope_groups.datasets[scope] && next < document->dataset_count; i++) {
                site.data = &document->datasets[next++];
                add_profiles(&sites, site, (pl_span){0, site.data->profiles.count}, arena);
            }
        }
    }
    return sites;
}

/* ---- One label ---- */

typedef enum answer {
    UNASKED,
    NO,
    YES,
} answer;

/* What the pairs of the latest resource, or scope, came to. */
typedef struct recent {
    pl_span pairs;
    bool has_label;
} recent;

typedef struct search {
    pl_wanted_label label;
    pl_label_tally *tally; /* or NULL */
    pl_arena *scratch;
    pl_buffer text;
    bool is_in_series;
    recent resource;
    recent scope;
    const pl_dataset *data;
    uint8_t *answers; /* for each of its attributes */
} search;

static void note(pl_numbering *list, pl_str text)
{
    if (list->keys.count < MOST_NOTED)
        pl_number(list, pl_str_head(text, LONGEST_NOTED));
}

static bool is_key(search *s, pl_str key)
{
    if (s->tally && key.size > 0)
        note(&s->tally->keys, key);
    return pl_str_equal(key, s->label.key);
}

static bool is_value(search *s, pl_str value)
{
    if (s->tally)
        note(&s->tally->values, value);
    return !s->label.value.data || pl_str_equal(value, s->label.value);
}

static bool is_scalar_value(search *s, pl_any any)
{
    if (any.kind == PL_ANY_STRING)
        return is_value(s, any.content);
    s->text.size = 0;
    if (any.kind != PL_ANY_ARRAY && any.kind != PL_ANY_PAIRS && any.kind != PL_ANY_STRING_INDEX)
        pl_append_rendered(&s->text, any);
    return is_value(s, pl_buffer_bytes(&s->text));
}

/* An array is what pprof's labels of one key become, so any of its items will do. */
static bool is_any_value(search *s, const pl_dataset *data, pl_value value)
{
    pl_any any = pl_resolve_any(data, value);
    if (any.kind != PL_ANY_ARRAY)
        return is_scalar_value(s, any);
    bool is_found = !s->label.value.data;
    for (pl_str item; !is_found && pl_take_item(&any.content, &item);) {
        pl_any one = pl_parse_any(item);
        if (one.kind == PL_ANY_STRING_INDEX && value.embedded.count > 0) {
            pl_str text = pl_text(data, data->embedded.text[value.embedded.start++]);
            one = (pl_any){.kind = PL_ANY_STRING, .content = text};
            value.embedded.count--;
        }
        is_found = is_scalar_value(s, one);
    }
    return is_found;
}

static bool is_pprof_value(search *s, pl_ref text, int64_t number)
{
    if (text != PL_UNSET)
        return is_value(s, pl_text(s->data, text));
    return is_scalar_value(s, (pl_any){.kind = PL_ANY_INT, .number = (uint64_t)number});
}

static bool is_attribute(search *s, uint32_t row)
{
    const pl_dataset *data = s->data;
    if (!is_key(s, pl_attribute_key(data, row)))
        return false;
    return pl_has(data, PL_ATTRIBUTE_VALUE)
               ? is_any_value(s, data, pl_attribute_value(data, row))
               : is_pprof_value(s, data->attributes.text[row], data->attributes.number[row]);
}

/* ---- Where labels are ---- */

static bool is_in_labels(search *s, const pl_labels *column, pl_span labels)
{
    bool is_found = false;
    PL_EACH_ITEM (label, labels) {
        uint32_t row = pl_row_of(column->attribute[label]);
        if (s->answers[row] == UNASKED)
            s->answers[row] = is_attribute(s, row) ? YES : NO;
        is_found |= s->answers[row] == YES;
    }
    return is_found;
}

static bool is_in_pairs(search *s, const pl_dataset *data, pl_span pairs)
{
    bool is_found = false;
    PL_EACH_ITEM (pair, pairs)
        is_found |=
            is_key(s, pl_pair_key(data, pair)) && is_any_value(s, data, pl_pair_value(data, pair));
    return is_found;
}

static bool is_in_envelope(search *s, recent *last, const pl_dataset *data, pl_span pairs)
{
    if (last->pairs.start != pairs.start || last->pairs.count != pairs.count)
        *last = (recent){pairs, is_in_pairs(s, data, pairs)};
    return last->has_label;
}

static bool is_in_series(search *s, pl_wanted_series series)
{
    bool is_found = false;
    for (size_t i = 0; i < series.count; i++)
        is_found |= is_key(s, series.items[i].key) && is_value(s, series.items[i].value);
    return is_found;
}

static search start_search(pl_wanted_label label, pl_label_tally *tally, pl_wanted_series series,
                           pl_arena *scratch)
{
    search s = {.label = label, .tally = tally, .scratch = scratch, .text = {.arena = scratch}};
    s.is_in_series = is_in_series(&s, series);
    return s;
}

/* It also readies the search for the profile's samples. */
static bool is_on_profile(search *s, const pl_profile_site *site)
{
    const pl_dataset *data = site->data;
    if (!s->answers || s->data != data)
        s->answers = PL_NEW(s->scratch, uint8_t, (size_t)data->attributes.count + 1);
    s->data = data;
    return s->is_in_series || is_in_envelope(s, &s->resource, site->envelope, site->resource) ||
           is_in_envelope(s, &s->scope, site->envelope, site->scope) ||
           is_in_pairs(s, data, data->profiles.pairs[site->row]) ||
           is_in_labels(s, &data->header_labels, data->profiles.labels[site->row]);
}

static bool is_on_sample(search *s, uint32_t sample)
{
    const pl_dataset *data = s->data;
    const pl_old_labels *old = &data->old_labels;
    bool is_found = is_in_labels(s, &data->labels, data->samples.labels[sample]);
    PL_EACH_ITEM (row, data->samples.old_labels[sample])
        is_found |= is_key(s, pl_text(data, old->key[row])) &&
                    is_pprof_value(s, old->text[row], old->number[row]);
    return is_found;
}

void pl_keep_labelled(pl_profile_sites *sites, pl_wanted_label label, pl_wanted_series series,
                      pl_arena *scratch)
{
    search s = start_search(label, NULL, series, scratch);
    size_t kept = 0;
    for (size_t i = 0; i < sites->count; i++)
        if (is_on_profile(&s, &sites->items[i]))
            sites->items[kept++] = sites->items[i];
    sites->count = kept;
}

/* ---- Weights ---- */

/* Many profiles may share one long name, which is not compared to its end for each. */
static bool is_alike(pl_str a, pl_str b)
{
    return a.size == b.size &&
           pl_str_equal(pl_str_head(a, LONGEST_NOTED), pl_str_head(b, LONGEST_NOTED));
}

static bool is_weighed(const pl_label_query *query, const pl_dataset *data, uint32_t type)
{
    pl_str name = pl_text(data, data->sample_types.name[type]);
    pl_str unit = pl_text(data, data->sample_types.unit[type]);
    if (query->type.size > 0)
        return pl_is_chosen_type(query->type, name, unit);
    return query->usual && is_alike(name, query->usual->name) && is_alike(unit, query->usual->unit);
}

static pl_sum weight_of(const pl_dataset *data, uint32_t sample, uint32_t position, uint32_t count)
{
    pl_sum weight = {0};
    pl_entries entries = pl_entries_of(data, sample, count);
    if (entries.stride > 0 && position < PL_MIN(entries.count, count))
        pl_sum_add_magnitude(&weight, pl_entry(&entries, position));
    for (uint32_t i = 0; entries.stride == 0 && position == 0 && i < entries.count; i++)
        pl_sum_add_magnitude(&weight, pl_entry(&entries, i));
    return weight;
}

void pl_tally_label(pl_label_tally *tally, const pl_label_query *query, pl_profile_sites sites,
                    pl_arena *scratch)
{
    search s = start_search(query->label, tally, query->series, scratch);
    for (size_t i = 0; i < sites.count; i++) {
        const pl_profile_site *site = &sites.items[i];
        pl_span types = site->data->profiles.sample_types[site->row];
        uint32_t position = 0;
        while (position < types.count && !is_weighed(query, site->data, types.start + position))
            position++;
        if (query->type.size > 0 && position == types.count)
            continue;
        bool is_on_all = is_on_profile(&s, site);
        tally->is_present |= is_on_all;
        PL_EACH_ITEM (sample, site->data->profiles.samples[site->row]) {
            pl_sum weight = weight_of(site->data, sample, position, types.count);
            pl_sum_add_sum(&tally->weight.whole, weight);
            if (!is_on_all && !is_on_sample(&s, sample))
                continue;
            tally->is_present = true;
            pl_sum_add_sum(&tally->weight.part, weight);
        }
    }
}
