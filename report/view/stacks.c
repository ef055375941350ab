/* The view `stacks`: one JSON object, with a line for each stack that has a value of its own. It is
 * written as it goes and has 64-bit numbers, so it does not go through cJSON. */
#include "base/utf8.h"
#include "report/notices.h"
#include "report/view/amount.h"
#include "report/view/view.h"

/* Whatever is not printable is escaped, so the text is as safe in a terminal as in a parser. */
static void put_string(pl_page *page, pl_str text)
{
    pl_put(page, "\"");
    while (text.size > 0) {
        size_t plain = 0;
        while (plain < text.size && text.data[plain] >= ' ' && text.data[plain] < 0x7f &&
               text.data[plain] != '"' && text.data[plain] != '\\')
            plain++;
        pl_append(&page->text, pl_str_head(text, plain));
        text = pl_str_skip(text, plain);
        if (text.size == 0)
            break;

        pl_str start = text;
        if (pl_utf8_valid_prefix(pl_str_head(text, sizeof(uint32_t))) == 0) {
            pl_append_format(&page->text, "\\\\x%02x", text.data[0]);
            text = pl_str_skip(text, 1);
            continue;
        }
        uint32_t character = pl_take_character(&text);
        if (pl_is_unprintable(character)) {
            pl_append_format(&page->text, "\\u%04x", (unsigned)character);
        } else {
            pl_put(page, character < 0x80 ? "\\" : "");
            pl_append(&page->text, pl_str_head(start, start.size - text.size));
        }
    }
    pl_put(page, "\"");
}

static void put_text(pl_page *page, const char *before, pl_str text)
{
    pl_put(page, before);
    put_string(page, text);
}

static void put_sum(pl_page *page, const char *before, pl_sum sum)
{
    pl_put(page, before);
    pl_put(page, pl_exact_figure(sum).text);
}

static void put_frame(pl_page *page, const pl_call_frame *frame)
{
    put_text(page, "{\"function\":", frame->name);
    put_text(page, ",\"file\":", frame->file);
    pl_put(page, ",\"line\":");
    pl_put_signed(page, (uint64_t)frame->line);
    put_text(page, ",\"binary\":", frame->binary);
    put_text(page, ",\"build_id\":", frame->build_id);
    pl_put(page, ",\"address\":");
    pl_put_unsigned(page, frame->address);
    pl_put(page, frame->is_inlined ? ",\"inlined\":true" : "");
    pl_put(page, frame->is_repaired ? ",\"repaired\":true}" : "}");
    pl_spill(page);
}

static void put_stacks(pl_page *page, const pl_portrait *portrait)
{
    const pl_call_tree *tree = portrait->tree;
    pl_weighing weighing = pl_weigh_tree(tree, portrait->type, portrait->arena);
    pl_tour tour = pl_tour_tree(tree, &weighing, PL_HEAVIEST_FIRST, portrait->arena);
    PL_VECTOR(uint32_t) path = {0}; /* from the root */
    const char *separator = "\n";
    for (size_t i = 0; i < tour.count; i++) {
        uint32_t node = tour.items[i].node;
        path.count = tour.items[i].depth;
        PL_PUSH(portrait->arena, path) = node;
        if (pl_is_zero(weighing.flat[node]))
            continue;
        pl_put(page, separator);
        pl_put(page, "{\"stack\":[");
        for (size_t depth = 1; depth < path.count; depth++) {
            pl_put(page, depth > 1 ? "," : "");
            put_frame(page, pl_frame_at(tree, path.items[depth]));
        }
        put_sum(page, "],\"flat\":", weighing.flat[node]);
        put_sum(page, ",\"cumulative\":", weighing.cumulative[node]);
        pl_put(page, "}");
        separator = ",\n";
    }
}

static void draw(pl_page *page, const pl_portrait *portrait)
{
    const pl_result *result = portrait->result;
    bool has_type = portrait->tree->types.count > 0;
    pl_call_type type = has_type ? portrait->tree->types.items[portrait->type] : (pl_call_type){0};
    put_text(page, "{\"type\":", type.name);
    put_text(page, ",\"unit\":", type.unit);
    put_sum(page, ",\"total\":", type.total);
    pl_put(page, pl_has_lossy_fix(result) ? ",\"lossy\":true" : ",\"lossy\":false");
    pl_put(page, ",\"fixes\":[");
    for (size_t i = 0; i < result->fixes.count; i++)
        put_text(page, i > 0 ? "," : "", pl_str_of(result->fixes.items[i]->shown.rule));
    pl_put(page, "],\"stacks\":[");
    if (has_type)
        put_stacks(page, portrait);
    pl_put(page, "\n]}\n");
}

const pl_view pl_stacks_view = {
    .name = "stacks",
    .draw = draw,
    .merging = PL_MERGE_BY_PLACE,
    .keeping = PL_KEEP_ONE_TYPE,
    .marks_repairs = true,
};
