/* The target of a saved request: its route, and the parameters that Pyroscope's /ingest defines. */
#include "lib/anonymize/rewriter.h"
#include "lib/anonymize/words.h"
#include "wrap/lines.h"
#include "wrap/query.h"

/* Takes all before one of `stops` off `name`, and that too. Returns which it was, or 0. */
static uint8_t take_piece(pl_str *name, const char *stops, pl_str *piece)
{
    size_t size = 0;
    while (size < name->size && (name->data[size] == 0 || !strchr(stops, name->data[size])))
        size++;
    *piece = pl_trim(pl_str_head(*name, size));
    uint8_t stop = size < name->size ? name->data[size] : 0;
    *name = pl_str_skip(*name, size + 1);
    return stop;
}

/* APPLICATION{KEY=VALUE,...}, divided as pl_read_name() does. */
static pl_str rewrite_name(pl_rewriter *r, pl_str name)
{
    pl_buffer out = {.arena = r->arena};
    pl_str piece = {0};
    for (uint8_t stop = 0; name.size > 0;) {
        bool is_key = stop == '{' || stop == ',';
        unsigned use = is_key ? PL_USE_WORD : stop == '=' ? pl_use_of_value(piece) : PL_USE_NAME;
        stop = take_piece(&name, is_key ? "=}" : stop == '=' ? ",}" : "{", &piece);
        pl_put_stand_in(r, &out, piece, use);
        pl_append(&out, (pl_str){&stop, stop != 0});
    }
    return pl_buffer_bytes(&out);
}

static bool is_number(pl_str text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!pl_is_digit(text.data[i]))
            return false;
    return true;
}

static pl_str rewrite_value(pl_rewriter *r, pl_str key, pl_str value)
{
    static const char *const of_numbers[] = {"from", "until", "sampleRate", NULL};
    if (pl_str_is(key, "name"))
        return rewrite_name(r, value);
    bool is_kept =
        pl_str_is_one_of(key, of_numbers) ? is_number(value) : pl_is_protocol_word(value);
    return is_kept ? value : pl_stand_in(&r->stand_ins, value, PL_USE_WORD);
}

/* A value that was badly escaped has a character whose stand-in is the filler. */
static void put_escaped(pl_buffer *out, pl_str value, bool is_badly_escaped)
{
    for (size_t i = 0; i < value.size; i++) {
        uint8_t byte = value.data[i];
        uint8_t lower = byte | 0x20;
        if (byte == PL_FILLER)
            pl_append_text(out, is_badly_escaped ? ";" : "~");
        else if ((lower >= 'a' && lower <= 'z') || (byte >= '-' && byte <= '9') || byte == '_')
            pl_append(out, (pl_str){&byte, 1});
        else
            pl_append_format(out, "%%%02X", byte);
    }
}

void pl_rewrite_target(pl_rewriter *r, pl_buffer *out, pl_str target)
{
    static const char *const keys[] = {"name",    "from",  "until",           "format",
                                       "spyName", "units", "aggregationType", "sampleRate"};
    const char *const *path = pl_route_paths;
    while (*path && !pl_path_ends_with(target, *path))
        path++;
    pl_append_text(out, *path ? *path : "/");

    char separator = '?';
    for (size_t i = 0; i < PL_COUNT_OF(keys); i++) {
        pl_str strict = pl_query_value(target, keys[i]);
        pl_str value = strict.data ? strict : pl_loose_query_value(target, keys[i]);
        if (!value.data)
            continue;
        pl_append_format(out, "%c%s=", separator, keys[i]);
        put_escaped(out, rewrite_value(r, pl_str_of(keys[i]), pl_unescape_query(value, r->arena)),
                    !strict.data);
        separator = '&';
    }
}
