/* The value of one field, as a dump spells it. */
#ifndef PL_REPORT_VIEW_DUMP_VALUE_H
#define PL_REPORT_VIEW_DUMP_VALUE_H

#include "proto/layout.h"
#include "report/view/page.h"

/* The table that a field's numbers lead to, or PL_NO_TABLE. */
pl_table pl_referred_table(const pl_field *field);

/* For a varint, or eight fixed bytes. */
void pl_put_number(pl_page *page, const pl_layout *layout, const pl_field *field, uint64_t number);

/* A string is written whole, and other bytes up to a bound. */
void pl_put_string_or_bytes(pl_page *page, const pl_field *field, pl_str bytes);

/* For a whole field of which only the wire type is known. */
void pl_put_untyped(pl_page *page, const pl_wire_field *wire);

#endif
