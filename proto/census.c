#include "proto/census.h"

#include "proto/decoder.h"

enum {
    LONGEST_SHORT_RECORD = 1 + PL_LONGEST_VARINT + 0x7f, /* its length may be padded */
    LONG_MESSAGE = 1024,
    READ_AHEAD = 1024,
};

/* Whether a field's records have rows of their own to count. */
static bool is_outer(const pl_field *field)
{
    return pl_is_decoded(field) &&
           (pl_field_table(field) <= PL_PROFILES || field->kind == PL_FIELD_PART);
}

/* For each one-byte tag of records that only need counting, their table plus one; else 0. */
typedef struct tag_tables {
    uint8_t of[UINT8_MAX + 1];
} tag_tables;

static void find_tag_tables(tag_tables *tables, const pl_message *message)
{
    *tables = (tag_tables){0};
    for (unsigned number = 1; number < 16; number++) {
        const pl_field *field = pl_field_of(message, number);
        if (!is_outer(field) && field->kind != PL_FIELD_DATASETS)
            tables->of[number << 3 | PL_WIRE_BYTES] = (uint8_t)(pl_field_table(field) + 1);
    }
}

static inline void count_record(pl_record_census *seen, pl_table table, size_t size,
                                pl_table *previous)
{
    seen->rows[table]++;
    seen->bytes[table] += size;
    seen->runs[table] += table != *previous;
    *previous = table;
}

/* Counts the usual records from `at` on, and returns their end. */
static const uint8_t *skim_briskly(pl_record_census *seen, const tag_tables *tables,
                                   const uint8_t *at, const uint8_t *end, pl_table *previous)
{
    pl_table last = *previous;
    while (end - at >= LONGEST_SHORT_RECORD && tables->of[*at]) {
        const uint8_t *content = at + 1;
        uint64_t size;
        if (!pl_read_length(&content, &size) || (size >= 0x80 && size > (size_t)(end - content)))
            break;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the address may be past the payload. */
        PL_PREFETCH(at, READ_AHEAD);
        count_record(seen, tables->of[*at] - 1U, size, &last);
        at = content + size;
    }
    *previous = last;
    return at;
}

/* Counts records down to a profile's and a dictionary's, and does not look inside those. */
static void skim(pl_record_census *seen, const pl_message *message, pl_str bytes)
{
    tag_tables tables;
    bool is_long = bytes.size >= LONG_MESSAGE;
    if (is_long)
        find_tag_tables(&tables, message);
    pl_table previous = PL_NO_TABLE;
    pl_wire_field wire;
    for (const uint8_t *at = bytes.data, *end = at + bytes.size;
         at < end && pl_read_field(&at, end, &wire) == PL_WIRE_OK;) {
        const pl_field *field = pl_field_of(message, wire.number);
        if (wire.type == PL_WIRE_BYTES && field->kind == PL_FIELD_DATASETS) {
            seen->datasets++;
            continue;
        }
        if (wire.type == PL_WIRE_BYTES && is_outer(field))
            skim(seen, field->message, pl_field_bytes(&wire));
        count_record(seen, pl_field_table(field), (size_t)(at - wire.content), &previous);
        if (is_long)
            at = skim_briskly(seen, &tables, at, end, &previous);
    }
    seen->last = previous;
}

void pl_count_records(pl_record_census *seen, const pl_message *message, pl_str bytes)
{
    *seen = (pl_record_census){.last = PL_NO_TABLE};
    skim(seen, message, bytes);
}

void pl_size_tables(pl_dataset *data, pl_record_census *seen)
{
    size_t *rows = seen->rows;
    size_t samples = rows[PL_SAMPLES];
    size_t sample_bytes = seen->bytes[PL_SAMPLES];
    size_t types = rows[PL_SAMPLE_TYPES] / PL_MAX(rows[PL_PROFILES], 1);

    rows[PL_LINES] = rows[PL_LOCATIONS] + rows[PL_LOCATIONS] / 8;
    rows[PL_FRAMES] = seen->bytes[PL_FRAMES] + seen->bytes[PL_STACKS];
    if (pl_convention_of(data, PL_STACKS) == PL_INLINED) {
        rows[PL_STACKS] = samples;
        rows[PL_FRAMES] += rows[PL_FRAMES] == 0 ? sample_bytes : 0;
    }
    rows[PL_VALUES] =
        (size_t)PL_MIN((uint64_t)samples * types, sample_bytes) + PL_MIN(sample_bytes, 256);
    if (pl_has(data, PL_TIMESTAMP)) {
        rows[PL_TIMESTAMPS] = sample_bytes / sizeof(uint64_t);
        rows[PL_LABELS] = 2 * samples + rows[PL_LOCATIONS];
    }

    for (pl_table table = 0; table < PL_TABLE_COUNT; table++) {
        bool adds_row_zero =
            pl_tables[table].is_dictionary && pl_convention_of(data, table) != PL_BY_INDEX;
        size_t slack = pl_tables[table].first == pl_tables[table].last && rows[table] > 0
                           ? PL_PACKED_OVERWRITE
                           : 0;
        pl_reserve_rows(data, table, PL_MIN(rows[table] + slack + adds_row_zero, PL_MAX_ROWS));
        if (adds_row_zero)
            pl_open_row(data, table);
    }
}
