#include "proto/parts.h"

#include "base/utf8.h"
#include "base/wire_out.h"
#include "proto/otlp/otlp.h"
#include "proto/payload.h"
#include "proto/pprof/pprof.h"

enum {
    LONGEST_NAME = 1024, /* that tells kinds apart, with its size */
    MOST_TYPES_NAMED = 4,
};

/* ---- Splitting ---- */

/* Whether fields that come in several runs are several profiles', rather than one's in an odd
 * order. Each would have its own empty string, and its own types for its samples' values. */
static bool is_joined(const pl_document *document)
{
    const pl_dataset *data = document->datasets;
    if (pl_has_damage(document, PL_DAMAGE_RESTARTED))
        return true;
    if (!document->starts_over || (pl_count_blank_strings(data) < 2 &&
                                   !pl_has_wire_damage(document) && !pl_is_stream_broken(document)))
        return false;
    if (data->roots.count > 0)
        return true;
    if (data->samples.count > 0)
        return data->samples.values[0].count < data->sample_types.count;
    for (uint32_t row = 1; row < data->sample_types.count; row++)
        if (data->sample_types.name[row] == data->sample_types.name[0])
            return true;
    return false;
}

/* Only a payload that is in error as one profile is looked at again. */
pl_seams pl_find_starts(const pl_document *document, const pl_piece *piece, pl_arena *arena)
{
    if (document->text.data || document->import || document->dataset_count == 0)
        return (pl_seams){0};
    bool may_have_several = document->dataset_count == 1 && is_joined(document);
    if (!may_have_several && !pl_has_wire_damage(document))
        return (pl_seams){0};

    pl_str payload = piece->document.payload;
    pl_seams starts = document->format == PL_FORMAT_PPROF
                          ? pl_split_pprof(payload, piece->seams, arena)
                          : pl_split_otlp(payload, arena);
    bool is_stream_next = starts.count == 1 && pl_wrapper_of(pl_str_skip(payload, starts.items[0]));
    return may_have_several || is_stream_next ? starts : (pl_seams){0};
}

/* What is wrong with the wrapping's end is wrong with its last profile. */
static pl_piece part_of(const pl_piece *piece, size_t start, size_t end)
{
    pl_piece part = *piece;
    part.document.payload = pl_str_skip(pl_str_head(piece->document.payload, end), start);
    part.seams = (pl_seams){0};
    part.offset += start;
    if (start > 0)
        part.document.other_parts = 0;
    if (end < piece->document.payload.size) {
        static const pl_damage_kind of_the_end[] = {PL_DAMAGE_STREAM_CUT, PL_DAMAGE_TRAILER_CUT,
                                                    PL_DAMAGE_BAD_LENGTH, PL_DAMAGE_TRAILING_BYTES};
        for (size_t i = 0; i < PL_COUNT_OF(of_the_end); i++)
            part.document.damage[of_the_end[i]].count = 0;
    }
    return part;
}

typedef struct splitter {
    pl_reader reader;
    pl_arena *arena;
    pl_pieces to_do; /* the next is the last */
    pl_pieces parts;
} splitter;

static void plan(splitter *s, pl_pieces pieces)
{
    pl_arena_absorb(s->arena, s->reader.payload);
    while (pieces.count > 0)
        PL_PUSH(s->arena, s->to_do) = pieces.items[--pieces.count];
}

static void split(splitter *s, const pl_piece *piece, pl_seams starts)
{
    size_t size = piece->document.payload.size;
    for (size_t i = 0; i <= starts.count; i++) {
        pl_piece part = part_of(piece, i > 0 ? starts.items[i - 1] : 0,
                                i < starts.count ? starts.items[i] : size);
        if (i > 0 && pl_wrapper_of(part.document.payload)) {
            plan(s, pl_peel(&s->reader, part));
        } else {
            s->reader.limits.size -= PL_MIN(s->reader.limits.size, part.document.payload.size);
            PL_PUSH(s->arena, s->parts) = part;
        }
    }
}

/* ---- Comparing ---- */

static void put_string(pl_buffer *kind, const pl_dataset *data, pl_ref string)
{
    pl_str text = pl_text(data, string);
    pl_put_bytes(kind, 1, pl_str_head(text, LONGEST_NAME));
    pl_put_head(kind, 2, PL_WIRE_VARINT, text.size);
}

static void put_types(pl_buffer *kind, const pl_dataset *data, const pl_value_types *types)
{
    pl_put_head(kind, 3, PL_WIRE_VARINT, types->count);
    PL_EACH_ROW (row, *types) {
        put_string(kind, data, types->name[row]);
        put_string(kind, data, types->unit[row]);
    }
}

pl_str pl_kind_of_part(const pl_document *document, pl_arena *arena)
{
    const pl_dataset *data = document->datasets;
    pl_buffer kind = {.arena = arena};
    pl_append_format(&kind, "%s %d", document->layout->name ? document->layout->name : "",
                     document->text.data != NULL);
    PL_EACH_ROW (row, data->key_units) {
        put_string(&kind, data, data->key_units.key[row]);
        put_string(&kind, data, data->key_units.unit[row]);
    }
    if (data->roots.count == 0) {
        put_types(&kind, data, &data->sample_types);
        put_types(&kind, data, &data->period_types);
        put_string(&kind, data, data->profiles.drop_frames[0]);
        put_string(&kind, data, data->profiles.keep_frames[0]);
    }
    return pl_buffer_bytes(&kind);
}

static const char *describe_kind(const pl_document *document, pl_arena *arena)
{
    if (document->layout->name)
        return pl_format(arena, "OTLP %s%s", document->layout->name,
                         document->text.data ? " in JSON" : "");
    const pl_dataset *data = document->datasets;
    pl_buffer text = {.arena = arena};
    for (uint32_t row = 0; row < PL_MIN(data->sample_types.count, MOST_TYPES_NAMED); row++) {
        const char *name = pl_excerpt(arena, pl_text(data, data->sample_types.name[row]));
        pl_append_format(&text, "%s%s", row > 0 ? ", " : "", *name ? name : "no name");
    }
    return pl_buffer_text(&text);
}

static bool is_cut(const pl_document *document)
{
    bool has_lost_types = false;
    if (document->format == PL_FORMAT_PPROF)
        PL_EACH_ROW (row, document->datasets->sample_types)
            has_lost_types |= pl_is_broken(document->datasets->sample_types.name[row]);
    return has_lost_types || pl_is_stream_broken(document) ||
           pl_has_damage(document, PL_DAMAGE_PAYLOAD_CUT) ||
           pl_has_damage(document, PL_DAMAGE_JSON_CUT);
}

/* What a whole part is like. */
typedef struct standard {
    pl_str kind;
    const char *name;
    uint32_t type_count;
    int64_t period;
} standard;

/* Returns NULL, or the first thing that keeps the whole parts from being merged. */
static const char *compare_whole_parts(const pl_reader *reader, pl_parts *parts, standard *first,
                                       pl_arena *arena)
{
    for (size_t i = 0; i < parts->list.count; i++) {
        pl_forget_document(reader);
        const pl_document *document = pl_read_piece(reader, &parts->list.items[i]);
        if (document->dataset_count == 0 || is_cut(document))
            continue;
        if (document->format == PL_FORMAT_PARCA)
            return "each is an answer to its own query";
        if (document->is_layout_guessed)
            return "the layout of one is a guess";
        const pl_dataset *data = document->datasets;
        if (!parts->whole) {
            parts->whole = &parts->list.items[i];
            parts->note.format = document->format;
            *first = (standard){pl_kind_of_part(document, arena), describe_kind(document, arena),
                                data->sample_types.count,
                                data->profiles.count > 0 ? data->profiles.period[0] : 0};
        } else if (!pl_str_equal(first->kind, pl_kind_of_part(document, reader->arena))) {
            const char *name = describe_kind(document, reader->arena);
            return strcmp(name, first->name) == 0
                       ? "their units, period types or frame filters differ"
                       : pl_format(arena, "the first has %s, and another %s", first->name, name);
        }
    }
    return NULL;
}

/* A cut pprof that has lost the names of its types still shows its kind by its period. */
static bool seems_alike(const pl_document *document, const standard *whole, pl_arena *scratch)
{
    if (pl_str_equal(whole->kind, pl_kind_of_part(document, scratch)))
        return true;
    const pl_dataset *data = document->datasets;
    return document->format == PL_FORMAT_PPROF && data->strings.count == 1 &&
           data->sample_types.count == whole->type_count && whole->period != 0 &&
           data->profiles.period[0] == whole->period;
}

/* What is left of a cut part joins the whole ones only if it is of their kind. */
static void set_cut_strangers_aside(const pl_reader *reader, pl_parts *parts, const standard *whole)
{
    for (size_t i = 0; i < parts->list.count; i++) {
        pl_forget_document(reader);
        const pl_document *document = pl_read_piece(reader, &parts->list.items[i]);
        parts->list.items[i].document.is_stranger = document->dataset_count > 0 &&
                                                    is_cut(document) &&
                                                    !seems_alike(document, whole, reader->arena);
    }
}

static void judge(const pl_reader *reader, pl_parts *parts, bool are_joined, pl_arena *arena)
{
    standard whole = {0};
    const char *difference = compare_whole_parts(reader, parts, &whole, arena);
    if (!difference && !parts->whole)
        difference = "none is whole";
    if (!difference)
        set_cut_strangers_aside(reader, parts, &whole);
    size_t count = parts->list.count;
    parts->are_alike = !difference;
    if (difference)
        pl_note_fault(&parts->note, PL_DAMAGE_JOINED_UNLIKE,
                      pl_format(arena, "there are %zu profiles here that cannot be merged: %s",
                                count, difference));
    else if (are_joined || parts->note.format == PL_FORMAT_PPROF)
        pl_note_fault(
            &parts->note, PL_DAMAGE_JOINED_ALIKE,
            pl_format(arena, "there are %zu profiles here, each with its own tables", count));
}

pl_parts pl_find_parts(const pl_reader *reader, pl_pieces pieces, pl_arena *arena)
{
    splitter s = {.reader = *reader, .arena = arena};
    if (pieces.count == 1) {
        pl_document *document = pl_read_piece(reader, pieces.items);
        if (pl_find_starts(document, pieces.items, reader->scratch).count == 0)
            return (pl_parts){.only = document};
    }

    /* Several messages in an envelope are as it was meant; anything else is a fault. */
    bool are_joined = false;
    for (plan(&s, pieces); s.to_do.count > 0;) {
        pl_piece piece = s.to_do.items[--s.to_do.count];
        pl_seams starts = pl_find_starts(pl_read_piece(reader, &piece), &piece, arena);
        pl_forget_document(reader);
        are_joined |= starts.count > 0 || !piece.origin;
        split(&s, &piece, starts);
    }

    pl_parts parts = {.list = s.parts, .note = pl_bare_piece((pl_str){0}).document};
    for (size_t i = 0; i < parts.list.count; i++)
        parts.list.items[i].document.has_siblings = true;
    judge(reader, &parts, are_joined, arena);
    return parts;
}
