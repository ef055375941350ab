#include "support/meaning.h"

#include <stdlib.h>

#include "support/random.h"

const char *wide_text(wide number)
{
    char *at = NEW(char, 48) + 47;
    wide rest = number;
    do {
        *--at = (char)('0' + abs((int)(rest % 10)));
        rest /= 10;
    } while (rest != 0);
    if (number < 0)
        *--at = '-';
    return at;
}

const phrase *phrase_of(const char *text)
{
    phrase *made = NEW(phrase, 1);
    made->text = text;
    for (const char *at = text; *at; at++)
        made->hash = scramble(made->hash + (uint8_t)*at);
    return made;
}

static int compare_traces(const void *left, const void *right)
{
    const trace *a = left;
    const trace *b = right;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

void sum_traces(meaning *m)
{
    for (trace *t = m->traces; t < m->traces + m->trace_count; t++) {
        t->hash = t->labels->hash;
        for (size_t i = 0; i < t->depth; i++)
            t->hash = scramble(t->hash + 1) ^ t->frames[i]->hash;
    }
    qsort(m->traces, m->trace_count, sizeof *m->traces, compare_traces);

    m->totals = NEW(wide, m->type_count);
    size_t kept = 0;
    for (size_t next = 0; next < m->trace_count;) {
        trace sum = m->traces[next];
        for (next++; next < m->trace_count && m->traces[next].hash == sum.hash; next++)
            for (size_t i = 0; i < m->type_count; i++)
                sum.values[i] += m->traces[next].values[i];

        bool has_weight = false;
        for (size_t i = 0; i < m->type_count; i++) {
            m->totals[i] += sum.values[i];
            has_weight |= sum.values[i] != 0;
        }
        if (has_weight)
            m->traces[kept++] = sum;
    }
    m->trace_count = kept;
}

const char *stack_text(const trace *t)
{
    builder out = {0};
    for (size_t i = 0; i < t->depth; i++) {
        put_text(&out, i > 0 ? ";" : "");
        put_text(&out, t->frames[i]->text);
    }
    return built_text(&out);
}

static const char *list_values(const wide *values, size_t count)
{
    builder out = {0};
    for (size_t i = 0; i < count; i++)
        put_text(&out, text_of("%s%s", i > 0 ? " " : "", wide_text(values[i])));
    return built_text(&out);
}

const char *totals_text(const meaning *m)
{
    return list_values(m->totals, m->type_count);
}

/* The shortest trace of `m` that `other` lacks or gives other values, as text; NULL if none. */
static const char *find_stray(const meaning *m, const meaning *other)
{
    const trace *stray = NULL;
    for (const trace *t = m->traces; t < m->traces + m->trace_count; t++) {
        const trace *twin =
            bsearch(t, other->traces, other->trace_count, sizeof *t, compare_traces);
        bool differs = !twin || memcmp(t->values, twin->values, m->type_count * sizeof(wide)) != 0;
        if (differs && (!stray || t->depth < stray->depth))
            stray = t;
    }
    return stray ? text_of("%s {%s} = %s", stack_text(stray), stray->labels->text,
                           list_values(stray->values, m->type_count))
                 : NULL;
}

void expect_same_traces(const meaning *expected, const meaning *seen)
{
    assert_string_equal(totals_text(expected), totals_text(seen));
    const char *missing = find_stray(expected, seen);
    const char *surplus = find_stray(seen, expected);
    EXPECT(!missing && !surplus, "the stacks differ\nexpected: %s\nseen:     %s",
           missing ? missing : "no more", surplus ? surplus : "no more");
}

void expect_same_meaning(const meaning *expected, const meaning *seen)
{
    assert_string_equal(expected->types, seen->types);
    assert_string_equal(expected->header, seen->header);
    expect_same_traces(expected, seen);
}
