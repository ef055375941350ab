#include "lib/expect/judge.h"

#include "base/utf8.h"
#include "lib/expect/trial.h"
#include "transform/convert.h"

/* The first type that `name` stands for; types.count if there is none. */
static size_t find_type(const pl_call_tree *tree, pl_str name, bool *is_ambiguous)
{
    const pl_call_type *types = tree->types.items;
    size_t first = tree->types.count;
    for (size_t i = 0; i < tree->types.count; i++) {
        if (!pl_is_chosen_type(name, types[i].name, types[i].unit))
            continue;
        first = PL_MIN(first, i);
        *is_ambiguous |= !pl_str_equal(types[i].unit, types[first].unit);
    }
    return first;
}

static const char *list_types(const pl_call_tree *tree, pl_arena *arena)
{
    pl_buffer list = {.arena = arena};
    for (size_t i = 0; i < PL_MIN(tree->types.count, PL_MOST_LISTED); i++)
        pl_append_format(&list, "%s%s", i > 0 ? ", " : "",
                         pl_name_type(&tree->types.items[i], arena));
    pl_append_text(&list, tree->types.count > PL_MOST_LISTED ? ", ..." : "");
    return tree->types.count > 0 ? pl_buffer_text(&list) : "none";
}

/* Sets the trial's type, or else says why there is none. */
static bool choose_type(pl_trial *t, const pl_tree_builder *calls)
{
    pl_str name = t->wanted->type;
    bool is_ambiguous = false;
    t->type = name.size > 0 ? find_type(t->tree, name, &is_ambiguous) : calls->type;
    is_ambiguous &= t->wanted->kind != PL_EXPECT_TYPE;
    if (t->type < t->tree->types.count && !is_ambiguous)
        return true;

    const char *quoted = pl_excerpt(t->arena, name);
    t->miss.message = name.size == 0 ? "the input has no sample type"
                      : is_ambiguous
                          ? pl_format(t->arena, "the sample type %s has several units", quoted)
                          : pl_format(t->arena, "the input has no sample type %s", quoted);
    t->miss.advice = is_ambiguous ? "name the one that is meant, as \"name/unit\""
                                  : "if this is expected only of some kinds of profile, say which "
                                    "with \"for\"";
    pl_show_with(&t->miss, "types", list_types(t->tree, t->arena));
    return false;
}

/* It has no bound in it, so a baseline outlasts a change of those. */
static const char *subject_of(const pl_expect_section *section, const pl_expectation *wanted,
                              pl_arena *arena)
{
    pl_buffer text = {.arena = arena};
    if (wanted->name)
        return wanted->name;
    if (wanted->kind == PL_EXPECT_STACK)
        pl_append_text(&text, pl_describe_wanted_stack(wanted->stack, arena));
    if (wanted->kind == PL_EXPECT_LABEL)
        pl_append_text(&text, pl_describe_label(wanted->label, arena));
    if (wanted->type.size > 0)
        pl_append_format(&text, "%s%s", text.size > 0 ? " in " : "",
                         pl_excerpt(arena, wanted->type));
    if (*section->audience)
        pl_append_format(&text, "%sfor %s", text.size > 0 ? ", " : "", section->audience);
    return pl_buffer_text(&text);
}

static void judge_one(pl_job *job, const pl_expect_section *section,
                      const pl_section_evidence *found, size_t index)
{
    static const struct {
        const char *rule;
        void (*try)(pl_trial *trial);
    } kinds[] = {
        [PL_EXPECT_TYPE] = {"expect/type", NULL},
        [PL_EXPECT_TOTAL] = {"expect/total", pl_try_total},
        [PL_EXPECT_STACK] = {"expect/stack", pl_try_stack},
        [PL_EXPECT_LABEL] = {"expect/label", pl_try_label},
        [PL_EXPECT_SYMBOLIZED] = {"expect/symbolized", pl_try_symbolized},
    };
    const pl_expectation *wanted = &section->list.items[index];
    pl_trial t = {
        .wanted = wanted,
        .tree = &found->calls->tree,
        .labels = &found->labels[index],
        .arena = &job->space->scratch,
        .miss.rule = kinds[wanted->kind].rule,
    };
    pl_show_with(&t.miss, "expected",
                 wanted->name ? pl_format(t.arena, "%s, at %s", wanted->name, wanted->place)
                              : pl_format(t.arena, "at %s", wanted->place));
    if (choose_type(&t, found->calls) && kinds[wanted->kind].try)
        kinds[wanted->kind].try(&t);
    if (t.miss.message) {
        t.miss.subject = subject_of(section, wanted, t.arena);
        pl_enter_miss(job, &t.miss);
    }
    pl_arena_clear(t.arena);
}

static bool applies(const pl_expect_section *section, const pl_section_evidence *found)
{
    const pl_call_tree *tree = &found->calls->tree;
    bool is_ambiguous = false;
    return !pl_is_idle(section) && (section->labels.count == 0 || found->has_profile) &&
           (section->type.size == 0 ||
            find_type(tree, section->type, &is_ambiguous) < tree->types.count);
}

void pl_judge_evidence(pl_job *job, const pl_evidence *evidence)
{
    if (evidence->unread_by)
        pl_enter_miss(job, &(pl_miss){
                               .rule = "expect/unreadable",
                               .message = pl_format(&job->space->result,
                                                    "the expectations cannot be checked, since the "
                                                    "input has %s",
                                                    evidence->unread_by),
                           });
    for (size_t i = 0; i < evidence->expectations->sections.count; i++) {
        const pl_expect_section *section = &evidence->expectations->sections.items[i];
        if (!applies(section, &evidence->sections[i]))
            continue;
        job->result->applied |= UINT64_C(1) << i;
        for (size_t k = 0; k < section->list.count && !evidence->unread_by; k++)
            judge_one(job, section, &evidence->sections[i], k);
    }
}

void pl_judge_applied(pl_job *job, uint64_t applied)
{
    const pl_expectations *all = job->plan.settings->expectations;
    for (size_t i = 0; all && i < all->sections.count; i++) {
        const pl_expect_section *section = &all->sections.items[i];
        if (pl_is_idle(section) || (applied >> i & 1))
            continue;
        pl_arena *arena = &job->space->scratch;
        pl_miss miss = {
            .rule = "expect/unapplied",
            .subject = section->audience,
            .message = *section->audience ? pl_format(arena, "no input has %s", section->audience)
                                          : "there was no input to check",
        };
        if (*section->place)
            pl_show_with(&miss, "expected", pl_format(arena, "at %s", section->place));
        pl_enter_miss(job, &miss);
    }
}
