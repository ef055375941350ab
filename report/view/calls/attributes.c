#include "report/view/calls/attributes.h"

#include "model/attribute.h"

enum {
    LONGEST_BUILD_ID = 1024,
};

/* `column` is the list that `labels` are rows of. */
static pl_str find_label(const pl_dataset *data, const pl_labels *column, pl_span labels,
                         const char *key)
{
    PL_EACH_ITEM (label, labels) {
        uint32_t attribute = pl_row_of(column->attribute[label]);
        if (!pl_str_is(pl_attribute_key(data, attribute), key))
            continue;
        return pl_has(data, PL_ATTRIBUTE_VALUE)
                   ? pl_string_value(data, pl_attribute_value(data, attribute))
                   : pl_text(data, data->attributes.text[attribute]);
    }
    return (pl_str){0};
}

static pl_str find_pair(const pl_dataset *data, pl_span pairs, const char *key)
{
    PL_EACH_ITEM (pair, pairs)
        if (pl_str_is(pl_pair_key(data, pair), key))
            return pl_string_value(data, pl_pair_value(data, pair));
    return (pl_str){0};
}

/* Reference 0 is unset, even in a file whose string 0 is not empty. */
static pl_str field_text(const pl_dataset *data, pl_ref ref)
{
    return ref == PL_UNSET ? (pl_str){0} : pl_text(data, ref);
}

pl_str pl_build_id_of(const pl_dataset *data, uint32_t mapping)
{
    static const char *const keys[] = {PL_KEY_BUILD_ID "gnu", PL_KEY_BUILD_ID "go",
                                       PL_KEY_BUILD_ID "htlhash", PL_KEY_BUILD_ID "profiling",
                                       PL_KEY_BUILD_ID "other"};
    pl_str id = field_text(data, data->mappings.build_id[mapping]);
    for (size_t i = 0; i < PL_COUNT_OF(keys) && id.size == 0; i++)
        id = pl_str_head(find_label(data, &data->labels, data->mappings.labels[mapping], keys[i]),
                         LONGEST_BUILD_ID);
    return id;
}

/* The Collector's translator once wrote these keys without their namespace. */
static pl_str find_in_header(const pl_dataset *data, uint32_t profile, pl_ref field,
                             const char *key)
{
    const char *keys[] = {key, strrchr(key, '.') + 1};
    pl_str text = field_text(data, field);
    for (size_t i = 0; i < PL_COUNT_OF(keys) && text.size == 0; i++) {
        text = find_label(data, &data->header_labels, data->profiles.labels[profile], keys[i]);
        if (text.size == 0)
            text = find_pair(data, data->profiles.pairs[profile], keys[i]);
    }
    return text;
}

pl_str pl_drop_frames_of(const pl_dataset *data, uint32_t profile)
{
    return find_in_header(data, profile, data->profiles.drop_frames[profile],
                          "pprof.profile.drop_frames");
}

pl_str pl_keep_frames_of(const pl_dataset *data, uint32_t profile)
{
    return find_in_header(data, profile, data->profiles.keep_frames[profile],
                          "pprof.profile.keep_frames");
}

static pl_str declared_type(const pl_dataset *data, uint32_t profile)
{
    pl_span types = data->profiles.sample_types[profile];
    int64_t position = data->profiles.default_position[profile];
    if (position > 0 && position < types.count)
        return pl_text(data, data->sample_types.name[types.start + position]);
    return field_text(data, data->profiles.default_type[profile]);
}

pl_str pl_default_type_of(const pl_document *document)
{
    pl_str name = {0};
    for (size_t i = 0; i < document->dataset_count; i++) {
        const pl_dataset *data = &document->datasets[i];
        for (uint32_t scope = 0; scope < data->scopes.count && name.size == 0; scope++)
            name = find_pair(data, data->scopes.pairs[scope], PL_KEY_DEFAULT_TYPE);
        for (uint32_t profile = 0; profile < data->profiles.count && name.size == 0; profile++)
            name = declared_type(data, profile);
    }
    return name;
}

bool pl_is_of_diff_base(const pl_dataset *data, uint32_t sample)
{
    return pl_str_is(find_label(data, &data->labels, data->samples.labels[sample], "pprof::base"),
                     "true");
}
