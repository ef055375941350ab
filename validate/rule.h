/* The descriptor of a rule: all that the engine, `rules`, `explain` and the reference know of it.
 */
#ifndef PL_VALIDATE_RULE_H
#define PL_VALIDATE_RULE_H

#include "model/document.h"
#include "proflint.h"

typedef struct pl_check pl_check;
typedef struct pl_editor pl_editor;
typedef struct pl_upload pl_upload;

/* Rules run by stage, and within a stage by id. A fix takes effect before the next rule runs. */
typedef enum pl_stage {
    PL_STAGE_INPUT,      /* are the bytes all there? */
    PL_STAGE_STRINGS,    /* are the tables there, and what is their row 0? */
    PL_STAGE_TABLES,     /* how are the rows numbered? */
    PL_STAGE_SHIFT,      /* do the references count the same way? */
    PL_STAGE_REFERENCES, /* does each one lead somewhere? */
    PL_STAGE_SCALES,     /* the types, ranges and clock that the content is judged by */
    PL_STAGE_VALUES,     /* does each value have a type? */
    PL_STAGE_CONTENT,
    PL_STAGE_WASTE,
    PL_STAGE_LIMITS,   /* is what is left of it small enough for the targets? */
    PL_STAGE_OBSERVED, /* what has the job itself noted? See validate/observation.h */
} pl_stage;

typedef enum pl_trait {
    /* The format's reference reader refuses the file, so repair cannot be told to overlook it. */
    PL_REFUSED = 1 << 0,
    /* It makes sound data look broken. Its fix is always applied in memory, even in validation, so
     * that later rules judge the profile that was meant and its echoes stay quiet. */
    PL_ROOT_CAUSE = 1 << 1,
    /* The fix is applied only when the rule is selected. */
    PL_ON_REQUEST = 1 << 2,
    /* A note that --compact fixes. */
    PL_WASTE = 1 << 3,
    /* Later fixes erase the evidence but not the doubt, so unless fixed it is still reported. */
    PL_LINGERS = 1 << 4,
    /* The fix is to write what was read, without what was around it, and needs no function. */
    PL_REWRAPS = 1 << 5,
    /* A warning that a conversion mends too, since the reader would not show all the values. */
    PL_HIDES_DATA = 1 << 6,
    /* With PL_REWRAPS: what is written is compressed. */
    PL_COMPRESSES = 1 << 7,
    /* The fix is to leave this record out, and needs no function. */
    PL_DROPS_RECORD = 1 << 8,
    /* The fix makes several outputs, and waits until they have somewhere to go. */
    PL_SPLITS = 1 << 9,
    /* The fix is a conversion to the newest layout, once all others are done. It needs no function.
     */
    PL_CHANGES_LAYOUT = 1 << 10,
    /* The check names the targets that mind, with pl_flag_for(), and the effect follows a title. */
    PL_ABOUT_TARGETS = 1 << 11,
    /* Of a target's own rule: it drops the samples that lead to the place, which the report counts.
     */
    PL_COSTS_SAMPLES = 1 << 12,
    /* Of a target's own rule: a note whose message goes with the verdict, asked for or not. */
    PL_REMARKS = 1 << 13,
    /* The fix is applied only for a target that minds, or when the rule is selected. */
    PL_FOR_TARGETS = 1 << 14,
} pl_trait;

/* One occurrence of a fault, as the check hands it to the fix. */
typedef struct pl_hit {
    pl_place place;
    uint64_t hint; /* whatever the check worked out */
} pl_hit;

/* For a hint that is the address of something in the check's scratch arena. */
static inline void *pl_hinted_object(pl_hit hit)
{
    return (void *)(uintptr_t)hit.hint; /* NOLINT(performance-no-int-to-ptr) */
}

typedef struct pl_fix {
    proflint_fix_class fix_class;
    void (*apply)(pl_editor *edit, pl_hit hit);
    const char *remedy; /* what it does or, without a fix, what a person can do */
    const char *needs;  /* the options that could supply the evidence for a fix */
} pl_fix;

/* clang-format off */
#define PL_SAFE(apply, remedy)     {PROFLINT_FIX_SAFE, apply, remedy, NULL}
#define PL_INFERRED(apply, remedy) {PROFLINT_FIX_INFERRED, apply, remedy, NULL}
#define PL_LOSSY(apply, remedy)    {PROFLINT_FIX_LOSSY, apply, remedy, NULL}
#define PL_BY_HAND(advice)         {PROFLINT_FIX_NONE, NULL, advice, NULL}
#define PL_ASK(options, advice)    {PROFLINT_FIX_NONE, NULL, advice, options}
/* clang-format on */

/* One way in which a rule's fault shows. Cases differ in how grave they are or what the evidence
 * allows, and the occurrences of each fold into one finding. */
typedef struct pl_case {
    const char *when; /* for the reference; a rule's only case needs none */
    proflint_severity severity;
    unsigned traits;
    const char *effect; /* who minds, and how; with PL_REFUSED it may be left out */
    pl_fix fix;
} pl_case;

enum {
    PL_MAX_CASES = 6,
};

/* The consumers, in the order of their verdicts. targets/ describes them. */
typedef enum pl_target_id {
    PL_NO_TARGET,
    PL_PPROF_TOOL,
    PL_PGO,
    PL_PYROSCOPE,
    PL_PARCA,
    PL_PERFETTO,
    PL_OTEL,
    PL_PROFCHECK,
    PL_TARGET_END,
} pl_target_id;

/* Whether a rule's datasets include call trees (model/flamegraph.h). A tree merges many processes
 * and times, and has a sample for each node, so much that is odd elsewhere is not there. */
typedef enum pl_tree_scope {
    PL_ALSO_TREES,
    PL_NOT_TREES,
    PL_ONLY_TREES,
} pl_tree_scope;

typedef struct pl_rule {
    const char *id;
    proflint_origin origin;
    const char *summary;
    const char *explanation; /* paragraphs, with a blank line between them */
    /* If its family is a target's, it runs only for that. Its errors are then rejections and its
     * warnings losses, and its effects name the consumer. */
    pl_target_id target;
    pl_stage stage;
    pl_table_set needs; /* its datasets are skipped while these, or the profiles, are in doubt */
    bool needs_sure_layout; /* its fix would destroy what another reading needs */
    bool is_otlp_only;      /* no other format has what it checks */
    bool is_pprof_only;
    pl_tree_scope trees;
    bool is_per_table; /* each table gets a finding of its own */

    /* Either or both. A check only reads, and reports through validate/check.h. */
    void (*check_document)(pl_check *check, const pl_document *document);
    void (*check_dataset)(pl_check *check, const pl_dataset *data);
    /* Or else this, for the request that a profile has come in. */
    void (*check_upload)(pl_check *check, const pl_upload *upload);

    pl_case cases[PL_MAX_CASES];
} pl_rule;

typedef struct pl_catalogue {
    const pl_rule *const *rules; /* by id */
    size_t count;
} pl_catalogue;

static inline size_t pl_case_count(const pl_rule *rule)
{
    size_t count = 0;
    while (count < PL_MAX_CASES && (rule->cases[count].effect || rule->cases[count].traits))
        count++;
    return count;
}

static inline const char *pl_effect_of(const pl_case *kind, pl_file_format format)
{
    if (kind->effect)
        return kind->effect;
    return format == PL_FORMAT_OTLP ? "backends refuse the payload, or drop its data"
                                    : "go tool pprof refuses the file";
}

#endif
