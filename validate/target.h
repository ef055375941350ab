/* The description of a consumer: what it reads, its limits, and what it does with each fault. */
#ifndef PL_VALIDATE_TARGET_H
#define PL_VALIDATE_TARGET_H

#include "validate/rule.h"

/* A bit for each pl_target_id. */
typedef unsigned pl_target_set;
#define PL_TARGET_BIT(id) ((pl_target_set)1 << (id))

#define PL_EACH_TARGET(id, set)                                        \
    for (pl_target_id id = PL_NO_TARGET; (id) < PL_TARGET_END; (id)++) \
        if (PL_TARGET_BIT(id) & (set))

/* One occurrence of a fault. */
typedef struct pl_occurrence {
    const pl_document *document;
    const pl_dataset *data; /* NULL if it is the document's */
    const pl_case *kind;
    pl_place place;
} pl_occurrence;

/* What goes with an occurrence: the samples that lead to its place, or their whole profiles. */
typedef enum pl_drop {
    PL_DROPS_NOTHING,
    PL_DROPS_ITS_SAMPLES,
    PL_DROPS_ITS_PROFILES,
} pl_drop;

/* What a consumer does with a fault. Of those that match an occurrence the first decides, and
 * without one it is accepted. */
typedef struct pl_reaction {
    const char *rule; /* an id; or a family, for its errors and warnings */
    proflint_verdict verdict;
    /* It follows the consumer's title: "refuses the upload". If samples are dropped, the report
     * says how many instead. An acceptance needs none. */
    const char *effect;
    pl_drop drops;

    /* These narrow it, where they are set. */
    pl_file_format format;
    const char *when; /* one case of the rule */
    bool (*applies)(const pl_occurrence *occurrence);
} pl_reaction;

#define PL_ACCEPTED PROFLINT_VERDICT_ACCEPTED
#define PL_LOSES PROFLINT_VERDICT_LOSSY
#define PL_REJECTS PROFLINT_VERDICT_REJECTED

/* The user sets it as TARGET.NAME. */
typedef struct pl_target_limit {
    const char *name;
    uint64_t usual;
} pl_target_limit;

enum {
    PL_MOST_TARGET_LIMITS = 12,
};

typedef struct pl_target {
    const char *name;     /* as in --target, and of the family of its own rules */
    const char *title;    /* to start a sentence with */
    const char *revision; /* that was read or run */

    /* The compressions that it takes off each format, with spaces between; NULL if it cannot read
     * the format at all. */
    const char *pprof;
    const char *otlp;
    const char *legacy;
    const char *trace;
    const char *otlp_layout;
    bool reads_json;
    /* Whether `all` includes it for a document that it can read; NULL for always. */
    bool (*suits)(const pl_document *document);
    /* Optional: whether it refuses a decoded pprof as it stands, as an effect, or NULL if it takes
     * it. Rules see through root causes and skip what is in doubt, so their findings alone cannot
     * always tell. It is asked at the first error or warning, and has the last word: see
     * pl_rulings. */
    const char *(*refusal)(const pl_document *document, pl_arena *scratch);

    pl_target_limit limits[PL_MOST_TARGET_LIMITS];
    const pl_reaction *reactions; /* the last has no rule */
} pl_target;

/* The targets that the user has chosen. All zeros, with a catalogue, is none. */
typedef struct pl_audience {
    const pl_target *const *catalogue; /* by id */
    pl_target_set named;
    bool wants_all;
    uint64_t limits[PL_TARGET_END][PL_MOST_TARGET_LIMITS]; /* 0 for the usual */
    int64_t now;                                           /* in nanoseconds; 0 if not given */
} pl_audience;

/* How the chosen targets stand to one document. */
typedef struct pl_readership {
    pl_target_set addressed; /* they read its format, so its wrapping matters to them */
    pl_target_set readers;   /* those that read its layout too, so its content matters */
    pl_target_set unfit;     /* named, but they do not read its format or encoding */
} pl_readership;

/* Bytes of no known format are addressed to all that are chosen. */
pl_readership pl_readership_of(const pl_audience *audience, const pl_document *document);

/* Those that may be chosen for some document. */
static inline pl_target_set pl_possible_targets(const pl_audience *audience)
{
    return audience->wants_all ? PL_TARGET_BIT(PL_TARGET_END) - PL_TARGET_BIT(PL_NO_TARGET + 1)
                               : audience->named;
}

/* Those of `set` that take this compression off this format. */
pl_target_set pl_targets_unpacking(const pl_audience *audience, pl_target_set set,
                                   pl_file_format format, const char *compression);

/* The limit's place among the target's; PL_MOST_TARGET_LIMITS if it has no such. */
size_t pl_limit_position(const pl_target *target, const char *name);

/* Whether a reaction is to this rule, in some case. */
bool pl_is_about(const pl_reaction *reaction, const pl_rule *rule);

/* Those of `set` that reject or lose data for some fault of this rule, by their reactions. */
pl_target_set pl_targets_minding(const pl_target *const *catalogue, pl_target_set set,
                                 const pl_rule *rule);

#endif
