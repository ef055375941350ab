/* Folded text, "root;...;leaf VALUE", as the pprof that it becomes. It is read only on request. */
#include "model/folded.h"

#include "base/base64.h"
#include "base/hash.h"
#include "model/link.h"
#include "proto/importer.h"
#include "proto/json/number.h"
#include "proto/legacy/parser.h"
#include "proto/pprof/pprof.h"
#include "wrap/lines.h"
#include "wrap/mangling.h"

#define NO_STACK "[no stack]" /* as the view `folded` has it */

enum {
    GLANCE_SIZE = 512,
};

/* What the document keeps: the first row of each. */
typedef struct origins {
    PL_VECTOR(pl_legacy_origin) samples;
    PL_VECTOR(pl_legacy_origin) functions; /* from row 1 */
} origins;

typedef struct folder {
    pl_legacy_parser p;
    origins *origins;
    pl_arena *names;  /* takes those that had escapes */
    pl_map functions; /* by name; each has a location of the same row */
    pl_map stacks;    /* the sample of each, from 1 */
    size_t rows;
    size_t rows_with_more; /* numbers than there are types */
} folder;

static pl_position position_of(pl_legacy_origin origin, pl_arena *arena)
{
    return (pl_position){pl_format(arena, "line %zu", origin.line), origin.offset};
}

static void note(const folder *f, unsigned kind, const char *problem)
{
    pl_import *import = f->p.document->import;
    pl_note *kept = pl_take_note(import, kind);
    if (!kept)
        return;
    kept->position = position_of(f->p.origin, import->arena);
    kept->description =
        pl_format(import->arena, "%s: \"%s\"", problem, pl_excerpt(import->arena, f->p.line));
}

/* ---- Values ---- */

static pl_str take_last_word(pl_str *text)
{
    size_t start = text->size;
    while (start > 0 && !pl_is_space(text->data[start - 1]))
        start--;
    pl_str word = pl_str_skip(*text, start);
    *text = pl_trim_white(pl_str_head(*text, start));
    return word;
}

/* Also as 12.0, 1e3 or +012. */
static bool read_value(pl_str word, int64_t *value)
{
    pl_json_integer integer;
    bool is_negative = pl_eat(&word, "-");
    if (!is_negative)
        pl_eat(&word, "+");
    while (word.size > 1 && word.data[0] == '0' && pl_is_digit(word.data[1]))
        word = pl_str_skip(word, 1);
    if (pl_str_starts_with(word, "-") || !pl_json_read_integer(word, &integer) ||
        integer.magnitude > (uint64_t)INT64_MAX + is_negative)
        return false;
    *value = (int64_t)(is_negative ? 0 - integer.magnitude : integer.magnitude);
    return true;
}

static void reject_value(const folder *f, pl_str word)
{
    double real;
    bool is_number =
        word.size > 0 && pl_is_digit(word.data[word.size - 1]) && pl_json_read_double(word, &real);
    if (is_number && real > -0x1p63 && real < 0x1p63)
        note(f, PL_FOLDED_FRACTION, "the value has a fraction, and a profile holds whole numbers");
    else if (is_number)
        note(f, PL_FOLDED_BAD_ROW, "the value does not fit a signed 64-bit integer");
    else if (f->p.data->sample_types.count > 1)
        note(f, PL_FOLDED_BAD_ROW, "the row does not end in a number for each sample type");
    else
        note(f, PL_FOLDED_BAD_ROW, "the row does not end in a space and a number");
}

/* ---- Stacks ---- */

/* Undoes what the view `folded` does to a semicolon, a control character, and a # or a space that
 * would start a row. */
static pl_str unescape(pl_str name, const uint8_t *row, pl_arena *arena)
{
    if (!memchr(name.data, '\\', name.size))
        return name;
    pl_buffer plain = {.arena = arena};
    while (name.size > 0) {
        uint8_t byte = name.data[0];
        size_t size = 1;
        if (name.size >= 4 && pl_str_starts_with(name, "\\x") &&
            pl_str_is_hex((pl_str){name.data + 2, 2})) {
            int code = pl_hex_digit(name.data[2]) * 16 + pl_hex_digit(name.data[3]);
            bool is_escape = code < ' ' || code == ';' || code == 0x7f ||
                             (name.data == row && (code == '#' || code == ' '));
            byte = is_escape ? (uint8_t)code : byte;
            size = is_escape ? 4 : 1;
        }
        pl_append(&plain, (pl_str){&byte, 1});
        name = pl_str_skip(name, size);
    }
    return pl_buffer_bytes(&plain);
}

static pl_ref location_named(folder *f, pl_str name)
{
    pl_dataset *data = f->p.data;
    pl_ref text = pl_legacy_string(&f->p, unescape(name, f->p.line.data, f->names));
    pl_ref row = pl_map_add(&f->functions, text, data->functions.count);
    if (row < data->functions.count)
        return row;
    pl_clear_row(data, PL_FUNCTIONS, pl_extend_table(f->p.data, PL_FUNCTIONS, 1).start);
    pl_clear_row(data, PL_LOCATIONS, pl_extend_table(f->p.data, PL_LOCATIONS, 1).start);
    pl_span line = pl_extend_table(f->p.data, PL_LINES, 1);
    pl_clear_row(data, PL_LINES, line.start);
    data->functions.id[row] = data->locations.id[row] = row;
    data->functions.name[row] = text;
    data->lines.function[line.start] = row;
    data->locations.lines[row] = line;
    PL_PUSH(f->p.document->import->arena, f->origins->functions) = f->p.origin;
    return row;
}

/* Adds its frames, leaf first. An empty name, as after a last semicolon, is no frame. */
static pl_span add_frames(folder *f, pl_str stack)
{
    pl_frames *frames = &f->p.data->frames;
    uint32_t start = frames->count;
    for (pl_str rest = pl_str_is(stack, NO_STACK) ? (pl_str){0} : stack; rest.size > 0;) {
        pl_str name = pl_take_until(&rest, ';');
        if (name.size == 0)
            continue;
        pl_ref location = location_named(f, name);
        uint32_t row = pl_extend_table(f->p.data, PL_FRAMES, 1).start;
        frames->location[row] = location;
    }
    for (uint32_t low = start, high = frames->count; low + 1 < high; low++, high--) {
        pl_ref swapped = frames->location[low];
        frames->location[low] = frames->location[high - 1];
        frames->location[high - 1] = swapped;
    }
    return (pl_span){start, frames->count - start};
}

static pl_str bytes_of_frames(const pl_dataset *data, pl_span frames)
{
    if (frames.count == 0)
        return pl_str_of("");
    return (pl_str){(const uint8_t *)&data->frames.location[frames.start],
                    frames.count * sizeof(pl_ref)};
}

/* Changes nothing, and returns false, if a sum would not fit. */
static bool add_to_sample(pl_dataset *data, uint32_t sample, const int64_t *values)
{
    int64_t sums[PL_FOLDED_MOST_COLUMNS];
    int64_t *held = &data->values.value[data->samples.values[sample].start];
    PL_EACH_ROW (type, data->sample_types)
        if (__builtin_add_overflow(held[type], values[type], &sums[type]))
            return false;
    memcpy(held, sums, data->sample_types.count * sizeof *sums);
    return true;
}

static void add_row(folder *f, pl_str stack, const int64_t *values)
{
    pl_dataset *data = f->p.data;
    pl_span frames = add_frames(f, stack);
    pl_str bytes = bytes_of_frames(data, frames);
    uint32_t sample = data->samples.count;
    for (uint64_t key = pl_hash_bytes(f->stacks.seed, bytes);; key++) {
        uint32_t found = pl_map_add(&f->stacks, key, sample + 1);
        if (found == sample + 1)
            break;
        if (!pl_str_equal(bytes, bytes_of_frames(data, data->stacks.frames[found])))
            continue;
        if (!add_to_sample(data, found - 1, values))
            break;
        data->frames.count = frames.start;
        return;
    }

    pl_clear_row(data, PL_SAMPLES, pl_extend_table(f->p.data, PL_SAMPLES, 1).start);
    pl_clear_row(data, PL_STACKS, pl_extend_table(f->p.data, PL_STACKS, 1).start);
    pl_span row = pl_extend_table(f->p.data, PL_VALUES, data->sample_types.count);
    memcpy(&data->values.value[row.start], values, row.count * sizeof *values);
    data->samples.values[sample] = row;
    data->samples.stack[sample] = sample + 1;
    data->stacks.frames[sample + 1] = frames;
    PL_PUSH(f->p.document->import->arena, f->origins->samples) = f->p.origin;
}

/* ---- The text ---- */

static void read_row(folder *f)
{
    int64_t values[PL_FOLDED_MOST_COLUMNS] = {0};
    pl_str stack = f->p.line;
    for (size_t i = f->p.data->sample_types.count; i-- > 0;) {
        pl_str word = take_last_word(&stack);
        if (!read_value(word, &values[i])) {
            reject_value(f, word);
            return;
        }
    }
    add_row(f, stack, values);
    f->rows++;
    f->rows_with_more += read_value(take_last_word(&stack), values) && stack.size > 0;
}

/* A line ends in LF, CRLF or CR. Returns whether it had an end. */
static bool take_line(pl_legacy_parser *p)
{
    size_t size = 0;
    while (size < p->rest.size && p->rest.data[size] != '\n' && p->rest.data[size] != '\r')
        size++;
    p->origin = (pl_legacy_origin){p->document->payload.size - p->rest.size, p->origin.line + 1};
    p->line = pl_str_head(p->rest, size);
    pl_eat(&p->line, PL_BYTE_ORDER_MARK); /* also where files were joined */
    p->line = pl_trim_white(p->line);
    p->rest = pl_str_skip(p->rest, size);
    return pl_eat(&p->rest, "\r\n") || pl_eat(&p->rest, "\n") || pl_eat(&p->rest, "\r");
}

static void read_rows(folder *f)
{
    pl_legacy_parser *p = &f->p;
    pl_legacy_parser first = *p;
    while (p->rest.size > 0) {
        bool is_cut = !take_line(p) && pl_is_stream_broken(p->document);
        if (is_cut || p->line.size == 0 || pl_str_is(p->line, "#") ||
            pl_str_starts_with(p->line, "# "))
            continue;
        first = f->rows == 0 ? *p : first;
        read_row(f);
    }
    /* One name may end in a number, but hardly those of all leaves. */
    if (f->rows > 1 && f->rows_with_more == f->rows) {
        p->origin = first.origin;
        p->line = first.line;
        note(f, PL_FOLDED_MORE_COLUMNS, "every row has another number before its value");
    }
}

static void add_types(pl_legacy_parser *p, const char *types)
{
    for (pl_str rest = pl_str_of(types ? types : "samples/count"); rest.size > 0;) {
        pl_str unit = pl_take_until(&rest, ',');
        pl_str name = pl_take_until(&unit, '/');
        pl_add_type(p, name, unit);
    }
}

static void read_payload(const pl_reader *reader, pl_document *document)
{
    pl_str decoded = pl_decode_utf16(document->payload, reader->payload);
    if (decoded.data)
        document->payload = decoded;

    folder f = {
        .p = {.document = document,
              .data = PL_NEW(reader->model, pl_dataset, 1),
              .strings = pl_map_new(reader->scratch, 0),
              .rest = document->payload},
        .origins = PL_NEW(reader->arena, origins, 1),
        .names = reader->payload,
        .functions = pl_map_new(reader->scratch, 0),
        .stacks = pl_map_new(reader->scratch, 0),
    };
    pl_dataset *data = f.p.data;
    pl_init_dataset(data, pl_cached_dialect(reader->cache, &pl_pprof_layout), reader->model);
    pl_start_legacy(&f.p);
    add_types(&f.p, reader->sample_type);
    read_rows(&f);
    data->profiles.samples[0] = (pl_span){0, data->samples.count};
    pl_link(data, reader->scratch);
    document->import->state = f.origins;
    document->import->form = "folded text";
    document->datasets = data;
    document->dataset_count = 1;
}

static pl_position locate(const pl_document *document, pl_place place, pl_arena *arena)
{
    const origins *read = document->import->state;
    uint32_t row = place.row;
    if (place.table == PL_STRINGS && !document->datasets->state[PL_FUNCTIONS].origin)
        row = pl_first_user(document->datasets, PL_FUNCTION_NAME, row);
    else if (place.table != PL_FUNCTIONS && place.table != PL_LOCATIONS)
        row = PL_NO_ROW;
    if (row - 1 < read->functions.count)
        return position_of(read->functions.items[row - 1], arena);
    if (place.table == PL_SAMPLES && place.row < read->samples.count)
        return position_of(read->samples.items[place.row], arena);
    return (pl_position){"", PL_NO_OFFSET};
}

/* Any text could pass for it, so this is asked only where the reader names the format. */
static bool is_text(pl_str head)
{
    if (pl_str_starts_with(head, "\xff\xfe") || pl_str_starts_with(head, "\xfe\xff"))
        return true;
    head = pl_str_head(head, GLANCE_SIZE);
    bool is_utf16 = head.size >= 4 && !head.data[0] != !head.data[1] &&
                    !head.data[0] == !head.data[2] && !head.data[1] == !head.data[3];
    for (size_t i = 0; i < head.size; i++)
        if (!pl_is_text_byte(head.data[i]) && !(is_utf16 && head.data[i] == 0))
            return false;
    return true;
}

const pl_importer pl_folded_importer = {
    .format = PL_FORMAT_FOLDED,
    .recognises = is_text,
    .read = read_payload,
    .locate = locate,
};
