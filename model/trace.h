/* The kinds of note that the importer of Perfetto's traces takes. */
#ifndef PL_MODEL_TRACE_H
#define PL_MODEL_TRACE_H

#include "model/import.h"

typedef enum pl_trace_note {
    PL_TRACE_SOUND, /* never noted */

    /* What breaks a stack. The dataset has an [unknown] frame there. */
    PL_TRACE_NO_STRING,
    PL_TRACE_NO_MAPPING,
    PL_TRACE_NO_FRAME,
    PL_TRACE_NO_CALLSTACK,
    PL_TRACE_EMPTY_CALLSTACK,

    PL_TRACE_NO_PATH_PART,
    PL_TRACE_ZERO_SOURCE_PATH,
    PL_TRACE_NO_BUILD_ID,
    PL_TRACE_SYMBOLS_WITHOUT_MAPPING,
    PL_TRACE_SYMBOLS_WITHOUT_FRAME,
    PL_TRACE_EARLY_SYMBOLS,

    PL_TRACE_SKIPPED_PROFILE,
    PL_TRACE_SKIPPED_TABLES,
    PL_TRACE_SKIPPED_OTHER,
    PL_TRACE_TABLES_WITHOUT_SEQUENCE,

    PL_TRACE_UNKNOWN_CLOCK,
    PL_TRACE_UNKNOWN_TRACE_CLOCK,
    PL_TRACE_UNLINKED_CLOCK,
    PL_TRACE_FEW_DELTAS,
    PL_TRACE_NEGATIVE_TIME,

    PL_TRACE_MISSING_PACKET,
    PL_TRACE_SHRINKING_TOTAL,
    PL_TRACE_UNFINISHED_DUMP,
    PL_TRACE_BUFFER_OVERRAN,
    PL_TRACE_BUFFER_CORRUPTED,
    PL_TRACE_HEAP_GUARDRAIL,
    PL_TRACE_REJECTED_CONCURRENT,
    PL_TRACE_CLIENT_ERROR,
    PL_TRACE_DISCONNECTED,

    PL_TRACE_LOST_RECORDS,
    PL_TRACE_SKIPPED_SAMPLE,
    PL_TRACE_UNQUEUED_SAMPLE,
    PL_TRACE_PERF_GUARDRAIL,

    PL_TRACE_REFUSED,
    PL_TRACE_UNPARSED_PACKET, /* it is damage too; this says that Perfetto gives up at it */
    PL_TRACE_UNREAD_PACKET,
    PL_TRACE_NOTHING_CHOSEN,
    PL_TRACE_NOTE_COUNT,
} pl_trace_note;

/* How the condition starts of a general rule's case that only a trace can have. */
#define PL_WHEN_IN_TRACE "in a Perfetto trace, "

_Static_assert((int)PL_TRACE_NOTE_COUNT <= (int)PL_MOST_NOTE_KINDS, "each kind needs its list");

#endif
