/* Telling apart payloads that were written end to end. Encoders write each of a payload's fields in
 * one run, so a payload ends where, having its strings, it returns to a field that it has left. */
#include "proto/otlp/otlp.h"
#include "wrap/codec.h"

enum {
    RESOURCE_PROFILES = 1,
    DICTIONARY = 2,   /* from 1.7; in 1.6 it is the mapping table */
    STRING_TABLE = 6, /* of 1.6 */
};

pl_seams pl_split_otlp(pl_str payload, pl_arena *arena)
{
    pl_seams starts = {0};
    uint32_t seen = 0; /* a bit for each field number */
    uint64_t last = 0;
    for (pl_str rest = payload; rest.size > 0;) {
        size_t offset = payload.size - rest.size;
        bool has_tables = seen & (1U << DICTIONARY | 1U << STRING_TABLE);
        if (has_tables && pl_wrapper_of(rest)) {
            PL_PUSH(arena, starts) = offset;
            break;
        }

        pl_wire_field field = {0};
        bool is_whole = pl_take_field(&rest, &field);
        uint32_t bit = field.type == PL_WIRE_BYTES && field.number < PL_MOST_FIELDS
                           ? (uint32_t)1 << field.number
                           : 0;
        if (has_tables && (seen & 1U << RESOURCE_PROFILES) && (seen & bit) &&
            field.number != last) {
            PL_PUSH(arena, starts) = offset;
            seen = 0;
        }
        if (!is_whole)
            break;
        seen |= bit;
        last = field.number;
    }
    return starts;
}
