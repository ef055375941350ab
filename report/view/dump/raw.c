#include "report/view/dump/raw.h"

#include "base/utf8.h"

enum {
    HEX_ROW = 16,
    TEXT_ROW = 96,
    FIRST_ROWS = 32,
    ROWS_AROUND_MARK = 3,
};

/* How bytes are set in rows. */
typedef struct setting {
    size_t row_size; /* at most */
    pl_str (*take_row)(pl_str rest);
    void (*put_row)(pl_page *page, pl_str row);
} setting;

static pl_str take_hex_row(pl_str rest)
{
    return pl_str_head(rest, HEX_ROW);
}

static void put_hex_row(pl_page *page, pl_str row)
{
    for (size_t i = 0; i < HEX_ROW; i++) {
        if (i < row.size)
            pl_put_hex(page, (pl_str){row.data + i, 1});
        pl_put(page, i < row.size ? " " : "   ");
    }
    pl_put(page, " |");
    for (size_t i = 0; i < row.size; i++) {
        uint8_t shown = row.data[i] >= ' ' && row.data[i] <= '~' ? row.data[i] : '.';
        pl_append(&page->text, (pl_str){&shown, 1});
    }
    pl_put(page, "|");
}

static pl_str take_text_row(pl_str rest)
{
    pl_str row = pl_head_of_text(rest, TEXT_ROW);
    const uint8_t *newline = memchr(row.data, '\n', row.size);
    return newline ? pl_str_between(row.data, newline + 1) : row;
}

static void put_text_row(pl_page *page, pl_str row)
{
    row.size -= pl_str_ends_with(row, "\n");
    pl_put(page, row.size > 0 ? "| " : "|");
    pl_append_printable(&page->text, row);
}

/* Where to go on from `at`, once no more rows are due: a little before the next mark. */
static size_t next_of_interest(const pl_listing *listing, const setting *set, size_t at, size_t end)
{
    size_t mark = pl_next_mark(listing);
    if (mark > end)
        return end;
    size_t rows_between = (mark - at) / set->row_size;
    return at + (rows_between - PL_MIN(rows_between, ROWS_AROUND_MARK)) * set->row_size;
}

static void list_rows(pl_listing *listing, const setting *set, pl_str bytes, size_t offset,
                      size_t depth)
{
    size_t end = offset + bytes.size;
    size_t rows_due = FIRST_ROWS;
    for (size_t at = offset; at < end;) {
        pl_start_line(listing, at, depth);
        size_t next = rows_due > 0 ? at : next_of_interest(listing, set, at, end);
        if (next > at) {
            pl_append_format(&listing->page->text, "... %zu byte%s not shown", next - at,
                             pl_plural(next - at));
        } else {
            pl_str row = set->take_row((pl_str){bytes.data + (at - offset), end - at});
            set->put_row(listing->page, row);
            next = at + row.size;
            rows_due -= rows_due > 0;
            if (pl_next_mark(listing) < next)
                rows_due = PL_MAX(rows_due, ROWS_AROUND_MARK);
        }
        pl_end_line(listing);
        at = next;
    }
}

void pl_list_hex(pl_listing *listing, pl_str bytes, size_t offset, size_t depth)
{
    static const setting as_hex = {HEX_ROW, take_hex_row, put_hex_row};
    list_rows(listing, &as_hex, bytes, offset, depth);
}

void pl_list_text(pl_listing *listing, pl_str text)
{
    static const setting as_text = {TEXT_ROW, take_text_row, put_text_row};
    list_rows(listing, &as_text, text, 0, 0);
}
