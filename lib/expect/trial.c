#include "lib/expect/trial.h"

#include "base/utf8.h"
#include "report/view/amount.h"
#include "report/view/census.h"

enum {
    MOST_SHOWN = 3, /* of the heaviest stacks or frames */
};

const char *pl_name_type(const pl_call_type *type, pl_arena *arena)
{
    return pl_format(arena, "%s/%s", pl_excerpt(arena, type->name), pl_excerpt(arena, type->unit));
}

static const pl_call_type *type_of(const pl_trial *t)
{
    return &t->tree->types.items[t->type];
}

/* Returns whether the share is missed. `holders` are what has it, such as "named frames". */
static bool misses_share(pl_trial *t, pl_fraction found, const char *holders)
{
    pl_wanted_share wanted = t->wanted->share;
    if (pl_meets_share(found, wanted))
        return false;
    const char *type = pl_name_type(type_of(t), t->arena);
    const char *bounds = pl_describe_share(wanted, t->arena);
    if (pl_is_zero(found.whole)) {
        t->miss.message =
            pl_format(t->arena, "expected %s to hold %s of %s, but that type has no weight at all",
                      holders, bounds, type);
        t->miss.advice = "see that the profiled program runs long enough to be sampled";
    } else {
        t->miss.message = pl_format(t->arena, "expected %s to hold %s of %s, found %s", holders,
                                    bounds, type, pl_describe_fraction(found, wanted, t->arena));
    }
    return true;
}

/* The few heaviest nodes or frames, heaviest first. */
typedef struct podium {
    pl_weight places[MOST_SHOWN];
} podium;

static void compete(podium *best, pl_weight entry)
{
    for (size_t i = 0; i < MOST_SHOWN; i++) {
        if (pl_compare_magnitudes(entry.value, best->places[i].value) <= 0)
            continue;
        pl_weight displaced = best->places[i];
        best->places[i] = entry;
        entry = displaced;
    }
}

static void show_place(pl_trial *t, const char *label, pl_fraction weight, const char *text)
{
    pl_figure share = pl_share_figure(pl_absolute(weight.part), weight.whole);
    pl_show_with(&t->miss, label, pl_format(t->arena, "%7s  %s", share.text, text));
}

/* ---- Totals ---- */

static bool is_less(pl_sum a, pl_sum b)
{
    pl_sum_subtract_sum(&a, b);
    return pl_is_negative(a);
}

static const char *describe_bounds(const pl_wanted_total *wanted, pl_figure min, pl_figure max,
                                   pl_arena *arena)
{
    if (!wanted->has_min || !wanted->has_max)
        return pl_format(arena, "at %s %s", wanted->has_min ? "least" : "most",
                         wanted->has_min ? min.text : max.text);
    return pl_sum_equal(wanted->min, wanted->max)
               ? pl_format(arena, "%s", min.text)
               : pl_format(arena, "%s to %s", min.text, max.text);
}

/* Where a total is off by about a power of 1000, the unit is the likely cause. */
static const char *suspect_unit(const pl_wanted_total *wanted, pl_sum total, pl_arena *arena)
{
    static const char *const names[] = {"a thousand", "a million", "a billion"};
    double min = pl_approximate(wanted->min);
    double max = pl_approximate(wanted->max);
    double found = pl_approximate(total);
    double factor = 1;
    for (size_t i = 0; i < PL_COUNT_OF(names) && wanted->has_min && wanted->has_max; i++) {
        factor *= 1000;
        bool is_small = found * factor >= min && found * factor <= max;
        if (min > 0 && (is_small || (found >= min * factor && found <= max * factor)))
            return pl_format(arena,
                             "the total is %s times too %s: see that the values are in the "
                             "unit that their type names",
                             names[i], is_small ? "small" : "large");
    }
    return NULL;
}

void pl_try_total(pl_trial *t)
{
    const pl_wanted_total *wanted = &t->wanted->total;
    pl_sum total = type_of(t)->total;
    if (!(wanted->has_min && is_less(total, wanted->min)) &&
        !(wanted->has_max && is_less(wanted->max, total)))
        return;
    t->miss.message = pl_format(t->arena, "expected a total of %s for %s, found %s",
                                describe_bounds(wanted, pl_exact_figure(wanted->min),
                                                pl_exact_figure(wanted->max), t->arena),
                                pl_name_type(type_of(t), t->arena), pl_exact_figure(total).text);
    t->miss.advice = suspect_unit(wanted, total, t->arena);
    pl_scale scale = pl_scale_of(type_of(t)->unit);
    if (scale.steps)
        pl_show_with(&t->miss, "total",
                     pl_format(t->arena, "%s, against %s", pl_human_figure(total, scale).text,
                               describe_bounds(wanted, pl_human_figure(wanted->min, scale),
                                               pl_human_figure(wanted->max, scale), t->arena)));
}

/* ---- Stacks ---- */

/* With too much weight, it is the matching stacks that tell why. */
static void show_heaviest(pl_trial *t, const pl_stack_match *found, bool only_matches)
{
    podium best = {0};
    for (size_t i = 0; i < type_of(t)->weights.count; i++)
        if (!only_matches || found->is_match[type_of(t)->weights.items[i].node])
            compete(&best, type_of(t)->weights.items[i]);
    for (size_t i = 0; i < MOST_SHOWN && !pl_is_zero(best.places[i].value); i++)
        show_place(t, only_matches ? "match" : "stack",
                   (pl_fraction){best.places[i].value, found->weight.whole},
                   pl_describe_stack(t->tree, best.places[i].node, t->arena));
}

static const char *explain_unmatched(const pl_trial *t, pl_str pattern)
{
    const char *quoted = pl_excerpt(t->arena, pattern);
    for (size_t i = 1; i < t->tree->frames.count; i++)
        if (pl_str_equal(t->tree->frames.items[i].name, pattern))
            return pl_format(t->arena,
                             "a function is named %s, but as a regular expression that does not "
                             "match it: put \\\\Q before it",
                             quoted);
    return pl_format(t->arena,
                     "no function matches \"%s\"; `proflint show --view folded` gives their names",
                     quoted);
}

static const char *explain_shortfall(const pl_trial *t, const pl_stack_match *found)
{
    if (found->unmatched.size > 0)
        return explain_unmatched(t, found->unmatched);
    pl_wanted_stack reversed = pl_reverse_stack(t->wanted->stack, t->arena);
    pl_fraction weight = pl_match_stacks(t->tree, t->type, reversed, t->arena).weight;
    pl_wanted_share least = {.min = t->wanted->share.min, .has_min = t->wanted->share.has_min};
    /* Loose patterns match both ways, which tells nothing. */
    if (!pl_meets_share(weight, least) ||
        pl_approximate(weight.part) < 2 * pl_approximate(found->weight.part))
        return NULL;
    return pl_format(t->arena,
                     "the reversed pattern holds %s, so the stacks may be upside down: a pattern "
                     "runs from the root, but a pprof or OTLP sample lists its leaf first",
                     pl_describe_fraction(weight, least, t->arena));
}

void pl_try_stack(pl_trial *t)
{
    pl_stack_match found = pl_match_stacks(t->tree, t->type, t->wanted->stack, t->arena);
    if (found.too_costly.size > 0) {
        t->miss.message = pl_format(t->arena, "the pattern \"%s\" takes too long to match",
                                    pl_excerpt(t->arena, found.too_costly));
        t->miss.advice = "write it without repetitions that nest or overlap";
        return;
    }
    const char *holders =
        pl_format(t->arena, "stacks with %s", pl_describe_wanted_stack(t->wanted->stack, t->arena));
    if (!misses_share(t, found.weight, holders) || pl_is_zero(found.weight.whole))
        return;
    bool is_excess = pl_exceeds_share(found.weight, t->wanted->share);
    show_heaviest(t, &found, is_excess);
    t->miss.advice = is_excess ? NULL : explain_shortfall(t, &found);
}

/* ---- Labels ---- */

static const char *list_texts(const pl_numbering *texts, pl_arena *arena)
{
    pl_buffer list = {.arena = arena};
    for (size_t i = 0; i < PL_MIN(texts->keys.count, PL_MOST_LISTED); i++)
        pl_append_format(&list, "%s\"%s\"", i > 0 ? ", " : "",
                         pl_excerpt(arena, texts->keys.items[i]));
    pl_append_text(&list, texts->keys.count > PL_MOST_LISTED ? ", ..." : "");
    return texts->keys.count > 0 ? pl_buffer_text(&list) : "none";
}

static const char *suggest_key(const pl_trial *t)
{
    const pl_numbering *keys = &t->labels->keys;
    const char **words = PL_NEW(t->arena, const char *, keys->keys.count);
    for (size_t i = 0; i < keys->keys.count; i++)
        words[i] = pl_excerpt(t->arena, keys->keys.items[i]);
    const char *nearest =
        proflint_nearest_word(pl_excerpt(t->arena, t->wanted->label.key), words, keys->keys.count);
    return nearest ? pl_format(t->arena, "the nearest key is \"%s\"", nearest) : NULL;
}

void pl_try_label(pl_trial *t)
{
    const pl_label_tally *found = t->labels;
    const char *label = pl_describe_label(t->wanted->label, t->arena);
    if (t->wanted->share.has_min || t->wanted->share.has_max)
        misses_share(t, found->weight, pl_format(t->arena, "samples with the label %s", label));
    else if (!found->is_present)
        t->miss.message = pl_format(t->arena, "nothing has the label %s", label);
    if (!t->miss.message)
        return;
    pl_show_with(&t->miss, "labels", list_texts(&found->keys, t->arena));
    if (found->values.keys.count > 0)
        pl_show_with(&t->miss, "values", list_texts(&found->values, t->arena));
    else if (!t->miss.advice && !found->is_present)
        t->miss.advice = suggest_key(t);
}

/* ---- Symbols ---- */

/* Profilers that fail to symbolize often write an address or a placeholder for the name. */
static bool is_symbolized(const pl_call_frame *frame)
{
    static const char *const placeholders[] = {"?",         "??",        "???", "unknown",
                                               "<unknown>", "(unknown)", NULL};
    return frame->is_named && pl_is_function_name(frame->name, frame->binary) &&
           !pl_str_is_one_of(frame->name, placeholders) &&
           !(pl_str_starts_with(frame->name, "0x") && pl_str_is_hex(pl_str_skip(frame->name, 2)));
}

/* For each frame, the weight of the stacks that it is in, as often as it is there. The blank frame
 * has that of the empty stacks. */
static const pl_sum *weigh_frames(const pl_trial *t)
{
    const pl_call_tree *tree = t->tree;
    pl_sum *nodes = PL_NEW(t->arena, pl_sum, tree->nodes.count);
    pl_sum *frames = PL_NEW(t->arena, pl_sum, tree->frames.count);
    for (size_t i = 0; i < type_of(t)->weights.count; i++)
        nodes[type_of(t)->weights.items[i].node] = pl_absolute(type_of(t)->weights.items[i].value);
    frames[0] = nodes[PL_ROOT];
    for (size_t i = tree->nodes.count - 1; i > PL_ROOT; i--) {
        pl_sum_add_sum(&nodes[tree->nodes.items[i].parent], nodes[i]);
        pl_sum_add_sum(&frames[tree->nodes.items[i].frame], nodes[i]);
    }
    return frames;
}

void pl_try_symbolized(pl_trial *t)
{
    const pl_call_frame *frames = t->tree->frames.items;
    const pl_sum *weights = weigh_frames(t);
    pl_fraction found = {0};
    podium nameless = {0};
    for (uint32_t i = 0; i < t->tree->frames.count; i++) {
        pl_sum_add_sum(&found.whole, weights[i]);
        if (is_symbolized(&frames[i]))
            pl_sum_add_sum(&found.part, weights[i]);
        else
            compete(&nameless, (pl_weight){i, weights[i]});
    }
    if (!misses_share(t, found, "symbolized frames"))
        return;
    for (size_t i = 0; i < MOST_SHOWN && !pl_is_zero(nameless.places[i].value); i++) {
        pl_weight place = nameless.places[i];
        show_place(t, "nameless", (pl_fraction){place.value, found.whole},
                   place.node > 0 ? pl_excerpt(t->arena, frames[place.node].name) : "(no frames)");
    }
}
