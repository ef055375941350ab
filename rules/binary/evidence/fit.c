#include "rules/binary/evidence/fit.h"

#include "base/demangle.h"
#include "base/utf8.h"
#include "model/legacy.h"
#include "rules/binary/evidence/match.h"
#include "rules/binary/evidence/range.h"
#include "rules/binary/evidence/tally.h"

enum {
    MOST_READINGS = 8,
    MANY_CALLERS = 8,
    MANY_NAMES = 4,
};

#define KERNEL_SPACE (UINT64_C(1) << 63)

typedef struct survey {
    pl_check *check;
    const pl_dataset *data;
    const pl_location_role *roles;
    uint32_t *ends;      /* for each mapping, where its part of `locations` ends */
    uint32_t *locations; /* that have an address, by mapping */
    pl_map bounds;       /* the starts and limits of mappings that touch another */
    pl_culprits homeless;
    uint64_t lowest_homeless;
    uint64_t highest_homeless;
    bool has_true_callers; /* gperftools or an allocator has unwound the stacks */
} survey;

typedef struct hearing {
    survey *all;
    pl_binary_trial trial;
    pl_extent extent;
    bool is_placed;  /* the range says where the file was loaded */
    bool holds_any;  /* of its addresses */
    bool is_in_file; /* the offset is into the binary, and that has its offsets */
    pl_fit fit;
} hearing;

/* ---- The dataset ---- */

static void group_locations(survey *s)
{
    const pl_locations *locations = &s->data->locations;
    s->ends = PL_NEW(s->check->scratch, uint32_t, (size_t)s->data->mappings.count + 1);
    s->locations = PL_NEW(s->check->scratch, uint32_t, locations->count);
    PL_EACH_ENTRY (row, *locations)
        s->ends[pl_row_of(locations->mapping[row]) + 1] += locations->address[row] != 0;
    PL_EACH_ROW (mapping, s->data->mappings)
        s->ends[mapping + 1] += s->ends[mapping];
    PL_EACH_ENTRY (row, *locations)
        if (locations->address[row] != 0)
            s->locations[s->ends[pl_row_of(locations->mapping[row])]++] = row;
}

/* Nameless addresses with no mapping, or with the one that pprof makes up for them. */
static void find_homeless(survey *s)
{
    const pl_dataset *data = s->data;
    s->lowest_homeless = UINT64_MAX;
    PL_EACH_ENTRY (row, data->locations) {
        uint32_t mapping = pl_row_of(data->locations.mapping[row]);
        uint64_t address = data->locations.address[row];
        bool is_made_up = data->mappings.limit[mapping] == UINT64_MAX &&
                          pl_is_blank(data, data->mappings.filename[mapping]);
        if ((mapping != PL_UNSET && !is_made_up) || address == 0 || address >= KERNEL_SPACE ||
            data->locations.lines[row].count > 0)
            continue;
        if (s->homeless.count++ == 0)
            s->homeless.first = row;
        s->lowest_homeless = PL_MIN(s->lowest_homeless, address);
        s->highest_homeless = PL_MAX(s->highest_homeless, address);
    }
}

static void survey_dataset(survey *s)
{
    const pl_dataset *data = s->data;
    s->roles = pl_find_roles(s->check->document, data, s->check->scratch);
    group_locations(s);
    find_homeless(s);
    s->has_true_callers = pl_legacy_of(s->check->document) != NULL;
    s->bounds = pl_map_new(s->check->scratch, 0);
    pl_map starts = pl_map_new(s->check->scratch, data->mappings.count);
    PL_EACH_ENTRY (row, data->mappings) {
        pl_str path = pl_str_head(pl_text(data, data->mappings.filename[row]), PL_PAGE);
        s->has_true_callers |= pl_str_starts_with(pl_file_name(path), "libprofiler.so");
        pl_map_add(&starts, data->mappings.start[row], row);
    }
    PL_EACH_ENTRY (row, data->mappings)
        if (pl_map_get(&starts, data->mappings.limit[row]))
            pl_map_add(&s->bounds, data->mappings.limit[row], row);
}

/* ---- Reading the addresses ---- */

typedef struct readings {
    uint64_t biases[MOST_READINGS];
    size_t count;
} readings;

static void add_reading(readings *list, uint64_t bias)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->biases[i] == bias)
            return;
    if (list->count < MOST_READINGS)
        list->biases[list->count++] = bias;
}

/* The ways in which a producer may have meant the addresses, the likeliest first. */
static readings list_readings(const hearing *h)
{
    const pl_image *image = &h->trial.binary->image;
    bool is_run_time = h->is_placed && h->holds_any;
    uint64_t to_offset = h->extent.offset - h->extent.start;
    uint64_t base = image->segments.items[0].address & ~(uint64_t)(PL_PAGE - 1);
    readings list = {0};
    if (!is_run_time || (image->is_fixed && !h->is_in_file))
        add_reading(&list, 0);
    for (size_t i = 0; i < image->segments.count; i++) {
        const pl_segment *segment = &image->segments.items[i];
        uint64_t gap = segment->address - segment->offset;
        if (!segment->is_code)
            continue;
        if (!is_run_time)
            add_reading(&list, h->is_in_file ? gap : base);
        if (h->holds_any && h->is_in_file && pl_maps_segment(h->extent, segment))
            add_reading(&list, to_offset + gap);
        /* Without offsets, take it that the mapping starts with the page that the code does. */
        for (uint64_t page = PL_PAGE; !h->is_in_file && page <= image->largest_page; page *= 4)
            add_reading(&list,
                        (segment->address & ~(page - 1)) - (is_run_time ? h->extent.start : 0));
    }
    if (list.count == 0 || (is_run_time && (!h->is_in_file || pl_spans_image(h->extent, image))))
        add_reading(&list, to_offset + base);
    return list;
}

static uint64_t faults_of(const pl_binary_tally *tally)
{
    return (uint64_t)tally->outside.count + tally->misnamed.count + tally->uncalled.count +
           tally->padding.count;
}

static pl_binary_tally best_tally(const hearing *h)
{
    readings list = list_readings(h);
    pl_binary_tally best = pl_take_tally(&h->trial, list.biases[0]);
    for (size_t i = 1; i < list.count; i++) {
        pl_binary_tally other = pl_take_tally(&h->trial, list.biases[i]);
        /* An address in data, or in no symbol, is no fault, so agreement comes first. */
        if (other.named_right != best.named_right ? other.named_right > best.named_right
                                                  : faults_of(&other) < faults_of(&best))
            best = other;
    }
    return best;
}

/* ---- Verdicts. Each function returns whether it has given one. ---- */

PL_PRINTF(5, 6)
static bool decide(hearing *h, pl_misfit misfit, pl_place place, uint32_t count, const char *format,
                   ...)
{
    va_list arguments;
    va_start(arguments, format);
    h->fit.message = pl_vformat(h->all->check->scratch, format, arguments);
    va_end(arguments);
    h->fit.misfit = misfit;
    h->fit.place = place;
    h->fit.count = count;
    return true;
}

static const char *excerpt(const hearing *h, pl_str text)
{
    return pl_excerpt(h->all->check->scratch, text);
}

static const char *path_of(const hearing *h)
{
    return excerpt(h, pl_str_of(h->trial.binary->path));
}

static pl_place at_address(pl_culprits culprits)
{
    return pl_at(PL_LOCATION_ADDRESS, culprits.first);
}

static uint64_t address_of(const hearing *h, pl_culprits culprits)
{
    return h->trial.data->locations.address[culprits.first];
}

static bool decide_id(hearing *h, pl_misfit misfit, pl_id_comparison ids)
{
    const pl_dataset *data = h->trial.data;
    pl_column column = pl_has(data, PL_MAPPING_BUILD_ID) ? PL_MAPPING_BUILD_ID : PL_MAPPING_LABELS;
    return decide(h, misfit, pl_at(column, h->trial.mapping), 1,
                  "the build id is \"%s\", but \"%s\" has %s%s", excerpt(h, ids.stated), path_of(h),
                  misfit == PL_HASH_DIFFERS ? "the hash " : "",
                  ids.actual.size > 0 ? excerpt(h, ids.actual) : "none of that kind");
}

static bool judge_range(hearing *h, const pl_binary_tally *tally)
{
    /* What holds no code of the profile need not be executable, unless only such are listed. */
    bool is_used = h->trial.count > 0 &&
                   (tally->outside.count > 0 || tally->named_right > 0 || tally->called > 0);
    for (uint32_t i = 0; i < h->trial.count; i++)
        is_used |= h->trial.roles[h->trial.locations[i]].is_leaf;
    if (!h->is_placed || !h->is_in_file || !(is_used || h->extent.is_exact))
        return false;
    bool is_mixed_up = false;
    const char *problem =
        pl_range_problem(h->extent, &h->trial.binary->image, &is_mixed_up, h->all->check->scratch);
    return problem && decide(h, is_mixed_up ? PL_ADDRESS_FOR_OFFSET : PL_BAD_RANGE,
                             pl_at_row(PL_MAPPINGS, h->trial.mapping), 1,
                             "as a mapping of \"%s\", %s", path_of(h), problem);
}

/* A program is on its own stacks, so if it has no address while others have no mapping... */
static bool judge_homeless(hearing *h)
{
    const survey *s = h->all;
    bool is_main = h->trial.binary->image.is_program && h->trial.mapping == 1;
    if (!is_main || !h->is_placed || h->trial.count > 0 || s->homeless.count < 2 ||
        (!s->has_true_callers && s->highest_homeless - s->lowest_homeless >= h->extent.size))
        return false;
    return decide(h, PL_RANGE_MISSES_ADDRESSES, pl_at_row(PL_MAPPINGS, h->trial.mapping), 1,
                  "the mapping of \"%s\" at 0x%" PRIx64 "-0x%" PRIx64
                  " holds no address, while %" PRIu32 " such as 0x%" PRIx64 " lie in no mapping",
                  path_of(h), h->extent.start, h->extent.start + h->extent.size, s->homeless.count,
                  address_of(h, s->homeless));
}

static bool is_named_better(const pl_binary_tally *other, const pl_binary_tally *tally)
{
    return other->named_right > tally->named_right &&
           other->named_right >= (uint64_t)3 * (other->misnamed.count + other->doubtful.count);
}

/* The names are wrong where they are, and right a segment's gap away. */
static bool judge_offsets(hearing *h, const pl_binary_tally *tally)
{
    const pl_image *image = &h->trial.binary->image;
    pl_culprits culprits = tally->misnamed.count > 0   ? tally->misnamed
                           : tally->doubtful.count > 0 ? tally->doubtful
                                                       : tally->outside;
    for (size_t i = 0; i < image->segments.count && culprits.count > 0 && image->has_offsets; i++) {
        const pl_segment *code = &image->segments.items[i];
        uint64_t gap = code->address - code->offset;
        if (!code->is_code || gap == 0)
            continue;
        uint64_t address = address_of(h, culprits) + tally->bias;
        pl_binary_tally lower = pl_take_tally(&h->trial, tally->bias - gap);
        if (is_named_better(&lower, tally))
            return decide(h, PL_NAMED_BY_OFFSET, at_address(culprits), lower.named_right,
                          "a file offset was used as a virtual address: the name for 0x%" PRIx64
                          " in \"%s\" was looked up at its offset, 0x%" PRIx64,
                          address, path_of(h), address - gap);
        pl_binary_tally higher = pl_take_tally(&h->trial, tally->bias + gap);
        if (is_named_better(&higher, tally))
            return decide(
                h, PL_PLACED_BY_OFFSET, at_address(culprits), higher.named_right,
                "a file offset was used as a virtual address: the frame is at 0x%" PRIx64
                " in \"%s\", which is the offset of the code that it names, at 0x%" PRIx64,
                address, path_of(h), address + gap);
    }
    return false;
}

/* The symbolizer has subtracted the mapping's start, and done no more. */
static bool judge_forgotten_offset(hearing *h, const pl_binary_tally *tally)
{
    if (tally->misnamed.count == 0 || !h->is_placed || !h->holds_any)
        return false;
    pl_binary_tally bare = pl_take_tally(&h->trial, 0 - h->extent.start);
    uint64_t address = address_of(h, tally->misnamed);
    return is_named_better(&bare, tally) &&
           decide(h, PL_NAMED_BY_OFFSET, at_address(tally->misnamed), bare.named_right,
                  "an offset was used as a virtual address: the name for 0x%" PRIx64
                  " in \"%s\" was looked up at 0x%" PRIx64 ", without the mapping's file offset",
                  address + tally->bias, path_of(h), address + bare.bias);
}

static bool judge_addresses(hearing *h, const pl_binary_tally *tally)
{
    pl_culprits outside = tally->outside;
    if (outside.count == 0)
        return false;
    bool is_far = tally->beyond == h->trial.count;
    if (is_far && !h->is_placed && !h->trial.binary->image.is_fixed &&
        address_of(h, outside) > UINT32_MAX)
        return decide(
            h, PL_NO_LOAD_ADDRESS, at_address(outside), outside.count,
            "0x%" PRIx64
            " is a run-time address, but its mapping does not say where \"%s\" was loaded",
            address_of(h, outside), path_of(h));
    if (is_far && h->is_placed && !h->holds_any)
        return decide(h, PL_RANGE_MISSES_ADDRESSES, pl_at_row(PL_MAPPINGS, h->trial.mapping), 1,
                      "the mapping of \"%s\" at 0x%" PRIx64 "-0x%" PRIx64
                      " holds none of its addresses, such as 0x%" PRIx64,
                      path_of(h), h->extent.start, h->extent.start + h->extent.size,
                      address_of(h, outside));
    return decide(h, PL_OUTSIDE_CODE, at_address(outside), outside.count,
                  "0x%" PRIx64 " is 0x%" PRIx64 " in \"%s\", which is in no executable segment",
                  address_of(h, outside), address_of(h, outside) + tally->bias, path_of(h));
}

static bool judge_names(hearing *h, const pl_binary_tally *tally)
{
    bool is_too_doubtful = tally->doubtful.count >= MANY_NAMES &&
                           tally->doubtful.count > (uint64_t)3 * tally->named_right;
    pl_culprits wrong =
        tally->misnamed.count == 0 && is_too_doubtful ? tally->doubtful : tally->misnamed;
    uint64_t address = address_of(h, wrong) + tally->bias;
    const pl_elf_symbol *symbol =
        wrong.count > 0 ? pl_symbol_holding(&h->trial.binary->symbols, address) : NULL;
    if (!symbol)
        return false;
    const pl_functions *functions = &h->trial.data->functions;
    pl_ref function = pl_outer_function(h->trial.data, wrong.first);
    pl_ref name = pl_is_blank(h->trial.data, functions->name[function])
                      ? functions->system_name[function]
                      : functions->name[function];
    pl_str actual =
        pl_demangle(pl_str_of(symbol->name), PL_WITHOUT_PARAMETERS, h->all->check->scratch);
    return decide(h, PL_WRONG_NAMES, at_address(wrong), wrong.count,
                  "the frame is named \"%s\", but 0x%" PRIx64 " in \"%s\" is in \"%s\"; %" PRIu32
                  " of %" PRIu32 " names agree",
                  pl_quote(h->all->check, name), address, path_of(h), excerpt(h, actual),
                  tally->named_right,
                  tally->named_right + tally->misnamed.count + tally->doubtful.count);
}

/* A few stray frames are the unwinder's, and prove nothing. */
static bool judge_instructions(hearing *h, const pl_binary_tally *tally)
{
    if (tally->named_right > 0)
        return false;
    uint64_t misses = tally->uncalled.count;
    bool is_telling = h->all->has_true_callers
                          ? misses >= 3 || (misses > 0 && 4 * misses >= tally->sure_callers)
                          : misses >= MANY_CALLERS && 2 * misses > tally->sure_callers;
    if (is_telling && !tally->has_signal_frame && 10 * tally->uncalled_weight >= tally->heaviest)
        return decide(h, PL_FOLLOWS_NO_CALL, at_address(tally->uncalled), tally->uncalled.count,
                      "%" PRIu64 " of %" PRIu32 " callers' addresses, such as 0x%" PRIx64
                      " in \"%s\", %s no call instruction",
                      misses, tally->sure_callers, address_of(h, tally->uncalled) + tally->bias,
                      path_of(h), misses == 1 ? "follows" : "follow");
    return tally->padding.count >= 2 && (uint64_t)50 * tally->padding.count >= h->trial.count &&
           decide(h, PL_BETWEEN_FUNCTIONS, at_address(tally->padding), tally->padding.count,
                  "%" PRIu32 " sampled addresses, such as 0x%" PRIx64
                  " in \"%s\", lie in no function",
                  tally->padding.count, address_of(h, tally->padding) + tally->bias, path_of(h));
}

static bool judge_normalising(hearing *h, const pl_binary_tally *tally)
{
    if (!h->is_placed || h->holds_any || h->trial.count == 0 || tally->bias == 0)
        return false;
    pl_culprits all = {h->trial.count, h->trial.locations[0]};
    /* An agent that sends offsets on purpose leaves the names to its backend. */
    return decide(h, tally->named_right > 0 ? PL_PLACED_BY_OFFSET : PL_OFFSETS_FOR_ADDRESSES,
                  at_address(all), all.count,
                  "a file offset was used as a virtual address: 0x%" PRIx64
                  " is the offset of 0x%" PRIx64 " in \"%s\"",
                  address_of(h, all), address_of(h, all) + tally->bias, path_of(h));
}

static hearing open_hearing(survey *s, uint32_t mapping, const pl_binary *binary)
{
    const pl_dataset *data = s->data;
    uint64_t start = data->mappings.start[mapping];
    uint64_t limit = data->mappings.limit[mapping];
    bool is_legacy = pl_legacy_of(s->check->document) != NULL;
    pl_str path = pl_str_head(pl_text(data, data->mappings.filename[mapping]), PL_PAGE);
    hearing h = {
        .all = s,
        .trial = {data, s->roles, binary, mapping, s->locations + s->ends[mapping - 1],
                  s->ends[mapping] - s->ends[mapping - 1], is_legacy, s->check->scratch},
        .extent = {start, limit - start, data->mappings.offset[mapping],
                   s->has_true_callers && limit % PL_PAGE == 0 && !pl_map_get(&s->bounds, start) &&
                       !pl_map_get(&s->bounds, limit)},
        .is_placed = start != 0 && start < limit && limit != UINT64_MAX &&
                     (start != data->mappings.offset[mapping] ||
                      (binary->image.is_fixed && pl_segment_at(&binary->image, start))),
        .is_in_file = binary->image.has_offsets && !pl_str_ends_with(path, ".apk") &&
                      !pl_str_contains(path, ".apk!"),
        .fit.binary = binary,
    };
    for (uint32_t i = 0; i < h.trial.count; i++)
        h.holds_any |= pl_holds(data, mapping, data->locations.address[h.trial.locations[i]]);
    return h;
}

/* The kernel moves itself and its modules in ways that a mapping does not tell. */
static bool can_be_placed(const hearing *h)
{
    const pl_image *image = &h->trial.binary->image;
    return image->segments.count > 0 && h->extent.start < KERNEL_SPACE &&
           image->segments.items[0].address < KERNEL_SPACE;
}

static pl_fit judge(survey *s, uint32_t mapping, const pl_binary_match *match,
                    const pl_binary *binary)
{
    hearing h = open_hearing(s, mapping, binary);
    pl_id_comparison ids = pl_compare_ids(s->check->settings->binaries, s->data, mapping, binary);
    h.fit.lacks_id = ids.relation == PL_ID_ABSENT;
    if (ids.relation == PL_ID_OTHER || ids.relation == PL_ID_OTHER_HASH)
        decide_id(&h, ids.relation == PL_ID_OTHER ? PL_ID_DIFFERS : PL_HASH_DIFFERS, ids);
    if (ids.relation == PL_ID_OTHER || !can_be_placed(&h))
        return h.fit;

    pl_binary_tally tally = best_tally(&h);
    if (judge_range(&h, &tally) || judge_homeless(&h) || judge_offsets(&h, &tally) ||
        judge_forgotten_offset(&h, &tally) || judge_addresses(&h, &tally) ||
        judge_names(&h, &tally) || judge_instructions(&h, &tally) || judge_normalising(&h, &tally))
        return h.fit;
    bool is_flawless = tally.doubtful.count == 0 && tally.padding.count == 0 &&
                       (tally.uncalled.count == 0 || tally.named_right > 0);
    uint32_t wanted = match->is_same_path ? 1 : 2;
    /* One caller is _start, which is alike in every build. */
    h.fit.is_certain =
        match->count == 1 && is_flawless && (tally.named_right >= wanted || tally.called > wanted);
    return h.fit;
}

pl_fit *pl_fit_binaries(pl_check *check, const pl_dataset *data)
{
    if (!check->settings->binaries)
        return NULL;
    const pl_binary_match *matches =
        pl_match_binaries(check->settings->binaries, data, check->scratch);
    pl_fit *fits = PL_NEW(check->scratch, pl_fit, data->mappings.count);
    survey s = {.check = check, .data = data};
    PL_EACH_ENTRY (row, data->mappings) {
        /* Of several builds, one that fits will do. */
        for (size_t i = 0; i < matches[row].count && (i == 0 || fits[row].misfit != PL_FITS); i++) {
            if (!s.roles)
                survey_dataset(&s);
            pl_fit fit = judge(&s, row, &matches[row], matches[row].binaries[i]);
            if (i == 0 || fit.misfit < PL_ID_DIFFERS)
                fits[row] = fit;
        }
    }
    return fits;
}

void pl_flag_misfits(pl_check *check, const pl_dataset *data, const pl_misfit *misfits,
                     size_t count)
{
    const pl_fit *fits = pl_fit_binaries(check, data);
    for (uint32_t row = 1; fits && row < data->mappings.count; row++) {
        for (unsigned kind = 0; kind < count; kind++) {
            if (fits[row].misfit != misfits[kind])
                continue;
            if (pl_flag(check, kind, fits[row].place))
                pl_say(check, "%s", fits[row].message);
            pl_count_as(check, fits[row].count);
        }
    }
}
