#include "model/binary.h"

#include "base/hash.h"

const pl_segment *pl_segment_at(const pl_image *image, uint64_t address)
{
    for (size_t i = 0; i < image->segments.count; i++)
        if (address - image->segments.items[i].address < image->segments.items[i].size)
            return &image->segments.items[i];
    return NULL;
}

const pl_elf_symbol *pl_symbol_before(const pl_symbol_table *symbols, uint64_t address)
{
    size_t low = 0;
    for (size_t high = symbols->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (symbols->items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &symbols->items[low - 1] : NULL;
}

const pl_elf_symbol *pl_symbol_holding(const pl_symbol_table *symbols, uint64_t address)
{
    const pl_elf_symbol *symbol = pl_symbol_before(symbols, address);
    return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}

bool pl_has_symbol(const pl_symbol_table *symbols, pl_str name)
{
    return symbols->count > 0 &&
           pl_map_get(&symbols->names, pl_hash_bytes(symbols->names.seed, name));
}

pl_call_evidence pl_call_before(const pl_image *image, uint64_t address)
{
    for (size_t i = 0; i < image->code.count; i++) {
        const pl_code *code = &image->code.items[i];
        uint64_t at = address - code->address;
        if (at > 0 && at <= code->size)
            return code->follows_call[at / 8] >> at % 8 & 1 ? PL_AFTER_CALL : PL_AFTER_NO_CALL;
    }
    return PL_NOT_KNOWN;
}
