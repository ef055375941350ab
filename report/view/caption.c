#include "report/view/caption.h"

#include "base/utf8.h"
#include "report/notices.h"

pl_scale pl_scale_for(const pl_portrait *portrait, pl_str unit)
{
    return portrait->is_exact ? (pl_scale){0} : pl_scale_of(unit);
}

const char *pl_title_of_type(const pl_call_type *type, pl_arena *arena)
{
    return pl_format(arena, "%s/%s", type->name.size > 0 ? pl_excerpt(arena, type->name) : "\"\"",
                     type->unit.size > 0 ? pl_excerpt(arena, type->unit) : "\"\"");
}

void pl_put_whole_of_shares(pl_page *page, const pl_call_type *type, pl_scale scale)
{
    if (!pl_sum_equal(pl_whole_of(type), type->total))
        pl_append_format(&page->text, "; shares are of %s, %s",
                         pl_human_figure(pl_whole_of(type), scale).text,
                         pl_is_zero(type->base_magnitude) ? "the sum without signs"
                                                          : "the base of the comparison");
}

bool pl_put_caption(pl_page *page, const pl_portrait *portrait)
{
    pl_append_notices(&page->text, portrait->result, "");
    if (portrait->tree->types.count == 0) {
        pl_put(page, "the input holds no profile\n");
        return false;
    }
    const pl_call_type *type = &portrait->tree->types.items[portrait->type];
    pl_scale scale = pl_scale_for(portrait, type->unit);
    pl_append_format(&page->text, "%s: %s in all", pl_title_of_type(type, portrait->arena),
                     pl_human_figure(type->total, scale).text);
    for (size_t i = 0; i < type->weights.count; i++)
        if (type->weights.items[i].node == PL_ROOT)
            pl_append_format(&page->text, ", %s of it without a stack",
                             pl_human_figure(type->weights.items[i].value, scale).text);
    pl_put_whole_of_shares(page, type, scale);
    pl_put(page, "\n\n");
    return true;
}

void pl_put_cell(pl_page *page, const char *text, size_t width)
{
    size_t size = strlen(text);
    size_t padding = 1 + (width > size ? width - size : 0);
    memset(pl_buffer_reserve(&page->text, padding), ' ', padding);
    page->text.size += padding;
    pl_put(page, text);
}

size_t pl_width_for(const pl_call_type *type, pl_scale scale)
{
    size_t sign = !pl_sum_equal(type->magnitude, type->total);
    size_t width =
        scale.steps ? strlen("1023.99MiB") : strlen(pl_exact_figure(type->magnitude).text);
    return PL_MAX(sign + width, strlen("flat"));
}
