/* Reading the file. Whatever could be meant in two ways, or would check nothing, is refused. */
#include "lib/expect/expectations.h"

#include "base/utf8.h"
#include "lib/expect/node.h"
#include "proto/json/number.h"
#include "report/view/amount.h"
#include "report/view/calls/pattern.h"
#include "wrap/mangling.h"

#define SECTION_KEYS "for", "types", "totals", "stacks", "labels", "symbolized"

enum {
    VERSION = 1,
};

typedef struct reading {
    pl_arena *arena;
    pl_matcher *matcher;
    pl_expect_section *section; /* in hand */
    size_t count;               /* of expectations, in all sections */
} reading;

/* ---- Values ---- */

static const char *quote(const pl_node *node)
{
    return pl_excerpt(node->file->arena, node->text);
}

static pl_str read_text(const pl_node *node, const char *example)
{
    if (node->kind != PL_JSON_STRING || node->text.size == 0)
        pl_refuse_node(node, "must be text such as \"%s\"", example);
    return node->text;
}

static pl_str read_type(const pl_node *node)
{
    return read_text(node, "cpu/nanoseconds");
}

static const pl_node *required(const pl_node *object, const char *key)
{
    const pl_node *member = pl_node_member(object, key);
    if (!member)
        pl_refuse_node(object, "needs the key \"%s\"", key);
    return member;
}

static pl_json_integer read_integer(const pl_node *node)
{
    pl_json_integer integer;
    if ((node->kind != PL_JSON_NUMBER && node->kind != PL_JSON_STRING) ||
        !pl_json_read_integer(node->text, &integer))
        pl_refuse_node(node, "must be a whole number of up to 64 bits, in the type's own unit");
    return integer;
}

static pl_sum read_amount(const pl_node *node)
{
    pl_json_integer integer = read_integer(node);
    pl_sum amount = {0};
    (integer.is_negative ? pl_sum_subtract_sum : pl_sum_add_sum)(&amount,
                                                                 (pl_sum){integer.magnitude, 0});
    return amount;
}

static uint32_t read_share(const pl_node *node)
{
    pl_str text = node->text;
    bool is_percent = node->kind == PL_JSON_STRING && pl_str_ends_with(text, "%");
    if (is_percent)
        text.size -= pl_str_ends_with(text, " %") ? 2 : 1;
    double number = 0;
    if ((node->kind != PL_JSON_NUMBER && node->kind != PL_JSON_STRING) ||
        !pl_json_read_double(text, &number) || !(number >= 0 && number <= 100))
        pl_refuse_node(node, "must be a share from \"0%%\" to \"100%%\"");
    if (!is_percent && number > 1)
        pl_refuse_node(node, "is %s, which is ambiguous: write \"%s%%\", or a fraction from 0 to 1",
                       quote(node), quote(node));
    uint32_t share = (uint32_t)(number * (is_percent ? 0.01 : 1) * PL_WHOLE_SHARE + 0.5);
    if (share == 0 && number > 0)
        pl_refuse_node(node, "is finer than the least share, \"0.0001%%\"");
    return share;
}

static pl_wanted_share read_shares(const pl_node *object)
{
    const pl_node *min = pl_node_member(object, "min_share");
    const pl_node *max = pl_node_member(object, "max_share");
    pl_wanted_share share = {min ? read_share(min) : 0, max ? read_share(max) : PL_WHOLE_SHARE,
                             min != NULL, max != NULL};
    /* Taken as a fraction, a 1 that meant 1% would never fail. */
    if (max && !min && share.max == PL_WHOLE_SHARE && !pl_str_ends_with(max->text, "%"))
        pl_refuse_node(max, "is 1, which is ambiguous: write \"1%%\" or \"100%%\"");
    if (share.min > share.max)
        pl_refuse_node(object, "has a min_share above its max_share");
    return share;
}

static pl_str read_label_value(const pl_node *node)
{
    if (node->kind == PL_JSON_NULL || node->kind == PL_JSON_OBJECT || node->kind == PL_JSON_ARRAY)
        pl_refuse_node(node, "must be text, a number, true or false");
    return node->text;
}

/* ---- Expectations ---- */

static void read_expected_type(reading *r, const pl_node *node, pl_expectation *out)
{
    if (node->kind != PL_JSON_OBJECT) {
        out->type = read_type(node);
        return;
    }
    pl_require_keys(node, (const char *const[]){"type", "unit", "name", NULL}, "");
    const pl_node *name = pl_node_member(node, "name");
    const pl_node *unit = pl_node_member(node, "unit");
    out->type = read_type(name && !pl_node_member(node, "type") ? name : required(node, "type"));
    if (unit)
        out->type = pl_str_of(pl_format(r->arena, "%s/%s", (const char *)out->type.data,
                                        (const char *)read_text(unit, "bytes").data));
}

/* A whole number is in the type's unit, and anything else a share of `value`. */
static pl_sum read_margin(const pl_node *node, pl_sum value)
{
    pl_json_integer integer;
    if (!pl_json_read_integer(node->text, &integer))
        return (pl_sum){pl_take_share(pl_absolute(value).low, read_share(node)), 0};
    if (integer.is_negative && integer.magnitude > 0)
        pl_refuse_node(node, "must not be negative");
    /* It is the one number that may be either. */
    if (integer.magnitude == 1 && pl_str_contains(node->text, "."))
        pl_refuse_node(node, "is %s, which is ambiguous: write \"100%%\", or 1 for one unit",
                       quote(node));
    return (pl_sum){integer.magnitude, 0};
}

static void read_total(reading *r, const pl_node *node, pl_expectation *out)
{
    (void)r;
    pl_require_keys(node,
                    (const char *const[]){"type", "value", "margin", "min", "max", "name", NULL},
                    "{\"type\": \"samples\", \"value\": 1000, \"margin\": \"10%\"}");
    const pl_node *value = pl_node_member(node, "value");
    const pl_node *margin = pl_node_member(node, "margin");
    const pl_node *min = pl_node_member(node, "min");
    const pl_node *max = pl_node_member(node, "max");
    if (value ? min || max : margin || !(min || max))
        pl_refuse_node(node, "needs either \"value\", with any \"margin\", or \"min\" and \"max\", "
                             "one of which may be left out");
    min = value ? value : min;
    max = value ? value : max;
    pl_wanted_total *total = &out->total;
    *total = (pl_wanted_total){min ? read_amount(min) : (pl_sum){0},
                               max ? read_amount(max) : (pl_sum){0}, min != NULL, max != NULL};
    pl_sum slack = margin ? read_margin(margin, total->min) : (pl_sum){0};
    pl_sum_subtract_sum(&total->min, slack);
    pl_sum_add_sum(&total->max, slack);

    pl_sum width = total->max;
    pl_sum_subtract_sum(&width, total->min);
    if (min && max && pl_is_negative(width))
        pl_refuse_node(node, "has a min above its max");
}

static void add_pattern(reading *r, const pl_node *node, pl_str *patterns, size_t *count)
{
    pl_str text = read_text(node, "^main$");
    const char *fault;
    if (!pl_compile_search(r->matcher, text, &fault))
        pl_refuse_node(node,
                       "is a bad pattern, \"%s\": %s; a name's own ( ) [ ] * + need \\\\ before "
                       "them",
                       quote(node), fault);
    if (*count == PL_MOST_PATTERNS)
        pl_refuse_node(node, "is past the limit of %d patterns for one stack", PL_MOST_PATTERNS);
    patterns[(*count)++] = text;
}

/* "root" or "leaf": true for that end of "match", or a pattern of its own. */
static bool read_end(reading *r, const pl_node *node, pl_str *patterns, size_t *count)
{
    if (node && node->kind != PL_JSON_TRUE && node->kind != PL_JSON_FALSE)
        add_pattern(r, node, patterns, count);
    return node && node->kind != PL_JSON_FALSE;
}

static void read_stack(reading *r, const pl_node *node, pl_expectation *out)
{
    pl_require_keys(node,
                    (const char *const[]){"match", "root", "leaf", "min_share", "max_share", "type",
                                          "name", NULL},
                    "{\"match\": [\"main\", \"work\"], \"min_share\": \"50%\"}");
    pl_str *patterns = PL_NEW(r->arena, pl_str, PL_MOST_PATTERNS);
    pl_wanted_stack *stack = &out->stack;
    const pl_node *match = pl_node_member(node, "match");
    stack->patterns = patterns;
    stack->starts_at_root = read_end(r, pl_node_member(node, "root"), patterns, &stack->count);
    if (match && match->kind != PL_JSON_ARRAY)
        add_pattern(r, match, patterns, &stack->count);
    PL_EACH_CHILD (item, match)
        add_pattern(r, item, patterns, &stack->count);
    stack->ends_at_leaf = read_end(r, pl_node_member(node, "leaf"), patterns, &stack->count);
    if (stack->count == 0)
        pl_refuse_node(node, "needs a pattern in \"match\", \"root\" or \"leaf\"");
    out->share = read_shares(node);
}

static void read_label(reading *r, const pl_node *node, pl_expectation *out)
{
    (void)r;
    if (node->kind == PL_JSON_STRING) {
        out->label.key = read_text(node, "thread");
        return;
    }
    pl_require_keys(
        node, (const char *const[]){"key", "value", "min_share", "max_share", "type", "name", NULL},
        "{\"key\": \"env\", \"value\": \"test\"}");
    const pl_node *value = pl_node_member(node, "value");
    out->label.key = read_text(required(node, "key"), "thread");
    out->label.value = value ? read_label_value(value) : (pl_str){0};
    out->share = read_shares(node);
}

static void read_symbolized(reading *r, const pl_node *node, pl_expectation *out)
{
    (void)r;
    if (node->kind != PL_JSON_OBJECT) {
        out->share = (pl_wanted_share){.min = read_share(node), .has_min = true};
        return;
    }
    pl_require_keys(node, (const char *const[]){"min_share", "max_share", "type", "name", NULL},
                    "");
    out->share = read_shares(node);
    if (!out->share.has_min && !out->share.has_max)
        pl_refuse_node(node, "needs the key \"min_share\"");
}

static const struct {
    const char *key;
    void (*read)(reading *r, const pl_node *node, pl_expectation *out);
} kinds[] = {
    [PL_EXPECT_TYPE] = {"types", read_expected_type},
    [PL_EXPECT_TOTAL] = {"totals", read_total},
    [PL_EXPECT_STACK] = {"stacks", read_stack},
    [PL_EXPECT_LABEL] = {"labels", read_label},
    [PL_EXPECT_SYMBOLIZED] = {"symbolized", read_symbolized},
};

static void count_one(reading *r, const pl_node *node)
{
    if (++r->count > PL_MOST_EXPECTATIONS)
        pl_refuse_node(node, "is past the limit of %d expectations", PL_MOST_EXPECTATIONS);
}

static void add_expectation(reading *r, pl_expectation_kind kind, const pl_node *node)
{
    count_one(r, node);
    pl_expectation made = {.kind = kind, .place = pl_path_of(node), .type = r->section->type};
    kinds[kind].read(r, node, &made);
    const pl_node *type = pl_node_member(node, "type");
    const pl_node *name = pl_node_member(node, "name");
    if (type && kind != PL_EXPECT_TYPE)
        made.type = read_type(type);
    if (name && (type || kind != PL_EXPECT_TYPE))
        made.name = pl_excerpt(r->arena, read_text(name, "the hot loop"));
    PL_PUSH(r->arena, r->section->list) = made;
}

/* ---- Sections ---- */

const char *pl_describe_label(pl_wanted_label label, pl_arena *arena)
{
    return pl_format(arena, "%s%s%s", pl_excerpt(arena, label.key), label.value.data ? "=" : "",
                     pl_excerpt(arena, label.value));
}

static void read_audience(reading *r, const pl_node *node)
{
    pl_expect_section *section = r->section;
    if (node->kind != PL_JSON_STRING)
        pl_require_keys(node, (const char *const[]){"type", "labels", NULL},
                        "{\"type\": \"wall\"}");
    const pl_node *type = node->kind == PL_JSON_STRING ? node : pl_node_member(node, "type");
    const pl_node *labels = pl_node_member(node, "labels");
    pl_buffer words = {.arena = r->arena};
    if (type) {
        section->type = read_type(type);
        pl_append_format(&words, "the sample type %s", quote(type));
    }
    if (labels && labels->kind != PL_JSON_OBJECT)
        pl_refuse_node(labels, "must be an object such as {\"service_name\": \"shop\"}");
    PL_EACH_CHILD (member, labels) {
        pl_wanted_label label = {member->key, read_label_value(member)};
        count_one(r, member);
        PL_PUSH(r->arena, section->labels) = label;
        pl_append_format(&words, "%sthe label %s", words.size > 0 ? " and " : "",
                         pl_describe_label(label, r->arena));
    }
    if (words.size == 0)
        pl_refuse_node(node, "needs \"type\" or \"labels\"");
    section->audience = pl_buffer_text(&words);
}

static void add_section(reading *r, pl_expectations *all, const pl_node *node)
{
    if (all->sections.count == PL_MOST_SECTIONS)
        pl_refuse_node(node, "is past the limit of %d sections", PL_MOST_SECTIONS - 1);
    r->section = &PL_PUSH(r->arena, all->sections);
    const pl_node *audience = pl_node_member(node, "for");
    *r->section =
        (pl_expect_section){.place = pl_path_of(audience ? audience : node), .audience = ""};
    if (audience)
        read_audience(r, audience);
    for (pl_expectation_kind kind = 0; kind < PL_COUNT_OF(kinds); kind++) {
        const pl_node *list = pl_node_member(node, kinds[kind].key);
        if (list && list->kind != PL_JSON_ARRAY) {
            add_expectation(r, kind, list);
            continue;
        }
        PL_EACH_CHILD (item, list)
            add_expectation(r, kind, item);
    }
}

/* It comes first: a newer file may differ in anything else. */
static void check_version(const pl_node *node)
{
    pl_json_integer version;
    if (node && (!pl_json_read_integer(node->text, &version) || version.is_negative ||
                 version.magnitude != VERSION))
        pl_refuse_node(node, "is %s, and this proflint reads only version %d", quote(node),
                       VERSION);
}

void pl_read_expectations(pl_expectations *all, pl_str text, const char **error)
{
    reading r = {.arena = &all->arena, .matcher = pl_new_matcher(&all->arena)};
    pl_str decoded = pl_decode_utf16(text, r.arena);
    pl_node_file file = {r.arena, decoded.data ? decoded : text, error};
    const pl_node *root = pl_parse_nodes(&file);
    check_version(pl_node_member(root, "version"));
    pl_require_keys(root, (const char *const[]){"version", SECTION_KEYS, "profiles", NULL}, "");

    const pl_node *profiles = pl_node_member(root, "profiles");
    if (profiles && profiles->kind != PL_JSON_ARRAY)
        pl_refuse_node(profiles, "must be a list such as [{\"for\": \"wall\", \"stacks\": [...]}]");
    if (profiles && pl_node_member(root, "for"))
        pl_refuse_node(profiles, "cannot stand beside \"for\"; give each of its items their own");
    add_section(&r, all, root);
    PL_EACH_CHILD (item, profiles) {
        pl_require_keys(item, (const char *const[]){SECTION_KEYS, NULL},
                        "{\"for\": \"wall\", \"stacks\": [...]}");
        add_section(&r, all, item);
        if (pl_is_idle(r.section))
            pl_refuse_node(item, "expects nothing");
    }
    if (pl_is_idle(r.section))
        pl_refuse_node(root,
                       "expects nothing; give it types, totals, stacks, labels or symbolized");
}
