#include "lib/annotation.h"

#include <inttypes.h>

#include "transform/comments.h"

void pl_start_annotation(pl_job *job, bool is_input)
{
    pl_annotation *all = &job->annotation;
    size_t kept = 0;
    for (size_t i = 0; i < all->lines.count; i++) {
        pl_annotation_line line = all->lines.items[i];
        if (line.is_written && (is_input || !line.is_of_input))
            continue;
        line.is_written = false;
        all->lines.items[kept++] = line;
    }
    all->lines.count = kept;
    all->is_at_input = is_input;
}

void pl_remember_fix(pl_job *job, const pl_finding *fix)
{
    pl_annotation *all = &job->annotation;
    if (!job->options->annotates || !pl_is_rewriting(job->result->job))
        return;
    for (size_t i = 0; i < all->lines.count; i++) {
        pl_annotation_line *line = &all->lines.items[i];
        if (line->kind == fix->kind && !line->is_written && line->is_of_input == all->is_at_input) {
            line->count += fix->shown.count;
            return;
        }
    }
    PL_PUSH(&job->space->result, all->lines) =
        (pl_annotation_line){fix->shown.rule, fix->kind, fix->shown.count, all->is_at_input, false};
}

/* Nothing in it comes from the profile, so it cannot bring back what was removed. */
static pl_str word_line(const pl_annotation_line *line, pl_arena *arena)
{
    const pl_fix *fix = &line->kind->fix;
    pl_buffer text = {.arena = arena};
    pl_append_format(&text, PL_ANNOTATION "%s (%s", line->rule, pl_fix_class_name(fix->fix_class));
    if (line->count > 1)
        pl_append_format(&text, ", %" PRIu64 " times", line->count);
    pl_append_format(&text, "): %s", fix->remedy);
    return pl_buffer_bytes(&text);
}

bool pl_annotate(pl_job *job, pl_document *document)
{
    pl_annotation *all = &job->annotation;
    pl_arena *arena = &job->space->record;
    PL_VECTOR(pl_str) lines = {0};
    for (size_t i = 0; i < all->lines.count; i++)
        if (!all->lines.items[i].is_written)
            PL_PUSH(arena, lines) = word_line(&all->lines.items[i], arena);

    bool has_added = false;
    for (size_t i = 0; lines.count > 0 && i < document->dataset_count; i++) {
        has_added |= pl_add_comments(&document->datasets[i], lines.items, (uint32_t)lines.count,
                                     &job->space->scratch);
        pl_arena_clear(&job->space->scratch);
    }
    for (size_t i = 0; has_added && i < all->lines.count; i++)
        all->lines.items[i].is_written = true;
    return has_added;
}

void pl_conclude_annotation(pl_job *job)
{
    uint64_t count = 0;
    for (size_t i = 0; i < job->annotation.lines.count; i++)
        count += !job->annotation.lines.items[i].is_written;
    job->result->omissions.arena = &job->space->result;
    pl_omit(&job->result->omissions, "comments of --annotate", count);
}
