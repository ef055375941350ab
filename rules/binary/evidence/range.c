#include "rules/binary/evidence/range.h"

#include <inttypes.h>

#include "base/buffer.h"

enum {
    HUGE_PAGE = 2 << 20, /* some programs move their code to these */
};

static uint64_t round_down(uint64_t number, uint64_t page)
{
    return number & ~(page - 1);
}

static uint64_t round_up(uint64_t number, uint64_t page)
{
    return round_down(number + page - 1, page);
}

bool pl_maps_segment(pl_extent mapping, const pl_segment *segment)
{
    return segment->offset - mapping.offset < mapping.size ||
           mapping.offset - segment->offset < segment->size;
}

/* The first that the mapping has bytes of or, with NULL, the first of all. */
static const pl_segment *find_code(const pl_image *image, const pl_extent *mapping)
{
    for (size_t i = 0; i < image->segments.count; i++)
        if (image->segments.items[i].is_code &&
            (!mapping || pl_maps_segment(*mapping, &image->segments.items[i])))
            return &image->segments.items[i];
    return NULL;
}

static uint64_t image_start(const pl_image *image)
{
    return round_down(image->segments.items[0].address, PL_PAGE);
}

static uint64_t image_size(const pl_image *image)
{
    const pl_segment *last = &image->segments.items[image->segments.count - 1];
    return round_up(last->address + last->size, image->largest_page) - image_start(image);
}

static uint64_t pages_of(const pl_segment *segment, uint64_t page)
{
    return round_up(segment->offset + segment->size, page) - round_down(segment->offset, page);
}

bool pl_spans_image(pl_extent mapping, const pl_image *image)
{
    const pl_segment *code = find_code(image, NULL);
    return code && mapping.offset == 0 && mapping.size > pages_of(code, PL_PAGE) &&
           mapping.size >= code->address + code->size - image_start(image);
}

/* Whether it is a segment's pages, no more and no fewer. */
static bool is_whole_segment(pl_extent mapping, const pl_image *image, bool only_code)
{
    for (size_t i = 0; i < image->segments.count; i++) {
        const pl_segment *segment = &image->segments.items[i];
        for (uint64_t page = PL_PAGE; page <= image->largest_page; page *= 4)
            if ((segment->is_code || !only_code) &&
                mapping.offset == round_down(segment->offset, page) &&
                mapping.size == pages_of(segment, page))
                return true;
    }
    return false;
}

static bool is_at_link_address(pl_extent mapping, const pl_image *image)
{
    for (size_t i = 0; i < image->segments.count; i++) {
        const pl_segment *segment = &image->segments.items[i];
        if ((segment->is_code ? pl_maps_segment(mapping, segment)
                              : i == 0 && pl_spans_image(mapping, image)) &&
            mapping.start - mapping.offset == segment->address - segment->offset)
            return true;
    }
    return false;
}

static bool is_too_long(pl_extent mapping, const pl_image *image)
{
    uint64_t most = image_size(image);
    if ((mapping.start + mapping.size) % HUGE_PAGE == 0 && most > HUGE_PAGE)
        most += HUGE_PAGE;
    return mapping.size > most;
}

static const char *find_problem(pl_extent mapping, const pl_image *image, const pl_segment *code)
{
    if (!find_code(image, &mapping))
        return "has none of the code";
    if (image->is_fixed && !is_at_link_address(mapping, image))
        return "is not where a file that is not position-independent is loaded";
    if ((mapping.start - mapping.offset) % PL_PAGE != 0)
        return "starts at another place in a page than its offset does";
    if (is_too_long(mapping, image))
        return "is larger than all the segments together";
    if (is_whole_segment(mapping, image, mapping.is_exact))
        return NULL;
    bool is_off =
        mapping.offset < round_down(code->offset, PL_PAGE) || mapping.offset > code->offset;
    if (mapping.size == pages_of(code, PL_PAGE) && is_off)
        return "has the size of the code, but another offset";
    /* A segment's pages may be all that is executable, or pprof has added those before them. */
    uint64_t end = mapping.offset + mapping.size;
    bool is_all = pl_spans_image(mapping, image) &&
                  end > image->segments.items[image->segments.count - 1].offset;
    bool ends_with_code = end >= code->offset + code->size &&
                          end <= round_up(code->offset + code->size, image->largest_page);
    if (mapping.is_exact && !is_all && !ends_with_code)
        return "does not end where the code does";
    return NULL;
}

const char *pl_range_problem(pl_extent mapping, const pl_image *image, bool *is_mixed_up,
                             pl_arena *arena)
{
    const pl_segment *code = find_code(image, &mapping);
    code = code ? code : find_code(image, NULL);
    size_t code_count = 0;
    for (size_t i = 0; i < image->segments.count; i++)
        code_count += image->segments.items[i].is_code;
    mapping.is_exact &= code_count == 1;
    const char *problem = code ? find_problem(mapping, image, code) : NULL;
    if (!problem)
        return NULL;
    *is_mixed_up = code->address != code->offset &&
                   round_down(mapping.offset, PL_PAGE) == round_down(code->address, PL_PAGE);
    return pl_format(arena,
                     "0x%" PRIx64 "-0x%" PRIx64 " at offset 0x%" PRIx64
                     " %s: the executable segment has 0x%" PRIx64 " bytes at offset 0x%" PRIx64
                     " and address 0x%" PRIx64,
                     mapping.start, mapping.start + mapping.size, mapping.offset,
                     *is_mixed_up ? "has a virtual address for its file offset" : problem,
                     code->size, code->offset, code->address);
}
