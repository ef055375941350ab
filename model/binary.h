/* What is kept of an ELF file to check mappings against. Addresses are the file's own virtual ones.
 */
#ifndef PL_MODEL_BINARY_H
#define PL_MODEL_BINARY_H

#include "base/map.h"

enum {
    PL_MOST_SEGMENTS = 64,
};

typedef struct pl_segment {
    uint64_t address;
    uint64_t size; /* in memory */
    uint64_t offset;
    bool is_code;
} pl_segment;

typedef struct pl_elf_symbol {
    uint64_t address;
    uint64_t size; /* 0 for a label, which is taken to reach the next symbol */
    const char *name;
} pl_elf_symbol;

typedef struct pl_symbol_table {
    pl_elf_symbol *items; /* of code, by address; the largest of several aliases is last */
    size_t count;
    pl_map names;  /* by pl_hash_bytes() with the map's seed */
    bool is_whole; /* it is .symtab, and so has the local functions too */
} pl_symbol_table;

/* A stretch of x86-64 instructions, with a bit for each address in it and for its end. */
typedef struct pl_code {
    uint64_t address;
    uint64_t size;
    uint8_t *follows_call;
} pl_code;

/* How the file is loaded. */
typedef struct pl_image {
    PL_VECTOR(pl_segment) segments;
    PL_VECTOR(pl_code) code; /* none unless calls can be told */
    uint64_t largest_page;   /* that its machine may have */
    uint64_t signal_return;  /* where a signal handler returns to, or 0 */
    bool has_offsets;        /* a separate debug file has lost them */
    bool is_fixed;           /* it is not position-independent */
    bool is_program;
} pl_image;

typedef struct pl_binary {
    const char *path;
    pl_str soname;
    pl_str gnu_id; /* in hex */
    pl_str go_id;
    pl_str hash; /* OpenTelemetry's htlhash, in hex */
    pl_image image;
    pl_symbol_table symbols;
    uint32_t number; /* from 0, among all that were given */
    uint32_t group;  /* the same for the files of one folder */
} pl_binary;

/* The loadable segment that holds `address`, or NULL. */
const pl_segment *pl_segment_at(const pl_image *image, uint64_t address);

/* The last symbol that starts no later than `address`, or NULL. */
const pl_elf_symbol *pl_symbol_before(const pl_symbol_table *symbols, uint64_t address);

/* The symbol whose size says that it holds `address`, or NULL. */
const pl_elf_symbol *pl_symbol_holding(const pl_symbol_table *symbols, uint64_t address);

bool pl_has_symbol(const pl_symbol_table *symbols, pl_str name);

typedef enum pl_call_evidence {
    PL_NOT_KNOWN,
    PL_AFTER_CALL,
    PL_AFTER_NO_CALL,
} pl_call_evidence;

/* Whether the bytes before `address` can be a call instruction. */
pl_call_evidence pl_call_before(const pl_image *image, uint64_t address);

#endif
