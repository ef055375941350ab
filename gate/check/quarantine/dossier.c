#include "gate/check/quarantine/dossier.h"

#include <cjson/cJSON.h>
#include <event2/http.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>

#include "cli/console.h"

enum {
    REPORT_VERSION = 1,
    MOST_ITEMS = 32,
    SECOND = 1000000000,
};

/* ---- The report ---- */

/* It goes in as text, since cJSON would round its 64-bit numbers. */
static void add_rendered(cJSON *item, const char *key, const proflint_report *report)
{
    char *text = require(proflint_render_report(report, PROFLINT_STYLE_JSON, "upload", NULL));
    text[strcspn(text, "\n")] = '\0';
    cJSON_AddRawToObject(item, key, text);
    free(text);
}

void file_item(dossier *self, const char *service, gate_mode mode, const char *action,
               const proflint_report *validation, const proflint_report *repair)
{
    static const char *const modes[] = {
        [MODE_OBSERVE] = "observe",
        [MODE_REPAIR] = "repair",
        [MODE_ENFORCE] = "enforce",
        [MODE_REJECT] = "reject",
    };
    if (!self->items)
        self->items = require(cJSON_CreateArray());
    if (cJSON_GetArraySize(self->items) == MOST_ITEMS) {
        self->left_out++;
        return;
    }
    cJSON *item = require(cJSON_CreateObject());
    cJSON_AddStringToObject(item, "service", service);
    cJSON_AddStringToObject(item, "mode", modes[mode]);
    cJSON_AddStringToObject(item, "action", action);
    add_rendered(item, "validation", validation);
    if (repair)
        add_rendered(item, "repair", repair);
    cJSON_AddItemToArray(self->items, item);
}

void clear_dossier(dossier *self)
{
    cJSON_Delete(self->items);
    *self = (dossier){0};
}

static void add_time(cJSON *report, int64_t time)
{
    char text[64];
    struct tm date;
    time_t seconds = (time_t)(time / SECOND);
    size_t length = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &date));
    snprintf(text + length, sizeof text - length, ".%09dZ", (int)(time % SECOND));
    cJSON_AddStringToObject(report, "time", text);
}

char *write_report(const dossier *self, const upload *sent, const decision *made, int64_t arrival)
{
    cJSON *report = require(cJSON_CreateObject());
    cJSON_AddNumberToObject(report, "version", REPORT_VERSION);
    add_time(report, arrival);
    cJSON_AddStringToObject(report, "route", proflint_route_name(route_of_upload(sent)));
    cJSON_AddStringToObject(report, "service", made->service);
    cJSON_AddStringToObject(report, "outcome",
                            made->outcome == OUTCOME_MENDED    ? "mended"
                            : made->outcome == OUTCOME_PARTIAL ? "partial"
                                                               : "refused");
    cJSON_AddNumberToObject(report, "refused_profiles", (double)made->refused_count);
    cJSON_AddStringToObject(report, "reason", made->reason);
    cJSON_AddItemReferenceToObject(report, "items", self->items);
    cJSON_AddNumberToObject(report, "items_left_out", (double)self->left_out);
    char *text = require(cJSON_PrintUnformatted(report));
    cJSON_Delete(report);
    extend_text(&text, "", "\n");
    return text;
}

/* ---- The request ---- */

static bool is_harmless(const char *parameter)
{
    static const char *const names[] = {
        "name",       "from",  "until",           "format", "spyName",
        "sampleRate", "units", "aggregationType", NULL,
    };
    char *written = format_text("%.*s", (int)strcspn(parameter, "="), parameter);
    size_t size = 0;
    char *name = require(evhttp_uridecode(written, 1, &size));
    bool is_known = pl_str_is_one_of((pl_str){(const uint8_t *)name, size}, names);
    free(name);
    free(written);
    return is_known;
}

/* What would end a line is left out, so that no text of the request becomes a header. */
static void put_text(FILE *head, const char *text)
{
    for (; *text; text++)
        if (*text != '\r' && *text != '\n')
            fputc(*text, head);
}

static void put_target(FILE *head, const char *target)
{
    char *copy = copy_text(target);
    char *rest = copy;
    put_text(head, strsep(&rest, "?"));
    char separator = '?';
    for (const char *parameter; (parameter = strsep(&rest, "&"));) {
        if (!is_harmless(parameter))
            continue;
        fputc(separator, head);
        put_text(head, parameter);
        separator = '&';
    }
    free(copy);
}

static void put_field(FILE *head, const char *name, const char *value)
{
    if (!*value)
        return;
    fprintf(head, "%s: ", name);
    put_text(head, value);
    fputs("\r\n", head);
}

char *describe_request(const upload *sent)
{
    static const char grpc[] = "application/grpc";
    bool is_grpc = strncasecmp(sent->content_type, grpc, sizeof grpc - 1) == 0;
    char *text = NULL;
    size_t size = 0;
    FILE *head = require(open_memstream(&text, &size));
    fputs("POST ", head);
    put_target(head, is_record(sent) ? "/" : sent->target);
    fputs(" HTTP/1.1\r\n", head);
    put_field(head, "Content-Type", sent->content_type);
    put_field(head, is_grpc ? "grpc-encoding" : "Content-Encoding", sent->encoding);
    fprintf(head, "Content-Length: %zu\r\n\r\n", sent->body.size);
    fclose(head);
    return require(text);
}
