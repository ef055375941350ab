#include "rules/inline_values.h"

#include "model/any_value.h"

void pl_set_string_value(pl_editor *edit, pl_place place, pl_str text)
{
    pl_buffer value = {.arena = edit->scratch};
    pl_put_bytes(&value, PL_ANY_STRING, text);
    pl_set_text(edit, place, pl_buffer_bytes(&value));
    pl_column indices = place.table == PL_PAIRS ? PL_PAIR_EMBEDDED : PL_ATTRIBUTE_EMBEDDED;
    if (pl_has(edit->data, indices))
        pl_replace_list(edit, pl_at(indices, place.row), 0);
}
