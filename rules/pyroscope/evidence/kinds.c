#include "rules/pyroscope/evidence/kinds.h"

#include "base/sort.h"
#include "rules/text_set.h"

bool pl_is_idle_sample(const pl_dataset *data, uint32_t sample)
{
    PL_EACH_ITEM (row, data->samples.values[sample])
        if (data->values.value[row] != 0)
            return false;
    return data->samples.values[sample].count > 0 && data->samples.timestamps[sample].count == 0;
}

pl_push pl_without_idle_samples(const pl_dataset *data, pl_push push, pl_arena *arena)
{
    uint32_t *samples = pl_alloc(arena, push.count, sizeof *samples);
    uint32_t count = 0;
    for (uint32_t i = 0; i < push.count; i++)
        if (!pl_is_idle_sample(data, push.samples[i]))
            samples[count++] = push.samples[i];
    return (pl_push){push.profile, count, samples};
}

bool pl_is_unread_label(const pl_dataset *data, uint32_t label)
{
    return pl_pyroscope_label(data, pl_row_of(data->labels.attribute[label])).kind ==
           PL_ANY_NOTHING;
}

/* Joining values that have timestamps would give a sample several. */
static bool stays_apart(const pl_dataset *data, uint32_t types, bool strips, uint32_t sample)
{
    uint32_t values = data->samples.values[sample].count;
    if (!pl_has_its_values(data, sample, types))
        return true;
    return !strips && pl_pyroscope_converts(data) &&
           (values > 1 || (values == 1 && data->samples.timestamps[sample].count > 0));
}

/* Bytes that are equal for samples which differ only in their stacks and values. */
static pl_str kind_of(pl_equality *equality, uint32_t types, bool strips, uint32_t sample)
{
    const pl_dataset *data = equality->data;
    const uint32_t *attributes = equality->classes[PL_ATTRIBUTES];
    pl_span labels = data->samples.labels[sample];
    uint32_t *words = pl_alloc(equality->arena, (size_t)labels.count + 3, sizeof *words);
    uint32_t count = 0;
    PL_EACH_ITEM (label, labels)
        if (!strips || !pl_is_unread_label(data, label))
            words[count++] = attributes[pl_row_of(data->labels.attribute[label])];
    pl_sort_32(words, count);

    bool is_alone = stays_apart(data, types, strips, sample) ||
                    pl_unknown_fields(data, PL_SAMPLES, sample).size > 0;
    uint32_t link = pl_row_of(data->samples.link[sample]);
    words[count++] = link ? pl_first_equal(equality, PL_LINKS)[link] : 0;
    words[count++] = data->samples.values[sample].count > 0;
    words[count++] = is_alone ? sample + 1 : 0;
    return (pl_str){(const uint8_t *)words, count * sizeof *words};
}

/* Whether a sample has only its stack and one value of each type, as most do. */
static bool is_bare(const pl_dataset *data, uint32_t sample, uint32_t types)
{
    return data->samples.labels[sample].count == 0 && data->samples.values[sample].count == types &&
           data->samples.timestamps[sample].count == 0 && data->samples.link[sample] == PL_UNSET &&
           pl_unknown_fields(data, PL_SAMPLES, sample).size == 0;
}

const uint32_t *pl_number_kinds(pl_equality *equality, pl_push push, bool strips)
{
    const pl_dataset *data = equality->data;
    uint32_t types = data->profiles.sample_types[push.profile].count;
    pl_text_set known = {.arena = equality->arena};
    uint32_t *kinds = pl_alloc(equality->arena, push.count, sizeof *kinds);
    if (data->labels.count > 0)
        pl_first_equal(equality, PL_ATTRIBUTES);
    pl_str last = {0};
    bool follows_bare = false;
    for (uint32_t i = 0; i < push.count; i++) {
        uint32_t sample = push.samples[i];
        if (follows_bare && is_bare(data, sample, types)) {
            kinds[i] = kinds[i - 1];
            continue;
        }
        pl_str kind = kind_of(equality, types, strips, sample);
        kinds[i] = i > 0 && pl_str_equal(kind, last) ? kinds[i - 1] : pl_number_text(&known, kind);
        last = kind;
        follows_bare = is_bare(data, sample, types) && !stays_apart(data, types, strips, sample);
    }
    return kinds;
}
