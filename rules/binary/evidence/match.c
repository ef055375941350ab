#include "rules/binary/evidence/match.h"

#include "model/attribute.h"

enum {
    MOST_IDS = 8,
    SHA1_DIGITS = 40,
    HASH_DIGITS = 32,
    HASH_IN_BASE64 = 22,
    LONGEST_PATH = 4096,
};

typedef struct stated_id {
    pl_str kind; /* the end of its attribute's key; empty where the format has one field for all */
    pl_str text;
} stated_id;

typedef struct id_list {
    stated_id items[MOST_IDS];
    size_t count;
} id_list;

static void add_id(id_list *ids, pl_str kind, pl_str text)
{
    text = pl_str_head(text, PL_LONGEST_BUILD_ID);
    if (!pl_is_void_id(text) && ids->count < MOST_IDS)
        ids->items[ids->count++] = (stated_id){kind, text};
}

static id_list ids_of(const pl_dataset *data, uint32_t mapping)
{
    id_list ids = {0};
    add_id(&ids, pl_str_of(data->mappings.build_id_kind[mapping] == 1 ? "other" : ""),
           pl_text(data, data->mappings.build_id[mapping]));
    PL_EACH_ITEM (label, data->mappings.labels[mapping]) {
        uint32_t attribute = pl_row_of(data->labels.attribute[label]);
        pl_str key = pl_attribute_key(data, attribute);
        if (!pl_str_starts_with(key, PL_KEY_BUILD_ID))
            continue;
        pl_any value = pl_resolve_any(data, pl_attribute_value(data, attribute));
        if (value.kind == PL_ANY_STRING)
            add_id(&ids, pl_str_skip(key, strlen(PL_KEY_BUILD_ID)), value.content);
    }
    return ids;
}

/* For an id that is not the binary's. Translators file every kind under "gnu", so the shape counts.
 */
static pl_id_comparison contrast(stated_id id, const pl_binary *binary)
{
    bool is_open = id.kind.size == 0 || pl_str_is(id.kind, "gnu");
    if (pl_str_is(id.kind, "go") ||
        (is_open && id.text.size > SHA1_DIGITS && pl_str_contains(id.text, "/")))
        return (pl_id_comparison){PL_ID_OTHER, id.text, binary->go_id};
    bool may_be_hash = binary->gnu_id.size == 0
                           ? id.text.size != SHA1_DIGITS
                           : id.text.size != binary->gnu_id.size &&
                                 (id.text.size == HASH_DIGITS || id.text.size == HASH_IN_BASE64);
    return is_open && !may_be_hash ? (pl_id_comparison){PL_ID_OTHER, id.text, binary->gnu_id}
                                   : (pl_id_comparison){PL_ID_OTHER_HASH, id.text, binary->hash};
}

pl_id_comparison pl_compare_ids(const pl_binaries *set, const pl_dataset *data, uint32_t mapping,
                                const pl_binary *binary)
{
    id_list ids = ids_of(data, mapping);
    pl_id_comparison worst = {0};
    bool is_known = false;
    for (size_t i = 0; i < ids.count; i++) {
        pl_id_comparison one = contrast(ids.items[i], binary);
        if (pl_binary_with_id(set, ids.items[i].text) == binary)
            is_known = true;
        else if (one.relation > worst.relation)
            worst = one;
    }
    return is_known && worst.relation != PL_ID_OTHER ? (pl_id_comparison){.relation = PL_ID_SAME}
                                                     : worst;
}

/* In whole names. */
static size_t shared_end(pl_str a, pl_str b)
{
    size_t shared = 0;
    for (size_t i = 1; i <= PL_MIN(a.size, b.size) && a.data[a.size - i] == b.data[b.size - i]; i++)
        if (a.data[a.size - i] == '/')
            shared = i;
    size_t name = pl_file_name(a).size + 1;
    return shared > name ? shared - name : 0;
}

static pl_binary_match match_by_name(const pl_binaries *set, pl_str path, pl_arena *arena)
{
    const pl_binary *found[PL_MOST_NAMESAKES];
    pl_binary_match match = {0};
    for (const pl_binary_key *key = pl_first_named(set, path); key; key = pl_next_named(set, key)) {
        if (!pl_str_equal(pl_file_name(key->text), pl_file_name(path)))
            continue;
        bool is_same_path = pl_str_starts_with(path, "/") && pl_str_equal(key->text, path);
        size_t likeness = is_same_path ? LONGEST_PATH : shared_end(key->text, path);
        if (likeness > match.likeness)
            match = (pl_binary_match){.likeness = likeness, .is_same_path = is_same_path};
        size_t at = 0;
        while (at < match.count && found[at] != key->binary)
            at++;
        if (likeness == match.likeness && at == match.count && at < PL_MOST_NAMESAKES)
            found[match.count++] = key->binary;
    }
    if (match.count > 0)
        match.binaries = pl_alloc_copy(arena, found, match.count, match.count, sizeof *found);
    return match;
}

static pl_binary_match match_one(const pl_binaries *set, const pl_dataset *data, uint32_t mapping,
                                 pl_arena *arena)
{
    id_list ids = ids_of(data, mapping);
    for (size_t i = 0; i < ids.count; i++) {
        const pl_binary *binary = pl_binary_with_id(set, ids.items[i].text);
        if (binary)
            return (pl_binary_match){pl_alloc_copy(arena, &binary, 1, 1, sizeof binary), 1,
                                     .is_by_id = true};
    }
    pl_str path = pl_text(data, data->mappings.filename[mapping]);
    return path.size < LONGEST_PATH ? match_by_name(set, path, arena) : (pl_binary_match){0};
}

/* A profile of several processes can have different files of one name. A binary is that of the
 * mappings with the best claim to it. */
const pl_binary_match *pl_match_binaries(const pl_binaries *set, const pl_dataset *data,
                                         pl_arena *arena)
{
    pl_binary_match *matches = PL_NEW(arena, pl_binary_match, data->mappings.count);
    uint32_t *best = PL_NEW(arena, uint32_t, set->all.count);
    PL_EACH_ENTRY (row, data->mappings) {
        pl_binary_match match = matches[row] = match_one(set, data, row, arena);
        for (size_t i = 0; i < match.count; i++) {
            uint32_t *rival = &best[match.binaries[i]->number];
            if (*rival == 0 || match.is_by_id ||
                (!matches[*rival].is_by_id && match.likeness > matches[*rival].likeness))
                *rival = row;
        }
    }
    PL_EACH_ENTRY (row, data->mappings) {
        pl_binary_match *match = &matches[row];
        if (match->count == 0 || match->is_by_id)
            continue;
        uint32_t rival = best[match->binaries[0]->number];
        bool is_same_file = pl_str_equal(pl_text(data, data->mappings.filename[row]),
                                         pl_text(data, data->mappings.filename[rival]));
        if (matches[rival].is_by_id ? !is_same_file || ids_of(data, row).count > 0
                                    : match->likeness < matches[rival].likeness)
            match->count = 0;
    }
    return matches;
}
