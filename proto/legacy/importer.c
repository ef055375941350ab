/* The formats that came before profile.proto, which pprof still reads, and jemalloc's. */
#include "proto/importer.h"

#include "proto/legacy/parser.h"
#include "proto/pprof/pprof.h"
#include "wrap/mangling.h"

static const struct {
    const char *form;
    void (*read)(pl_legacy_parser *p);
    bool may_follow_comments; /* for pprof */
    bool may_follow_mark;
} kinds[] = {
    [PL_LEGACY_CPU] = {NULL, pl_read_cpu},
    [PL_LEGACY_HEAP] = {"heap profile, in text", pl_read_heap, false, true},
    [PL_LEGACY_JEMALLOC] = {"jemalloc heap profile", pl_read_jemalloc},
    [PL_LEGACY_COUNTS] = {"Go count profile, in text", pl_read_counts, true, true},
    [PL_LEGACY_THREADZ] = {"threadz profile", pl_read_threadz, true, true},
    [PL_LEGACY_CONTENTION] = {"contention profile, in text", pl_read_contention},
    [PL_LEGACY_JAVA_HEAP] = {"Java heap profile", pl_read_java_heap},
    [PL_LEGACY_JAVA_CONTENTION] = {"Java contention profile"},
};

/* As where lines end in a bare CR, or a shell has joined them. */
static bool has_rows(pl_str header)
{
    return pl_eat_through(&header, "@ 0x") ||
           (pl_eat_through(&header, " stack: ---") && pl_str_contains(header, "0x"));
}

/* Takes the header of a text in hand. The payload becomes UTF-8, so that offsets are into that. */
static void open_text(pl_legacy_parser *p, pl_arena *payload)
{
    pl_str decoded = pl_decode_utf16(p->rest, payload);
    if (decoded.data)
        p->rest = p->document->payload = decoded;
    bool has_mark = pl_eat(&p->rest, PL_BYTE_ORDER_MARK);
    pl_next_row(p);
    pl_legacy_kind kind = p->legacy->kind = pl_legacy_kind_of(p->line);
    if (has_rows(p->line))
        pl_note_line(p, PL_LEGACY_ONE_LINE, "the header's line has rows too");
    bool is_first = p->origin.line == 1;
    if (decoded.data)
        pl_note_here(p, PL_LEGACY_PPROF_REFUSES, "the text is in UTF-16");
    else if (has_mark && !(is_first && kinds[kind].may_follow_mark))
        pl_note_here(p, PL_LEGACY_PPROF_REFUSES, "the text starts with a byte order mark");
    else if (!is_first && !kinds[kind].may_follow_comments)
        pl_note_here(p, PL_LEGACY_PPROF_REFUSES, "the header is not the first line");
}

static void read_payload(const pl_reader *reader, pl_document *document)
{
    pl_legacy *legacy = PL_NEW(reader->arena, pl_legacy, 1);
    document->import->state = legacy;
    pl_arena *arena = reader->scratch;
    pl_legacy_parser p = {
        .document = document,
        .legacy = legacy,
        .data = PL_NEW(reader->model, pl_dataset, 1),
        .arena = arena,
        .strings = pl_map_new(arena, 0),
        .rest = document->payload,
        .named = pl_map_new(arena, 0),
        .unlisted = pl_map_new(arena, 0),
    };
    legacy->words = pl_legacy_words_of(p.rest);
    if (legacy->words.size > 0)
        legacy->kind = PL_LEGACY_CPU;
    else
        open_text(&p, reader->payload);
    if (legacy->kind == PL_LEGACY_NONE) {
        if (!pl_is_stream_broken(document))
            pl_note_fault(document, PL_DAMAGE_FOREIGN,
                          "this does not start with the header of any legacy profile");
        return;
    }

    pl_init_dataset(p.data, pl_cached_dialect(reader->cache, &pl_pprof_layout), reader->model);
    pl_start_legacy(&p);
    kinds[legacy->kind].read(&p);
    pl_build_legacy(&p);
    if (kinds[legacy->kind].form)
        document->import->form = kinds[legacy->kind].form;
    document->datasets = p.data;
    document->dataset_count = 1;
    document->last_table = PL_NO_TABLE;
}

/* ---- Places ---- */

/* The first sample that leads to a row, as it was read; PL_NO_ROW if none does. */
static uint32_t first_sample(const pl_dataset *data, pl_table table, uint32_t row)
{
    while (table != PL_SAMPLES && row != PL_NO_ROW) {
        pl_column column = pl_next_referrer(data, PL_NO_COLUMN, table);
        while (column && pl_first_user(data, column, row) == PL_NO_ROW)
            column = pl_next_referrer(data, column, table);
        if (!column)
            return PL_NO_ROW;
        row = pl_first_user(data, column, row);
        table = pl_columns[column].table;
    }
    return row == PL_NO_ROW ? row : pl_origin(data, PL_SAMPLES, row);
}

static pl_position locate(const pl_document *document, pl_place place, pl_arena *arena)
{
    const pl_legacy *legacy = pl_legacy_of(document);
    const pl_dataset *data = document->datasets;
    uint32_t row = place.row;
    pl_legacy_origin origin;
    if (place.table == PL_MAPPINGS) {
        if (row - 1 >= legacy->mappings.count)
            return (pl_position){"", PL_NO_OFFSET};
        origin = legacy->mappings.items[row - 1];
        if (origin.line == 0)
            return (pl_position){"memory map", origin.offset};
    } else {
        /* Once rows have moved, the place's is not the dataset's. */
        if (place.table != PL_SAMPLES)
            row =
                data->state[place.table].origin ? PL_NO_ROW : first_sample(data, place.table, row);
        if (row >= legacy->samples.count)
            return (pl_position){"", PL_NO_OFFSET};
        origin = legacy->samples.items[row];
    }
    return (pl_position){origin.line > 0 ? pl_format(arena, "line %zu", origin.line)
                                         : pl_format(arena, "record[%" PRIu32 "]", row),
                         origin.offset};
}

const pl_importer pl_legacy_importer = {
    .format = PL_FORMAT_LEGACY,
    .recognises = pl_recognise_legacy,
    .read = read_payload,
    .locate = locate,
};
