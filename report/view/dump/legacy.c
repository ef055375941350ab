/* A legacy profile: each line of its text or each of its records, and the values that come of it.
 */
#include <inttypes.h>

#include "model/legacy.h"
#include "proto/legacy/scan.h"
#include "report/view/dump/imports.h"
#include "report/view/dump/raw.h"

enum {
    LONGEST_LINE = 4096,
    LONGEST_NAME = 200,
};

typedef struct lister {
    pl_listing *listing;
    const pl_document *document;
    const pl_legacy *legacy;
    uint32_t sample; /* the next */
} lister;

/* Lists the sample that was read at `offset`, if one was. */
static void list_sample(lister *l, size_t offset)
{
    const pl_dataset *data = l->document->datasets;
    if (l->sample >= data->samples.count)
        return;
    uint32_t read = pl_origin(data, PL_SAMPLES, l->sample);
    if (read >= l->legacy->samples.count || l->legacy->samples.items[read].offset != offset)
        return;
    pl_page *page = l->listing->page;
    pl_start_line(l->listing, offset, 1);
    PL_EACH_ROW (type, data->sample_types) {
        pl_put(page, type == 0 ? "= " : ", ");
        pl_put_escaped(page, pl_text(data, data->sample_types.name[type]), LONGEST_NAME);
        pl_append_format(&page->text, " %" PRId64, pl_sample_value(data, l->sample, type));
    }
    pl_end_line(l->listing);
    l->sample++;
}

/* Go's comments are set in tabs, which would be escaped. */
static void put_line(pl_page *page, pl_str line)
{
    pl_str word;
    while (pl_split_first(line, '\t', &word, &line)) {
        pl_put_escaped(page, word, LONGEST_LINE);
        pl_put(page, " ");
    }
    pl_put_escaped(page, line, LONGEST_LINE);
}

static void list_text(lister *l)
{
    pl_str payload = l->document->payload;
    pl_str rest = pl_str_skip(payload, l->legacy->text_start);
    pl_eat(&rest, PL_BYTE_ORDER_MARK);
    for (size_t number = 1; rest.size > 0; number++) {
        size_t offset = payload.size - rest.size;
        pl_str line = pl_trim_white(pl_eat_line(&rest));
        if (line.size == 0)
            continue;
        pl_start_line(l->listing, offset, 0);
        if (l->legacy->kind != PL_LEGACY_CPU)
            pl_append_format(&l->listing->page->text, "line %zu: ", number);
        put_line(l->listing->page, line);
        pl_end_line(l->listing);
        list_sample(l, offset);
    }
}

/* Returns its size. */
static size_t list_record(lister *l, size_t offset)
{
    pl_page *page = l->listing->page;
    pl_legacy_words words = l->legacy->words;
    pl_str record = pl_str_skip(l->document->payload, offset);
    uint64_t count = pl_legacy_word(words, record, 0);
    size_t depth = (size_t)pl_legacy_word(words, record, 1);
    pl_start_line(l->listing, offset, 0);
    if (count == 0 && depth == 1 && pl_legacy_word(words, record, 2) == 0) {
        pl_put(page, "end marker");
    } else {
        pl_append_format(&page->text, "record: %" PRIu64 " @", count);
        for (size_t frame = 0; frame < depth; frame++) {
            pl_put(page, " ");
            pl_put_address(page, pl_legacy_word(words, record, 2 + frame));
        }
    }
    pl_end_line(l->listing);
    list_sample(l, offset);
    return (2 + depth) * words.size;
}

static void list_words(lister *l)
{
    const pl_legacy *legacy = l->legacy;
    pl_str payload = l->document->payload;
    pl_start_line(l->listing, 0, 0);
    pl_append_format(&l->listing->page->text, "header: %s, every %" PRIu64 " microseconds",
                     l->document->import->form, pl_legacy_word(legacy->words, payload, 3));
    pl_end_line(l->listing);
    size_t offset = PL_LEGACY_HEADER_WORDS * legacy->words.size;
    while (offset < legacy->records_end)
        offset += list_record(l, offset);
    if (offset < legacy->text_start)
        pl_list_hex(l->listing, pl_str_skip(payload, offset), offset, 0);
}

void pl_list_legacy(pl_listing *listing, const pl_document *document, pl_arena *arena)
{
    (void)arena;
    const pl_legacy *legacy = pl_legacy_of(document);
    if (!legacy || document->dataset_count == 0) {
        pl_list_hex(listing, document->payload, 0, 0);
        return;
    }
    lister l = {listing, document, legacy, 0};
    if (legacy->kind == PL_LEGACY_CPU)
        list_words(&l);
    list_text(&l);
}
