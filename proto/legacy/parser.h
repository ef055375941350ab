/* What the readers of the legacy formats share. Each fills in a parser, of which pl_build_legacy()
 * then makes the dataset. */
#ifndef PL_PROTO_LEGACY_PARSER_H
#define PL_PROTO_LEGACY_PARSER_H

#include <inttypes.h>

#include "base/map.h"
#include "base/utf8.h"
#include "proto/legacy/header.h"
#include "proto/legacy/scan.h"
#include "proto/reader.h"

typedef struct pl_legacy_sample {
    int64_t values[PL_LEGACY_MOST_VALUES];
    pl_span stack;  /* of `addresses`, leaf first */
    pl_span labels; /* of the dataset's */
} pl_legacy_sample;

typedef struct pl_legacy_mapping {
    uint64_t start;
    uint64_t limit;
    uint64_t offset;
    pl_str file;
    pl_str build_id;
    pl_legacy_origin origin;
} pl_legacy_mapping;

/* A name for an address. Those of one address follow each other, innermost first. */
typedef struct pl_legacy_symbol {
    uint64_t address;
    pl_ref name;
    pl_ref file;
    int64_t line;
} pl_legacy_symbol;

/* How far Go's comments on the latest row have come. */
typedef struct pl_go_block {
    bool has_row;
    bool has_frames;
    uint64_t first_address;
    uint64_t last_address;
    uint32_t open_symbol; /* from 1: the first of an address that may have more */
} pl_go_block;

typedef struct pl_legacy_parser {
    pl_document *document;
    pl_legacy *legacy;
    pl_dataset *data; /* its strings, labels and header are written as they are read */
    pl_arena *arena;  /* for all below */
    pl_map strings;

    pl_str rest;
    pl_str raw;  /* the line in hand, without its ending; its data is NULL past the last */
    pl_str line; /* the same, trimmed */
    pl_legacy_origin origin;
    bool has_newline;

    size_t first_value;   /* of a sample, that has a type */
    bool is_java;         /* addresses are mere ids */
    bool may_repeat_leaf; /* from both the signal's context and the unwinder */
    bool has_long_line;
    PL_VECTOR(pl_legacy_sample) samples;
    PL_VECTOR(uint64_t) addresses;
    PL_VECTOR(pl_legacy_mapping) mappings;
    PL_VECTOR(pl_legacy_symbol) symbols;
    pl_map named;    /* an address's first symbol, from 1 */
    pl_map unlisted; /* the name of an address that Go's comments leave out */
    pl_go_block go;
} pl_legacy_parser;

/* ---- Lines ---- */

/* Moves on to the next line; false if there is none. */
bool pl_next_line(pl_legacy_parser *p);

/* The same, past blank lines and comments, of which it reads Go's. */
bool pl_next_row(pl_legacy_parser *p);

/* Whether the line announces the memory map. */
bool pl_is_at_memory_map(const pl_legacy_parser *p);

/* If the line heads another profile, notes that and passes over all the rest. */
bool pl_stop_at_header(pl_legacy_parser *p);

/* ---- Faults ---- */

/* A note at the parser's origin. */
void pl_note_here(pl_legacy_parser *p, unsigned kind, const char *format, ...) PL_PRINTF(3, 4);

/* The same, which quotes the line after the `problem`. */
void pl_note_line(pl_legacy_parser *p, unsigned kind, const char *problem);

/* For a row whose values cannot be read. It may turn out to be a cut, or another profile. */
void pl_reject_row(pl_legacy_parser *p, const char *problem);

void pl_note_cut(pl_legacy_parser *p, const char *description);

/* ---- The profile ---- */

/* `text` must last as long as the payload. */
pl_ref pl_legacy_string(pl_legacy_parser *p, pl_str text);

void pl_add_type(pl_legacy_parser *p, pl_str name, pl_str unit);
void pl_set_period(pl_legacy_parser *p, pl_str name, const char *unit, int64_t period);

/* Starts a sample at the parser's origin. The calls below it are about the latest. */
void pl_add_sample(pl_legacy_parser *p, const int64_t *values, size_t count);

static inline pl_legacy_sample *pl_latest_sample(const pl_legacy_parser *p)
{
    return &p->samples.items[p->samples.count - 1];
}

void pl_add_address(pl_legacy_parser *p, uint64_t address);
void pl_add_label(pl_legacy_parser *p, pl_str key, pl_str text, int64_t number);

/* Gives up the stack, and lists the sample as one to be dropped. */
void pl_spoil_sample(pl_legacy_parser *p, const char *problem);

typedef enum pl_addresses {
    PL_ONLY_ADDRESSES,
    PL_MORE_THAN_ADDRESSES,
    PL_ADDRESS_TOO_LARGE,
} pl_addresses;

/* Adds every number like 0x1f that is anywhere in `text`. */
pl_addresses pl_add_addresses(pl_legacy_parser *p, pl_str text);

/* Reads the stack that is `after` a row's @, as far as pprof does, and notes what is amiss there
 * or in what came `before` the row's numbers. */
void pl_read_stack(pl_legacy_parser *p, pl_str before, pl_str after);

/* Moves the return addresses of every sample, from its frame `first` on, back into their calls. */
void pl_step_back(pl_legacy_parser *p, uint32_t first);

/* ---- The formats. Those of text start with their header in hand. ---- */

void pl_read_cpu(pl_legacy_parser *p);
void pl_read_heap(pl_legacy_parser *p);
void pl_read_jemalloc(pl_legacy_parser *p);
void pl_read_counts(pl_legacy_parser *p);
void pl_read_threadz(pl_legacy_parser *p);
void pl_read_contention(pl_legacy_parser *p); /* Java's too */
void pl_read_java_heap(pl_legacy_parser *p);

/* ---- Their parts ---- */

/* Makes values of a row's two numbers, which come in the other order; or says what is wrong. */
typedef const char *pl_java_scale(const pl_legacy_parser *p, int64_t values[2]);

/* From the line in hand: rows, unless `scale` is NULL, and the names of their addresses. */
void pl_read_java_body(pl_legacy_parser *p, pl_java_scale *scale);

/* The settings after a header, as "key = value". */
typedef struct pl_legacy_settings {
    bool has_period;
    int64_t period;
    int64_t cycles_per_second;
    pl_str resolution;
} pl_legacy_settings;

/* Leaves the first line after them in hand. */
pl_legacy_settings pl_read_settings(pl_legacy_parser *p);

/* What a sampled count and size are multiplied by, at a mean of `period` bytes between samples. */
double pl_unsampling_factor(int64_t count, int64_t size, int64_t period);

/* Unsamples a count and a size as pprof does; false if they then do not fit. */
bool pl_unsample(int64_t pair[2], int64_t period);

/* Truncates; false if the number does not fit. */
bool pl_truncate(double real, int64_t *number);

/* Adds the label "bytes", with the mean size of the objects. */
void pl_add_object_size(pl_legacy_parser *p, int64_t count, int64_t size);

/* Reads the line in hand, which is blank or a comment, as one that Go may have written. */
void pl_read_go_comment(pl_legacy_parser *p);

/* Reads all further lines as a memory map; or first passes on to its announcement. */
void pl_read_memory_map(pl_legacy_parser *p);
void pl_seek_memory_map(pl_legacy_parser *p);

/* Gives the dataset its mappings, and each of its locations one, as pprof does. */
void pl_map_locations(pl_legacy_parser *p);

void pl_set_frame_filters(pl_legacy_parser *p);

/* Gives the dataset its one profile, and the blank rows. */
void pl_start_legacy(pl_legacy_parser *p);
void pl_build_legacy(pl_legacy_parser *p);

#endif
