#include "proto/editable/message.h"

/* pprof's layout leaves out the types, which only this needs. */
static bool is_unsigned_in_pprof(const pl_field *field)
{
    static const char *const ids[] = {"id", "location_id", "mapping_id", "function_id", NULL};
    return pl_is_address(field) || pl_str_is_one_of(pl_str_of(field->name), ids);
}

pl_integer_range pl_range_of(const pl_field *field)
{
    if (field->kind == PL_FIELD_FLAG)
        return (pl_integer_range){0, 1};
    if (field->scalar == PL_UINT32)
        return (pl_integer_range){0, UINT32_MAX};
    if (field->scalar == PL_UINT64 || (field->scalar == PL_INT64 && is_unsigned_in_pprof(field)))
        return (pl_integer_range){0, UINT64_MAX};
    return field->scalar == PL_INT64 ? (pl_integer_range){INT64_MIN, INT64_MAX}
                                     : (pl_integer_range){INT32_MIN, INT32_MAX};
}
