#include "rules/binary/evidence/symbol_names.h"

#include "base/demangle.h"
#include "model/binaries.h"

enum {
    LONGEST_NAME = 1024, /* that can be demangled */
    MOST_ALIASES = 32,
};

/* The last two parts of a qualified name, which demanglers and DWARF spell alike. */
typedef struct stem {
    pl_str scope; /* empty if there is none, or it has no plain name */
    pl_str last;
} stem;

static bool is_word(uint8_t c)
{
    return pl_is_digit(c) || pl_is_letter(c) || c == '_' || c >= 0x80;
}

static bool is_one_of(uint8_t c, const char *set)
{
    return c != 0 && strchr(set, c);
}

static pl_str word_at(pl_str text, size_t start)
{
    size_t end = start;
    while (end < text.size && is_word(text.data[end]))
        end++;
    return (pl_str){text.data + start, end - start};
}

static bool is_rust_hash(pl_str word)
{
    return word.size == 17 && word.data[0] == 'h' && pl_str_is_hex(pl_str_skip(word, 1));
}

/* What is in brackets is passed over, and a suffix such as .cold, @plt or +0x1c ends the name. */
static stem stem_of(pl_str name)
{
    static const char *const qualifiers[] = {"const", "volatile", "noexcept", NULL};
    stem found = {0};
    size_t depth = 0;
    bool is_nested = false; /* "::" alone has come since the last word */
    for (size_t i = 0; i < name.size && !pl_str_is(found.last, "operator"); i++) {
        uint8_t c = name.data[i];
        if (is_one_of(c, "<([{")) {
            is_nested = is_nested && depth > 0;
            depth++;
        } else if (is_one_of(c, ">)]}")) {
            depth -= depth > 0 && name.data[i - 1] != '-';
        } else if (depth == 0 && is_one_of(c, ".@+") && found.last.size > 0) {
            break;
        } else if (depth == 0 && c == ':') {
            is_nested = i > 1 && is_word(name.data[i - 2]);
        } else if (depth == 0 && is_word(c)) {
            pl_str word = word_at(name, i);
            i += word.size - 1;
            if (!is_rust_hash(word) && !pl_str_is_one_of(word, qualifiers))
                found = (stem){is_nested ? found.last : (pl_str){0}, word};
            is_nested = false;
        }
    }
    return found;
}

static bool is_same_stem(stem a, stem b)
{
    return pl_str_equal(a.last, b.last) &&
           (a.scope.size == 0 || b.scope.size == 0 || pl_str_equal(a.scope, b.scope) ||
            pl_str_is(a.last, "operator"));
}

/* A Go name without its type arguments, its ABI and its middle dots. */
static pl_str plain_go_name(pl_str name, pl_arena *arena)
{
    uint8_t *plain = pl_alloc(arena, name.size, 1);
    size_t size = 0;
    size_t depth = 0;
    for (size_t i = 0; i < name.size; i++) {
        bool is_middle_dot = pl_str_starts_with(pl_str_skip(name, i), "\xc2\xb7");
        depth += name.data[i] == '[';
        if (depth == 0)
            plain[size++] = is_middle_dot ? '.' : name.data[i];
        depth -= depth > 0 && name.data[i] == ']';
        i += is_middle_dot;
    }
    pl_str result = {plain, size};
    return pl_str_ends_with(result, ".abi0") ? pl_str_head(result, size - strlen(".abi0")) : result;
}

static pl_str after_last_dot(pl_str name)
{
    size_t start = name.size;
    while (start > 0 && name.data[start - 1] != '.')
        start--;
    return pl_str_skip(name, start);
}

/* Go leaves its wrappers out of stacks, and so shows what it has inlined into them instead. */
static bool may_wrap(pl_str symbol, pl_str name)
{
    pl_str last = after_last_dot(symbol);
    bool is_method = pl_str_contains(symbol, ").") && pl_str_equal(last, after_last_dot(name));
    return is_method || pl_str_starts_with(last, "gowrap") ||
           pl_str_starts_with(last, "deferwrap") || pl_str_ends_with(last, "-fm") ||
           pl_str_contains(symbol, ".dwrap.") || pl_str_starts_with(symbol, "go:") ||
           pl_str_starts_with(symbol, "type:");
}

/* Whether `part` is in `whole` with no letter or digit on either side, as in __GI_malloc. */
static bool has_part(pl_str whole, pl_str part)
{
    for (size_t i = 0; part.size > 0 && i + part.size <= whole.size; i++) {
        size_t end = i + part.size;
        if ((i == 0 || whole.data[i - 1] == '_' || !is_word(whole.data[i - 1])) &&
            (end == whole.size || whole.data[end] == '_' || !is_word(whole.data[end])) &&
            memcmp(whole.data + i, part.data, part.size) == 0)
            return true;
    }
    return false;
}

static bool is_mangled(pl_str name)
{
    static const char *const marks[] = {"_Z", "__Z", "_RN", "_RI", "$s", "$S"};
    for (size_t i = 0; i < PL_COUNT_OF(marks); i++)
        if (pl_str_starts_with(name, marks[i]))
            return true;
    return name.size > 2 && pl_str_starts_with(name, "_D") && pl_is_digit(name.data[2]);
}

typedef struct claim {
    const pl_binary *binary;
    uint64_t address;
    pl_str name;
    bool is_symbol; /* somewhere in the binary */
    pl_arena *arena;
    pl_naming naming;
} claim;

static pl_naming compare_with_go(const claim *c, pl_str symbol)
{
    pl_str name = plain_go_name(c->name, c->arena);
    symbol = plain_go_name(symbol, c->arena);
    if (pl_str_equal(name, symbol))
        return PL_NAME_AGREES;
    return may_wrap(symbol, name) ? PL_NAME_EXCUSED : PL_NAME_DIFFERS;
}

static pl_naming compare_with(const claim *c, pl_str symbol)
{
    if (pl_str_equal(c->name, symbol))
        return PL_NAME_AGREES;
    if (c->name.size > LONGEST_NAME || symbol.size > LONGEST_NAME)
        return PL_NAME_EXCUSED;
    if (c->binary->go_id.size > 0 && pl_str_contains(c->name, ".") && pl_str_contains(symbol, "."))
        return compare_with_go(c, symbol);

    pl_str name = pl_demangle(c->name, PL_WITHOUT_PARAMETERS, c->arena);
    symbol = pl_demangle(symbol, PL_WITHOUT_PARAMETERS, c->arena);
    stem ours = stem_of(name);
    stem theirs = stem_of(symbol);
    if (is_same_stem(ours, theirs))
        return PL_NAME_AGREES;
    /* Code that the compiler has made up goes by the name of whatever it came from. */
    if (is_mangled(symbol) || pl_str_starts_with(symbol, "_GLOBAL__") ||
        pl_str_contains(symbol, "OUTLINED_FUNCTION") || pl_str_contains(symbol, "omp_outlined"))
        return PL_NAME_EXCUSED;
    if (c->is_symbol)
        return PL_NAME_DIFFERS;
    /* DWARF has the name in the source, which an assembler name may decorate, or the reverse. */
    if (is_mangled(name) ||
        (!pl_str_equal(ours.last, theirs.last) &&
         (has_part(symbol, ours.last) || (name.data[0] == '_' && has_part(name, theirs.last)))))
        return PL_NAME_EXCUSED;
    /* A C library defines a function as __name, and exports it under another. */
    return c->binary->symbols.is_whole && !pl_str_starts_with(name, "__") ? PL_NAME_DIFFERS
                                                                          : PL_NAME_DOUBTFUL;
}

/* Against the symbol at `address` and all its aliases. */
static pl_naming judge_at(const claim *c, uint64_t address)
{
    const pl_symbol_table *symbols = &c->binary->symbols;
    const pl_elf_symbol *found = pl_symbol_holding(symbols, address);
    if (!found)
        return PL_NAME_UNJUDGED;
    pl_naming best = PL_NAME_DIFFERS;
    size_t last = (size_t)(found - symbols->items);
    for (size_t i = 0;
         i <= last && symbols->items[last - i].address == found->address && best != PL_NAME_AGREES;
         i++) {
        if (i == MOST_ALIASES)
            return PL_NAME_EXCUSED;
        const char *name = symbols->items[last - i].name;
        pl_naming naming =
            compare_with(c, (pl_str){(const uint8_t *)name, strnlen(name, LONGEST_NAME + 1)});
        best = PL_MAX(best, naming);
    }
    return best;
}

/* What symbolizers write for want of a name, and for stubs, which have no symbol. */
static bool is_stand_in(const pl_binary *binary, pl_str name)
{
    static const char *const starts[] = {"[", "<unk",     "<???",    "?",       "0x",
                                         "/", "(unknown", "unknown", "Unknown", "UNKNOWN"};
    for (size_t i = 0; i < PL_COUNT_OF(starts); i++)
        if (pl_str_starts_with(name, starts[i]))
            return true;
    pl_str file = pl_file_name(pl_str_of(binary->path));
    bool is_file = pl_str_equal(pl_str_head(name, file.size), file) &&
                   (name.size == file.size || is_one_of(name.data[file.size], "+!@ "));
    return name.size == 0 || is_file || pl_str_equal(name, binary->soname) ||
           pl_str_ends_with(name, "@plt") || (name.size >= 6 && pl_str_is_hex(name));
}

static void judge(void *context)
{
    claim *c = context;
    c->naming = judge_at(c, c->address);
    if (c->naming != PL_NAME_AGREES) {
        pl_naming before = judge_at(c, c->address - 1);
        c->naming = before >= PL_NAME_EXCUSED ? PL_MAX(c->naming, before) : c->naming;
    }
}

pl_naming pl_judge_name(const pl_binary *binary, uint64_t address, pl_str name, pl_arena *arena)
{
    name = pl_str_head(name, LONGEST_NAME + 1);
    pl_arena passing = {.pool = arena->pool};
    claim c = {binary,   address,         name, pl_has_symbol(&binary->symbols, name),
               &passing, PL_NAME_UNJUDGED};
    if (name.size == 0 || (!c.is_symbol && is_stand_in(binary, name)))
        return PL_NAME_UNJUDGED;
    pl_outcome outcome = pl_pool_try(arena->pool, judge, &c);
    pl_arena_clear(&passing);
    if (outcome != PL_COMPLETED)
        pl_pool_fail(arena->pool, outcome);
    return c.naming;
}
