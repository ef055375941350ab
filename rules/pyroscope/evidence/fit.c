#include "rules/pyroscope/evidence/fit.h"

#include "base/hash.h"
#include "repair/fold.h"
#include "rules/pyroscope/evidence/dense_size.h"
#include "rules/pyroscope/evidence/kinds.h"
#include "rules/pyroscope/evidence/size.h"

enum {
    /* The labels of a series count against the burst. Every upload has four, with these many bytes
     * at least. Folding leaves a part of the limit for more and, for OTLP, for what it misjudges.
     */
    LEAST_LABEL_BYTES = 47,
    PPROF_MARGIN = 512,
    OTLP_MARGIN = 64,
    /* What packing can add to a message whose two lists have one number each. */
    PACKING_BYTES = 3,
    /* For guessing what a sample takes. A location comes with its function and names. */
    SAMPLE_BYTES = 12,
    FRAME_BYTES = 2,
    LOCATION_BYTES = 64,
    /* The most by which numbering rows in another way can multiply a size. */
    RENUMBERING_FACTOR = 5,
    /* The most that a dense id, a value, and the tags and lengths of a sample can take. */
    MOST_ID_BYTES = 3,
    MOST_VALUE_BYTES = 10,
    MOST_FRAMING_BYTES = 33,
    /* In the set of hashes by which stacks are counted. A collision only makes the count low. */
    BITS_FOR_A_STACK = 32,
    TELLING_FRAMES = 9, /* at the leaf, which with the depth tell most stacks apart */
    RECENT_HEIRS = 1024,
};

typedef struct limits {
    uint64_t samples;
    uint64_t size;
} limits;

typedef struct plan {
    pl_push whole;
    uint64_t whole_size;
    pl_push push; /* without its all-zero samples */
    pl_measure measure;
    bool is_too_large;
    pl_folder *folder; /* NULL until it is needed */
    struct fitter *fitter;
} plan;

/* How a dataset of one push can be made to fit. */
typedef struct pl_kept_fit {
    const pl_dataset *data;
    uint64_t size;
    pl_measure measure;
} pl_kept_fit;

typedef struct fitter {
    pl_arena *arena;
    pl_equality equality;
    pl_scales *scales; /* NULL until they are needed */
    limits most;
    /* Of each location; NULL until they are needed. */
    uint32_t *uses;
    const uint64_t *hashes;
    pl_pushes pushes;
    PL_VECTOR(plan *) plans;
} fitter;

static limits limits_of(const pl_check *check)
{
    uint64_t burst = pl_pyroscope_limit(check, "burst-bytes");
    return (limits){pl_pyroscope_limit(check, "samples"),
                    PL_MIN(burst - PL_MIN(burst, LEAST_LABEL_BYTES),
                           pl_pyroscope_limit(check, "profile-bytes"))};
}

static fitter *new_fitter(pl_check *check)
{
    fitter *f = PL_NEW(check->scratch, fitter, 1);
    *f = (fitter){.arena = check->scratch,
                  .equality = {.data = check->data, .arena = check->scratch},
                  .most = limits_of(check),
                  .pushes = pl_pyroscope_pushes(check->data, check->scratch)};
    return f;
}

static pl_scales *scales_of(fitter *f)
{
    if (!f->scales)
        f->scales = pl_new_scales(&f->equality);
    return f->scales;
}

/* ---- Planning ---- */

static uint64_t most_bytes(const plan *p)
{
    const fitter *f = p->fitter;
    uint64_t margin = pl_pyroscope_converts(f->equality.data) ? OTLP_MARGIN : PPROF_MARGIN;
    return f->most.size - (p->measure == PL_FOLDING ? f->most.size / margin : 0);
}

static bool fits(void *context, const pl_fate *fates)
{
    const plan *p = context;
    fitter *f = p->fitter;
    uint32_t count = 0;
    for (uint32_t i = 0; i < p->push.count; i++)
        count += fates[i].heir == i;
    if (count > f->most.samples || !p->is_too_large)
        return count <= f->most.samples;
    return pl_pyroscope_size(scales_of(f), p->push, fates, p->measure != PL_TIDYING) <=
           most_bytes(p);
}

/* The samples that have a location share its bytes. */
static const uint32_t *guess_sizes(fitter *f, pl_push push)
{
    const pl_dataset *data = f->equality.data;
    if (!f->uses) {
        f->uses = PL_NEW(f->arena, uint32_t, data->locations.count);
        PL_EACH_ROW (frame, data->frames)
            f->uses[pl_row_of(data->frames.location[frame])]++;
    }
    uint32_t *sizes = pl_alloc(f->arena, push.count, sizeof *sizes);
    for (uint32_t i = 0; i < push.count; i++) {
        uint64_t size = SAMPLE_BYTES;
        PL_EACH_ITEM (frame, pl_sample_frames(data, push.samples[i]))
            size += FRAME_BYTES + LOCATION_BYTES / f->uses[pl_row_of(data->frames.location[frame])];
        sizes[i] = (uint32_t)PL_MIN(size, UINT32_MAX);
    }
    return sizes;
}

static pl_folder *new_folder(fitter *f, plan *p)
{
    const uint32_t *kinds = pl_number_kinds(&f->equality, p->push, p->measure != PL_TIDYING);
    return pl_new_folder(
        &(pl_fold_request){&f->equality, p->push.profile, p->push.count, p->push.samples, kinds,
                           p->is_too_large ? guess_sizes(f, p->push) : NULL, fits, p});
}

/* For each location, a hash that equal ones share. */
static const uint64_t *hash_locations(const pl_dataset *data, pl_arena *arena)
{
    uint64_t *hashes = pl_alloc(arena, data->locations.count, sizeof *hashes);
    PL_EACH_ROW (row, data->locations) {
        hashes[row] = data->locations.address[row];
        PL_EACH_ITEM (line, data->locations.lines[row])
            hashes[row] = pl_hash_number(hashes[row], (uint64_t)data->lines.line[line]);
    }
    return hashes;
}

/* Whether more stacks than there may be samples differ in their depth, or in the addresses and line
 * numbers of their `most_frames` innermost frames. */
static bool has_too_many_stacks(fitter *f, pl_push push, uint32_t most_frames)
{
    const pl_dataset *data = f->equality.data;
    if (push.count <= f->most.samples)
        return false;
    if (!f->hashes)
        f->hashes = hash_locations(data, f->arena);
    size_t mask = 63;
    while (mask < BITS_FOR_A_STACK * f->most.samples)
        mask = 2 * mask + 1;
    uint64_t *seen = PL_NEW(f->arena, uint64_t, mask / 64 + 1);
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < push.count && distinct <= f->most.samples; i++) {
        pl_span frames = pl_sample_frames(data, push.samples[i]);
        uint64_t hash = frames.count;
        frames.count = PL_MIN(frames.count, most_frames);
        PL_EACH_ITEM (frame, frames)
            hash = 33 * hash + f->hashes[pl_row_of(data->frames.location[frame])];
        size_t bit = (size_t)pl_hash_number(0, hash) & mask;
        distinct += !(seen[bit / 64] >> bit % 64 & 1);
        seen[bit / 64] |= UINT64_C(1) << bit % 64;
    }
    return distinct > f->most.samples;
}

static bool surely_needs_folding(fitter *f, pl_push push)
{
    return has_too_many_stacks(f, push, TELLING_FRAMES) || has_too_many_stacks(f, push, UINT32_MAX);
}

/* Where references are rows, dropping some makes none longer. So a pprof loses at least a byte for
 * each frame, and only the heirs can grow. */
static bool fits_without_frames(const plan *p, const pl_fate *fates)
{
    const pl_dataset *data = p->fitter->equality.data;
    if (pl_pyroscope_converts(data) || !pl_refers_by_rows(data))
        return false;
    uint64_t types = data->profiles.sample_types[p->push.profile].count;
    uint64_t size = p->whole_size;
    for (uint32_t i = 0; i < p->push.count; i++) {
        size -= fates[i].depth;
        if (fates[i].heir == i)
            size += MOST_FRAMING_BYTES + MOST_VALUE_BYTES * types +
                    MOST_ID_BYTES * (uint64_t)fates[i].depth;
    }
    return size <= most_bytes(p);
}

/* Folding leaves at most one sample for each kind and root, with a part of its stack. This tells
 * whether there is ample room for those even with all of their stacks. */
static bool surely_fits_folded(fitter *f, const plan *p)
{
    const pl_dataset *data = f->equality.data;
    const uint32_t *kinds = pl_number_kinds(&f->equality, p->push, p->measure != PL_TIDYING);
    pl_fate *fates = pl_alloc(f->arena, p->push.count, sizeof *fates);
    pl_map heirs = pl_map_new(f->arena, 0);
    pl_sum weight = {0};
    /* Roots are few, so most look-ups end here. An heir is 1 more than its position. */
    struct {
        uint64_t key;
        uint32_t heir;
    } recent[RECENT_HEIRS] = {{0}};
    for (uint32_t i = 0; i < p->push.count; i++) {
        pl_span frames = pl_sample_frames(data, p->push.samples[i]);
        pl_ref root = frames.count > 0 ? data->frames.location[frames.start + frames.count - 1] : 0;
        uint64_t key = (uint64_t)kinds[i] << 33 | (uint64_t)(frames.count > 0) << 32 | root;
        size_t slot = (root + kinds[i]) % RECENT_HEIRS;
        if (recent[slot].key != key || !recent[slot].heir) {
            recent[slot].key = key;
            recent[slot].heir = pl_map_add(&heirs, key, i + 1);
        }
        fates[i] = (pl_fate){recent[slot].heir - 1, frames.count};
        pl_entries entries = pl_entries_of(data, p->push.samples[i], 1);
        for (uint32_t k = 0; k < entries.count; k++)
            pl_sum_add_magnitude(&weight, pl_entry(&entries, k));
    }
    return heirs.count <= f->most.samples && pl_sum_fits_int64(weight) &&
           (!p->is_too_large || fits_without_frames(p, fates) ||
            pl_pyroscope_rough_size(scales_of(f), p->push, fates) <=
                most_bytes(p) / RENUMBERING_FACTOR);
}

/* A folder sorts all stacks, so the usual answer is first sought without one. */
static void choose_measure(fitter *f, plan *p)
{
    p->measure = PL_FOLDING;
    if (surely_needs_folding(f, p->push) && surely_fits_folded(f, p))
        return;
    for (p->measure = PL_TIDYING; p->measure < PL_FOLDING; p->measure++) {
        p->folder = new_folder(f, p);
        if (pl_fold_nothing(p->folder))
            return;
    }
    if (!pl_fold_everything(p->folder))
        p->measure = PL_NOTHING_HELPS;
}

static void add_plan(fitter *f, pl_push push, uint64_t size, bool is_too_large)
{
    plan *p = PL_NEW(f->arena, plan, 1);
    *p = (plan){.whole = push,
                .whole_size = size,
                .push = pl_without_idle_samples(f->equality.data, push, f->arena),
                .is_too_large = is_too_large,
                .fitter = f};
    choose_measure(f, p);
    PL_PUSH(f->arena, f->plans) = p;
}

/* One hit stands for all plans, at the one that takes most. Returns that if it needs a message. */
static const plan *flag_plans(pl_check *check, fitter *f, pl_column column)
{
    const plan *worst = NULL;
    for (size_t i = 0; i < f->plans.count; i++)
        if (!worst || f->plans.items[i]->measure > worst->measure)
            worst = f->plans.items[i];
    if (!worst)
        return NULL;
    pl_place place = {PL_PROFILES, column, worst->whole.profile};
    bool is_shown = pl_flag_hint(check, worst->measure, place, (uintptr_t)f);
    pl_count_as(check, f->plans.count);
    return is_shown ? worst : NULL;
}

static const char *subject_of(const pl_dataset *data, pl_push push)
{
    return push.count < data->profiles.samples[push.profile].count ? "one service of the profile"
                                                                   : "the profile";
}

/* pyroscope/body-limit refuses the others. */
static bool is_measurable(const pl_check *check)
{
    return !pl_pyroscope_converts(check->data) ||
           pl_count_sampled_frames(check->data) <= pl_pyroscope_limit(check, "body-bytes");
}

/* A push that is over both limits has the same plan under both rules. Enough of it is kept for a
 * finding, but not for a fix. */
static void hand_on_fit(pl_check *check, const fitter *f)
{
    if (check->is_repairing || f->pushes.count != 1 || f->plans.count != 1 ||
        !f->plans.items[0]->is_too_large)
        return;
    pl_kept_fit *fit = PL_NEW(check->arena, pl_kept_fit, 1);
    *fit = (pl_kept_fit){check->data, f->plans.items[0]->whole_size, f->plans.items[0]->measure};
    check->kept_fit = fit;
}

static bool take_over_fit(const pl_check *check, fitter *f)
{
    const pl_kept_fit *fit = check->kept_fit;
    if (!fit || fit->data != check->data)
        return false;
    plan *p = PL_NEW(f->arena, plan, 1);
    *p = (plan){.whole = f->pushes.items[0], .whole_size = fit->size, .measure = fit->measure};
    PL_PUSH(f->arena, f->plans) = p;
    return true;
}

void pl_check_pyroscope_samples(pl_check *check, const pl_dataset *data)
{
    if (data->samples.count <= limits_of(check).samples || !is_measurable(check))
        return;
    fitter *f = new_fitter(check);
    for (size_t i = 0; i < f->pushes.count; i++) {
        pl_push push = f->pushes.items[i];
        if (push.count <= f->most.samples)
            continue;
        uint64_t size = pl_pyroscope_size(scales_of(f), push, NULL, false);
        add_plan(f, push, size, size > f->most.size);
    }
    hand_on_fit(check, f);
    const plan *p = flag_plans(check, f, PL_PROFILE_SAMPLES);
    if (p)
        pl_say(check, "%s has %" PRIu32 " samples, and pyroscope.samples is %" PRIu64 "%s",
               subject_of(data, p->whole), p->whole.count, f->most.samples,
               p->is_too_large ? "; it also has too many bytes" : "");
}

void pl_check_pyroscope_size(pl_check *check, const pl_dataset *data)
{
    /* In a repair this is the size before the round's fixes, but the last round has none. */
    uint64_t written = pl_pyroscope_converts(data) ? 0 : check->document->payload.size;
    uint64_t most_packed = written + PACKING_BYTES * ((uint64_t)data->samples.count + 1);
    if ((written > 0 && most_packed <= limits_of(check).size) || !is_measurable(check))
        return;

    fitter *f = new_fitter(check);
    uint64_t most_written = pl_pyroscope_limit(check, "profile-bytes");
    bool is_planned = take_over_fit(check, f);
    for (size_t i = 0; !is_planned && i < f->pushes.count; i++) {
        uint64_t size = pl_pyroscope_size(scales_of(f), f->pushes.items[i], NULL, false);
        if (written > most_written || size > f->most.size)
            add_plan(f, f->pushes.items[i], size, true);
    }
    const plan *p = flag_plans(check, f, PL_NO_COLUMN);
    if (!p)
        return;

    uint64_t size = p->whole_size;
    uint64_t burst = pl_pyroscope_limit(check, "burst-bytes");
    if (size + LEAST_LABEL_BYTES > burst)
        pl_say(check,
               "%s takes %s%" PRIu64 " bytes in Pyroscope, with the labels of its series, and "
               "pyroscope.burst-bytes is %" PRIu64,
               subject_of(data, p->whole), written > 0 ? "" : "about ", size + LEAST_LABEL_BYTES,
               burst);
    else
        pl_say(check,
               "%s takes %" PRIu64 " bytes uncompressed, and pyroscope.profile-bytes is %" PRIu64,
               subject_of(data, p->whole), PL_MAX(size, written), most_written);
}

/* ---- Editing ---- */

/* The list may be another sample's too, so the shorter one is new. */
static void drop_unread_labels(pl_editor *edit, uint32_t sample)
{
    pl_dataset *data = edit->data;
    pl_span old = data->samples.labels[sample];
    uint32_t count = 0;
    PL_EACH_ITEM (label, old)
        count += !pl_is_unread_label(data, label);
    if (count == old.count)
        return;
    uint32_t to = pl_replace_list(edit, pl_at(PL_SAMPLE_LABELS, sample), count).start;
    PL_EACH_ITEM (label, old)
        if (!pl_is_unread_label(data, label))
            pl_move_rows(data, PL_LABELS, to++, label, 1);
}

/* A sample that takes no other keeps its labels, unless their bytes are needed. */
static void strip_labels(pl_editor *edit, const plan *p, const pl_fate *fates)
{
    bool needs_bytes = p->is_too_large && !pl_pyroscope_converts(edit->data);
    bool *takes_others = PL_NEW(edit->scratch, bool, p->push.count);
    for (uint32_t i = 0; i < p->push.count; i++)
        takes_others[fates[i].heir] |= fates[i].heir != i;
    for (uint32_t i = 0; i < p->push.count; i++)
        if (needs_bytes || takes_others[i])
            drop_unread_labels(edit, p->push.samples[i]);
}

static void enter_fates(pl_editor *edit, const plan *p, const pl_fate *fates, pl_fate *by_row)
{
    for (uint32_t i = 0; i < p->whole.count; i++)
        if (pl_is_idle_sample(edit->data, p->whole.samples[i]))
            pl_drop_sample(edit, p->whole.samples[i]);
    for (uint32_t i = 0; i < p->push.count; i++)
        by_row[p->push.samples[i]] = (pl_fate){p->push.samples[fates[i].heir], fates[i].depth};
    if (p->measure != PL_TIDYING)
        strip_labels(edit, p, fates);
}

void pl_fix_by_fitting(pl_editor *edit, pl_hit hit)
{
    fitter *f = pl_hinted_object(hit);
    for (size_t i = 0; i < f->plans.count; i++)
        if (!f->plans.items[i]->folder)
            f->plans.items[i]->folder = new_folder(f, f->plans.items[i]);

    const pl_dataset *data = edit->data;
    pl_fate *by_row = pl_alloc(edit->scratch, data->samples.count, sizeof *by_row);
    bool *is_stripped = PL_NEW(edit->scratch, bool, data->profiles.count);
    PL_EACH_ROW (sample, data->samples)
        by_row[sample] = (pl_fate){sample, pl_sample_frames(data, sample).count};
    for (size_t i = 0; i < f->plans.count; i++) {
        const plan *p = f->plans.items[i];
        enter_fates(edit, p,
                    p->measure == PL_FOLDING ? pl_fold_lightest(p->folder)
                                             : pl_fold_nothing(p->folder),
                    by_row);
        is_stripped[p->push.profile] |= p->measure != PL_TIDYING && pl_pyroscope_converts(data);
    }
    PL_EACH_ROW (profile, data->profiles)
        if (is_stripped[profile])
            pl_total_samples(edit, profile);
    pl_carry_out_fates(edit, by_row);
}
