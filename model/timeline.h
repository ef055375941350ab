/* Samples as events in time, which is what Chrome's trace format holds. A timeline owns its text.
 */
#ifndef PL_MODEL_TIMELINE_H
#define PL_MODEL_TIMELINE_H

#include "model/dataset.h"

/* A pid or tid that the system has used again is another process or thread. */
typedef struct pl_process {
    int64_t pid;
    pl_str name;
} pl_process;

#define PL_NO_PROCESS UINT32_MAX

typedef struct pl_thread {
    int64_t tid;
    uint32_t process; /* or PL_NO_PROCESS */
    pl_str name;
} pl_thread;

/* One address of a stack, however many functions were inlined there. */
typedef struct pl_timed_frame {
    pl_str symbol; /* the innermost, not demangled; empty if there is none */
    pl_str name;   /* that the frame came with */
    pl_str mapping;
    pl_str build_id;  /* as it is shown */
    uint64_t address; /* from the start of the mapping */
} pl_timed_frame;

typedef struct pl_event {
    int64_t time; /* in nanoseconds */
    uint32_t thread;
    uint32_t stack; /* equal stacks have one number */
    int32_t priority;
    bool is_streamed; /* it is one of Chrome's own samples, which show no frame's own name */
} pl_event;

typedef struct pl_statistic {
    const char *name; /* as trace_processor has it */
    uint64_t count;
} pl_statistic;

typedef struct pl_timeline {
    PL_VECTOR(pl_process) processes; /* these two in the order of their appearance */
    PL_VECTOR(pl_thread) threads;
    PL_VECTOR(pl_timed_frame) frames;
    PL_VECTOR(uint32_t) steps;  /* numbers of frames */
    PL_VECTOR(pl_span) stacks;  /* of steps, root first; a stack may be empty */
    PL_VECTOR(pl_event) events; /* in any order */
    PL_VECTOR(pl_statistic) statistics;
    bool has_symbols; /* anywhere in the input */
} pl_timeline;

#endif
