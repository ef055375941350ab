/* Reading a baseline's file. All of it is checked before any of it is added. */
#include <cjson/cJSON.h>
#include <errno.h>
#include <stdio.h>

#include "base/utf8.h"
#include "lib/baseline.h"
#include "proto/json/text.h"
#include "report/result.h"

typedef struct loading {
    proflint_baseline *baseline;
    pl_str text;
    const cJSON *root; /* NULL if the text is no JSON */
    size_t end;        /* where parsing stopped */
    bool is_sound;
} loading;

/* Returns false, for the caller to pass on. */
PL_PRINTF(2, 3) static bool refuse(const loading *job, const char *format, ...)
{
    char *error = job->baseline->error;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error, sizeof job->baseline->error, format, arguments);
    va_end(arguments);
    error[pl_utf8_valid_prefix(pl_str_of(error))] = '\0';
    return false;
}

static const char *quote(const loading *job, const char *text)
{
    return pl_excerpt(&job->baseline->arena, pl_str_of(text));
}

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* "" if it is left out. */
static const char *text_of(const cJSON *entry, const char *key)
{
    const char *text = cJSON_GetStringValue(member(entry, key));
    return text ? text : "";
}

/* The first member that has none of these keys, or the key of an earlier one; else NULL. */
static const cJSON *find_stray(const cJSON *object, const char *const *keys)
{
    for (const cJSON *item = object->child; item; item = item->next)
        if (!pl_str_is_one_of(pl_str_of(item->string), keys) ||
            member(object, item->string) != item)
            return item;
    return NULL;
}

/* Past PROFLINT_ERROR if the entry names none. */
static unsigned severity_of(const cJSON *entry)
{
    unsigned severity = PROFLINT_NOTE;
    while (severity <= PROFLINT_ERROR &&
           strcmp(text_of(entry, "severity"), pl_severity_name(severity)) != 0)
        severity++;
    return severity;
}

static bool check_entry(const loading *job, const cJSON *entry, size_t index)
{
    static const char *const keys[] = {"rule", "field", "subject", "severity", NULL};
    if (!cJSON_IsObject(entry))
        return refuse(job, "findings[%zu] must be an object", index);
    const cJSON *stray = find_stray(entry, keys);
    if (stray)
        return refuse(job,
                      "findings[%zu] has a stray key \"%s\"; the keys are rule, field, subject "
                      "and severity, once each",
                      index, quote(job, stray->string));
    for (const cJSON *item = entry->child; item; item = item->next)
        if (!cJSON_IsString(item))
            return refuse(job, "findings[%zu].%s must be a string", index, item->string);
    if (!*text_of(entry, "rule"))
        return refuse(job, "findings[%zu] names no rule", index);
    if (severity_of(entry) > PROFLINT_ERROR)
        return refuse(job, "findings[%zu].severity must be error, warning or note", index);
    return true;
}

/* The version comes first: a newer file may differ in anything else. */
static bool check_file(const loading *job)
{
    static const char *const keys[] = {"version", "findings", NULL};
    if (pl_json_start(job->text) == job->text.size)
        return refuse(job, "the file is empty");
    size_t end = pl_json_skip_space(job->text, job->end);
    if (!job->root || end < job->text.size)
        return refuse(job, "the file is not valid JSON at %s",
                      pl_json_position(job->text, end, &job->baseline->arena));

    const cJSON *version = cJSON_IsObject(job->root) ? member(job->root, "version") : NULL;
    if (!version || !cJSON_IsNumber(version) || version->valuedouble < PL_BASELINE_VERSION)
        return refuse(job, "the file is no baseline: it lacks \"version\": %d",
                      PL_BASELINE_VERSION);
    if (version->valuedouble > PL_BASELINE_VERSION)
        return refuse(job,
                      "the baseline is of version %g, and proflint %s reads only version %d; "
                      "upgrade proflint, or write the baseline again",
                      version->valuedouble, PROFLINT_VERSION, PL_BASELINE_VERSION);

    const cJSON *stray = find_stray(job->root, keys);
    if (stray)
        return refuse(job, "the key \"%s\" is stray; the keys are version and findings, once each",
                      quote(job, stray->string));
    const cJSON *entries = member(job->root, "findings");
    if (!cJSON_IsArray(entries))
        return refuse(job, "\"findings\" must be an array");
    size_t index = 0;
    for (const cJSON *entry = entries->child; entry; entry = entry->next)
        if (!check_entry(job, entry, index++))
            return false;
    return true;
}

/* What proflint wrote is printable already. This is for what a person did. */
static const char *printable(const cJSON *entry, const char *key, pl_buffer *text)
{
    text->size = 0;
    pl_append_printable(text, pl_str_of(text_of(entry, key)));
    return pl_buffer_text(text);
}

static void load(void *context)
{
    loading *job = context;
    job->is_sound = check_file(job);
    if (!job->is_sound)
        return;
    pl_buffer rule = {.arena = &job->baseline->arena};
    pl_buffer field = rule;
    pl_buffer name = rule;
    for (const cJSON *entry = member(job->root, "findings")->child; entry; entry = entry->next)
        pl_add_subject(&job->baseline->entries,
                       (pl_subject){printable(entry, "rule", &rule),
                                    printable(entry, "field", &field),
                                    printable(entry, "subject", &name), severity_of(entry)});
}

proflint_status proflint_baseline_load(proflint_baseline *baseline, const void *data, size_t size)
{
    loading job = {.baseline = baseline, .text = data ? (pl_str){data, size} : pl_str_of("")};
    const char *text = (const char *)job.text.data;
    const char *end = text;
    errno = 0;
    cJSON *root = cJSON_ParseWithLengthOpts(text, job.text.size, &end, false);
    if (!root && errno == ENOMEM) /* cJSON itself tells that from no other failure */
        return PROFLINT_NO_MEMORY;
    job.root = root;
    job.end = (size_t)(end - text);
    pl_outcome outcome = pl_pool_try(&baseline->pool, load, &job);
    cJSON_Delete(root);
    if (outcome != PL_COMPLETED)
        return PROFLINT_NO_MEMORY;
    return job.is_sound ? PROFLINT_OK : PROFLINT_BAD_ARGUMENT;
}
