/* Neither encoding has a magic number, and pprof uses the same field numbers and some of the same
 * keys. So only what no pprof and no OTLP has counts as evidence. */
#include "proto/parca/recognise.h"

#include "proto/foreign.h"
#include "proto/json/json.h"
#include "proto/json/text.h"
#include "proto/pprof/pprof.h"
#include "wrap/codec.h"

enum {
    LONG_HEAD = 4 << 10,
};

/* ---- Binary ---- */

/* A field, or as much of it as there is. */
typedef struct glimpse {
    const pl_parca_member *member;
    uint64_t number;
    pl_str content;
    bool is_whole;
    bool fits; /* the schema, or could be a later addition to it */
} glimpse;

static bool take_glimpse(pl_str *rest, pl_parca_kind kind, glimpse *g)
{
    if (rest->size == 0)
        return false;
    const uint8_t *at = rest->data;
    const uint8_t *end = at + rest->size;
    pl_wire_field wire;
    pl_wire_status status = pl_read_field(&at, end, &wire);
    const pl_parca_member *member = pl_parca_member_of(kind, wire.number);
    bool is_whole = status == PL_WIRE_OK;
    bool has_content = wire.type == PL_WIRE_BYTES && wire.value > 0;
    *g = (glimpse){
        .member = member,
        .number = wire.number,
        .content = has_content ? pl_str_between(wire.content, is_whole ? at : end) : (pl_str){0},
        .is_whole = is_whole,
        .fits = member->name ? wire.type == pl_parca_wire_type(member) && status <= PL_WIRE_CUT
                             : is_whole && wire.number >= PL_PARCA_NUMBERS,
    };
    *rest = is_whole ? pl_str_between(at, end) : (pl_str){0};
    return true;
}

typedef enum evidence {
    AGAINST,
    NONE,
    FOR
} evidence;

/* What the first known value in a message says. It recurses three deep at most: not into nodes. */
static evidence weigh_opening(pl_str bytes, pl_parca_kind kind)
{
    for (glimpse g; take_glimpse(&bytes, kind, &g);) {
        if (!g.fits)
            return AGAINST;
        if (!g.member->name || (g.member->kind && g.content.size == 0))
            continue;
        bool is_value = !g.member->kind || g.member->kind == PL_PARCA_NODE;
        evidence inner = is_value ? FOR : weigh_opening(g.content, g.member->kind);
        if (inner != NONE)
            return inner;
    }
    return NONE;
}

/* Without children it is just like a pprof's sample type. */
static evidence weigh_root(pl_str bytes)
{
    for (glimpse g; take_glimpse(&bytes, PL_PARCA_ROOT, &g);) {
        if (!g.fits)
            return AGAINST;
        if (g.member->kind && weigh_opening(g.content, PL_PARCA_NODE) == FOR)
            return FOR;
    }
    return NONE;
}

/* Inside a response, the only rival is a pprof's function, which has nothing but numbers. */
static bool is_graph(pl_str bytes, bool is_in_response)
{
    bool has_root = false;
    bool has_height = false;
    bool has_bytes = false;
    for (glimpse g; take_glimpse(&bytes, PL_PARCA_GRAPH, &g);) {
        if (!g.fits)
            return false;
        has_height |= g.number == PL_GRAPH_FIELD_HEIGHT && g.is_whole;
        has_bytes |= g.member->name && g.is_whole && pl_parca_wire_type(g.member) == PL_WIRE_BYTES;
        if (g.number != PL_GRAPH_FIELD_ROOT)
            continue;
        evidence root = has_root ? AGAINST : weigh_root(g.content);
        if (root != NONE)
            return root == FOR;
        has_root = true;
    }
    return is_in_response ? has_bytes : has_root && has_height;
}

static bool is_arrow(pl_str bytes)
{
    glimpse g;
    /* Field 1 holds an IPC stream, and is bytes in a graph too. */
    return take_glimpse(&bytes, PL_PARCA_GRAPH, &g) && g.number == 1 &&
           pl_str_starts_with(g.content, "\xff\xff\xff\xff");
}

static bool is_message(pl_str bytes)
{
    for (pl_wire_field wire; pl_take_field(&bytes, &wire);)
        if (wire.number == 0 || wire.number >= PL_PARCA_NUMBERS)
            return false;
    return bytes.size == 0;
}

static bool is_other_report(const glimpse *g)
{
    if (g->number == PL_RESPONSE_FIELD_PPROF)
        return pl_wrapper_of(g->content) ||
               (g->content.size > 0 && !pl_looks_like_text(g->content) && pl_is_pprof(g->content));
    /* A pprof has bytes under these numbers too, but not bytes within them. */
    bool is_shared =
        g->number == PL_RESPONSE_FIELD_ARROW || g->number == PL_RESPONSE_FIELD_ARROW_TABLE;
    if (is_shared && is_arrow(g->content))
        return true;
    return g->is_whole && g->content.size > 0 && is_message(g->content) &&
           (!is_shared || g->content.data[0] == (1 << 3 | PL_WIRE_BYTES));
}

static bool is_response(pl_str bytes)
{
    bool has_report = false;
    for (glimpse g; take_glimpse(&bytes, PL_PARCA_RESPONSE, &g);) {
        if (!g.fits)
            return has_report && g.number <= 1 && !g.is_whole; /* a newline at the end */
        if (g.number == PL_RESPONSE_FIELD_GRAPH)
            return is_graph(g.content, true);
        if (!g.member->name || g.member->scalar != PL_BYTES)
            continue;
        if (!is_other_report(&g))
            return false;
        has_report = true;
    }
    return has_report;
}

/* A response has no field below its reports. */
static pl_parca_kind guess_top(pl_str bytes)
{
    for (glimpse g; take_glimpse(&bytes, PL_PARCA_GRAPH, &g);)
        if (g.number > 0 && g.number < PL_RESPONSE_FIELD_GRAPH && g.content.size + g.is_whole > 0)
            return PL_PARCA_GRAPH;
    return PL_PARCA_RESPONSE;
}

static pl_parca_shape binary_shape(pl_str head)
{
    pl_parca_shape shape = {.top = PL_PARCA_RESPONSE};
    if (is_response(head))
        shape.is_certain = true;
    else if (is_arrow(head))
        shape.is_certain = shape.is_bare_arrow = true;
    else if (is_graph(head, false))
        shape = (pl_parca_shape){.is_certain = true, .top = PL_PARCA_GRAPH};
    shape.is_certain = shape.is_certain && !pl_looks_like_text(head);
    return shape;
}

/* ---- JSON. It may be cut or malformed, so its keys are only scanned. ---- */

typedef struct key {
    pl_str name;
    size_t depth; /* 1 in the outermost object */
    pl_str value; /* and all that follows it */
} key;

typedef struct scanner {
    pl_str text;
    size_t at;
    size_t depth;
} scanner;

static bool take_key(scanner *s, key *k)
{
    pl_str text = s->text;
    while (s->at < text.size && s->depth > 0) {
        uint8_t character = text.data[s->at++];
        s->depth += character == '{' || character == '[';
        s->depth -= character == '}' || character == ']';
        if (character != '"')
            continue;
        size_t start = s->at;
        while (s->at < text.size && text.data[s->at] != '"')
            s->at += text.data[s->at] == '\\' ? 2 : 1;
        size_t end = s->at++;
        size_t colon = pl_json_skip_space(text, s->at);
        if (colon >= text.size || text.data[colon] != ':')
            continue;
        size_t value = pl_json_skip_space(text, colon + 1);
        *k = (key){{text.data + start, end - start}, s->depth, pl_str_skip(text, value)};
        return true;
    }
    return false;
}

/* What the keys have shown so far: a bit for each member of the outermost object. */
typedef struct survey {
    unsigned of_response;
    unsigned of_graph;
    bool has_strangers;
    bool has_report; /* with a name that other files could have, such as "source" */
    pl_str outer_key;
    unsigned inside; /* the member of a graph that the scan is in */
} survey;

static bool has_only(unsigned members, unsigned number)
{
    return (members & ~(1U << number)) == 0;
}

/* Go's encoding/json and protobuf-ts put the report under a key for the oneof. */
static void note_holder(survey *seen, const key *k, pl_parca_shape *shape)
{
    if (k->depth == 1)
        seen->outer_key = k->name;
    bool is_held = k->depth == 2 && seen->inside == 0 && pl_str_starts_with(k->value, "{") &&
                   (pl_str_is(k->name, "flamegraph") || pl_str_is(k->name, "Flamegraph"));
    shape->holder = seen->outer_key;
    shape->held = is_held ? k->name : (pl_str){0};
}

/* Pyroscope's API has a "flamegraph" too, of names and levels. */
static bool is_pyroscope_graph(const key *k)
{
    scanner s = {k->value, 1, 1};
    key first;
    return pl_str_is(k->name, "flamegraph") && take_key(&s, &first) &&
           (pl_str_is(first.name, "names") || pl_str_is(first.name, "levels"));
}

static bool is_decisive(survey *seen, const key *k, pl_parca_shape *shape)
{
    static const char *const inner_keys[] = {"cumulative",
                                             "childrenList",
                                             "locationIndex",
                                             "location_index",
                                             "nameStringIndex",
                                             "name_string_index",
                                             "filenameStringIndex",
                                             "filename_string_index",
                                             "fileStringIndex",
                                             "file_string_index",
                                             "functionIndex",
                                             "function_index",
                                             NULL};
    if (k->depth <= 2)
        note_holder(seen, k, shape);
    if (k->depth > 1)
        return (seen->inside != 0 || shape->held.size > 0) && pl_str_is_one_of(k->name, inner_keys);

    unsigned number = pl_parca_number_of_key(PL_PARCA_RESPONSE, k->name);
    seen->inside = pl_parca_number_of_key(PL_PARCA_GRAPH, k->name);
    seen->of_response |= number ? 1U << number : 0;
    seen->of_graph |= seen->inside ? 1U << seen->inside : 0;
    seen->has_strangers |= !number && !seen->inside;
    if (seen->inside && !number)
        shape->top = PL_PARCA_GRAPH;
    shape->is_bare_arrow = pl_str_is(k->name, "record") && pl_str_starts_with(k->value, "\"/////");
    bool is_telling =
        number == PL_RESPONSE_FIELD_PPROF
            ? pl_str_starts_with(k->value, "\"") && !seen->has_strangers
            : pl_str_starts_with(k->value, "{") &&
                  (number == PL_RESPONSE_FIELD_GRAPH || number == PL_RESPONSE_FIELD_ARROW ||
                   number == PL_RESPONSE_FIELD_ARROW_TABLE);
    seen->has_report |= pl_parca_member_of(PL_PARCA_RESPONSE, number)->is_opaque &&
                        pl_str_starts_with(k->value, "{");
    if (is_telling)
        shape->top = PL_PARCA_RESPONSE;
    return is_telling || shape->is_bare_arrow;
}

/* Where no one key decides, all must be Parca's. */
static bool is_suggestive(const survey *seen, const scanner *s)
{
    if (seen->has_strangers)
        return false;
    /* The strings can fill any head. If it is OTLP after all, the whole text will show that. */
    if (seen->of_graph == 1U << PL_GRAPH_FIELD_STRINGS)
        return s->depth > 0 && s->text.size >= LONG_HEAD;
    unsigned headings =
        1U << PL_GRAPH_FIELD_ROOT | 1U << PL_GRAPH_FIELD_UNIT | 1U << PL_GRAPH_FIELD_HEIGHT;
    bool has_several = seen->of_graph & (seen->of_graph - 1);
    bool has_total = seen->of_response & 1U << PL_RESPONSE_FIELD_TOTAL;
    return (has_several && (seen->of_graph & headings)) ||
           (has_total && !has_only(seen->of_response, PL_RESPONSE_FIELD_TOTAL)) || seen->has_report;
}

static pl_parca_shape json_shape(pl_str head)
{
    static const char *const rivals[] = {"resourceProfiles", "resource_profiles", "dictionary",
                                         "sampleType",       "sample_type",       NULL};
    pl_parca_shape shape = {.is_json = true, .top = PL_PARCA_RESPONSE};
    scanner s = {head, pl_json_start(head) + 1, 1};
    survey seen = {0};
    for (key k; !shape.is_certain && take_key(&s, &k);) {
        if (k.depth == 1 && (pl_str_is_one_of(k.name, rivals) || is_pyroscope_graph(&k)))
            return shape;
        shape.is_certain = is_decisive(&seen, &k, &shape);
    }
    shape.is_certain = shape.is_certain || is_suggestive(&seen, &s);
    return shape;
}

pl_parca_shape pl_parca_shape_of(pl_str head)
{
    /* A root of 123 bytes starts with a newline and a brace too. */
    if (pl_starts_like_json(head) && (head.data[0] != '\n' || pl_looks_like_text(head)))
        return json_shape(head);
    return binary_shape(head);
}

pl_parca_shape pl_likeliest_parca_shape(pl_str payload)
{
    pl_parca_shape shape = pl_parca_shape_of(payload);
    if (!shape.is_certain && !shape.is_json)
        shape.top = guess_top(payload);
    return shape;
}
