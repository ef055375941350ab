#include "report/view/flamegraph/data.h"

#include "base/utf8.h"
#include "report/view/amount.h"

enum {
    LONGEST_PATH = 300, /* it is repeated for each function in the file */
    DOUBLE_BITS = 53,
};

typedef struct writer {
    pl_page *page;
    pl_buffer printable;
    bool needs_comma;
} writer;

static void begin_value(writer *w)
{
    pl_spill(w->page);
    if (w->needs_comma)
        pl_put(w->page, ",");
    w->needs_comma = true;
}

static void open_with(writer *w, const char *bracket)
{
    begin_value(w);
    pl_put(w->page, bracket);
    w->needs_comma = false;
}

static void close_with(writer *w, const char *bracket)
{
    pl_put(w->page, bracket);
    w->needs_comma = true;
}

static void put_key(writer *w, const char *key)
{
    begin_value(w);
    pl_append_format(&w->page->text, "\"%s\":", key);
    w->needs_comma = false;
}

static void open_list(writer *w, const char *key)
{
    put_key(w, key);
    open_with(w, "[");
}

static void put_number(writer *w, uint64_t number)
{
    begin_value(w);
    pl_put_unsigned(w->page, number);
}

/* In quotes where a double could not hold it. */
static void put_sum(writer *w, pl_sum sum)
{
    pl_sum size = pl_absolute(sum);
    const char *quote = size.high == 0 && size.low >> DOUBLE_BITS == 0 ? "" : "\"";
    begin_value(w);
    pl_put(w->page, quote);
    pl_put(w->page, pl_exact_figure(sum).text);
    pl_put(w->page, quote);
}

static void put_characters(writer *w, pl_str text)
{
    w->printable.size = 0;
    pl_append_printable(&w->printable, text);
    const uint8_t *bytes = w->printable.data;
    size_t done = 0;
    for (size_t i = 0; i < w->printable.size; i++) {
        if (bytes[i] != '<' && bytes[i] != '"' && bytes[i] != '\\')
            continue;
        pl_append(&w->page->text, (pl_str){bytes + done, i - done});
        pl_put(w->page, bytes[i] == '<' ? "\\u003c" : "\\");
        done = bytes[i] == '<' ? i + 1 : i;
    }
    if (done < w->printable.size)
        pl_append(&w->page->text, (pl_str){bytes + done, w->printable.size - done});
}

static void put_text(writer *w, pl_str text)
{
    open_with(w, "\"");
    put_characters(w, text);
    close_with(w, "\"");
}

static void put_path(writer *w, pl_str path)
{
    open_with(w, "\"");
    if (path.size > LONGEST_PATH) {
        pl_put(w->page, "...");
        path = pl_str_skip(path, pl_head_of_text(path, path.size - LONGEST_PATH).size);
    }
    put_characters(w, path);
    close_with(w, "\"");
}

/* NULL is empty. */
static void put_member(writer *w, const char *key, const char *text)
{
    put_key(w, key);
    put_text(w, pl_str_of(text ? text : ""));
}

static void put_frames(writer *w, const pl_call_tree *tree)
{
    const pl_call_frame *frames = tree->frames.items;
    open_list(w, "names");
    for (size_t i = 0; i < tree->frames.count; i++)
        put_text(w, frames[i].name);
    close_with(w, "]");
    open_list(w, "files");
    for (size_t i = 0; i < tree->frames.count; i++)
        put_path(w, frames[i].file.size > 0 ? frames[i].file : frames[i].binary);
    close_with(w, "]");
    open_list(w, "repaired");
    for (size_t i = 0; i < tree->frames.count; i++)
        if (frames[i].is_repaired)
            put_number(w, i);
    close_with(w, "]");
}

static void put_nodes(writer *w, const pl_call_tree *tree)
{
    open_list(w, "parents");
    for (size_t i = 0; i < tree->nodes.count; i++)
        put_number(w, tree->nodes.items[i].parent);
    close_with(w, "]");
    open_list(w, "frames");
    for (size_t i = 0; i < tree->nodes.count; i++)
        put_number(w, tree->nodes.items[i].frame);
    close_with(w, "]");
}

static void put_scale(writer *w, pl_scale scale)
{
    bool is_time = scale.steps == pl_scale_of(pl_str_of("nanoseconds")).steps;
    bool is_memory = scale.steps == pl_scale_of(pl_str_of("bytes")).steps;
    put_member(w, "scale", is_time ? "time" : is_memory ? "memory" : "number");
    put_key(w, "factor");
    put_number(w, is_time || is_memory ? (uint64_t)scale.factor : 1);
}

static void put_type(writer *w, const pl_call_type *type, bool is_exact)
{
    open_with(w, "{");
    put_key(w, "name");
    put_text(w, type->name);
    put_key(w, "unit");
    put_text(w, type->unit);
    put_scale(w, pl_scale_of(type->unit));
    put_key(w, "isExact");
    begin_value(w);
    pl_put(w->page, is_exact ? "true" : "false");
    put_key(w, "whole");
    put_sum(w, pl_whole_of(type));

    const pl_weight *weights = type->weights.items;
    open_list(w, "nodes");
    for (size_t i = 0; i < type->weights.count; i++)
        if (!pl_is_zero(weights[i].value))
            put_number(w, weights[i].node);
    close_with(w, "]");
    open_list(w, "values");
    for (size_t i = 0; i < type->weights.count; i++)
        if (!pl_is_zero(weights[i].value))
            put_sum(w, weights[i].value);
    close_with(w, "]");
    close_with(w, "}");
}

static void put_finding(writer *w, const proflint_finding *finding, bool is_fix)
{
    open_with(w, "{");
    put_member(w, "rule", finding->rule);
    put_member(w, "kind",
               is_fix ? pl_fix_class_name(finding->fix) : pl_severity_name(finding->severity));
    put_key(w, "count");
    put_sum(w, (pl_sum){.low = finding->count});
    put_member(w, "path", finding->path);
    put_member(w, "message", finding->message);
    put_member(w, "detail", is_fix ? finding->remedy : finding->effect);
    close_with(w, "}");
}

static void put_report(writer *w, const pl_result *result)
{
    open_list(w, "fixes");
    for (size_t i = 0; i < result->fixes.count; i++)
        put_finding(w, &result->fixes.items[i]->shown, true);
    close_with(w, "]");
    open_list(w, "findings");
    for (size_t i = 0; i < result->findings.count; i++)
        put_finding(w, &result->findings.items[i]->shown, false);
    close_with(w, "]");
    open_list(w, "remarks");
    for (size_t i = 0; i < result->remarks.count; i++)
        put_text(w, pl_str_of(result->remarks.items[i]));
    close_with(w, "]");
}

void pl_put_flame_data(pl_page *page, const pl_portrait *portrait)
{
    writer w = {.page = page, .printable = {.arena = portrait->arena}};
    const pl_call_tree *tree = portrait->tree;
    open_with(&w, "{");
    put_member(&w, "format", pl_format_name(portrait->result->format));
    put_frames(&w, tree);
    put_nodes(&w, tree);
    open_list(&w, "types");
    for (size_t i = 0; i < tree->types.count; i++)
        put_type(&w, &tree->types.items[i], portrait->is_exact);
    close_with(&w, "]");
    put_key(&w, "firstType");
    put_number(&w, portrait->type);
    put_report(&w, portrait->result);
    close_with(&w, "}");
}
