#include "rules/binary/evidence/tally.h"

#include "rules/binary/evidence/symbol_names.h"

enum {
    FUNCTION_ALIGNMENT = 16,
};

static void blame(pl_culprits *list, uint32_t location)
{
    if (list->count++ == 0)
        list->first = location;
}

pl_ref pl_outer_function(const pl_dataset *data, uint32_t location)
{
    pl_span lines = data->locations.lines[location];
    return lines.count > 0 ? pl_row_of(data->lines.function[lines.start + lines.count - 1])
                           : PL_UNSET;
}

/* Segments can share a page, but no address. */
static bool is_code(const pl_image *image, uint64_t address)
{
    const pl_segment *segment = pl_segment_at(image, address);
    return segment && segment->is_code;
}

/* A wider gap may be a function whose symbol was stripped. */
static bool is_padding(const pl_symbol_table *symbols, uint64_t address)
{
    const pl_elf_symbol *before = pl_symbol_before(symbols, address);
    if (!symbols->is_whole || !before || before->size == 0 ||
        before == &symbols->items[symbols->count - 1])
        return false;
    uint64_t end = before->address + before->size;
    return address > end && before[1].address - end < FUNCTION_ALIGNMENT &&
           before[1].address % FUNCTION_ALIGNMENT == 0;
}

static void tally_name(const pl_binary_trial *trial, pl_binary_tally *tally, uint32_t location,
                       uint64_t address)
{
    const pl_dataset *data = trial->data;
    pl_ref function = pl_outer_function(data, location);
    if (function == PL_UNSET)
        return;
    pl_str name = pl_text(data, data->functions.name[function]);
    pl_str system_name = pl_text(data, data->functions.system_name[function]);
    pl_naming naming = pl_judge_name(trial->binary, address, system_name, trial->scratch);
    /* Viewers show the name, but may have made it up from the other in any way. */
    if (!pl_str_equal(name, system_name)) {
        pl_naming shown = pl_judge_name(trial->binary, address, name, trial->scratch);
        bool is_other_symbol = shown == PL_NAME_DIFFERS &&
                               pl_has_symbol(&trial->binary->symbols, pl_str_head(name, 4096)) &&
                               !pl_str_starts_with(system_name, "_");
        naming = is_other_symbol ? shown : PL_MAX(naming, shown);
    }
    tally->named_right += naming == PL_NAME_AGREES;
    if (naming != PL_NAME_DIFFERS && naming != PL_NAME_DOUBTFUL)
        return;
    /* Some producers give an inlined call a location of its own, below that of its function. */
    pl_ref caller = trial->roles[location].caller;
    const pl_symbol_table *symbols = &trial->binary->symbols;
    if (caller != PL_UNSET && pl_outer_function(data, caller) != function &&
        pl_symbol_holding(symbols, data->locations.address[caller] + tally->bias) ==
            pl_symbol_holding(symbols, address))
        return;
    blame(naming == PL_NAME_DIFFERS ? &tally->misnamed : &tally->doubtful, location);
}

static bool starts_function(const pl_symbol_table *symbols, uint64_t address)
{
    const pl_elf_symbol *symbol = pl_symbol_before(symbols, address);
    return symbol && symbol->address == address;
}

static void tally_call(const pl_binary_trial *trial, pl_binary_tally *tally, uint32_t location,
                       uint64_t address)
{
    const pl_image *image = &trial->binary->image;
    const pl_location_role *role = &trial->roles[location];
    tally->has_signal_frame |= image->signal_return != 0 && image->signal_return - address <= 1;
    pl_call_evidence evidence = pl_call_before(image, address + 1);
    if (!role->is_caller || evidence == PL_NOT_KNOWN)
        return;
    bool is_called = evidence == PL_AFTER_CALL ||
                     (!trial->is_stepped_back && pl_call_before(image, address) == PL_AFTER_CALL);
    tally->called += is_called;
    /* A function's start is a pointer that an unwinder took for a frame, or a normalised address.
     */
    const pl_symbol_table *symbols = &trial->binary->symbols;
    if (!role->is_sure_caller || (!is_called && (starts_function(symbols, address + 1) ||
                                                 starts_function(symbols, address))))
        return;
    tally->sure_callers++;
    if (!is_called) {
        blame(&tally->uncalled, location);
        tally->uncalled_weight += role->weight;
    }
}

pl_binary_tally pl_take_tally(const pl_binary_trial *trial, uint64_t bias)
{
    const pl_image *image = &trial->binary->image;
    pl_binary_tally tally = {.bias = bias};
    for (uint32_t i = 0; i < trial->count; i++) {
        uint32_t location = trial->locations[i];
        const pl_location_role *role = &trial->roles[location];
        uint64_t address = trial->data->locations.address[location] + bias;
        tally.heaviest = PL_MAX(tally.heaviest, role->weight);
        if (is_code(image, address) || is_code(image, address - 1)) {
            tally_name(trial, &tally, location, address);
            tally_call(trial, &tally, location, address);
            if (role->is_leaf && is_padding(&trial->binary->symbols, address))
                blame(&tally.padding, location);
            continue;
        }
        /* Without frame pointers, an unwinder takes pointers to data for callers. */
        bool is_data = pl_segment_at(image, address) != NULL;
        tally.beyond += !is_data;
        if (!is_data || role->is_leaf || pl_outer_function(trial->data, location) != PL_UNSET)
            blame(&tally.outside, location);
    }
    return tally;
}
