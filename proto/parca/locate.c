/* From a place in a call tree to the field that it was read from. */
#include "proto/parca/response.h"

/* The field of a message that holds a column: its index, or else its text. */
static uint32_t find_cell(const pl_parca_fields *fields, uint32_t message, pl_column column)
{
    for (unsigned number = 1; column && number < PL_PARCA_NUMBERS; number++) {
        const pl_parca_member *member = pl_parca_member_of(fields->items[message].kind, number);
        if (member->column != column)
            continue;
        uint32_t at = pl_parca_find(fields, message, number);
        uint32_t text = member->text_field ? pl_parca_find(fields, message, member->text_field)
                                           : PL_PARCA_ABSENT;
        return fields->items[at].value == 0 && fields->items[text].size > 0 ? text : at;
    }
    return PL_PARCA_ABSENT;
}

static uint32_t either(uint32_t field, uint32_t otherwise)
{
    return field != PL_PARCA_ABSENT ? field : otherwise;
}

static uint32_t find_place(const pl_parca_response *response, pl_place place)
{
    const pl_parca_fields *fields = &response->fields;
    if (place.table == PL_SAMPLES) {
        uint32_t node = pl_parca_source(response, PL_STACKS, place.row);
        unsigned cumulative = pl_parca_value_field(fields->items[node].kind, 0);
        return either(pl_parca_find(fields, node, cumulative), node);
    }
    uint32_t message = pl_parca_source(response, place.table, place.row);
    if (place.table == PL_FRAMES)
        message = pl_parca_source(response, PL_STACKS, place.row + 1);
    if (fields->items[message].kind == PL_PARCA_NODE && place.column)
        message = either(pl_parca_find(fields, message, PL_NODE_FIELD_META), message);
    return either(find_cell(fields, message, place.column), message);
}

pl_position pl_locate_in_parca_tree(const pl_parca_response *response, pl_place place,
                                    pl_arena *arena)
{
    return pl_parca_position(&response->fields, find_place(response, place), arena);
}
