/* What Go writes in comments below a row, and pprof passes over: its labels, and a line for each
 * frame, as "# 0x4a1b2c main.serve+0x4c /src/main.go:12" with tabs between. A blank line ends them.
 */
#include "proto/legacy/parser.h"

/* ---- Labels ---- */

static bool eat_escape(pl_str *text, pl_buffer *out)
{
    static const char letters[] = "abfnrtv\\\"";
    static const char meanings[] = "\a\b\f\n\r\t\v\\\"";
    const char *letter = text->size > 0 && text->data[0] ? strchr(letters, text->data[0]) : NULL;
    if (letter) {
        pl_append(out, (pl_str){(const uint8_t *)&meanings[letter - letters], 1});
        *text = pl_str_skip(*text, 1);
        return true;
    }
    size_t digits = pl_eat(text, "x") ? 2 : pl_eat(text, "u") ? 4 : pl_eat(text, "U") ? 8 : 0;
    uint64_t number;
    if (text->size < digits || !pl_parse_unsigned(pl_str_head(*text, digits), 16, &number) ||
        number > 0x10ffff)
        return false;
    *text = pl_str_skip(*text, digits);
    if (digits == 2)
        pl_append(out, (pl_str){&(uint8_t){(uint8_t)number}, 1});
    else
        pl_append_character(out, (uint32_t)number);
    return true;
}

static bool is_plain(int byte)
{
    return byte != '"' && byte != '\\';
}

/* A string as Go's %q writes it. */
static bool eat_quoted(pl_str *text, pl_arena *arena, pl_str *string)
{
    if (!pl_eat(text, "\""))
        return false;
    *string = pl_eat_while(text, is_plain);
    if (pl_eat(text, "\""))
        return true;
    pl_buffer out = {.arena = arena};
    pl_append(&out, *string);
    while (pl_eat(text, "\\")) {
        if (!eat_escape(text, &out))
            return false;
        pl_append(&out, pl_eat_while(text, is_plain));
    }
    *string = pl_buffer_bytes(&out);
    return pl_eat(text, "\"");
}

static void read_labels(pl_legacy_parser *p, pl_str text)
{
    pl_str key;
    pl_str value;
    while (eat_quoted(&text, p->data->arena, &key) && pl_eat(&text, ":") &&
           eat_quoted(&text, p->data->arena, &value)) {
        if (key.size > 0 && value.size > 0)
            pl_add_label(p, key, value, 0);
        pl_eat(&text, ", ");
    }
}

/* ---- Frames ---- */

/* Before Go 1.12, inlined calls shared the address of their caller. So does a recursive one, which
 * shows by coming back to the first name. */
static void add_symbol(pl_legacy_parser *p, pl_legacy_symbol symbol)
{
    pl_go_block *go = &p->go;
    const pl_legacy_symbol *open = go->open_symbol ? &p->symbols.items[go->open_symbol - 1] : NULL;
    uint32_t next = (uint32_t)p->symbols.count + 1;
    if (!open || open->address != symbol.address || open->name == symbol.name)
        go->open_symbol = pl_map_add(&p->named, symbol.address, next) == next ? next : 0;
    if (go->open_symbol)
        PL_PUSH(p->arena, p->symbols) = symbol;
}

static void read_frame(pl_legacy_parser *p, pl_str text)
{
    pl_legacy_symbol symbol = {0};
    pl_str name;
    pl_str file;
    pl_str line;
    if (!pl_eat(&text, "0x") ||
        !pl_parse_unsigned(pl_eat_while(&text, pl_is_lower_hex), 16, &symbol.address))
        return;
    if (!p->go.has_frames)
        p->go.first_address = symbol.address;
    p->go.last_address = symbol.address;
    p->go.has_frames = true;

    /* A name may have spaces, and the tabs may have become some. */
    pl_eat_white(&text);
    name = text;
    if (!pl_eat_through(&text, "+0x"))
        return;
    name.size -= text.size + strlen("+0x");
    pl_eat_while(&text, pl_is_lower_hex);
    if (name.size == 0 || !pl_split_last(pl_trim_white(text), ':', &file, &line) ||
        !pl_parse_decimal(line, &symbol.line))
        return;
    symbol.name = pl_legacy_string(p, name);
    symbol.file = pl_legacy_string(p, file);
    add_symbol(p, symbol);
}

/* Go leaves out the runtime's frames at the leaf, and runtime.goexit at the root. Nameless, they
 * would pass for the program's own, and a heap profile's drop_frames would cut every stack at
 * runtime.main. */
static void name_unlisted_frames(pl_legacy_parser *p)
{
    pl_span stack = pl_latest_sample(p)->stack;
    if (stack.count < 2)
        return;
    const uint64_t *returns = p->addresses.items + stack.start;
    if (returns[stack.count - 2] - 1 == p->go.last_address &&
        returns[stack.count - 1] - 1 != p->go.last_address)
        pl_map_add(&p->unlisted, returns[stack.count - 1] - 1,
                   pl_legacy_string(p, pl_str_of("runtime.goexit")));
    uint32_t first = 0;
    while (first < stack.count && returns[first] - 1 != p->go.first_address)
        first++;
    for (uint32_t i = 0; first < stack.count && i < first; i++)
        pl_map_add(&p->unlisted, returns[i] - 1,
                   pl_legacy_string(p, pl_str_of("runtime.[unlisted]")));
}

void pl_read_go_comment(pl_legacy_parser *p)
{
    pl_str text = p->line;
    if (!p->go.has_row)
        return;
    if (pl_eat(&text, "# labels: {")) {
        read_labels(p, text);
    } else if (pl_eat(&text, "#")) {
        read_frame(p, pl_trim_white(text));
    } else if (p->go.has_frames) {
        name_unlisted_frames(p);
        p->go = (pl_go_block){0};
    }
}
