#include "lib/anonymize/numbers.h"

#include "model/any_value.h"
#include "proto/otlp/opaque.h"

static uint64_t *entry_of(pl_label_numbers *all, uint64_t number)
{
    uint32_t place = pl_number(&all->seen, pl_key_of(&number, sizeof number));
    if (place > all->stand_ins.count)
        PL_PUSH(all->seen.arena, all->stand_ins) = 0;
    return &all->stand_ins.items[place - 1];
}

void pl_note_label_number(pl_label_numbers *all, uint64_t number, bool is_measured)
{
    uint64_t *stand_in = entry_of(all, number);
    if (is_measured)
        *stand_in = number;
}

uint64_t pl_label_number_stand_in(pl_label_numbers *all, uint64_t number)
{
    uint64_t *stand_in = entry_of(all, number);
    if (*stand_in == 0 && number != 0) {
        do
            all->serial++;
        while (pl_find_number(&all->seen, pl_key_of(&all->serial, sizeof all->serial)));
        *stand_in = all->serial;
        all->replaced_count++;
    }
    return *stand_in;
}

bool pl_is_label_number(const pl_field *field)
{
    return field->column == PL_ATTRIBUTE_NUMBER || field->column == PL_OLD_LABEL_NUMBER ||
           field->scalar == PL_DOUBLE || field == &pl_any_value.fields[PL_ANY_INT] ||
           field == &pl_any_value_10.fields[PL_ANY_INT];
}
