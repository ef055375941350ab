#include "report/view/calls/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/buffer.h"
#include "base/re2_syntax.h"

enum {
    LONGEST_PATTERN = 16 << 10,
    LONGEST_MESSAGE = 128,
    FIRST_STEPS = 1 << 24,
    STEPS_PER_TEXT = 1024,
    STEPS_PER_BYTE = 64,
    STEPS_PER_SEARCHED_BYTE = 1024, /* a search starts over at each */
    MOST_BACKTRACKING_KIB = 16 << 10,
};

struct pl_matcher {
    pl_arena *arena;
    pcre2_compile_context *compiling;
    pcre2_match_context *matching;
    pcre2_match_data *result;
    int64_t steps; /* that are left */
    size_t position;
};

struct pl_pattern {
    pcre2_code *code;
    int64_t steps_per_byte;
};

/* PCRE2 holds nothing but this memory, so an allocation may leave it by longjmp. */
static void *allocate(size_t size, void *arena)
{
    return pl_alloc(arena, size, 1);
}

static void release(void *memory, void *arena)
{
    (void)memory;
    (void)arena;
}

/* Called before each item of a pattern. PCRE2's own limit does not count the text that a repetition
 * runs over. */
static int charge(pcre2_callout_block *block, void *context)
{
    pl_matcher *matcher = context;
    size_t now = block->current_position;
    matcher->steps -=
        1 + (int64_t)(PL_MAX(now, matcher->position) - PL_MIN(now, matcher->position));
    matcher->position = now;
    return matcher->steps < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

pl_matcher *pl_new_matcher(pl_arena *arena)
{
    pcre2_general_context *memory = pcre2_general_context_create(allocate, release, arena);
    pl_matcher *matcher = PL_NEW(arena, pl_matcher, 1);
    *matcher = (pl_matcher){
        .arena = arena,
        .compiling = pcre2_compile_context_create(memory),
        .matching = pcre2_match_context_create(memory),
        .result = pcre2_match_data_create(1, memory),
        .steps = FIRST_STEPS,
    };
    pcre2_set_newline(matcher->compiling, PCRE2_NEWLINE_LF);
    pcre2_set_callout(matcher->matching, charge, matcher);
    pcre2_set_heap_limit(matcher->matching, MOST_BACKTRACKING_KIB);
    return matcher;
}

static const pl_pattern *compile(pl_matcher *matcher, pl_str text, int64_t steps_per_byte,
                                 const char **fault)
{
    *fault = pl_find_re2_error(text);
    if (*fault)
        return NULL; /* though PCRE2 might take it */

    int error;
    size_t offset;
    pl_pattern *pattern = PL_NEW(matcher->arena, pl_pattern, 1);
    pattern->steps_per_byte = steps_per_byte;
    pattern->code = pcre2_compile(text.data, text.size,
                                  PCRE2_AUTO_CALLOUT | PCRE2_DOLLAR_ENDONLY | PCRE2_DUPNAMES |
                                      PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C |
                                      PCRE2_NO_AUTO_CAPTURE | PCRE2_UTF,
                                  &error, &offset, matcher->compiling);
    if (pattern->code)
        return pattern;
    uint8_t *message = PL_NEW(matcher->arena, uint8_t, LONGEST_MESSAGE);
    (void)pcre2_get_error_message(error, message, LONGEST_MESSAGE);
    *fault = (const char *)message;
    return NULL;
}

const pl_pattern *pl_compile_pattern(pl_matcher *matcher, pl_str text)
{
    if (text.size > LONGEST_PATTERN)
        return NULL;
    pl_buffer whole = {.arena = matcher->arena};
    pl_append_text(&whole, "^(");
    pl_append(&whole, text);
    pl_append_text(&whole, ")$");
    const char *fault;
    return compile(matcher, pl_buffer_bytes(&whole), STEPS_PER_BYTE, &fault);
}

const pl_pattern *pl_compile_search(pl_matcher *matcher, pl_str text, const char **fault)
{
    *fault = "it is longer than 16 KiB";
    return text.size > LONGEST_PATTERN ? NULL
                                       : compile(matcher, text, STEPS_PER_SEARCHED_BYTE, fault);
}

pl_match pl_match_text(pl_matcher *matcher, const pl_pattern *pattern, pl_str text)
{
    matcher->steps =
        PL_MAX(matcher->steps, 0) + STEPS_PER_TEXT + pattern->steps_per_byte * (int64_t)text.size;
    matcher->position = 0;
    int outcome = pcre2_match(pattern->code, text.size > 0 ? text.data : (const uint8_t *)"",
                              text.size, 0, 0, matcher->result, matcher->matching);
    if (outcome == PCRE2_ERROR_NOMATCH)
        return PL_NO_MATCH;
    return outcome >= 0 ? PL_MATCH : PL_TOO_COSTLY;
}
