/* Going through a text, and noting what is wrong with its lines. */
#include "proto/legacy/parser.h"

enum {
    PPROF_LINE_LIMIT = 64 << 10,
};

bool pl_next_line(pl_legacy_parser *p)
{
    size_t left = p->rest.size;
    pl_str raw = pl_eat_line(&p->rest);
    p->has_newline = raw.size < left;
    /* Half a line could pass for a whole one. */
    if (left == 0 || (!p->has_newline && pl_is_stream_broken(p->document))) {
        p->raw = p->line = (pl_str){0};
        return false;
    }
    p->origin.offset = p->document->payload.size - left;
    p->origin.line += p->legacy->kind != PL_LEGACY_CPU;
    if (raw.size >= PPROF_LINE_LIMIT && !p->is_java && !p->has_long_line) {
        p->has_long_line = true;
        pl_note_here(p, PL_LEGACY_PPROF_REFUSES, "a line has %zu bytes, and pprof's limit is %d",
                     raw.size, PPROF_LINE_LIMIT - 1);
    }
    p->raw = pl_str_head(raw, raw.size - pl_str_ends_with(raw, "\r"));
    p->line = pl_trim_white(raw);
    return true;
}

bool pl_next_row(pl_legacy_parser *p)
{
    while (pl_next_line(p)) {
        if (p->line.size > 0 && p->line.data[0] != '#')
            return true;
        pl_read_go_comment(p);
    }
    return false;
}

bool pl_is_at_memory_map(const pl_legacy_parser *p)
{
    pl_str line = p->line;
    return pl_eat_through(&line, "--- Memory map: ---") ||
           pl_eat_through(&line, "MAPPED_LIBRARIES:");
}

bool pl_stop_at_header(pl_legacy_parser *p)
{
    if (pl_legacy_kind_of(p->line) == PL_LEGACY_NONE || pl_is_thread_header(p->line))
        return false;
    pl_note_line(p, PL_LEGACY_SECOND_HEADER, "another profile starts here");
    p->rest = p->raw = p->line = (pl_str){0};
    return true;
}

void pl_note_here(pl_legacy_parser *p, unsigned kind, const char *format, ...)
{
    pl_arena *arena = p->document->import->arena;
    pl_note *note = pl_take_note(p->document->import, kind);
    if (!note)
        return;
    va_list arguments;
    va_start(arguments, format);
    note->description = pl_vformat(arena, format, arguments);
    va_end(arguments);
    note->position.offset = p->origin.offset;
    if (p->origin.line > 0)
        note->position.path = pl_format(arena, "line %zu", p->origin.line);
}

void pl_note_line(pl_legacy_parser *p, unsigned kind, const char *problem)
{
    bool is_kept = p->document->import->notes[kind].count < PL_MOST_KEPT_NOTES;
    pl_note_here(p, kind, "%s: \"%s\"", problem, is_kept ? pl_excerpt(p->arena, p->line) : "");
}

void pl_note_cut(pl_legacy_parser *p, const char *description)
{
    pl_damage *damage = pl_note_damage(p->document, PL_DAMAGE_PAYLOAD_CUT, p->origin.offset);
    if (damage)
        damage->description = pl_format(p->document->import->arena, "%s", description);
}

static bool is_in_unfinished_row(int byte)
{
    return pl_is_digit(byte) || (byte != 0 && strchr(" -:[]@t*", byte));
}

void pl_reject_row(pl_legacy_parser *p, const char *problem)
{
    pl_str rest = p->line;
    pl_eat_while(&rest, is_in_unfinished_row);
    p->go = (pl_go_block){0}; /* its comments are not those of the row before */
    if (!p->has_newline && rest.size == 0)
        pl_note_cut(p, pl_format(p->arena, "the text ends inside the row of line %zu: \"%s\"",
                                 p->origin.line, pl_excerpt(p->arena, p->line)));
    else if (!pl_stop_at_header(p))
        pl_note_line(
            p, p->legacy->kind == PL_LEGACY_JEMALLOC ? PL_LEGACY_MISREAD_ROW : PL_LEGACY_BAD_ROW,
            problem);
}
