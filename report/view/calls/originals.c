#include "report/view/calls/originals.h"

#include "base/hash.h"
#include "repair/edit.h"

const uint64_t *pl_hash_strings(const pl_originals *originals, const pl_dataset *data,
                                pl_arena *arena)
{
    uint64_t *hashes = PL_NEW(arena, uint64_t, (size_t)data->strings.count + 1);
    PL_EACH_ROW (row, data->strings)
        if (data->strings.text[row].size > 0)
            hashes[row] = pl_hash_bytes(originals->prints.seed, data->strings.text[row]);
    return hashes;
}

static uint64_t print_of(const pl_dataset *data, const uint64_t *hashes, uint32_t location,
                         uint32_t line)
{
    uint32_t mapping = pl_row_of(data->locations.mapping[location]);
    uint64_t print = pl_hash_number(hashes[pl_row_of(data->mappings.filename[mapping])],
                                    data->locations.address[location]);
    if (line == PL_NO_ROW)
        return print;
    uint32_t function = pl_row_of(data->lines.function[line]);
    uint64_t name = hashes[pl_row_of(data->functions.name[function])];
    print = pl_hash_number(print,
                           name ? name : hashes[pl_row_of(data->functions.system_name[function])]);
    print = pl_hash_number(print, hashes[pl_row_of(data->functions.filename[function])]);
    return pl_hash_number(print, (uint64_t)data->lines.line[line]);
}

/* The importer of traces has put these in already. */
static bool is_stand_in(const pl_document *document, const pl_dataset *data, uint32_t line)
{
    pl_ref name = data->functions.name[pl_row_of(data->lines.function[line])];
    return document->format == PL_FORMAT_PERFETTO &&
           pl_str_is(pl_text(data, name), PL_UNKNOWN_NAME);
}

pl_originals *pl_note_originals(const pl_document *document, pl_arena *arena)
{
    pl_originals *originals = PL_NEW(arena, pl_originals, 1);
    originals->prints = pl_map_new(arena, 0);
    for (size_t i = 0; i < document->dataset_count; i++) {
        const pl_dataset *data = &document->datasets[i];
        const uint64_t *hashes = pl_hash_strings(originals, data, arena);
        PL_EACH_ROW (location, data->locations) {
            pl_span lines = data->locations.lines[location];
            if (lines.count == 0)
                pl_map_add(&originals->prints, print_of(data, hashes, location, PL_NO_ROW), 1);
            PL_EACH_ITEM (line, lines)
                if (!is_stand_in(document, data, line))
                    pl_map_add(&originals->prints, print_of(data, hashes, location, line), 1);
        }
    }
    return originals;
}

bool pl_is_original(const pl_originals *originals, const pl_dataset *data, const uint64_t *hashes,
                    uint32_t location, uint32_t line)
{
    return pl_map_get(&originals->prints, print_of(data, hashes, location, line)) != 0;
}
