#include "support/faults.h"

#include "support/generate.h"
#include "support/rewire.h"

static bool go_together(const fault *a, const fault *b)
{
    return a != b && !(a->spoils & b->needs) && !(b->spoils & a->needs);
}

/* Chooses faults, and lists them in the catalogue's order. */
static void choose_faults(dice *d, bool is_lossy, faulty_profile *made)
{
    for (size_t count = roll_between(d, 1, MOST_FAULTS); made->fault_count < count;) {
        const fault *f = &fault_catalogue[roll_below(d, fault_catalogue_size)];
        bool fits = f->fix == PROFLINT_FIX_LOSSY ? is_lossy : !is_lossy || made->fault_count > 0;
        for (size_t i = 0; i < made->fault_count; i++)
            fits &= go_together(f, made->faults[i]);
        if (!fits)
            continue;
        size_t at = made->fault_count++;
        for (; at > 0 && made->faults[at - 1] > f; at--)
            made->faults[at] = made->faults[at - 1];
        made->faults[at] = f;
    }
}

static bool plant_faults(dice *d, faulty_profile *made)
{
    bytes healthy = serialize(generate_profile(d));
    if (one_in(d, 2))
        healthy = add_unknown_fields(d, &pprof_shape, healthy);
    plot p = {d, parse(healthy), parse(healthy)};
    for (size_t i = 0; i < made->fault_count; i++)
        if (!made->faults[i]->plant(&p, made->faults[i]->table))
            return false;
    made->input = rewire(d, &pprof_shape, serialize(p.broken));
    made->expected = p.expected;
    return true;
}

faulty_profile generate_faulty_profile(dice *d, bool is_lossy)
{
    faulty_profile made = {0};
    choose_faults(d, is_lossy, &made);
    for (size_t i = 0; i < made.fault_count; i++)
        add_context(", %s", made.faults[i]->name);
    for (int attempts = 0; !plant_faults(d, &made); attempts++)
        EXPECT(attempts < 1000, "no profile has a place for these faults");
    return made;
}
