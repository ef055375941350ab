#include "validate/effect.h"

#include "model/flamegraph.h"

#define NAMELESS "the frame shows without a name, or the client crashes"

/* For the general rules whose own effects are about the readers of pprof and OTLP. */
static const struct {
    const char *rule;
    const char *effect;
} of_flame_graphs[] = {
    {"index/dangling-function", NAMELESS},
    {"index/dangling-location", NAMELESS},
    {"index/dangling-mapping", "the frame shows without its binary, or the client crashes"},
    {"index/zero-reference", NAMELESS},
    {"input/unknown-field", "clients skip the field, or refuse it in JSON"},
    {"mapping/empty-location", "the frame shows without a name"},
    {"sample/negative-line", "viewers show the number as it is"},
    {"strings/invalid-utf8", "most protobuf libraries refuse the response"},
    {"strings/out-of-range", "the name is missing, or the client crashes"},
    {"strings/zero-not-empty", "frames show the wrong names, or names where there are none"},
};

static const char *effect_in_trace(const pl_rule *rule, const pl_case *kind)
{
    if (strcmp(rule->id, "input/not-a-profile") == 0)
        return "there is nothing to check, show or convert";
    return kind->effect ? kind->effect : "Perfetto refuses the trace, or shows only a part of it";
}

const char *pl_effect_in(const pl_document *document, const pl_rule *rule, const pl_case *kind)
{
    if (document->format == PL_FORMAT_PERFETTO)
        return effect_in_trace(rule, kind);
    if (document->format == PL_FORMAT_FOLDED && !kind->effect)
        return "the text cannot become a pprof as it is";
    if (document->format != PL_FORMAT_PARCA)
        return pl_effect_of(kind, document->format);
    if (document->dataset_count > 0 && !pl_is_call_tree(document->datasets))
        return kind->effect ? kind->effect : "go tool pprof refuses the response's pprof";
    for (size_t i = 0; i < PL_COUNT_OF(of_flame_graphs); i++)
        if (strcmp(of_flame_graphs[i].rule, rule->id) == 0)
            return of_flame_graphs[i].effect;
    return kind->effect ? kind->effect : "Parca's clients refuse the response";
}
