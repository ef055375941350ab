#include "validate/concern.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "base/wire.h"
#include "model/attribute.h"
#include "validate/field_names.h"
#include "validate/settings.h"

/* Baselines depend on both. */
enum {
    LONGEST_NAME = 255,
    SERIAL_DIGITS = 3, /* a number this long in a file name is taken to change from run to run */
};

static void append_name(pl_buffer *out, pl_str name)
{
    pl_append_printable(out, pl_str_head(name, LONGEST_NAME));
}

/* ---- Binaries ---- */

static pl_str base_name(pl_str path)
{
    static const char deleted[] = " (deleted)";
    if (pl_str_ends_with(path, deleted))
        path.size -= strlen(deleted);
    size_t size = 0;
    while (size < PL_MIN(path.size, LONGEST_NAME) && path.data[path.size - size - 1] != '/' &&
           path.data[path.size - size - 1] != '\\')
        size++;
    return size == 0 ? (pl_str){0} : (pl_str){path.data + path.size - size, size};
}

/* "/tmp/perf-4711.map" is "perf-#.map", but "libx264.so" stays. */
static void append_binary(pl_buffer *out, const pl_dataset *data, uint32_t mapping)
{
    pl_str name = base_name(pl_text(data, data->mappings.filename[mapping]));
    size_t done = 0;
    for (size_t start = 0, end = 0; start < name.size; start = ++end) {
        while (end < name.size && pl_is_digit(name.data[end]))
            end++;
        if (end - start < SERIAL_DIGITS || (start > 0 && pl_is_letter(name.data[start - 1])))
            continue;
        append_name(out, (pl_str){name.data + done, start - done});
        pl_append_text(out, "#");
        done = end;
    }
    if (done < name.size)
        append_name(out, (pl_str){name.data + done, name.size - done});
}

/* ---- Sample types ---- */

static void append_type(pl_buffer *out, const pl_dataset *data, const pl_value_types *types,
                        uint32_t row)
{
    pl_str unit = pl_text(data, types->unit[row]);
    append_name(out, pl_text(data, types->name[row]));
    pl_append_text(out, unit.size > 0 ? "/" : "");
    append_name(out, unit);
}

/* A profile goes by its first type, which stays when its producer learns another. */
static void append_profile(pl_buffer *out, const pl_dataset *data, uint32_t profile,
                           uint32_t position)
{
    pl_span types = profile == PL_NO_ROW ? (pl_span){0} : data->profiles.sample_types[profile];
    if (types.count > 0)
        append_type(out, data, &data->sample_types,
                    types.start + (position < types.count ? position : 0));
}

/* For a sample, or one of its values or timestamps. */
static void append_sample(pl_buffer *out, pl_users *users, pl_place place)
{
    uint32_t sample = place.row;
    if (place.table != PL_SAMPLES)
        sample = pl_user_in(
            users, place.table == PL_VALUES ? PL_SAMPLE_VALUES : PL_SAMPLE_TIMESTAMPS, place.row);
    if (sample == PL_NO_ROW)
        return;
    append_profile(out, users->data, pl_user_in(users, PL_PROFILE_SAMPLES, sample),
                   place.table == PL_VALUES ? place.row - users->data->samples.values[sample].start
                                            : 0);
}

/* ---- Subjects ---- */

/* Empty for a row of a table without keys. */
static pl_str key_at(const pl_dataset *data, pl_place place)
{
    switch (place.table) {
    case PL_ATTRIBUTES:
        return pl_attribute_key(data, place.row);
    case PL_LABELS:
        return pl_attribute_key(data, pl_row_of(data->labels.attribute[place.row]));
    case PL_HEADER_LABELS:
        return pl_attribute_key(data, pl_row_of(data->header_labels.attribute[place.row]));
    case PL_PAIRS:
        return pl_pair_key(data, place.row);
    case PL_OLD_LABELS:
        return pl_text(data, data->old_labels.key[place.row]);
    case PL_KEY_UNITS:
        return pl_text(data, data->key_units.key[place.row]);
    default:
        return (pl_str){0};
    }
}

static void append_owner(pl_buffer *out, pl_users *users, pl_place place)
{
    const pl_dataset *data = users->data;
    switch (place.table) {
    case PL_MAPPINGS:
        append_binary(out, data, place.row);
        break;
    case PL_LOCATIONS:
        if (pl_row_of(data->locations.mapping[place.row]) != PL_UNSET)
            append_binary(out, data, data->locations.mapping[place.row]);
        break;
    case PL_SAMPLE_TYPES:
        append_type(out, data, &data->sample_types, place.row);
        break;
    case PL_PERIOD_TYPES:
        append_type(out, data, &data->period_types, place.row);
        break;
    case PL_PROFILES:
        append_profile(out, data, place.row, 0);
        break;
    case PL_SAMPLES:
    case PL_VALUES:
    case PL_TIMESTAMPS:
        append_sample(out, users, place);
        break;
    default:
        append_name(out, key_at(data, place));
    }
}

/* Attributes hang on several kinds of row, and the kind is part of the field. */
static void append_field(pl_buffer *out, pl_users *users, pl_place place)
{
    pl_place holder =
        place.table == PL_PAIRS || place.table == PL_LABELS ? pl_user_of(users, place) : PL_NOWHERE;
    if (holder.table != PL_NO_TABLE) {
        pl_append_field_name(out, pl_at_row(holder.table, holder.row));
        pl_append_text(out, ".");
    }
    pl_append_field_name(out, place);
}

pl_subject pl_subject_of(const pl_rule *rule, const pl_case *kind, pl_place place, pl_users *users,
                         bool trusts_strings, pl_buffer *text)
{
    if (place.table == PL_NO_TABLE)
        return (pl_subject){rule->id, "", "", kind->severity};

    /* A fault of numbering comes from the code that writes a field, whatever the row holds. Of any
     * other fault in a string, what matters is the field that uses it. */
    bool is_of_numbering = pl_is_family_of(pl_str_of("index"), rule);
    if (place.table == PL_STRINGS && place.row != 0 && !is_of_numbering) {
        pl_place user = pl_user_of(users, place);
        place = user.table == PL_NO_TABLE ? place : user;
    }
    /* Which field gives a shift away is chance. What is shifted is the table. */
    if (rule->stage == PL_STAGE_SHIFT && pl_columns[place.column].type == PL_CELL_REF)
        place = pl_at_row(pl_columns[place.column].target, 0);
    place = pl_written_place(users, place);

    text->size = 0;
    append_field(text, users, place);
    pl_append(text, (pl_str){(const uint8_t *)"", 1});
    size_t name_start = text->size;
    if (trusts_strings && !is_of_numbering && place.row < pl_row_count(users->data, place.table))
        append_owner(text, users, place);
    const char *both = pl_buffer_text(text);
    return (pl_subject){rule->id, both, both + name_start, kind->severity};
}

/* ---- Findings that stand for several things ---- */

typedef struct faceting {
    pl_subjects *facets;
    pl_subject whole;
    pl_buffer field;
    pl_buffer name;
} faceting;

/* Takes the name that has been put together. */
static void add_facet(faceting *job, pl_table table)
{
    if (table != PL_NO_TABLE)
        pl_append_field_name(&job->field, pl_at_row(table, 0));
    pl_add_subject(job->facets, (pl_subject){job->whole.rule, pl_buffer_text(&job->field),
                                             pl_buffer_text(&job->name), job->whole.severity});
    job->field.size = 0;
    job->name.size = 0;
}

static void add_wrapping(faceting *job, const pl_document *document)
{
    for (size_t i = 0; i < document->layer_count; i++)
        pl_append_format(&job->name, "%s%s", i > 0 ? ", " : "", document->layers[i]);
    add_facet(job, PL_NO_TABLE);
}

/* An unknown member of JSON is kept as its text, which starts with the key in quotes. */
static pl_str key_of_member(pl_str member)
{
    size_t end = 1;
    while (end < member.size && member.data[end] != '"')
        end++;
    return member.size > 0 ? (pl_str){member.data + 1, end - 1} : member;
}

static void add_unknown_of_row(faceting *job, pl_table table, pl_str fields, bool is_json)
{
    for (pl_wire_field field; pl_take_field(&fields, &field);) {
        if (is_json && field.number == PL_GREATEST_FIELD && field.type == PL_WIRE_BYTES)
            append_name(&job->name, key_of_member(pl_field_bytes(&field)));
        else
            pl_append_format(&job->name, "%" PRIu64, field.number);
        add_facet(job, table);
    }
}

static void add_unknown_fields(faceting *job, const pl_dataset *data, bool is_json)
{
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        for (uint32_t row = 0; data->state[table].unknown && row < pl_row_count(data, table); row++)
            add_unknown_of_row(job, table, pl_unknown_fields(data, table, row), is_json);
}

static void add_empty_tables(faceting *job, const pl_dataset *data)
{
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        if (pl_convention_of(data, table) == PL_BY_INDEX && data->state[table].is_missing)
            add_facet(job, table);
}

void pl_add_facets(pl_subjects *facets, pl_subject whole, const pl_document *document,
                   const pl_dataset *data)
{
    faceting job = {facets, whole, {.arena = facets->arena}, {.arena = facets->arena}};
    if (strcmp(whole.rule, "input/wrapping") == 0)
        add_wrapping(&job, document);
    else if (strcmp(whole.rule, "index/zero-entry-missing") == 0 && data)
        add_empty_tables(&job, data);
    else if (strcmp(whole.rule, "input/unknown-field") == 0)
        for (size_t i = 0; i < document->dataset_count; i++)
            add_unknown_fields(&job, &document->datasets[i], document->text.data != NULL);
}
