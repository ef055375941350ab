#include "validate/subjects.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* XXH64 is fixed by its specification, where base/hash.h is free to change. */
static uint64_t hash_texts(uint64_t seed, pl_subject subject)
{
    seed = XXH64(subject.rule, strlen(subject.rule), seed);
    seed = XXH64(subject.field, strlen(subject.field), seed);
    return XXH64(subject.name, strlen(subject.name), seed);
}

uint64_t pl_fingerprint(pl_subject subject)
{
    return hash_texts(subject.severity, subject);
}

/* The subject's entry; or else NULL, with the key that it would have. */
static pl_subject *find(const pl_subjects *set, pl_subject subject, uint64_t *key)
{
    uint32_t position;
    for (*key = hash_texts(set->positions.seed, subject);
         (position = pl_map_get(&set->positions, *key)); ++*key) {
        pl_subject *entry = &set->list.items[position - 1];
        if (strcmp(entry->rule, subject.rule) == 0 && strcmp(entry->field, subject.field) == 0 &&
            strcmp(entry->name, subject.name) == 0)
            return entry;
    }
    return NULL;
}

/* Entries come in runs of one rule and field, which can share their texts. */
static const char *keep_text(pl_arena *arena, const char *text, const char *previous)
{
    size_t size = strlen(text) + 1;
    return previous && strcmp(text, previous) == 0 ? previous
                                                   : pl_alloc_copy(arena, text, size, size, 1);
}

void pl_add_subject(pl_subjects *set, pl_subject subject)
{
    if (!set->positions.slots)
        set->positions = pl_map_new(set->arena, 0);
    uint64_t key;
    pl_subject *entry = find(set, subject, &key);
    if (entry) {
        entry->severity = PL_MAX(entry->severity, subject.severity);
        return;
    }
    pl_subject last = set->list.count > 0 ? set->list.items[set->list.count - 1] : (pl_subject){0};
    subject.rule = keep_text(set->arena, subject.rule, last.rule);
    subject.field = keep_text(set->arena, subject.field, last.field);
    subject.name = keep_text(set->arena, subject.name, last.name);
    /* A baseline outlives a failure, so the list grows only once the map has. */
    set->list.items = pl_vector_fit(set->arena, set->list.items, set->list.count,
                                    &set->list.capacity, sizeof subject);
    pl_map_add(&set->positions, key, (uint32_t)set->list.count + 1);
    set->list.items[set->list.count++] = subject;
}

void pl_add_subjects(pl_subjects *set, const pl_subjects *more)
{
    for (size_t i = 0; i < more->list.count; i++)
        pl_add_subject(set, more->list.items[i]);
}

bool pl_covers(const pl_subjects *set, pl_subject subject)
{
    uint64_t key;
    const pl_subject *entry = set->list.count > 0 ? find(set, subject, &key) : NULL;
    return entry && entry->severity >= subject.severity;
}
