#include "rules/pyroscope_view.h"

#include "base/sort.h"
#include "rules/text_set.h"

enum {
    LONGEST_PART = 64,
};

static pl_any as_scalar(pl_any any)
{
    bool is_read = any.kind == PL_ANY_INT || (any.kind == PL_ANY_STRING && any.content.size > 0);
    return is_read ? any : (pl_any){0};
}

pl_any pl_pyroscope_value(pl_str value)
{
    pl_any any = pl_parse_any(value);
    pl_wire_field item;
    if (any.kind != PL_ANY_ARRAY)
        return as_scalar(any);
    if (pl_take_field(&any.content, &item) && item.type == PL_WIRE_BYTES && any.content.size == 0)
        return as_scalar(pl_parse_any(pl_field_bytes(&item)));
    return (pl_any){0};
}

pl_any pl_pyroscope_label(const pl_dataset *data, uint32_t attribute)
{
    if (!pl_has(data, PL_ATTRIBUTE_TEXT))
        return pl_pyroscope_value(data->attributes.value[attribute]);
    return as_scalar((pl_any){PL_ANY_STRING, 0, pl_text(data, data->attributes.text[attribute])});
}

pl_str pl_pyroscope_text(pl_any value, pl_arena *arena)
{
    return value.kind == PL_ANY_INT ? pl_str_of(pl_format(arena, "%" PRId64, (int64_t)value.number))
                                    : value.content;
}

pl_sum pl_observed_total(const pl_dataset *data, uint32_t sample)
{
    pl_span values = data->samples.values[sample];
    pl_sum total = {values.count == 0 ? data->samples.timestamps[sample].count : 0, 0};
    PL_EACH_ITEM (row, values)
        pl_sum_add(&total, data->values.value[row]);
    return total;
}

void pl_total_samples(pl_editor *edit, uint32_t profile)
{
    PL_EACH_ITEM (sample, edit->data->profiles.samples[profile])
        if (pl_sum_fits_int64(pl_observed_total(edit->data, sample)))
            pl_total_sample(edit, sample);
}

bool pl_pyroscope_finds_negative(const pl_dataset *data, uint32_t sample)
{
    if (pl_pyroscope_converts(data))
        return (int64_t)pl_observed_total(data, sample).high < 0;
    PL_EACH_ITEM (row, data->samples.values[sample])
        if (data->values.value[row] < 0)
            return true;
    return false;
}

bool pl_pyroscope_stores(const pl_dataset *data, uint32_t sample)
{
    if (pl_pyroscope_finds_negative(data, sample))
        return false;
    if (pl_pyroscope_converts(data))
        return pl_observed_total(data, sample).low != 0;
    PL_EACH_ITEM (row, data->samples.values[sample])
        if (data->values.value[row] > 0)
            return true;
    return false;
}

static void append_type(pl_buffer *out, const pl_dataset *data, const pl_value_types *types,
                        pl_span rows)
{
    pl_append(out, pl_str_head(pl_text(data, rows.count ? types->name[rows.start] : PL_UNSET),
                               LONGEST_PART));
    pl_append_text(out, ":");
    pl_append(out, pl_str_head(pl_text(data, rows.count ? types->unit[rows.start] : PL_UNSET),
                               LONGEST_PART));
}

pl_str pl_pyroscope_profile_type(const pl_dataset *data, uint32_t profile, pl_arena *arena)
{
    pl_buffer text = {.arena = arena};
    append_type(&text, data, &data->sample_types, data->profiles.sample_types[profile]);
    pl_append_text(&text, ":");
    append_type(&text, data, &data->period_types,
                data->profiles.period[profile] != 0 ? data->profiles.period_type[profile]
                                                    : (pl_span){0});
    return pl_buffer_bytes(&text);
}

bool pl_pyroscope_needs_one_value(pl_check *check, uint32_t profile)
{
    bool is_chosen = (check->readership.readers & PL_TARGET_BIT(PL_PYROSCOPE)) ||
                     check->stance.rule->target == PL_PYROSCOPE;
    return is_chosen && pl_pyroscope_converts(check->data) &&
           !pl_str_is(pl_pyroscope_profile_type(check->data, profile, check->scratch),
                      PL_PYROSCOPE_SUMS);
}

/* For each attribute, a number for the service that it names, or 0; NULL if none names one. */
static const uint32_t *number_services(const pl_dataset *data, pl_arena *arena)
{
    pl_text_set names = {.arena = arena};
    uint32_t *services = NULL;
    PL_EACH_ENTRY (row, data->attributes) {
        if (!pl_str_is(pl_attribute_key(data, row), PL_KEY_SERVICE))
            continue;
        services = services ? services : PL_NEW(arena, uint32_t, data->attributes.count);
        services[row] =
            pl_number_text(&names, pl_pyroscope_text(pl_pyroscope_label(data, row), arena));
    }
    return services;
}

static uint64_t service_of(const pl_dataset *data, const uint32_t *services, uint32_t sample)
{
    PL_EACH_ITEM (label, data->samples.labels[sample])
        if (services[pl_row_of(data->labels.attribute[label])])
            return services[pl_row_of(data->labels.attribute[label])];
    return 0;
}

static void push_by_service(pl_pushes *pushes, const pl_dataset *data, uint32_t profile,
                            const uint32_t *services, pl_arena *arena)
{
    pl_span rows = data->profiles.samples[profile];
    uint32_t *samples = pl_alloc(arena, rows.count, sizeof *samples);
    if (!services) {
        for (uint32_t i = 0; i < rows.count; i++)
            samples[i] = rows.start + i;
        PL_PUSH(arena, *pushes) = (pl_push){profile, rows.count, samples};
        return;
    }
    uint64_t *keys = pl_alloc(arena, rows.count, sizeof *keys);
    PL_EACH_ITEM (sample, rows)
        keys[sample - rows.start] = service_of(data, services, sample) << 32 | sample;
    pl_sort_64(keys, rows.count);

    PL_PUSH(arena, *pushes) = (pl_push){profile, 0, samples};
    for (uint32_t i = 0; i < rows.count; i++) {
        if (i > 0 && keys[i] >> 32 != keys[i - 1] >> 32)
            PL_PUSH(arena, *pushes) = (pl_push){profile, 0, samples + i};
        samples[i] = (uint32_t)keys[i];
        pushes->items[pushes->count - 1].count++;
    }
}

pl_pushes pl_pyroscope_pushes(const pl_dataset *data, pl_arena *arena)
{
    pl_pushes pushes = {0};
    const uint32_t *services = pl_pyroscope_converts(data) ? number_services(data, arena) : NULL;
    PL_EACH_ROW (profile, data->profiles)
        if (pl_pyroscope_reads(data, profile))
            push_by_service(&pushes, data, profile, services, arena);
    return pushes;
}
