#include "transform/header.h"

#include "transform/fields.h"
#include "transform/omit.h"

/* A container's times stand in for those that its profile lacks. It is alone in its dataset. */
static void read_container(pl_copier *copier, pl_header *header)
{
    const pl_containers *containers = &copier->from->containers;
    PL_EACH_ROW (row, *containers) {
        uint64_t start = (uint64_t)containers->start[row];
        uint64_t end = (uint64_t)containers->end[row];
        if (header->time == 0)
            header->time = (int64_t)start;
        uint64_t time = (uint64_t)header->time;
        if (header->duration == 0 && time != 0 && end > time)
            header->duration = (int64_t)(end - time);
        pl_omit(copier->out->omissions, "container times",
                (start != 0 && start != time) ||
                    (end != 0 && end != time + (uint64_t)header->duration));
    }
}

/* The value for a column of temporalities; 0 if the target lacks it. */
static int64_t carry_temporality(pl_copier *copier, pl_column column, uint32_t row)
{
    int64_t temporality = ((const int64_t *)pl_cells(copier->from, column))[row];
    if (pl_has(copier->out->data, column))
        return temporality;
    pl_omit(copier->out->omissions, PL_OMITTED_TEMPORALITY, temporality != 0);
    return 0;
}

pl_header pl_read_header(pl_copier *copier, uint32_t profile)
{
    const pl_dataset *from = copier->from;
    pl_header header = {
        .time = from->profiles.time[profile],
        .duration = from->profiles.duration[profile],
        .period = from->profiles.period[profile],
    };
    read_container(copier, &header);
    PL_EACH_ITEM (type, from->profiles.period_type[profile]) {
        header.has_period_type = true;
        header.period_name = pl_copy_word(copier, from->period_types.name[type]);
        header.period_unit = pl_copy_word(copier, from->period_types.unit[type]);
        header.period_temporality = carry_temporality(copier, PL_PERIOD_TYPE_TEMPORALITY, type);
    }

    pl_read_labels(copier, PL_HEADER_LABEL_ATTRIBUTE, from->profiles.labels[profile]);
    pl_list_pairs(copier->out, from, from->profiles.pairs[profile]);
    pl_carry_comments(copier, profile);
    header.drop_frames = pl_carry_text(copier, PL_PROFILE_DROP_FRAMES, profile);
    header.keep_frames = pl_carry_text(copier, PL_PROFILE_KEEP_FRAMES, profile);
    header.doc_url = pl_carry_text(copier, PL_PROFILE_DOC_URL, profile);
    return header;
}

static void write_text(pl_draft *out, pl_column column, uint32_t profile, pl_word text)
{
    if (text != 0)
        pl_refs(out->data, column)[profile] = pl_string_of(out, text);
}

void pl_write_header(pl_draft *out, uint32_t profile, const pl_header *header)
{
    pl_dataset *data = out->data;
    data->profiles.time[profile] = header->time;
    data->profiles.duration[profile] = header->duration;
    data->profiles.period[profile] = header->period;
    write_text(out, PL_PROFILE_DROP_FRAMES, profile, header->drop_frames);
    write_text(out, PL_PROFILE_KEEP_FRAMES, profile, header->keep_frames);
    write_text(out, PL_PROFILE_DOC_URL, profile, header->doc_url);
    if (!header->has_period_type)
        return;

    uint32_t type = pl_add_row(out, PL_PERIOD_TYPES);
    data->profiles.period_type[profile] = (pl_span){type, 1};
    data->period_types.name[type] = pl_string_of(out, header->period_name);
    data->period_types.unit[type] = pl_string_of(out, header->period_unit);
    if (header->period_temporality != 0)
        data->period_types.temporality[type] = header->period_temporality;
}

void pl_copy_type(pl_copier *copier, pl_value_column column)
{
    const pl_value_types *from = &copier->from->sample_types;
    pl_value_types *to = &copier->out->data->sample_types;
    uint32_t type = pl_type_of(copier->from, column);
    uint32_t copy = pl_add_row(copier->out, PL_SAMPLE_TYPES);
    to->name[copy] = pl_copy_string(copier, from->name[type]);
    to->unit[copy] = pl_copy_string(copier, from->unit[type]);
    int64_t temporality = carry_temporality(copier, PL_SAMPLE_TYPE_TEMPORALITY, type);
    if (temporality != 0)
        to->temporality[copy] = temporality;
}
