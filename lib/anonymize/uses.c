/* What the strings of a document are used for. It decides only which known words stay: every string
 * is replaced unless it is one, so a broken reference cannot make a name leak. */
#include "lib/anonymize/rewriter.h"
#include "lib/anonymize/words.h"
#include "proto/otlp/opaque.h"
#include "rules/units.h"

enum {
    DEEPEST_LOOK = 8,
};

typedef struct survey {
    pl_stand_ins *all;
    pl_label_numbers *numbers;
    pl_numbering keys_with_units;
    const pl_dataset *data;
    unsigned shift; /* by which its references to strings are too high */
} survey;

pl_use pl_use_of_value(pl_str key)
{
    return pl_str_is_one_of(key, pl_keys_of_words) ? PL_USE_WORD : PL_USE_NAME;
}

static pl_str text_at(const survey *s, pl_ref ref)
{
    uint64_t row = (pl_is_broken(ref) ? pl_unpack(&s->data->wide, ref) : ref) - s->shift;
    return row < s->data->strings.count ? s->data->strings.text[row] : (pl_str){0};
}

static unsigned use_of(pl_column column)
{
    switch (column) {
    case PL_PROFILE_DROP_FRAMES:
    case PL_PROFILE_KEEP_FRAMES:
        return PL_USE_PATTERN;
    case PL_FUNCTION_NAME:
    case PL_FUNCTION_SYSTEM_NAME:
    case PL_FUNCTION_FILENAME:
    case PL_MAPPING_FILENAME:
    case PL_MAPPING_BUILD_ID:
    case PL_PROFILE_DOC_URL:
    case PL_SAMPLE_STACK_NAME:
    case PL_OLD_LABEL_TEXT:
    case PL_SCOPE_NAME:
    case PL_SCOPE_VERSION:
        return PL_USE_NAME;
    case PL_SAMPLE_TYPE_NAME:
    case PL_SAMPLE_TYPE_UNIT:
    case PL_PERIOD_TYPE_NAME:
    case PL_PERIOD_TYPE_UNIT:
    case PL_PROFILE_DEFAULT_TYPE:
    case PL_PROFILE_PAYLOAD_FORMAT:
    case PL_KEY_UNIT_KEY:
    case PL_KEY_UNIT_UNIT:
    case PL_OLD_LABEL_KEY:
    case PL_OLD_LABEL_UNIT:
    case PL_LOCATION_FRAME_TYPE:
    case PL_ATTRIBUTE_UNIT:
        return PL_USE_WORD;
    default:
        return PL_USE_UNKNOWN;
    }
}

static void note_column(const survey *s, pl_column column)
{
    unsigned use = use_of(column);
    if (use == PL_USE_UNKNOWN || !pl_has(s->data, column))
        return;
    const void *cells = pl_cells(s->data, column);
    for (uint32_t row = 0; row < pl_cell_count(s->data, column); row++) {
        if (pl_columns[column].type == PL_CELL_TEXT)
            pl_stand_in(s->all, ((const pl_str *)cells)[row], use);
        else if (((const pl_ref *)cells)[row] != PL_UNSET || use == PL_USE_WORD)
            pl_stand_in(s->all, text_at(s, ((const pl_ref *)cells)[row]), use);
    }
}

/* What the key of an attribute says of its value. */
typedef struct meaning {
    pl_use use;
    bool is_measured;
} meaning;

static void note_value(const survey *s, const pl_message *message, pl_str bytes, meaning of_key,
                       size_t depth)
{
    for (pl_wire_field wire; pl_take_field(&bytes, &wire);) {
        const pl_field *field = pl_field_of(message, wire.number);
        if (field->kind == PL_FIELD_UNKNOWN || !pl_field_takes(field, wire.type))
            continue;
        if (field->message && depth < DEEPEST_LOOK)
            note_value(s, field->message, pl_field_bytes(&wire), of_key, depth + 1);
        else if (field->scalar == PL_STRING)
            pl_stand_in(s->all, pl_field_bytes(&wire), of_key.use);
        else if (pl_is_label_number(field))
            pl_note_label_number(s->numbers,
                                 wire.type == PL_WIRE_VARINT ? wire.value
                                                             : pl_read_fixed64(wire.content),
                                 of_key.is_measured);
    }
}

static meaning note_key(const survey *s, pl_ref ref, pl_str inline_key, pl_ref unit)
{
    static const char *const of_measures[] = {"bytes", "request", "alignment",
                                              "pprof.scope.sample_type_order", NULL};
    pl_str key = inline_key.size > 0 ? inline_key : text_at(s, ref);
    pl_stand_in(s->all, key, PL_USE_WORD);
    return (meaning){pl_use_of_value(key), (unit != PL_UNSET && text_at(s, unit).size > 0) ||
                                               pl_str_is_one_of(key, of_measures) ||
                                               pl_find_number(&s->keys_with_units, key)};
}

static void note_any_value(const survey *s, meaning of_key, pl_str value, pl_span embedded)
{
    note_value(s, &pl_any_value, value, of_key, 0);
    PL_EACH_ITEM (row, embedded)
        pl_stand_in(s->all, text_at(s, s->data->embedded.text[row]), of_key.use);
}

static void note_attributes(const survey *s)
{
    const pl_pairs *pairs = &s->data->pairs;
    PL_EACH_ROW (row, *pairs)
        note_any_value(s, note_key(s, pairs->key[row], pairs->inline_key[row], PL_UNSET),
                       pairs->value[row], pairs->embedded[row]);
    const pl_attributes *attributes = &s->data->attributes;
    PL_EACH_ROW (row, *attributes) {
        meaning of_key =
            note_key(s, attributes->key[row], attributes->inline_key[row], attributes->unit[row]);
        note_any_value(s, of_key, attributes->value[row], attributes->embedded[row]);
        pl_note_label_number(s->numbers, (uint64_t)attributes->number[row], of_key.is_measured);
        if (attributes->text[row] != PL_UNSET)
            pl_stand_in(s->all, text_at(s, attributes->text[row]), of_key.use);
    }
    const pl_old_labels *labels = &s->data->old_labels;
    PL_EACH_ROW (row, *labels)
        pl_note_label_number(
            s->numbers, (uint64_t)labels->number[row],
            note_key(s, labels->key[row], (pl_str){0}, labels->unit[row]).is_measured);
}

static void note_dataset(pl_rewriter *r, const pl_dataset *data)
{
    survey s = {
        .all = &r->stand_ins,
        .numbers = &r->numbers,
        .keys_with_units = {.arena = r->reader.scratch},
        .data = data,
        .shift = pl_count_known_units(data, 1) > pl_count_known_units(data, 0),
    };
    for (pl_column column = PL_NO_COLUMN + 1; column < PL_COLUMN_COUNT; column++)
        note_column(&s, column);
    PL_EACH_ROW (row, data->key_units)
        pl_number_in_place(&s.keys_with_units, text_at(&s, data->key_units.key[row]));
    note_attributes(&s);
}

void pl_note_uses(pl_rewriter *r, const pl_document *document)
{
    for (size_t i = 0; i < document->dataset_count && !r->stand_ins.are_chosen; i++)
        note_dataset(r, &document->datasets[i]);
}
