#include "rules/oversize.h"

#include "repair/fold.h"
#include "rules/pyroscope_view.h"

enum {
    SHAPES = 4,
    LONER = 0,  /* the shape of a sample that joins no other */
    STEPS = 64, /* in which the share of samples to keep is found */
};

/* The samples of one type. Weights of different types cannot be compared, so each keeps the same
 * share of its samples. */
typedef struct group {
    uint32_t profile;
    PL_VECTOR(uint32_t) samples;
    PL_VECTOR(uint32_t) kinds;
    uint64_t most_kept;
    pl_folder *folder;
} group;

typedef struct plan {
    pl_equality equality;
    PL_VECTOR(group) groups;
    pl_fate *fates;  /* for each sample, as last tried */
    uint64_t budget; /* for what weigh() counts */
    pl_marks used;
} plan;

/* ---- Weighing ---- */

/* Marks a row, and returns whether it is new. */
static bool take(plan *p, pl_table table, pl_ref ref)
{
    bool *is_used = &p->used.rows[table][pl_row_of(ref)];
    bool is_new = !*is_used;
    *is_used = true;
    return is_new;
}

static uint64_t weigh_number(uint64_t number)
{
    uint8_t bytes[PL_LONGEST_VARINT];
    return (uint64_t)(pl_write_varint(bytes, number) - bytes);
}

static uint64_t weigh_field(uint64_t number)
{
    return number == 0 ? 0 : 1 + weigh_number(number);
}

static uint64_t weigh_name(plan *p, pl_ref string)
{
    const pl_dataset *data = p->equality.data;
    bool can_go = take(p, PL_STRINGS, string) && pl_can_shed_rows(data, PL_STRINGS);
    return weigh_field(string) + (can_go ? 2 + pl_text(data, string).size : 0);
}

static uint64_t weigh_function(plan *p, pl_ref function)
{
    const pl_functions *all = &p->equality.data->functions;
    uint32_t row = pl_row_of(function);
    if (!take(p, PL_FUNCTIONS, row))
        return 0;
    return 2 + weigh_name(p, all->name[row]) + weigh_name(p, all->system_name[row]) +
           weigh_name(p, all->filename[row]) + weigh_field((uint64_t)all->start_line[row]);
}

static uint64_t weigh_location(plan *p, pl_ref location)
{
    const pl_dataset *data = p->equality.data;
    uint32_t row = pl_row_of(location);
    if (!take(p, PL_LOCATIONS, row))
        return 0;
    uint64_t bytes =
        2 + weigh_field(data->locations.mapping[row]) + weigh_field(data->locations.address[row]);
    PL_EACH_ITEM (line, data->locations.lines[row])
        bytes += 2 + weigh_field(data->lines.function[line]) +
                 weigh_field((uint64_t)data->lines.line[line]) +
                 weigh_function(p, data->lines.function[line]);
    return bytes;
}

/* A stack that is cut becomes a new one. */
static uint64_t weigh_stack(plan *p, pl_ref stack, uint32_t depth)
{
    const pl_dataset *data = p->equality.data;
    pl_span frames = data->stacks.frames[pl_row_of(stack)];
    if (depth == frames.count && !take(p, PL_STACKS, stack))
        return 0;
    uint64_t bytes = 4;
    PL_EACH_ITEM (frame, ((pl_span){frames.start + frames.count - depth, depth}))
        bytes += weigh_number(data->frames.location[frame]) +
                 weigh_location(p, data->frames.location[frame]);
    return bytes;
}

/* Timestamps and the values that go with them are appended to an heir, so they count for nothing.
 */
static uint64_t weigh_sample(const pl_dataset *data, uint32_t sample)
{
    pl_span labels = data->samples.labels[sample];
    return 5 + weigh_field(data->samples.stack[sample]) + (labels.count ? 2 + labels.count : 0);
}

static void forget_marks(plan *p)
{
    static const pl_table tables[] = {PL_STACKS, PL_LOCATIONS, PL_FUNCTIONS, PL_STRINGS};
    for (const pl_table *table = tables; table < tables + PL_COUNT_OF(tables); table++) {
        uint32_t count = pl_row_count(p->equality.data, *table);
        if (!p->used.rows[*table])
            p->used.rows[*table] = pl_alloc(p->equality.arena, count, sizeof(bool));
        memset(p->used.rows[*table], false, count);
        p->used.rows[*table][0] = true;
    }
}

/* The bytes that folding can change, as they would be after `p->fates`. It is an estimate that
 * rather makes too little of a saving, and the next round of the repair measures the result. */
static uint64_t weigh(plan *p)
{
    const pl_dataset *data = p->equality.data;
    uint64_t bytes = 0;
    forget_marks(p);
    PL_EACH_ROW (sample, data->samples)
        if (p->fates[sample].heir == sample)
            bytes += weigh_sample(data, sample) +
                     weigh_stack(p, data->samples.stack[sample], p->fates[sample].depth);
    return bytes;
}

/* The same as the file is now, with its unused entries. */
static uint64_t weigh_all(plan *p)
{
    const pl_dataset *data = p->equality.data;
    uint64_t bytes = 0;
    forget_marks(p);
    PL_EACH_ROW (sample, data->samples)
        bytes += weigh_sample(data, sample);
    PL_EACH_ENTRY (stack, data->stacks)
        bytes += weigh_stack(p, stack, data->stacks.frames[stack].count);
    PL_EACH_ENTRY (location, data->locations)
        bytes += weigh_location(p, location);
    PL_EACH_ENTRY (function, data->functions)
        bytes += weigh_function(p, function);

    const bool *is_used = pl_used_rows(data, p->equality.arena).rows[PL_STRINGS];
    PL_EACH_ENTRY (string, data->strings)
        bytes += is_used[string] ? 0 : weigh_name(p, string) - weigh_field(string);
    return bytes;
}

/* ---- Planning ---- */

static unsigned shape_of(const pl_dataset *data, uint32_t sample, bool needs_one_value)
{
    uint32_t values = data->samples.values[sample].count;
    bool is_timed = data->samples.timestamps[sample].count > 0;
    if (!pl_has_its_values(data, sample, 1) || (is_timed ? values && needs_one_value : values > 1))
        return LONER;
    return (values > 0) + 2U * is_timed;
}

/* For each sample, the first that differs from it only in its stack and its values. */
static const uint32_t *find_kin(const pl_dataset *data, pl_arena *arena)
{
    pl_dataset stackless = *data;
    stackless.samples.stack = PL_NEW(arena, pl_ref, data->samples.count);
    return pl_first_equal(&(pl_equality){.data = &stackless, .arena = arena}, PL_SAMPLES);
}

static bool keeps_few_enough(void *context, const pl_fate *fates)
{
    const group *g = context;
    uint64_t kept = 0;
    for (uint32_t i = 0; i < g->samples.count; i++)
        kept += fates[i].heir == i;
    return kept <= g->most_kept;
}

static void form_groups(pl_check *check, plan *p)
{
    const pl_dataset *data = check->data;
    pl_arena *arena = check->scratch;
    const uint32_t *kin = find_kin(data, arena);
    pl_map numbers = pl_map_new(arena, 0);
    PL_EACH_ROW (profile, data->profiles) {
        pl_span types = data->profiles.sample_types[profile];
        if (data->profiles.samples[profile].count == 0)
            continue;
        uint64_t type = (uint64_t)data->sample_types.name[types.start] << 32 |
                        data->sample_types.unit[types.start];
        uint32_t number = pl_map_add(&numbers, type, (uint32_t)p->groups.count + 1);
        if (number > p->groups.count)
            PL_PUSH(arena, p->groups) = (group){.profile = profile};
        assert(p->groups.items);
        group *g = &p->groups.items[number - 1];
        bool needs_one_value = pl_pyroscope_needs_one_value(check, profile);
        PL_EACH_ITEM (sample, data->profiles.samples[profile]) {
            unsigned shape = shape_of(data, sample, needs_one_value);
            PL_PUSH(arena, g->samples) = sample;
            PL_PUSH(arena, g->kinds) = (shape == LONER ? sample : kin[sample]) * SHAPES + shape;
        }
    }
    for (group *g = p->groups.items; g && g < p->groups.items + p->groups.count; g++)
        g->folder = pl_new_folder(&(pl_fold_request){.equality = &p->equality,
                                                     .profile = g->profile,
                                                     .count = (uint32_t)g->samples.count,
                                                     .samples = g->samples.items,
                                                     .kinds = g->kinds.items,
                                                     .fits = keeps_few_enough,
                                                     .context = g});
}

/* A group that cannot get down to its share is folded as far as it goes. */
static const pl_fate *fold_group(group *g, unsigned share)
{
    const pl_fate *fates = NULL;
    g->most_kept = g->samples.count * share / STEPS;
    if (share > 0)
        fates = share == STEPS ? pl_fold_nothing(g->folder) : pl_fold_lightest(g->folder);
    g->most_kept = UINT64_MAX;
    return fates ? fates : pl_fold_everything(g->folder);
}

/* Sets the fates by which each group keeps `share` of STEPS samples, and returns whether they fit.
 */
static bool try_share(plan *p, unsigned share)
{
    for (size_t k = 0; k < p->groups.count; k++) {
        group *g = &p->groups.items[k];
        const pl_fate *fates = fold_group(g, share);
        for (size_t i = 0; i < g->samples.count; i++)
            p->fates[g->samples.items[i]] =
                (pl_fate){g->samples.items[fates[i].heir], fates[i].depth};
    }
    return weigh(p) <= p->budget;
}

static bool is_in_doubt(const pl_check *check)
{
    for (pl_table table = 0; table < PL_TABLE_COUNT; table++)
        if (pl_is_doubted(check, table))
            return true;
    return false;
}

/* `excess` is in bytes of protobuf. */
static unsigned make_plan(pl_check *check, plan *p, uint64_t excess)
{
    const pl_dataset *data = check->data;
    *p = (plan){.equality = {.data = data, .arena = check->scratch},
                .fates = PL_NEW(check->scratch, pl_fate, data->samples.count)};
    uint64_t now = is_in_doubt(check) ? 0 : weigh_all(p);
    if (now < excess)
        return PL_BEYOND_FOLDING;
    p->budget = now - excess;
    form_groups(check, p);
    if (try_share(p, STEPS))
        return PL_FITS_TIDIED;
    return try_share(p, 0) ? PL_FITS_FOLDED : PL_BEYOND_FOLDING;
}

void pl_check_size(pl_check *check, uint64_t limit)
{
    const pl_document *document = check->document;
    const pl_table_state *state = check->data->state;
    size_t size = document->text.data ? document->text.size : document->payload.size;
    /* Once a fix has moved rows the size is out of date, and there will be another round. */
    if (size <= limit ||
        (check->is_repairing && (state[PL_SAMPLES].origin || state[PL_STRINGS].origin)))
        return;

    plan *p = PL_NEW(check->scratch, plan, 1);
    double share = (double)(size - limit) / (double)size;
    unsigned kind = make_plan(check, p, (uint64_t)(share * (double)document->payload.size) + 1);
    if (pl_flag_hint(check, kind, PL_NOWHERE, (uintptr_t)p))
        pl_say(check, "the request has %zu bytes, and the limit is %" PRIu64, size, limit);
}

void pl_fix_by_tidying(pl_editor *edit, pl_hit hit)
{
    pl_carry_out_fates(edit, ((const plan *)pl_hinted_object(hit))->fates);
}

void pl_fix_by_shrinking(pl_editor *edit, pl_hit hit)
{
    plan *p = pl_hinted_object(hit);
    unsigned fitting = 0;
    for (unsigned too_much = STEPS; too_much - fitting > 1;) {
        unsigned middle = (fitting + too_much) / 2;
        if (try_share(p, middle))
            fitting = middle;
        else
            too_much = middle;
    }
    try_share(p, fitting);
    pl_carry_out_fates(edit, p->fates);
}
