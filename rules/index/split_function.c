#include "base/numbering.h"
#include "model/equal.h"
#include "validate/check.h"

enum {
    LINE_AS_START,
    LINE_IN_NAME,
};

enum {
    /* So many entries are no namesakes. One fewer will do if it is the producer's habit. */
    SURE_ENTRIES = 4,
    HABITUAL_FUNCTIONS = 3, /* that are split, so that two entries will do */
    HABIT_PERCENT = 90,
    MOST_DIGITS = 9,
};

/* What the locations say of a function entry. */
typedef struct usage {
    int64_t line;
    bool is_used;
    bool has_several_lines;
} usage;

/* A function's name, less any ":123" that ends it or one of its words. */
typedef struct parsed_name {
    uint32_t stem; /* 0 until it is parsed */
    uint32_t line; /* 0 if it has none */
    bool is_anonymous;
} parsed_name;

/* Entries that may be one function. */
typedef struct family {
    uint32_t first;
    uint32_t lines;  /* distinct ones */
    bool is_genuine; /* some entry covers more than the line that sets it apart */
    unsigned kind;
} family;

typedef struct survey {
    const pl_dataset *data;
    const uint32_t *string_classes;
    usage *usages;
    parsed_name *names; /* for each string */
    pl_numbering stems;
    pl_numbering family_keys;
    pl_numbering family_lines;
    PL_VECTOR(family) families;
    uint64_t entries;
    uint64_t pinned; /* entries that are for one line alone */
} survey;

static usage *find_usages(const pl_dataset *data, pl_arena *arena)
{
    usage *all = PL_NEW(arena, usage, data->functions.count);
    PL_EACH_ROW (row, data->lines) {
        usage *own = &all[pl_row_of(data->lines.function[row])];
        own->has_several_lines |= own->is_used && own->line != data->lines.line[row];
        own->line = data->lines.line[row];
        own->is_used = true;
    }
    return all;
}

/* A file has many of these, and only the line tells them apart. */
static bool is_anonymous(pl_str name)
{
    static const char *const signs[] = {"anonymous", "lambda", "closure",  "unknown",
                                        "block ",    "comp>",  "<genexpr>"};
    for (size_t i = 0; i < PL_COUNT_OF(signs); i++)
        if (pl_str_contains(name, signs[i]))
            return true;
    return name.size == 0;
}

/* The line number after the colon at `at`, or 0. `end` is set to where it ends. */
static uint32_t number_after(pl_str name, size_t at, size_t *end)
{
    uint32_t number = 0;
    for (*end = at + 1; *end < name.size && *end - at <= MOST_DIGITS; ++*end) {
        if (!pl_is_digit(name.data[*end]))
            break;
        number = 10 * number + (uint32_t)(name.data[*end] - '0');
    }
    uint8_t next = *end < name.size ? name.data[*end] : ' ';
    return next == ' ' || next == ')' || next == ']' ? number : 0;
}

static parsed_name parse_name(survey *s, pl_ref string)
{
    parsed_name *parsed = &s->names[string];
    if (parsed->stem)
        return *parsed;
    pl_str name = s->data->strings.text[string];
    size_t at = name.size;
    size_t end = name.size;
    while (parsed->line == 0 && at-- > 0)
        if (name.data[at] == ':')
            parsed->line = number_after(name, at, &end);
    pl_buffer stem = {.arena = s->stems.arena};
    if (parsed->line > 0) {
        pl_append(&stem, pl_str_head(name, at + 1));
        pl_append(&stem, pl_str_skip(name, end));
    }
    parsed->stem = pl_number_in_place(&s->stems, parsed->line > 0 ? pl_buffer_bytes(&stem) : name);
    parsed->is_anonymous = is_anonymous(name);
    return *parsed;
}

static void enter_function(survey *s, uint32_t row)
{
    const pl_functions *all = &s->data->functions;
    usage use = s->usages[row];
    parsed_name name = parse_name(s, pl_row_of(all->name[row]));
    /* In Julia a name has many methods, and those of one line are the rule. */
    bool is_julia = pl_str_ends_with(pl_text(s->data, all->filename[row]), ".jl");
    if (!use.is_used || name.is_anonymous || (is_julia && name.line == 0))
        return;
    unsigned kind = name.line > 0 ? LINE_IN_NAME : LINE_AS_START;
    int64_t line = name.line > 0 ? name.line : all->start_line[row];
    bool is_pinned = line > 0 && !use.has_several_lines &&
                     (use.line == line || (kind == LINE_IN_NAME && use.line == 0));
    s->entries++;
    s->pinned += is_pinned;

    uint32_t key[] = {kind, name.stem, parse_name(s, pl_row_of(all->system_name[row])).stem,
                      s->string_classes[pl_row_of(all->filename[row])]};
    uint32_t number = pl_number(&s->family_keys, pl_key_of(key, sizeof key));
    if (number > s->families.count)
        PL_PUSH(s->stems.arena, s->families) = (family){.first = row, .kind = kind};
    family *own = &s->families.items[number - 1];
    int64_t pair[] = {number, line};
    size_t known = s->family_lines.keys.count;
    own->lines += pl_number(&s->family_lines, pl_key_of(pair, sizeof pair)) > known;
    own->is_genuine |= !is_pinned;
}

/* How many entries make a split function. Overloads and methods of one name look the same, if each
 * was caught only at its first line. */
static uint32_t least_entries(const survey *s)
{
    if (100 * s->pinned < HABIT_PERCENT * s->entries)
        return SURE_ENTRIES;
    size_t split = 0;
    for (size_t i = 0; i < s->families.count; i++)
        split += !s->families.items[i].is_genuine && s->families.items[i].lines > 1;
    return split >= HABITUAL_FUNCTIONS ? 2 : SURE_ENTRIES - 1;
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    if (data->functions.count < SURE_ENTRIES)
        return;
    pl_arena *arena = check->scratch;
    pl_equality equality = {.data = data, .arena = arena};
    survey s = {.data = data,
                .string_classes = pl_first_equal(&equality, PL_STRINGS),
                .usages = find_usages(data, arena),
                .names = PL_NEW(arena, parsed_name, data->strings.count),
                .stems = {.arena = arena},
                .family_keys = {.arena = arena},
                .family_lines = {.arena = arena}};
    PL_EACH_ENTRY (row, data->functions)
        enter_function(&s, row);

    uint32_t least = least_entries(&s);
    for (size_t i = 0; i < s.families.count; i++) {
        family own = s.families.items[i];
        if (own.is_genuine || own.lines < least ||
            !pl_flag(check, own.kind, pl_at_row(PL_FUNCTIONS, own.first)))
            continue;
        pl_say(check, "\"%s\" has an entry for each of %" PRIu32 " lines, %s",
               pl_quote(check, data->functions.name[own.first]), own.lines,
               own.kind == LINE_IN_NAME ? "with the line in its name"
                                        : "which starts at that line");
    }
}

/* clang-format off */
const pl_rule pl_rule_index_split_function = {
    .id = "index/split-function",
    .origin = PROFLINT_HEURISTIC,
    .summary = "one function split into an entry for each line",
    .explanation =
        "A function should have one entry, and its lines belong in the locations. Some producers "
        "make an entry for each line that they sample, and put that line in start_line or in the "
        "name. The rule looks for four or more entries of one name and file, each used only at its "
        "own line. Fewer will do where nearly all of a profile's entries are like that. Anonymous "
        "functions and Julia's methods are passed over, and entries that are wholly equal are "
        "index/duplicate-entry.\n\n"
        "There is no fix: overloads of one line look the same, and the true first line is not in "
        "the file.",
    .stage = PL_STAGE_CONTENT,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_FUNCTIONS) | PL_TABLE_BIT(PL_LOCATIONS),
    .trees = PL_NOT_TREES,
    .check_dataset = check_dataset,
    .cases = {
        [LINE_AS_START] = {
            .when = "start_line is the sampled line",
            .severity = PROFLINT_NOTE,
            .effect = "a reader that tells functions by their start sees several, and every line "
                      "is at offset 0 of its function",
            .fix = PL_BY_HAND("have the producer write the function's first line, or none"),
        },
        [LINE_IN_NAME] = {
            .when = "the line is part of the name",
            .severity = PROFLINT_NOTE,
            .effect = "its weight is spread over several rows of top, and boxes of a flame graph",
            .fix = PL_BY_HAND("have the producer write the line in the location alone"),
        },
    },
};
