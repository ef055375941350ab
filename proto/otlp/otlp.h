/* OTLP profiles. The .proto files beside this state the same schemas for upb, which the tests
 * compare with. */
#ifndef PL_PROTO_OTLP_OTLP_H
#define PL_PROTO_OTLP_OTLP_H

#include "proto/layout.h"
#include "wrap/source.h"

/* Layouts are named after the first release of opentelemetry-proto that had them. */
typedef enum pl_otlp_release {
    PL_OTLP_1_3,
    PL_OTLP_1_4,
    PL_OTLP_1_5,
    PL_OTLP_1_6,
    PL_OTLP_1_7,
    PL_OTLP_1_8,
    PL_OTLP_1_9,
    PL_OTLP_1_10,
    PL_OTLP_LAYOUT_COUNT,
    PL_OTLP_NEWEST = PL_OTLP_LAYOUT_COUNT - 1,
} pl_otlp_release;

extern const pl_layout pl_otlp_layouts[PL_OTLP_LAYOUT_COUNT];

/* The layout of a release such as "1.8" or "v1.11.0"; NULL if there is none. */
const pl_layout *pl_otlp_layout_named(const char *name);

/* Whether `payload` is binary OTLP, however faulty, rather than something else. */
bool pl_is_otlp(pl_str payload);

/* As pl_split_pprof(), for the layouts whose payloads have one dictionary. */
pl_seams pl_split_otlp(pl_str payload, pl_arena *arena);

/* A payload that is cut short, without the row that it ends in and with the messages around that
 * closed. Every byte keeps its offset. */
pl_str pl_close_cut_otlp(pl_str payload, pl_arena *arena);

#endif
