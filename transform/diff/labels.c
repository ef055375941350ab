/* Labels and attributes in one form: a key with its values. An array of strings and integers is a
 * repeated key, as in a conversion. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/sort.h"
#include "transform/any.h"
#include "transform/diff/source.h"

static uint32_t make_word(pl_diff_source *s, uint32_t row)
{
    return pl_diff_word(s->diff, pl_text(s->data, row));
}

uint32_t pl_diff_read_word(pl_diff_source *s, pl_ref string)
{
    return pl_is_broken(string) ? pl_diff_missing(s->diff, s->data, "string", string)
                                : pl_diff_recall(s, PL_STRINGS, string, make_word);
}

/* ---- One label, which is built in `numbers` ---- */

static void open_label(pl_diff_source *s, uint32_t key)
{
    s->numbers.count = 0;
    PL_PUSH(s->scratch, s->numbers) = key;
}

static uint32_t close_label(pl_diff_source *s)
{
    /* In a pprof each value is a label of its own, and their order means nothing. */
    if (!s->diff->is_all_otlp)
        pl_sort_32(s->numbers.items + 1, s->numbers.count - 1);
    return pl_diff_number_list(&s->diff->labels, s->numbers.items, s->numbers.count);
}

static void add_scalar(pl_diff_source *s, pl_any_kind kind, uint64_t content, uint32_t unit)
{
    pl_diff_scalar scalar = {content, kind, unit};
    uint32_t number = pl_diff_atom(&s->diff->scalars, &scalar, sizeof scalar);
    PL_PUSH(s->scratch, s->numbers) = number;
}

/* A pprof can hold a 0 only with a unit, so there the unit that pprof assumes is none. */
static void add_integer(pl_diff_source *s, uint64_t number, uint32_t unit)
{
    static const char *const sizes[] = {"request", "alignment", NULL};
    uint32_t key = s->numbers.items[0];
    bool is_assumed = number == 0 && (pl_str_is_one_of(pl_diff_text(s->diff, key), sizes)
                                          ? pl_str_is(pl_diff_text(s->diff, unit), "bytes")
                                          : unit == key);
    add_scalar(s, PL_ANY_INT, number, is_assumed ? 0 : unit);
}

static void add_any(pl_diff_source *s, pl_any any, uint32_t unit)
{
    if (any.kind == PL_ANY_INT) {
        add_integer(s, any.number, unit);
        return;
    }
    s->bytes[0].size = 0;
    pl_append_rendered(&s->bytes[0], any);
    uint32_t word = pl_diff_word(s->diff, pl_buffer_bytes(&s->bytes[0]));
    bool is_text = any.kind == PL_ANY_STRING || !s->diff->is_all_otlp;
    add_scalar(s, is_text ? PL_ANY_STRING : any.kind, word, is_text ? 0 : unit);
}

static bool is_repetition(pl_any any)
{
    bool is_plain = any.kind == PL_ANY_ARRAY && any.content.size > 0;
    for (pl_str item; is_plain && pl_take_item(&any.content, &item);)
        is_plain =
            pl_parse_any(item).kind == PL_ANY_STRING || pl_parse_any(item).kind == PL_ANY_INT;
    return is_plain;
}

static void add_value(pl_diff_source *s, pl_value value, uint32_t unit)
{
    /* One long string may be the value of many attributes. */
    const pl_ref *strings = s->data->embedded.text;
    if (value.embedded.count == 1 && pl_parse_any(value.bytes).kind == PL_ANY_STRING_INDEX) {
        add_scalar(s, PL_ANY_STRING, pl_diff_read_word(s, strings[value.embedded.start]), 0);
        return;
    }
    if (pl_walk_any(value.bytes, &(pl_any_visitor){0}, NULL) != PL_ANY_SOUND) {
        add_scalar(s, PL_ANY_STRING, pl_diff_marker(s->diff, "<malformed> ", value.bytes), 0);
        return;
    }
    PL_EACH_ITEM (row, value.embedded)
        if (pl_is_broken(strings[row]))
            add_scalar(s, PL_ANY_STRING, pl_diff_read_word(s, strings[row]), 0);

    s->bytes[1].size = 0;
    pl_append_value(&s->bytes[1], s->data, value, true);
    pl_diff_spend(s->diff, s->bytes[1].size);
    pl_any any = pl_parse_any(pl_buffer_bytes(&s->bytes[1]));
    if (!is_repetition(any))
        add_any(s, any, unit);
    else
        for (pl_str item; pl_take_item(&any.content, &item);)
            add_any(s, pl_parse_any(item), unit);
}

/* The number of a label that has a string too. It must not equal a second label of that key, which
 * pprof would read. */
static void add_hidden_number(pl_diff_source *s, int64_t number, pl_ref unit)
{
    pl_str name = pl_diff_text(s->diff, pl_diff_read_word(s, unit));
    s->bytes[0].size = 0;
    pl_append_format(&s->bytes[0], "%" PRId64 "%s", number, name.size > 0 ? " " : "");
    pl_append(&s->bytes[0], name);
    pl_append_text(&s->bytes[0], ">");
    pl_diff_spend(s->diff, name.size);
    add_scalar(s, PL_ANY_STRING, pl_diff_marker(s->diff, "<num ", pl_buffer_bytes(&s->bytes[0])),
               0);
}

/* As pprof reads a label, except that a key alone is an empty string, and no number is dropped. */
static uint32_t plain_label(pl_diff_source *s, pl_ref key, pl_ref text, int64_t number, pl_ref unit)
{
    open_label(s, pl_diff_read_word(s, key));
    if (text != PL_UNSET || (number == 0 && unit == PL_UNSET))
        add_scalar(s, PL_ANY_STRING, text == PL_UNSET ? 0 : pl_diff_read_word(s, text), 0);
    else
        add_integer(s, (uint64_t)number, pl_diff_read_word(s, unit));
    if (text != PL_UNSET && number != 0)
        add_hidden_number(s, number, unit);
    return close_label(s);
}

static uint32_t make_attribute(pl_diff_source *s, uint32_t row)
{
    const pl_attributes *from = &s->data->attributes;
    if (!pl_has(s->data, PL_ATTRIBUTE_VALUE))
        return plain_label(s, from->key[row], from->text[row], from->number[row], from->unit[row]);
    uint32_t key = from->inline_key[row].size > 0 ? pl_diff_word(s->diff, from->inline_key[row])
                                                  : pl_diff_read_word(s, from->key[row]);
    uint32_t unit = pl_map_get(&s->key_units, key);
    open_label(s, key);
    add_value(s, pl_attribute_value(s->data, row),
              unit ? unit - 1 : pl_diff_read_word(s, from->unit[row]));
    return close_label(s);
}

/* ---- Lists ---- */

static void list(pl_diff_source *s, uint32_t label)
{
    pl_diff_entry entry = {pl_diff_key_of(s->diff, label), (uint32_t)s->listed.count, label};
    PL_PUSH(s->scratch, s->listed) = entry;
}

void pl_diff_list_text(pl_diff_source *s, uint32_t key, uint32_t word)
{
    open_label(s, key);
    add_scalar(s, PL_ANY_STRING, word, 0);
    list(s, close_label(s));
}

void pl_diff_list_flag(pl_diff_source *s, const char *key)
{
    open_label(s, pl_diff_word(s->diff, pl_str_of(key)));
    add_any(s, (pl_any){PL_ANY_BOOL, .number = 1}, 0);
    list(s, close_label(s));
}

void pl_diff_list_labels(pl_diff_source *s, pl_column column, pl_span labels)
{
    PL_EACH_ITEM (row, labels) {
        pl_ref attribute = pl_refs(s->data, column)[row];
        if (pl_is_broken(attribute))
            pl_diff_list_text(s, pl_diff_missing(s->diff, s->data, "attribute", attribute), 0);
        else if (attribute != PL_UNSET)
            list(s, pl_diff_recall(s, PL_ATTRIBUTES, attribute, make_attribute));
    }
}

static void list_id(pl_diff_source *s, const char *key, pl_str id)
{
    if (pl_str_is_zeros(id))
        return;
    s->bytes[0].size = 0;
    pl_append_rendered(&s->bytes[0], (pl_any){PL_ANY_BYTES, .content = id});
    uint32_t word = pl_diff_word(s->diff, pl_buffer_bytes(&s->bytes[0]));
    pl_diff_list_text(s, pl_diff_marker(s->diff, key, (pl_str){0}), word);
}

static void list_link(pl_diff_source *s, pl_ref link)
{
    if (link == PL_UNSET)
        return;
    const pl_links *links = &s->data->links;
    if (!s->diff->is_all_otlp) {
        pl_omit(s->diff->uncompared, "links",
                pl_is_broken(link) || !pl_is_blank_row(s->data, PL_LINKS, link));
    } else if (pl_is_broken(link)) {
        uint32_t key = pl_diff_marker(s->diff, "link:trace_id", (pl_str){0});
        pl_diff_list_text(s, key, pl_diff_missing(s->diff, s->data, "link", link));
    } else {
        list_id(s, "link:trace_id", links->trace_id[link]);
        list_id(s, "link:span_id", links->span_id[link]);
    }
}

void pl_diff_list_sample_labels(pl_diff_source *s, uint32_t sample)
{
    const pl_samples *samples = &s->data->samples;
    pl_diff_list_labels(s, PL_LABEL_ATTRIBUTE, samples->labels[sample]);

    /* A producer may write the same label both ways. */
    const pl_old_labels *old = &s->data->old_labels;
    size_t attribute_count = s->listed.count;
    PL_EACH_ITEM (row, samples->old_labels[sample]) {
        uint32_t label =
            plain_label(s, old->key[row], old->text[row], old->number[row], old->unit[row]);
        size_t twin = 0;
        while (twin < attribute_count && s->listed.items[twin].label != label)
            twin++;
        pl_diff_spend(s->diff, twin);
        if (twin == attribute_count)
            list(s, label);
    }
    list_link(s, samples->link[sample]);
}

void pl_diff_list_pairs(pl_diff_source *s, pl_span pairs, const char *prefix)
{
    const pl_pairs *from = &s->data->pairs;
    PL_EACH_ITEM (pair, pairs) {
        uint32_t key = from->inline_key[pair].size > 0
                           ? pl_diff_word(s->diff, from->inline_key[pair])
                           : pl_diff_read_word(s, from->key[pair]);
        open_label(s, prefix ? pl_diff_marker(s->diff, prefix, pl_diff_text(s->diff, key)) : key);
        add_value(s, pl_pair_value(s->data, pair), 0);
        list(s, close_label(s));
    }
}

pl_diff_scalar pl_diff_take_label(pl_diff_source *s, const char *key)
{
    uint32_t first = 0;
    size_t kept = 0;
    for (size_t i = 0; i < s->listed.count; i++) {
        pl_diff_entry entry = s->listed.items[i];
        pl_diff_slice label = pl_diff_list_of(&s->diff->labels, entry.label);
        if (!pl_str_is(pl_diff_text(s->diff, entry.key), key))
            s->listed.items[kept++] = entry;
        else if (first == 0 && label.count > 1)
            first = label.items[1];
    }
    s->listed.count = kept;
    return *(const pl_diff_scalar *)pl_diff_object(&s->diff->scalars, first);
}

/* ---- Sets ---- */

static int compare_entries(const void *first, const void *second)
{
    const pl_diff_entry *a = first;
    const pl_diff_entry *b = second;
    return PL_COMPARE(pl_diff_both(a->key, a->rank), pl_diff_both(b->key, b->rank));
}

/* Labels of one key as one. */
static uint32_t gather(pl_diff_source *s, const pl_diff_entry *entries, size_t count)
{
    if (count == 1)
        return entries->label;
    open_label(s, entries->key);
    for (size_t i = 0; i < count; i++) {
        pl_diff_slice label = pl_diff_list_of(&s->diff->labels, entries[i].label);
        pl_diff_spend(s->diff, label.count);
        for (size_t k = 1; k < label.count; k++)
            PL_PUSH(s->scratch, s->numbers) = label.items[k];
    }
    return close_label(s);
}

uint32_t pl_diff_close_set(pl_diff_source *s)
{
    pl_diff_entry *entries = s->listed.items;
    size_t count = s->listed.count;
    if (count > 1)
        qsort(entries, count, sizeof *entries, compare_entries);
    s->listed.count = s->set.count = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && entries[end].key == entries[start].key)
            end++;
        uint32_t label = gather(s, entries + start, end - start);
        PL_PUSH(s->scratch, s->set) = label;
    }
    return pl_diff_number_list(&s->diff->label_sets, s->set.items, s->set.count);
}

uint32_t pl_diff_unite(pl_diff_source *s, uint32_t set, uint32_t defaults)
{
    pl_diff *diff = s->diff;
    pl_diff_slice own = pl_diff_list_of(&diff->label_sets, set);
    pl_diff_slice other = pl_diff_list_of(&diff->label_sets, defaults);
    pl_diff_spend(diff, other.count);
    s->set.count = 0;
    for (size_t i = 0, k = 0; i < own.count || k < other.count;) {
        int order = pl_diff_next_key(diff, own, i, other, k);
        PL_PUSH(s->scratch, s->set) = order <= 0 ? own.items[i] : other.items[k];
        i += order <= 0;
        k += order >= 0;
    }
    return pl_diff_number_list(&diff->label_sets, s->set.items, s->set.count);
}
