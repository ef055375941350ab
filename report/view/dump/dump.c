/* The dump: a file as it is written, with its faults marked. docs/commands/show.md describes the
 * lines. */
#include <inttypes.h>

#include "proto/foreign.h"
#include "proto/layout.h"
#include "report/view/dump/fields.h"
#include "report/view/dump/imports.h"
#include "report/view/dump/raw.h"

enum {
    USUAL_MAX_FINDINGS = 1000,
};

static void put_header(pl_buffer *out, const pl_result *result)
{
    pl_append_format(out, "format: %s\n", pl_format_name(result->format));
    if (result->form)
        pl_append_format(out, "form: %s\n", result->form);
    if (result->layout)
        pl_append_format(out, "layout: %s%s\n", result->layout,
                         result->is_layout_guessed ? ", as a guess" : "");
    if (result->format == PL_FORMAT_OTLP)
        pl_append_format(out, "encoding: %s\n", result->is_json ? "json" : "protobuf");
    pl_append_format(out, "layers: %s", result->layer_count == 0 ? "none" : "");
    for (size_t i = 0; i < result->layer_count; i++)
        pl_append_format(out, "%s%s", i > 0 ? ", " : "", result->layers[i]);
    pl_append_format(out, "\noffsets: bytes of the %s", result->is_json ? "text" : "payload");
    if (result->is_packed)
        pl_append_text(out, result->format == PL_FORMAT_UNKNOWN ? ", as far as it could be unpacked"
                                                                : ", after unpacking");
    pl_append_text(out, "\n");
}

static pl_str bytes_of(const pl_document *document)
{
    if (!document)
        return (pl_str){0};
    return document->text.data ? document->text : document->payload;
}

static void put_record_heading(pl_buffer *out, const pl_exhibit *exhibit)
{
    const pl_document *document = exhibit->document;
    size_t size = bytes_of(document).size;
    pl_append_format(out, "record[%" PRId64 "]: %zu byte%s", exhibit->record, size,
                     pl_plural(size));
    if (document && document->layout && document->layout->name)
        pl_append_format(out, ", layout %s", document->layout->name);
    pl_append_text(out, "\n");
}

static void list_folded(pl_listing *listing, const pl_document *document, pl_arena *arena)
{
    (void)arena;
    pl_list_text(listing, document->payload);
}

static void show_record(pl_page *page, const pl_exhibit *exhibit)
{
    static void (*const listers[])(pl_listing *, const pl_document *, pl_arena *) = {
        [PL_FORMAT_PARCA] = pl_list_parca,
        [PL_FORMAT_PERFETTO] = pl_list_perfetto,
        [PL_FORMAT_LEGACY] = pl_list_legacy,
        [PL_FORMAT_FOLDED] = list_folded,
    };
    if (exhibit->is_first)
        put_header(&page->text, exhibit->result);
    pl_append(&page->text, exhibit->preface);
    pl_put(page, "\n");
    if (exhibit->record >= 0)
        put_record_heading(&page->text, exhibit);

    const pl_document *document = exhibit->document;
    pl_str bytes = bytes_of(document);
    pl_listing listing = pl_open_listing(page, exhibit);
    if (document && document->import)
        listers[document->format](&listing, document, exhibit->arena);
    else if (document && document->dataset_count > 0)
        pl_list_fields(&listing, document, exhibit->arena);
    else if (bytes.size > 0 && (document->text.data || pl_looks_like_text(bytes)))
        pl_list_text(&listing, bytes);
    else
        pl_list_hex(&listing, bytes, 0, 0);
    pl_close_listing(&listing);
    pl_spill(page);
}

static uint64_t unmarked_count(const pl_finding *finding)
{
    uint64_t count = finding->shown.count;
    for (size_t i = 0; i < finding->sites.count; i++)
        count -= finding->sites.items[i].count;
    return count;
}

static void finish(pl_page *page, const pl_result *result)
{
    pl_buffer *out = &page->text;
    bool is_any_unmarked = false;
    pl_append_text(out, result->findings.count > 0 ? "\nfindings:\n" : "\nfindings: none\n");
    for (size_t i = 0; i < result->findings.count; i++) {
        const pl_finding *finding = result->findings.items[i];
        uint64_t unmarked = unmarked_count(finding);
        pl_append_format(out, "  %s[%s]: %" PRIu64, pl_severity_name(finding->shown.severity),
                         finding->shown.rule, finding->shown.count);
        if (unmarked > 0)
            pl_append_format(out, ", of which %" PRIu64 " not marked", unmarked);
        pl_append_text(out, "\n");
        is_any_unmarked |= unmarked > 0;
    }
    if (is_any_unmarked)
        pl_append_text(out, "marks were left out; raise --max-findings to see them\n");
    if (result->known_count > 0)
        pl_append_format(out, "known to the baseline, and not marked: %" PRIu64 "\n",
                         result->known_count);
}

const pl_view pl_dump_view = {
    .name = "dump",
    .usual_max_findings = USUAL_MAX_FINDINGS,
    .show_record = show_record,
    .finish = finish,
    .gives_notices = true,
};
