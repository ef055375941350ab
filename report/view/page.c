#include "report/view/page.h"

#include "base/utf8.h"
#include "proto/json/number.h"

enum {
    CHUNK_SIZE = 64 << 10,
    PIECE_SIZE = 4 << 10, /* of a long text, between chances to spill */
};

static const uint8_t hex_digits[] = "0123456789abcdef";

void pl_spill(pl_page *page)
{
    if (page->text.size >= CHUNK_SIZE)
        pl_close_page(page);
}

void pl_close_page(pl_page *page)
{
    if (page->text.size > 0)
        page->sink(page->context, pl_buffer_bytes(&page->text));
    page->text.size = 0;
}

pl_str pl_head_of_text(pl_str text, size_t size)
{
    for (int more = 0; more < 3 && size < text.size && (text.data[size] & 0xc0) == 0x80; more++)
        size++;
    return pl_str_head(text, size);
}

static void put_piece(pl_page *page, pl_str piece)
{
    size_t done = 0;
    for (size_t i = 0; i < piece.size; i++) {
        if (piece.data[i] != '"' && piece.data[i] != '\\')
            continue;
        pl_append_printable(&page->text, (pl_str){piece.data + done, i - done});
        pl_put(page, "\\");
        done = i;
    }
    pl_append_printable(&page->text, (pl_str){piece.data + done, piece.size - done});
}

static pl_str text_after(pl_str text, pl_str head)
{
    return pl_str_between(head.data + head.size, text.data + text.size);
}

static void put_whole(pl_page *page, pl_str text)
{
    while (text.size > 0) {
        pl_str piece = pl_head_of_text(text, PIECE_SIZE);
        put_piece(page, piece);
        pl_spill(page);
        text = text_after(text, piece);
    }
}

/* Long names and paths differ most at their ends. */
void pl_put_escaped(pl_page *page, pl_str text, size_t most)
{
    if (text.size > most) {
        put_whole(page, pl_head_of_text(text, most / 3));
        pl_put(page, "...");
        text = text_after(text, pl_head_of_text(text, text.size - 2 * most / 3));
    }
    put_whole(page, text);
}

void pl_put_quoted(pl_page *page, pl_str text, size_t most)
{
    pl_put(page, "\"");
    pl_put_escaped(page, text, most);
    pl_put(page, "\"");
}

void pl_put_unsigned(pl_page *page, uint64_t number)
{
    pl_json_append_integer(&page->text, (pl_json_integer){number, false});
}

void pl_put_signed(pl_page *page, uint64_t bits)
{
    bool is_negative = bits > INT64_MAX;
    pl_json_append_integer(&page->text, (pl_json_integer){is_negative ? -bits : bits, is_negative});
}

void pl_put_address(pl_page *page, uint64_t address)
{
    uint8_t digits[2 * sizeof address];
    size_t start = sizeof digits;
    do
        digits[--start] = hex_digits[address & 0xf];
    while (address >>= 4);
    pl_put(page, "0x");
    pl_append(&page->text, (pl_str){digits + start, sizeof digits - start});
}

void pl_put_hex(pl_page *page, pl_str bytes)
{
    for (size_t i = 0; i < bytes.size; i++) {
        uint8_t pair[] = {hex_digits[bytes.data[i] >> 4], hex_digits[bytes.data[i] & 0xf]};
        pl_append(&page->text, (pl_str){pair, sizeof pair});
    }
}
