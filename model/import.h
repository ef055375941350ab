/* What a document keeps of a format that no layout describes: Parca's flame graphs, Perfetto's
 * traces, and the legacy formats. An importer (proto/importer.h) builds its dataset. */
#ifndef PL_MODEL_IMPORT_H
#define PL_MODEL_IMPORT_H

#include "base/arena.h"

#define PL_NO_OFFSET SIZE_MAX

/* Where something is in the input. */
typedef struct pl_position {
    const char *path; /* such as "sample[3].label[0].key"; "" if there is none */
    size_t offset;
} pl_position;

/* One occurrence of a fault that only an importer can see. */
typedef struct pl_note {
    pl_position position;
    const char *description; /* printable */
    const char *advice;      /* or NULL */
} pl_note;

/* The notes of one kind. Each format numbers its own kinds. */
typedef struct pl_notes {
    uint64_t count;
    PL_VECTOR(pl_note) kept; /* the first of them */
} pl_notes;

enum {
    PL_MOST_NOTE_KINDS = 48,
    PL_MOST_KEPT_NOTES = 1000,
};

/* All of it lasts as long as its document, even once the tables and the payload are gone. */
typedef struct pl_import {
    const struct pl_importer *importer;
    pl_arena *arena;
    const char *form;             /* for people, such as "Parca flame graph, JSON" */
    void *state;                  /* the importer's own */
    struct pl_timeline *timeline; /* if the reader wants one, and the format has one */
    pl_notes notes[PL_MOST_NOTE_KINDS];
} pl_import;

/* Counts an occurrence. Returns the note to fill in, or NULL if enough of its kind are kept. */
static inline pl_note *pl_take_note(pl_import *import, unsigned kind)
{
    pl_notes *notes = &import->notes[kind];
    notes->count++;
    if (notes->kept.count == PL_MOST_KEPT_NOTES)
        return NULL;
    PL_PUSH(import->arena, notes->kept) = (pl_note){.position = {"", PL_NO_OFFSET}};
    return &notes->kept.items[notes->kept.count - 1];
}

#endif
