#include "transform/drop_labels.h"

#include "base/numbering.h"
#include "model/attribute.h"
#include "model/equal.h"
#include "model/flamegraph.h"
#include "repair/absorb.h"
#include "repair/edit.h"
#include "transform/comments.h"

typedef struct purge {
    const pl_label_request *request;
    pl_purge_tally *tally;
    pl_editor edit;
    pl_numbering values;   /* the texts of the labels that go */
    pl_numbering comments; /* that go, since they quote one */
    bool *is_touched;      /* for each sample */
} purge;

/* NULL if `text` is none of the keys. */
static pl_key_tally *find_key(pl_label_keys keys, const pl_purge_tally *tally, pl_str text)
{
    for (size_t i = 0; i < keys.count; i++)
        if (pl_str_is(text, keys.items[i]))
            return &tally->keys[i];
    return NULL;
}

static pl_str label_key(const pl_dataset *data, uint32_t label)
{
    return pl_attribute_key(data, pl_row_of(data->labels.attribute[label]));
}

/* For each row of `table`, whether any cell refers to it, be that in use or not. */
static bool *mark_referred(const pl_dataset *data, pl_table table, pl_arena *arena)
{
    bool *marks = PL_NEW(arena, bool, pl_row_count(data, table));
    PL_EACH_REFERRER (column, data, table)
        pl_mark_targets(data, column, NULL, marks);
    return marks;
}

/* For each attribute, whether a profile, location or mapping has it. */
static bool *mark_held_elsewhere(const pl_dataset *data, pl_arena *arena)
{
    bool *labels = PL_NEW(arena, bool, data->labels.count);
    bool *attributes = PL_NEW(arena, bool, data->attributes.count);
    PL_EACH_REFERRER (column, data, PL_LABELS)
        if (column != PL_SAMPLE_LABELS)
            pl_mark_targets(data, column, NULL, labels);
    pl_mark_targets(data, PL_LABEL_ATTRIBUTE, labels, attributes);
    pl_mark_targets(data, PL_HEADER_LABEL_ATTRIBUTE, NULL, attributes);
    return attributes;
}

/* ---- Looking ---- */

/* Notes who else has the keys. Returns whether an attribute with one is had by samples alone, or by
 * nothing. */
static bool survey_attributes(const pl_dataset *data, pl_label_keys keys, pl_purge_tally *tally,
                              pl_arena *scratch)
{
    const bool *is_held = mark_held_elsewhere(data, scratch);
    bool has_any = false;
    PL_EACH_ENTRY (row, data->attributes) {
        pl_key_tally *key = find_key(keys, tally, pl_attribute_key(data, row));
        if (key)
            key->is_elsewhere |= is_held[row];
        has_any |= key && !is_held[row];
    }
    PL_EACH_ROW (row, data->pairs) {
        pl_key_tally *key = find_key(keys, tally, pl_pair_key(data, row));
        if (key)
            key->is_elsewhere = true;
    }
    return has_any;
}

static bool is_on_sample(const pl_dataset *data, pl_label_keys keys, const pl_purge_tally *tally)
{
    PL_EACH_ROW (row, data->old_labels)
        if (find_key(keys, tally, pl_text(data, data->old_labels.key[row])))
            return true;
    PL_EACH_ROW (sample, data->samples)
        PL_EACH_ITEM (label, data->samples.labels[sample])
            if (find_key(keys, tally, label_key(data, label)))
                return true;
    return false;
}

/* Whatever removed the last sample with a label may have left its strings. */
static bool has_stray_key(const pl_dataset *data, pl_label_keys keys, const pl_purge_tally *tally,
                          pl_arena *scratch)
{
    const bool *is_referred = NULL;
    PL_EACH_ENTRY (row, data->strings) {
        if (!find_key(keys, tally, data->strings.text[row]))
            continue;
        is_referred = is_referred ? is_referred : mark_referred(data, PL_STRINGS, scratch);
        if (!is_referred[row])
            return true;
    }
    return false;
}

bool pl_survey_labels(const pl_dataset *data, pl_label_keys keys, pl_purge_tally *tally,
                      pl_arena *scratch)
{
    return !pl_is_call_tree(data) &&
           (survey_attributes(data, keys, tally, scratch) || is_on_sample(data, keys, tally) ||
            has_stray_key(data, keys, tally, scratch));
}

/* ---- Removing ---- */

static pl_key_tally *unwanted(const purge *p, pl_str key)
{
    return find_key(p->request->keys, p->tally, key);
}

static void note_value(purge *p, pl_str text)
{
    if (text.size > 0)
        pl_number_in_place(&p->values, text);
}

static bool drop_label(purge *p, uint32_t sample, pl_table table, uint32_t row, pl_str text)
{
    pl_key_tally *key = unwanted(p, text);
    if (!key)
        return false;
    key->labels++;
    p->is_touched[sample] = true;
    pl_drop_row(&p->edit, table, row);
    return true;
}

static void drop_from_sample(purge *p, uint32_t sample)
{
    const pl_dataset *data = p->edit.data;
    PL_EACH_ITEM (row, data->samples.labels[sample])
        drop_label(p, sample, PL_LABELS, row, label_key(data, row));
    PL_EACH_ITEM (row, data->samples.old_labels[sample])
        if (drop_label(p, sample, PL_OLD_LABELS, row, pl_text(data, data->old_labels.key[row])))
            note_value(p, pl_text(data, data->old_labels.text[row]));
}

static void drop_entries(purge *p)
{
    const pl_dataset *data = p->edit.data;
    const bool *is_held = mark_held_elsewhere(data, p->edit.scratch);
    PL_EACH_ENTRY (row, data->attributes) {
        if (is_held[row] || !unwanted(p, pl_attribute_key(data, row)))
            continue;
        note_value(p, pl_text(data, data->attributes.text[row]));
        note_value(p, pl_string_value(data, pl_attribute_value(data, row)));
        PL_EACH_ITEM (item, data->attributes.embedded[row])
            note_value(p, pl_text(data, data->embedded.text[item]));
        pl_drop_row(&p->edit, PL_ATTRIBUTES, row);
    }
    PL_EACH_ROW (row, data->key_units) {
        const pl_key_tally *key = unwanted(p, pl_text(data, data->key_units.key[row]));
        if (key && !key->is_elsewhere)
            pl_drop_row(&p->edit, PL_KEY_UNITS, row);
    }
}

static void drop_payloads(purge *p)
{
    pl_profiles *profiles = &p->edit.data->profiles;
    PL_EACH_ROW (profile, *profiles) {
        if (profiles->payload[profile].size == 0)
            continue;
        profiles->payload[profile] = profiles->payload_format[profile] = (pl_str){0};
        p->tally->payloads++;
    }
}

/* An unknown field may be the index of any string. Then none can move, and only those of the labels
 * and of their comments are emptied. */
static void drop_strings(purge *p)
{
    pl_dataset *data = p->edit.data;
    const bool *is_referred = mark_referred(data, PL_STRINGS, p->edit.scratch);
    bool can_move = pl_can_shed_rows(data, PL_STRINGS);
    PL_EACH_ENTRY (row, data->strings) {
        pl_str *text = &data->strings.text[row];
        if (is_referred[row])
            continue;
        if (can_move)
            pl_drop_row(&p->edit, PL_STRINGS, row);
        else if (pl_find_number(&p->values, *text) || pl_find_number(&p->comments, *text) ||
                 unwanted(p, *text))
            *text = pl_str_of("");
    }
}

static void count_shared_values(purge *p)
{
    const pl_dataset *data = p->edit.data;
    bool *stays = PL_NEW(p->edit.scratch, bool, p->values.keys.count + 1);
    PL_EACH_ENTRY (row, data->strings)
        stays[pl_find_number(&p->values, data->strings.text[row])] = true;
    PL_EACH_ENTRY (row, data->attributes)
        stays[pl_find_number(&p->values, pl_string_value(data, pl_attribute_value(data, row)))] =
            true;
    PL_EACH_ROW (row, data->pairs)
        stays[pl_find_number(&p->values, pl_string_value(data, pl_pair_value(data, row)))] = true;
    for (size_t number = 1; number <= p->values.keys.count; number++)
        p->tally->shared_values += stays[number];
}

/* ---- Merging ---- */

static bool stays_apart(const purge *p, uint32_t profile, uint32_t sample)
{
    const pl_dataset *data = p->edit.data;
    uint32_t values = data->samples.values[sample].count;
    uint32_t timestamps = data->samples.timestamps[sample].count;
    if (values == 0 || timestamps == 0)
        return false;
    if (pl_follows(data, PL_EVENT_VALUES))
        return p->request->needs_one_value[profile];
    return p->request->keeps_pairing &&
           (values > 1 || pl_sample_value(data, sample, 0) != timestamps);
}

/* Samples that were equal before, and have lost nothing, are left as they are. */
static void merge_samples(purge *p)
{
    const pl_dataset *data = p->edit.data;
    pl_equality equality = {.data = data, .arena = p->edit.scratch};
    const uint32_t *firsts = pl_first_equal(&equality, PL_SAMPLES);
    int64_t *sums = pl_start_sums(data, p->edit.scratch);
    uint32_t *heirs = PL_NEW(p->edit.scratch, uint32_t, data->samples.count); /* rows, plus 1 */
    PL_EACH_ROW (sample, data->samples)
        p->is_touched[firsts[sample]] |= p->is_touched[sample];

    PL_EACH_ROW (profile, data->profiles) {
        PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
            uint32_t *heir = &heirs[firsts[sample]];
            if (!p->is_touched[firsts[sample]] || stays_apart(p, profile, sample))
                continue;
            if (*heir == 0 || !pl_absorb(data, sums, sample, *heir - 1)) {
                *heir = sample + 1;
                continue;
            }
            pl_merge_sample(&p->edit, sample, *heir - 1);
            p->tally->merged_samples++;
        }
    }
}

static void carry_out(purge *p)
{
    pl_apply_fixes(&p->edit, NULL, 0);
}

void pl_drop_labels(pl_dataset *data, const pl_label_request *request, pl_purge_tally *tally,
                    pl_arena *scratch)
{
    purge p = {.request = request,
               .tally = tally,
               .edit = {.data = data, .scratch = scratch},
               .values = {.arena = scratch},
               .comments = {.arena = scratch},
               .is_touched = PL_NEW(scratch, bool, data->samples.count)};
    PL_EACH_ROW (sample, data->samples)
        drop_from_sample(&p, sample);
    drop_entries(&p);
    drop_payloads(&p);
    carry_out(&p);
    tally->comments += pl_drop_quoting_comments(data, &p.values, &p.comments, scratch);
    merge_samples(&p);
    carry_out(&p);
    drop_strings(&p);
    carry_out(&p);
    count_shared_values(&p);
}
