#include "report/view/dump/value.h"

#include <time.h>

#include "base/utf8.h"
#include "proto/json/number.h"

enum {
    MOST_HEX_BYTES = 48,
    LONGEST_UNTYPED_TEXT = 200,
    NANOSECONDS = 1000000000,
};

pl_table pl_referred_table(const pl_field *field)
{
    if (pl_columns[field->column].type == PL_CELL_REF)
        return pl_columns[field->column].target;
    /* Inside a value, which has no columns. */
    bool is_index = !field->column && pl_str_ends_with(pl_str_of(field->name), "_strindex");
    return is_index ? PL_STRINGS : PL_NO_TABLE;
}

static bool is_address(pl_column column)
{
    return column == PL_LOCATION_ADDRESS || column == PL_MAPPING_START ||
           column == PL_MAPPING_LIMIT || column == PL_MAPPING_OFFSET;
}

static bool is_time(pl_column column)
{
    return column == PL_PROFILE_TIME || column == PL_TIMESTAMP || column == PL_CONTAINER_START ||
           column == PL_CONTAINER_END;
}

static bool is_unsigned(const pl_layout *layout, const pl_field *field)
{
    pl_table target = pl_referred_table(field);
    return field->scalar == PL_UINT64 || field->scalar == PL_UINT32 ||
           pl_columns[field->column].type == PL_CELL_ID ||
           (target != PL_NO_TABLE && layout->conventions[target] == PL_BY_ID);
}

static void put_date(pl_page *page, uint64_t nanoseconds)
{
    time_t seconds = (time_t)(nanoseconds / NANOSECONDS);
    struct tm date;
    char text[sizeof " (2262-04-11 23:47:16 UTC)"];
    if (nanoseconds > 0 && nanoseconds <= INT64_MAX && gmtime_r(&seconds, &date) &&
        strftime(text, sizeof text, " (%Y-%m-%d %H:%M:%S UTC)", &date) > 0)
        pl_put(page, text);
}

void pl_put_number(pl_page *page, const pl_layout *layout, const pl_field *field, uint64_t number)
{
    if (field->kind == PL_FIELD_FLAG && number <= 1) {
        pl_put(page, number ? "true" : "false");
    } else if (field->scalar == PL_DOUBLE) {
        double value;
        memcpy(&value, &number, sizeof value);
        pl_json_append_double(&page->text, value);
    } else if (is_address(field->column)) {
        pl_put_address(page, number);
    } else if (is_unsigned(layout, field)) {
        pl_put_unsigned(page, number);
    } else {
        pl_put_signed(page, number);
    }
    if (is_time(field->column))
        put_date(page, number);
}

static void put_bytes(pl_page *page, pl_str bytes)
{
    pl_put_unsigned(page, bytes.size);
    pl_put(page, bytes.size == 1 ? " byte" : " bytes");
    pl_put(page, bytes.size > 0 ? " " : "");
    pl_put_hex(page, pl_str_head(bytes, MOST_HEX_BYTES));
    pl_put(page, bytes.size > MOST_HEX_BYTES ? "..." : "");
}

void pl_put_string_or_bytes(pl_page *page, const pl_field *field, pl_str bytes)
{
    if (field->scalar == PL_BYTES || field->scalar == PL_ID)
        put_bytes(page, bytes);
    else
        pl_put_quoted(page, bytes, bytes.size);
}

static bool reads_as_text(pl_str bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] < ' ')
            return false;
    return bytes.size > 0 && pl_utf8_valid_prefix(bytes) == bytes.size;
}

void pl_put_untyped(pl_page *page, const pl_wire_field *wire)
{
    if (wire->type == PL_WIRE_VARINT) {
        pl_put(page, "varint ");
        pl_put_unsigned(page, wire->value);
    } else if (wire->type != PL_WIRE_BYTES) {
        uint8_t wide[sizeof(uint64_t)] = {0};
        memcpy(wide, wire->content, (size_t)wire->value);
        pl_put(page, wire->type == PL_WIRE_FIXED64 ? "fixed64 " : "fixed32 ");
        pl_put_address(page, pl_read_fixed64(wide));
    } else if (reads_as_text(pl_field_bytes(wire))) {
        pl_put_quoted(page, pl_field_bytes(wire), LONGEST_UNTYPED_TEXT);
    } else {
        put_bytes(page, pl_field_bytes(wire));
    }
}
