/* The memory and decoders that runs work with. */
#ifndef PL_LIB_WORKSPACE_H
#define PL_LIB_WORKSPACE_H

#include "proto/read.h"
#include "validate/plan.h"

/* It points into itself, so it must not be copied. */
typedef struct pl_workspace {
    pl_pool pool;
    pl_arena result;  /* what outlasts the run */
    pl_arena input;   /* the window on a stream */
    pl_arena record;  /* the documents and findings of the record in hand */
    pl_arena payload; /* the bytes of the document in hand */
    pl_arena model;   /* its tables */
    pl_arena product; /* the tables of a conversion */
    pl_arena held;    /* the inputs of a delta */
    pl_arena scratch; /* one step's temporaries */
    pl_codecs codecs;
    pl_codecs stream_codecs; /* apart, since a stream's records may be compressed too */
    pl_arena lasting;        /* behind the next two */
    pl_cache cache;
    pl_plan_memo plans;
    pl_reader reader;
} pl_workspace;

void pl_workspace_init(pl_workspace *space);

size_t pl_memory_budget(pl_limits limits);

/* Forgets any previous run, and sets the limits of the next. Every run starts with it. */
void pl_workspace_reset(pl_workspace *space, pl_limits limits);

void pl_workspace_release(pl_workspace *space);

#endif
