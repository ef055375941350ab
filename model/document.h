/* A document: one input, decoded, with all that its reading brought to light. */
#ifndef PL_MODEL_DOCUMENT_H
#define PL_MODEL_DOCUMENT_H

#include "model/import.h"
#include "model/table.h"

typedef enum pl_file_format {
    PL_FORMAT_UNKNOWN,
    PL_FORMAT_PPROF,
    PL_FORMAT_OTLP,
    PL_FORMAT_PARCA,
    PL_FORMAT_PERFETTO,
    PL_FORMAT_LEGACY,
    PL_FORMAT_FOLDED,
} pl_file_format;

/* What only a reader can see. A reader mends and hides nothing: it notes these, and rules turn them
 * into findings. */
typedef enum pl_damage_kind {
    PL_DAMAGE_OVER_LIMIT,
    PL_DAMAGE_STREAM_CUT,     /* compressed data, or an envelope, ends early */
    PL_DAMAGE_TRAILER_CUT,    /* all compressed data is there, but not the checksum after it */
    PL_DAMAGE_BAD_LENGTH,     /* it passes its checksum, but not the length after that */
    PL_DAMAGE_RESERVED_FLAG,  /* in gzip's header, which only Go overlooks */
    PL_DAMAGE_LONG_HEADER,    /* a name or comment there, which only Go refuses */
    PL_DAMAGE_STREAM_CORRUPT, /* it does not decode, or fails its checksum */
    PL_DAMAGE_TRAILING_BYTES, /* something follows it */
    PL_DAMAGE_PADDING,        /* white space or zeros follow the payload */
    PL_DAMAGE_TEXT_UNDONE,    /* the bytes were handled as text; the payload is from before that */
    PL_DAMAGE_TEXT_DESTROYED, /* the same, with no way back */
    PL_DAMAGE_JOINED_ALIKE,   /* the input is several profiles, which can be merged */
    PL_DAMAGE_JOINED_UNLIKE,
    PL_DAMAGE_EMPTY,
    PL_DAMAGE_FOREIGN,     /* no format that can be read */
    PL_DAMAGE_PAYLOAD_CUT, /* the payload ends inside a field */
    PL_DAMAGE_BAD_FRAMING, /* the outermost message cannot be followed to its end */
    PL_DAMAGE_BAD_FIELD,   /* a field, or the rest of an inner message, was skipped */
    PL_DAMAGE_BAD_NUMBER,  /* a field number that protobuf does not allow */
    PL_DAMAGE_RESTARTED,   /* a field that a profile has once came again */
    PL_DAMAGE_UNKNOWN_FIELD,
    PL_DAMAGE_NO_LAYOUT,        /* the fields fit none of the format's layouts */
    PL_DAMAGE_AMBIGUOUS_LAYOUT, /* they fit two that disagree */
    PL_DAMAGE_JSON_CUT,
    PL_DAMAGE_JSON_SYNTAX,
    PL_DAMAGE_JSON_VALUE,    /* a value of the wrong kind or out of range, which was skipped */
    PL_DAMAGE_JSON_SPELLING, /* understood, but not as OTLP/JSON has it */
    PL_DAMAGE_BAD_EDIT,      /* editable JSON that stands for no profile */
    PL_DAMAGE_KIND_COUNT,
} pl_damage_kind;

/* How often one kind occurs, and its first occurrence. */
typedef struct pl_damage {
    uint64_t count;
    size_t offset;           /* in the payload or, for JSON damage, the text; or PL_NO_OFFSET */
    const char *description; /* printable */
    const char *advice;      /* or NULL */
} pl_damage;

enum {
    PL_MOST_LAYERS = 32,
};

typedef struct pl_document {
    pl_file_format format;
    const struct pl_layout *layout; /* NULL if nothing was decoded */
    const char *layout_name;        /* NULL too if the format has but one, or it makes no odds */
    const char *newer_layout;       /* the format's newest, if this is not it */
    pl_import *import; /* NULL for pprof and OTLP; with it, the layout is the one to leave in */
    bool is_layout_guessed;
    const char *layers[PL_MOST_LAYERS]; /* the wrapping by name, outermost first */
    size_t layer_count;
    size_t other_parts; /* of its envelopes, which are no profiles */
    bool has_siblings;  /* the input has other records or profiles */
    bool has_length;    /* before it, as a record */
    bool has_lost_data; /* to the fixes of an earlier round */
    bool is_stranger;   /* it is cut short, and what is left could not be merged with those */
    pl_str text;        /* the JSON that `payload` was made from, if it was */
    pl_str payload;     /* protobuf, inside the wrapping */
    pl_str padding;     /* that follows it, and was not decoded */

    pl_damage damage[PL_DAMAGE_KIND_COUNT];
    pl_table_set damaged_tables; /* those with a row that was not read whole */
    bool is_spoilt;              /* a bad field is where no row can be given up for it */
    bool starts_over;    /* sample types, or both resources and strings, come in several runs */
    bool is_streamed;    /* it opens with its time or period, as Go's runtime writes */
    pl_table last_table; /* of the record that ends the payload, or PL_NO_TABLE */

    uint32_t unknown_numbers[PL_TABLE_COUNT]; /* a bit for each unknown field number below 32 */

    /* Where each profile has a dictionary of its own, the first dataset is the envelope alone. */
    pl_dataset *datasets;
    size_t dataset_count;
} pl_document;

/* Counts an occurrence. Returns the entry to describe if it is the first, and otherwise NULL. */
static inline pl_damage *pl_note_damage(pl_document *document, pl_damage_kind kind, size_t offset)
{
    pl_damage *damage = &document->damage[kind];
    if (damage->count++ > 0)
        return NULL;
    damage->offset = offset;
    return damage;
}

static inline bool pl_has_damage(const pl_document *document, pl_damage_kind kind)
{
    return document->damage[kind].count > 0;
}

/* A cell, a whole row (PL_NO_COLUMN) or no part of any table (PL_NO_TABLE). */
typedef struct pl_place {
    pl_table table;
    pl_column column;
    uint32_t row;
} pl_place;

static inline pl_place pl_at(pl_column column, uint32_t row)
{
    return (pl_place){pl_columns[column].table, column, row};
}

static inline pl_place pl_at_row(pl_table table, uint32_t row)
{
    return (pl_place){table, PL_NO_COLUMN, row};
}

#define PL_NOWHERE pl_at_row(PL_NO_TABLE, 0)

#endif
