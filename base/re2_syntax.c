#include "base/re2_syntax.h"

enum {
    END = -1,
    NOT_LITERAL = -2,
    MOST_REPEATS = 1000,
};

typedef enum previous {
    NOTHING, /* the start of an alternative */
    OPERAND,
    REPETITION,
} previous;

typedef struct scanner {
    pl_str rest;
    const char *error;
} scanner;

static int peek(const scanner *s, size_t ahead)
{
    return ahead < s->rest.size ? s->rest.data[ahead] : END;
}

static void skip(scanner *s, size_t count)
{
    s->rest = (pl_str){s->rest.data + count, s->rest.size - count};
}

static int take(scanner *s)
{
    int c = peek(s, 0);
    skip(s, c != END);
    return c;
}

static bool accept(scanner *s, const char *text)
{
    bool is_there = pl_str_starts_with(s->rest, text);
    skip(s, is_there ? strlen(text) : 0);
    return is_there;
}

static void skip_past(scanner *s, const char *text)
{
    while (s->rest.size > 0 && !accept(s, text))
        skip(s, 1);
}

static bool is_in(int c, const char *set)
{
    return c > 0 && strchr(set, c);
}

/* After a backslash. Returns the character if it stands for itself. */
static int scan_escape(scanner *s, bool in_class)
{
    int c = take(s);
    if (is_in(c, "pPx") && accept(s, "{"))
        skip_past(s, "}");
    else if (is_in(c, "pPx"))
        skip(s, PL_MIN(s->rest.size, c == 'x' ? 2 : 1));
    else if (c == '0' || (is_in(c, "1234567") && is_in(peek(s, 0), "01234567")))
        for (int digits = 0; digits < 2 && is_in(peek(s, 0), "01234567"); digits++)
            skip(s, 1);
    else if (pl_is_digit(c))
        s->error = "a back-reference";
    else if (pl_is_letter(c) && !is_in(c, "afnrtvdDsSwW") && (in_class || !is_in(c, "AbBz")))
        s->error = "an unknown escape";
    else if (!pl_is_letter(c))
        return c;
    return NOT_LITERAL;
}

static int scan_class_character(scanner *s)
{
    int c = take(s);
    return c == '\\' ? scan_escape(s, true) : c < 0x80 ? c : NOT_LITERAL;
}

/* After an opening bracket. */
static void scan_class(scanner *s)
{
    accept(s, "^");
    for (bool is_first = true; !s->error && (is_first || !accept(s, "]")); is_first = false) {
        if (s->rest.size == 0) {
            s->error = "an unclosed bracket";
        } else if (accept(s, "[:")) {
            while (pl_is_letter(peek(s, 0)) || peek(s, 0) == '^')
                skip(s, 1);
            accept(s, ":]");
        } else {
            int low = scan_class_character(s);
            if (low < 0 || peek(s, 0) != '-' || peek(s, 1) == ']' || !accept(s, "-"))
                continue;
            int high = scan_class_character(s);
            if (high >= 0 && high < low)
                s->error = "a range that runs backwards";
        }
    }
}

/* After an opening parenthesis. Returns whether it opens a group, rather than sets flags. */
static bool scan_group_head(scanner *s)
{
    if (!accept(s, "?"))
        return true;
    if (is_in(peek(s, 0), "=!") || (peek(s, 0) == '<' && is_in(peek(s, 1), "=!"))) {
        s->error = "a look-around";
    } else if (accept(s, "P<") || accept(s, "<")) {
        skip_past(s, ">");
    } else {
        while (is_in(peek(s, 0), "imsU-"))
            skip(s, 1);
        if (accept(s, ")"))
            return false;
        if (!accept(s, ":"))
            s->error = "an unknown kind of group";
    }
    return true;
}

/* A count, held down to just past the limit; END if there is none or it has a leading zero. */
static int scan_count(scanner *s)
{
    if (!pl_is_digit(peek(s, 0)) || (peek(s, 0) == '0' && pl_is_digit(peek(s, 1))))
        return END;
    int count = 0;
    while (pl_is_digit(peek(s, 0))) {
        int digit = take(s) - '0';
        count = PL_MIN(10 * count + digit, MOST_REPEATS + 1);
    }
    return count;
}

/* After an opening brace. Anything but {n}, {n,} or {n,m} is literal text, and is left unread. */
static bool scan_bounds(scanner *s)
{
    scanner ahead = *s;
    int least = scan_count(&ahead);
    int most = accept(&ahead, ",") && peek(&ahead, 0) != '}' ? scan_count(&ahead) : least;
    if (least == END || most == END || !accept(&ahead, "}"))
        return false;
    *s = ahead;
    if (most < least || most > MOST_REPEATS)
        s->error = "a repeat count out of range";
    return true;
}

const char *pl_find_re2_error(pl_str pattern)
{
    scanner s = {pattern, NULL};
    size_t depth = 0;
    for (previous last = NOTHING; s.rest.size > 0 && !s.error;) {
        int c = take(&s);
        previous now = OPERAND;
        if (is_in(c, "*+?") || (c == '{' && scan_bounds(&s))) {
            if (last != OPERAND)
                return last == NOTHING ? "a repetition of nothing" : "a repetition of a repetition";
            accept(&s, "?");
            now = REPETITION;
        } else if (c == '(' && scan_group_head(&s)) {
            depth++;
            now = NOTHING;
        } else if (c == ')' && depth-- == 0) {
            return "a parenthesis that closes nothing";
        } else if (c == '|') {
            now = NOTHING;
        } else if (c == '[') {
            scan_class(&s);
        } else if (c == '\\' && accept(&s, "Q")) {
            skip_past(&s, "\\E");
        } else if (c == '\\') {
            scan_escape(&s, false);
        }
        last = now;
    }
    return !s.error && depth > 0 ? "an unclosed parenthesis" : s.error;
}
