/* A judge with a configuration, and uploads for it. All of it lasts as long as the scope. */
#ifndef TESTS_GATE_SUPPORT_JUDGING_H
#define TESTS_GATE_SUPPORT_JUDGING_H

#include <ftw.h>
#include <stdlib.h>

#include "cli/config.h"
#include "gate/check/judge.h"

#undef PRINTF_LIKE /* the tests have their own */
#include "support/generate.h"
#include "support/otlp_run.h"
#include "support/wrappings.h"

#define INGEST "/ingest?name=shop%7B%7D&format=pprof"
#define PUSH "/push.v1.PusherService/Push"
#define WRITE_RAW "/parca.profilestore.v1alpha1.ProfileStoreService/WriteRaw"
#define EXPORT "/v1development/profiles"

static const int64_t arrival = INT64_C(1700000060123456789);

typedef enum health {
    HEALTHY,
    MENDABLE, /* index/dangling-location */
    HOPELESS, /* sample/value-count, in one of its 21 samples */
} health;

static inline int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *at)
{
    (void)facts, (void)kind, (void)at;
    return remove(path);
}

static inline void remove_folder(void *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static inline char *new_folder(void)
{
    const char *parent = getenv("TMPDIR");
    char *path = text_of("%s/proflint-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(path));
    return release_with_scope(path, remove_folder);
}

static inline void put_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

typedef struct bench {
    settings list;
    gate_policy *rules;
    quarantine_setup quarantine;
    judge *judge;
} bench;

static inline void clear_bench(void *object)
{
    bench *made = object;
    free_judge(made->judge);
    free_gate_policy(made->rules);
    free_settings(&made->list);
}

/* `members` are those of a configuration, with ' for ". */
static inline judge *judge_keeping(const char *members, quarantine_setup quarantine)
{
    const char *path = text_of("%s/config.json", new_folder());
    bytes text = replaced(bytes_of(text_of("{%s}", members)), LITERAL("'"), LITERAL("\""));
    put_file(path, text_of("%.*s", (int)text.size, (const char *)text.data));
    bench *made = release_with_scope(NEW(bench, 1), clear_bench);
    made->list.command = GATE;
    made->quarantine = quarantine;
    assert_int_equal(read_config(path, &made->list), EXIT_CLEAN);
    assert_non_null(made->rules = load_gate_policy(&made->list));
    assert_true(prepare_quarantine(&made->quarantine));
    return made->judge = new_judge(made->rules, &made->quarantine);
}

static inline judge *judge_with(const char *members)
{
    return judge_keeping(members, (quarantine_setup){0});
}

static inline Profile *empty_pprof(void)
{
    Profile *profile = small_profile();
    PB(Profile_set_period_type)(profile, types(profile).at[0]);
    PB(Profile_set_period)(profile, 1000);
    PB(Profile_set_time_nanos)(profile, INT64_C(1700000000000000000));
    return profile;
}

static inline Profile *pprof_that_is(health state)
{
    Profile *profile = empty_pprof();
    for (int i = 0; i < 20; i++)
        add_sample(profile, 1, 1000);
    Sample *last = add_sample(profile, state == MENDABLE ? 99 : 1, 1000);
    if (state == HOPELESS)
        PB(Sample_add_value)(last, 7, scope_arena());
    return profile;
}

static inline upload request_of(const char *target, const char *content_type, bytes body)
{
    return (upload){target, content_type, "", {exact_copy(body).data, body.size}};
}

static inline upload ingest_of(const char *target, Profile *profile)
{
    return request_of(target, "application/octet-stream", gzip(serialize(profile)));
}

static inline bytes body_of(const upload *request)
{
    return (bytes){request->body.data, request->body.size};
}

static inline bytes label_of(const char *name, const char *value)
{
    return wire_field(1, join(wire_field(1, bytes_of(name)), wire_field(2, bytes_of(value))));
}

/* A series of Push or of WriteRaw, as a field of its request. */
static inline bytes series_of(bool is_push, const char *service, health state)
{
    bytes labels = join(label_of("__name__", "process_cpu"), label_of("service_name", service));
    bytes sample = wire_field(2, wire_field(1, gzip(serialize(pprof_that_is(state)))));
    return is_push ? wire_field(1, join(labels, sample))
                   : wire_field(2, join(wire_field(1, labels), sample));
}

static inline const decision *decided(judge *self, upload sent)
{
    const decision *made = decide(self, &sent, "", arrival);
    assert_non_null(made);
    return made;
}

#endif
