#include "base/utf8.h"
#include "model/attribute.h"
#include "validate/check.h"

/* The keys that profiles use, by their type in the registry of OpenTelemetry's conventions. */
/* clang-format off */
static const char *const integers[] = {
    "code.column", "code.column.number", "code.line.number", "code.lineno", "cpu.logical_number",
    "host.cpu.cache.l2.size", "k8s.container.restart_count", "process.args_count",
    "process.exit.code", "process.group_leader.pid", "process.parent_pid", "process.pid",
    "process.real_user.id", "process.saved_user.id", "process.session_leader.pid",
    "process.user.id", "process.vpid", "thread.id", NULL,
};
static const char *const booleans[] = {
    "pprof.location.is_folded", "pprof.mapping.has_filenames", "pprof.mapping.has_functions",
    "pprof.mapping.has_inline_frames", "pprof.mapping.has_line_numbers", "process.interactive",
    NULL,
};
static const char *const string_arrays[] = {
    "container.command_args", "container.image.repo_digests", "container.image.tags", "host.ip",
    "host.mac", "pprof.profile.comment", "process.command_args", NULL,
};
static const char *const integer_arrays[] = {
    "pprof.scope.sample_type_order", NULL,
};
static const char *const strings[] = {
    "code.file.path", "code.function.name", "container.id", "container.image.id",
    "container.image.name", "container.name", "cpu.mode", "host.arch", "host.id", "host.name",
    "host.type", "k8s.cluster.name", "k8s.container.name", "k8s.deployment.name",
    "k8s.namespace.name", "k8s.node.name", "k8s.pod.name", "k8s.pod.uid", "os.description",
    "os.name", "os.type", "os.version", "pprof.profile.doc_url", "pprof.profile.drop_frames",
    "pprof.profile.keep_frames", "pprof.scope.default_sample_type", "process.command",
    "process.command_line", "process.executable.build_id.gnu", "process.executable.build_id.go",
    "process.executable.build_id.htlhash", "process.executable.build_id.profiling",
    "process.executable.name", "process.executable.path", "process.owner",
    "process.runtime.description", "process.runtime.name", "process.runtime.version",
    "process.title", "process.user.name", "process.working_directory", "profile.frame.type",
    "service.instance.id", "service.name", "service.namespace", "service.version",
    "telemetry.sdk.language", "telemetry.sdk.name", "telemetry.sdk.version", "thread.name", NULL,
};
/* clang-format on */

typedef struct convention {
    const char *const *keys;
    pl_any_kind kind;
    bool is_array; /* of that kind */
    const char *name;
} convention;

/* NULL if the key has none. */
static const convention *convention_for(pl_str key)
{
    static const convention all[] = {
        {strings, PL_ANY_STRING, false, "a string"},
        {integers, PL_ANY_INT, false, "an integer"},
        {booleans, PL_ANY_BOOL, false, "a boolean"},
        {string_arrays, PL_ANY_STRING, true, "an array of strings"},
        {integer_arrays, PL_ANY_INT, true, "an array of integers"},
    };
    for (size_t i = 0; i < PL_COUNT_OF(all); i++)
        if (pl_str_is_one_of(key, all[i].keys))
            return &all[i];
    return NULL;
}

static pl_any_kind kind_of(pl_any any)
{
    return any.kind == PL_ANY_STRING_INDEX ? PL_ANY_STRING : any.kind;
}

/* The kind of the first item that is not `wanted`; nothing if there is none. */
static pl_any_kind find_stranger(pl_str items, pl_any_kind wanted)
{
    for (pl_wire_field item; pl_take_field(&items, &item);) {
        if (item.number != PL_ANY_ITEM || item.type != PL_WIRE_BYTES)
            continue;
        pl_any_kind kind = kind_of(pl_parse_any(pl_field_bytes(&item)));
        if (kind != PL_ANY_NOTHING && kind != wanted)
            return kind;
    }
    return PL_ANY_NOTHING;
}

static void check_value(pl_check *check, pl_place place, pl_str key, pl_str value)
{
    static const char *const kinds[] = {
        [PL_ANY_STRING] = "a string", [PL_ANY_BOOL] = "a boolean", [PL_ANY_INT] = "an integer",
        [PL_ANY_DOUBLE] = "a double", [PL_ANY_ARRAY] = "an array", [PL_ANY_PAIRS] = "a map",
        [PL_ANY_BYTES] = "bytes",
    };
    const convention *wanted = convention_for(key);
    if (!wanted)
        return;
    pl_any any = pl_parse_any(value);
    bool is_inside = wanted->is_array && any.kind == PL_ANY_ARRAY;
    pl_any_kind found = is_inside ? find_stranger(any.content, wanted->kind) : kind_of(any);
    if (found == PL_ANY_NOTHING || (found == wanted->kind && !wanted->is_array))
        return;
    if (pl_flag(check, 0, place))
        pl_say(check, "\"%s\" is %s%s, and by convention %s", pl_excerpt(check->scratch, key),
               is_inside ? "an array with " : "", kinds[found], wanted->name);
}

static void check_dataset(pl_check *check, const pl_dataset *data)
{
    PL_EACH_ROW (row, data->pairs)
        check_value(check, pl_at(PL_PAIR_VALUE, row), pl_pair_key(data, row),
                    data->pairs.value[row]);
    PL_EACH_ENTRY (row, data->attributes)
        check_value(check, pl_at(PL_ATTRIBUTE_VALUE, row), pl_attribute_key(data, row),
                    data->attributes.value[row]);
}

/* clang-format off */
const pl_rule pl_rule_otlp_attribute_type = {
    .id = "otlp/attribute-type",
    .origin = PROFLINT_SPEC,
    .summary = "an attribute of the wrong type for its semantic convention",
    .explanation =
        "The conventions give each key a type: thread.id and process.pid are integers, a build id "
        "is a string, and so on. The rule knows the keys of profile and pprof, and those of "
        "process, thread, service, container, host, os, code, cpu, k8s and telemetry that profilers "
        "write. An empty value passes.\n\n"
        "There is no fix, since a change of type changes what is stored: Parca makes a label of a "
        "thread id that is a string, and none of one that is an integer.",
    .stage = PL_STAGE_CONTENT,
    .is_otlp_only = true,
    .needs = PL_TABLE_BIT(PL_STRINGS) | PL_TABLE_BIT(PL_ATTRIBUTES),
    .check_dataset = check_dataset,
    .cases = {{
        .severity = PROFLINT_NOTE,
        .effect = "a reader that asks for the conventional type does not find the value",
        .fix = PL_BY_HAND("have the producer write the conventional type"),
    }},
};
