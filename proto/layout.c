#include "proto/layout.h"

/* It recurses only as deep as the layout nests. */
static void mark_columns(const pl_message *message, pl_dialect *dialect)
{
    dialect->has[message->inlined] = true;
    for (const pl_field *field = message->fields; field < message->fields + message->field_count;
         field++) {
        dialect->has[field->column] = true;
        dialect->has[field->list] = true;
        if (pl_is_decoded(field))
            mark_columns(field->message, dialect);
    }
}

const pl_dialect *pl_dialect_of(const pl_layout *layout, pl_arena *arena)
{
    pl_dialect *dialect = PL_NEW(arena, pl_dialect, 1);
    dialect->customs = layout->customs;
    memcpy(dialect->conventions, layout->conventions, sizeof dialect->conventions);
    mark_columns(layout->root, dialect);
    dialect->has[PL_NO_COLUMN] = false;
    dialect->has[PL_STACK_FRAMES] = true;
    dialect->has[PL_EMBEDDED_TEXT] = dialect->has[PL_ATTRIBUTE_EMBEDDED];
    for (pl_column column = PL_COLUMN_COUNT - 1; column > PL_NO_COLUMN; column--) {
        pl_table target = pl_columns[column].target;
        if (target != PL_NO_TABLE && dialect->has[column]) {
            dialect->next_referrer[column] = dialect->first_referrer[target];
            dialect->first_referrer[target] = (uint8_t)column;
        }
    }
    return dialect;
}
