/* What a document keeps of a legacy profile, beside its dataset. */
#ifndef PL_MODEL_LEGACY_H
#define PL_MODEL_LEGACY_H

#include "model/document.h"

typedef enum pl_legacy_kind {
    PL_LEGACY_NONE,
    PL_LEGACY_CPU,
    PL_LEGACY_HEAP,
    PL_LEGACY_JEMALLOC,
    PL_LEGACY_COUNTS,
    PL_LEGACY_THREADZ,
    PL_LEGACY_CONTENTION,
    PL_LEGACY_JAVA_HEAP,
    PL_LEGACY_JAVA_CONTENTION,
} pl_legacy_kind;

/* The kinds of its notes. */
enum {
    PL_LEGACY_BAD_HEADER,
    PL_LEGACY_BAD_ROW,     /* it was left out, and pprof refuses the file */
    PL_LEGACY_MISREAD_ROW, /* it was left out, and its usual reader goes on in silence */
    PL_LEGACY_STRAY_TEXT,  /* the row was read as far as it makes sense */
    PL_LEGACY_SECOND_HEADER,
    PL_LEGACY_ONE_LINE,
    PL_LEGACY_SHORT_TOTAL,
    PL_LEGACY_SHORT_ADDRESS,
    PL_LEGACY_NO_END_MARKER,
    PL_LEGACY_SIGNAL_FRAME,
    PL_LEGACY_PPROF_REFUSES, /* nothing is wrong with it but that */
    PL_LEGACY_PPROF_IGNORES,
};

enum {
    PL_LEGACY_MOST_VALUES = 4,
    PL_LEGACY_HEADER_WORDS = 5,
};

/* Where a row of the dataset was read. */
typedef struct pl_legacy_origin {
    size_t offset;
    size_t line; /* from 1; 0 in a binary profile */
} pl_legacy_origin;

/* A sample whose values could be read, and whose stack could not. */
typedef struct pl_legacy_stackless {
    uint32_t sample;
    const char *problem;
    pl_str line;
} pl_legacy_stackless;

/* The words of a binary profile. */
typedef struct pl_legacy_words {
    size_t size; /* 4 or 8; 0 in a text */
    bool is_big_endian;
} pl_legacy_words;

typedef struct pl_legacy {
    pl_legacy_kind kind;
    pl_legacy_words words;
    size_t records_end;     /* of a binary profile: where its whole records end */
    size_t text_start;      /* the payload's size if there is no text */
    bool is_cut_overlooked; /* pprof takes what is missing of the last record for zeros */
    PL_VECTOR(pl_legacy_origin) samples;
    PL_VECTOR(pl_legacy_origin) mappings; /* from row 1, without the one that holds the rest */
    PL_VECTOR(pl_legacy_stackless) stackless;
} pl_legacy;

/* NULL for another format. */
static inline const pl_legacy *pl_legacy_of(const pl_document *document)
{
    return document->format == PL_FORMAT_LEGACY && document->import ? document->import->state
                                                                    : NULL;
}

static inline bool pl_is_jemalloc(const pl_document *document)
{
    const pl_legacy *legacy = pl_legacy_of(document);
    return legacy && legacy->kind == PL_LEGACY_JEMALLOC;
}

/* The word at `index` of `bytes`, which must hold it. */
static inline uint64_t pl_legacy_word(pl_legacy_words words, pl_str bytes, size_t index)
{
    const uint8_t *word = bytes.data + index * words.size;
    uint64_t number = 0;
    for (size_t i = 0; i < words.size; i++)
        number = number << 8 | word[words.is_big_endian ? i : words.size - 1 - i];
    return number;
}

#endif
